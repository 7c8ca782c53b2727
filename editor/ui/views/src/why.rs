//! The answer to the latest "why?" in one sentence, with the working folded under it. Each line goes to the field that decides it.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Inspection;
use gasworks_analysis::report::why::{Explanation, Line, Tone};
use gasworks_analysis::report::{capitalised, field_words, number, rounded, signed_with};
use gasworks_core::authoring::{AssetId, FieldPath};
use intents::playback::Control;
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::{self, INDENT, RADIUS, ROW};

pub fn show(ui: &mut Ui, view: &View) {
    let Some((seen, explanation)) = view.inspection.and_then(|seen| Some((seen, seen.explanation.as_ref()?))) else {
        let advice = "Click a curve or a lane on the timeline, a row of the log, or anything under State. To see why an ability did not start, click its lane at that time.";
        return widgets::empty_state(ui, icon::QUESTION, "Ask why", advice, |_| {});
    };
    egui::ScrollArea::vertical()
        .id_salt(view.playback.questions.len())
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            widgets::padded(ui, |ui| {
                answer(ui, view, seen, &explanation.answer);
                if explanation.parts.is_empty() {
                    return;
                }
                ui.add_space(theme::GAP);
                widgets::remembering(ui, egui::Id::new("the working of Why"), |ui, is_open: &mut bool| {
                    let text = if *is_open { "Hide the working" } else { "Show the working" };
                    *is_open ^=
                        Row { is_open: Some(*is_open), is_dim: true, ..Row::new(text) }.show(ui).response.clicked();
                    if *is_open {
                        working(ui, view, seen, explanation);
                    }
                });
                widgets::scroll_to_focus(ui);
            });
        });
}

fn answer(ui: &mut Ui, view: &View, seen: &Inspection, answer: &Line) {
    ui.add(egui::Label::new(RichText::new(&answer.text).size(theme::TEXT + 1.5).color(view.palette.text)).wrap());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if view.playback.questions.len() > 1
            && widgets::icon_button(ui, icon::ARROW_LEFT, "Back to the question before").clicked()
        {
            view.control(Control::AskAgain);
        }
        if let Some((asset, path)) = answer.field.as_ref().filter(|(asset, _)| view.project.contains(asset)) {
            let place = place_words(asset, path);
            let button = widgets::quiet_button(ui, icon::ARROW_SQUARE_OUT, &widgets::fitted(ui, &place));
            if widgets::named(button, &place).on_hover_text(&place).clicked() {
                view.ask(Intent::Trace(asset.clone(), path.clone()));
            }
        }
        if let Some(event) = answer.event.filter(|event| event.position() < seen.recording.trace.events.len())
            && widgets::quiet_button(ui, icon::QUESTION, "And why?")
                .on_hover_text(seen.recording.describe(event))
                .clicked()
        {
            view.ask_about(&seen.recording, event);
        }
    });
}

fn place_words(asset: &AssetId, path: &FieldPath) -> String {
    if path.is_empty() {
        format!("Open {}", asset.name)
    } else {
        format!("Go to {} › {}", asset.name, field_words(path))
    }
}

fn working(ui: &mut Ui, view: &View, seen: &Inspection, explanation: &Explanation) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for part in &explanation.parts {
        ui.add_space(8.0);
        ui.label(
            RichText::new(capitalised(&part.title)).font(theme::strong(theme::SMALL_TEXT)).color(view.palette.label),
        );
        ui.add_space(2.0);
        for (index, line) in part.lines.iter().enumerate() {
            show_line(ui, view, seen, line, index == 0);
        }
    }
}

fn show_line(ui: &mut Ui, view: &View, seen: &Inspection, line: &Line, is_first: bool) {
    let palette = view.palette;
    let (font, color) = match line.tone {
        Tone::Plain => (theme::body(), palette.text),
        Tone::Aside => (theme::small(), palette.label),
        Tone::Obstacle => (theme::body(), palette.error),
        Tone::Total => (theme::strong(theme::TEXT), palette.text),
    };
    let is_plain = is_first || line.tone == Tone::Total;
    let amount = line.amount.map(|amount| if is_plain { rounded(amount) } else { signed_with(amount, rounded) });
    let amount = amount.map(|amount| ui.painter().layout_no_wrap(amount, font.clone(), color));
    let (indent, right) =
        (line.depth as f32 * INDENT, ROW - 4.0 + amount.as_ref().map_or(0.0, |amount| amount.size().x + 8.0));
    let mut job = LayoutJob::default();
    // A formula's numbers stand in brackets beside what they are the values of.
    for (index, piece) in line.text.split(['[', ']']).enumerate() {
        job.append(piece, 0.0, TextFormat::simple(font.clone(), if index % 2 == 1 { palette.accent } else { color }));
    }
    job.wrap.max_width = ui.available_width() - indent - right;
    let galley = ui.painter().layout_job(job);
    let field = line.field.as_ref().filter(|(asset, _)| view.project.contains(asset));
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), galley.size().y + 5.0),
        if field.is_some() { Sense::click() } else { Sense::hover() },
    );
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Link,
            true,
            format!("{} {}", line.text, amount.as_ref().map_or("", |amount| amount.text())).trim(),
        )
    });
    if field.is_some() && (response.hovered() || response.has_focus()) {
        ui.painter().rect_filled(rect.expand2(vec2(4.0, 0.0)), RADIUS, palette.field);
    }
    if line.tone == Tone::Total {
        ui.painter().hline(rect.left()..=rect.right() - ROW + 4.0, rect.top(), (1.0, palette.label));
    }
    ui.painter().galley(rect.min + vec2(indent, 2.5), galley, color);
    if let Some(amount) = amount {
        ui.painter().galley(
            Align2::RIGHT_TOP.anchor_size(pos2(rect.right() - ROW + 4.0, rect.top() + 2.5), amount.size()).min,
            amount,
            color,
        );
    }
    if let Some(event) = line.event.filter(|event| event.position() < seen.recording.trace.events.len()) {
        let corner = Rect::from_min_size(pos2(rect.right() - ROW + 6.0, rect.top() - 2.0), vec2(ROW, ROW));
        if widgets::icon_button(
            &mut ui.new_child(UiBuilder::new().max_rect(corner)),
            icon::QUESTION,
            "And why was that?",
        )
        .clicked()
        {
            view.ask_about(&seen.recording, event);
        }
    }
    let response = match line.amount {
        Some(amount) if number(amount) != rounded(amount) => response.on_hover_text(number(amount)),
        _ => response,
    };
    if let Some((asset, path)) = field
        && response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(place_words(asset, path)).clicked()
    {
        view.ask(Intent::Trace(asset.clone(), path.clone()));
    }
}
