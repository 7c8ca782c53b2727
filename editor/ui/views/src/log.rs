//! The run's events as a table that follows the playhead.

use egui::{Align2, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Category, Filter, Recording, capitalised, counted};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use strum::VariantArray;
use widgets::theme::{self, RADIUS, ROW};

/// Returns the filter if it was changed.
pub fn filter(ui: &mut Ui, shown: &Filter, hint: &str, categories: &[Category]) -> Option<Filter> {
    let mut filter = shown.clone();
    widgets::search_field(ui, &mut filter.search, hint, 200.0, egui::Id::new(hint));
    for &category in categories {
        let mut shows = filter.shows(category);
        if widgets::checkbox(ui, &mut shows, &format!("{category:?}")).changed() {
            filter.hidden.retain(|hidden| *hidden != category);
            filter.hidden.extend((!shows).then_some(category));
        }
    }
    (filter != *shown).then_some(filter)
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(log) = view.log else {
        return widgets::empty_state(
            ui,
            icon::LIST,
            "Nothing is running",
            "Once there is a preview, its events are listed here.",
            |_| {},
        );
    };
    let (recording, playback) = (&log.recording, view.playback);
    let now = Time::from_seconds(playback.time(recording.end().seconds()));
    let past = log.events.partition_point(|event| recording.trace.event(*event).time <= now);
    let count = if playback.live.is_some() { past } else { log.events.len() };
    let asked = if let Some(Question::Event(key)) = playback.questions.last() { recording.find(key) } else { None };
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            if let Some(filter) = filter(ui, &playback.log, "Search the log", Category::VARIANTS) {
                view.control(Control::FilterLog(filter));
            }
            widgets::summary(ui, counted(count, "event"));
        });
        if count == 0 {
            return widgets::empty_state(
                ui,
                icon::MAGNIFYING_GLASS,
                "No event matches",
                "Try fewer words, or tick more kinds.",
                |_| {},
            );
        }
        let has_moved =
            widgets::remembering(ui, ui.id().with("followed"), |_, followed: &mut Option<(Option<f64>, usize)>| {
                followed.replace((playback.time, log.events.len())) != Some((playback.time, log.events.len()))
            });
        let is_at_asked = asked.is_some_and(|asked| recording.trace.event(asked).time == now);
        let place = asked
            .filter(|_| is_at_asked)
            .and_then(|asked| log.events.binary_search(&asked).ok())
            .unwrap_or(past.saturating_sub(1));
        widgets::rows(ui, count, playback.time.filter(|_| has_moved).map(|_| place), |ui, index| {
            let event = log.events[index];
            let rect = row(ui, view, recording, event, asked == Some(event), index >= past);
            if index + 1 == past && playback.time.is_some() {
                ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.5, view.palette.accent));
            }
        });
    });
}

fn row(ui: &mut Ui, view: &View, recording: &Recording, id: EventId, is_asked: bool, is_to_come: bool) -> egui::Rect {
    let (palette, event) = (view.palette, recording.trace.event(id));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let (actor, text) = (recording.actor(event.actor), capitalised(&recording.describe(id)));
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::Button,
            true,
            is_asked,
            format!("{:.3} s {actor}: {text}", event.time.seconds()),
        )
    });
    if is_asked || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, if is_asked { palette.selected } else { palette.field });
    }
    let (glyph, color) = match Category::of(&event.happening, recording.names()) {
        Category::Values => (
            "●",
            recording.topic(&event.happening).map_or(palette.label, |topic| palette.attribute(&topic.name().into())),
        ),
        Category::Abilities => palette.kind(Kind::Ability),
        Category::Effects => palette.kind(Kind::Effect),
        Category::Tags => palette.kind(Kind::Tags),
        Category::Cues => palette.kind(Kind::Cue),
        Category::Actors => palette.kind(Kind::Actor),
        Category::Refusals => (icon::PROHIBIT, palette.error),
        Category::Steps => (icon::ARROW_ELBOW_DOWN_RIGHT, palette.label),
    };
    let (at, ink) =
        (|x: f32| pos2(rect.left() + x, rect.center().y), if is_to_come { palette.label } else { palette.text });
    ui.painter().text(
        at(76.0),
        Align2::RIGHT_CENTER,
        format!("{:.3} s", event.time.seconds()),
        theme::code(),
        palette.label,
    );
    widgets::paint_line(ui, at(92.0), 110.0, actor.as_str(), theme::body(), ink);
    ui.painter().text(at(218.0), Align2::CENTER_CENTER, glyph, theme::body(), color);
    let end = widgets::paint_line(ui, at(232.0), rect.width() - 240.0, &text, theme::body(), ink);
    if let Some(cause) = event.cause {
        let left = (end + 16.0).max(rect.left() + 600.0);
        let words = format!("after: {}", recording.describe(cause));
        widgets::paint_line(
            ui,
            pos2(left, rect.center().y),
            rect.right() - left - 8.0,
            &words,
            theme::small(),
            palette.label,
        );
    }
    if response.clicked() {
        view.ask_about(recording, id);
    }
    rect
}
