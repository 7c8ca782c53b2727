//! A scenario's own parts on the timeline: where its steps go and how one is added, and its expectations.

use egui::{Align2, Rect, Response, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{capitalised, number, rounded, verdict_words};
use gasworks_core::authoring::*;
use gasworks_project::edit::script::receiver;
use intents::playback::Control;
use intents::{Intent, View};
use widgets::theme::{self, ROW};

use super::axis::{Axis, tooltip};
use super::markers;
use super::steps::Script;

pub fn steps_on(scenario: &Scenario, actor: &Name) -> Vec<usize> {
    (0..scenario.script.len())
        .filter(|&step| receiver(scenario, &scenario.script[step]).is_some_and(|name| name.matches(actor)))
        .collect()
}

/// A double click on a row of steps adds one there.
pub fn offer_step(ui: &Ui, view: &View, axis: &Axis, row: &Response, actor: &Name) {
    let is_written = Script::on_timeline(view).is_some_and(|script| script.scenario.actors.find(actor).is_some());
    let Some(pointer) = row.hover_pos().filter(|pointer| is_written && pointer.x >= axis.screen.min) else { return };
    let time = axis.pointed_time(view, pointer.x);
    if row.double_clicked() {
        Script::ask_for_step(ui, actor, time, pointer);
    } else if !ui.ctx().any_popup_open() {
        tooltip(row, format!("Double-click to add a step at {} s", number(time)));
    }
}

/// An effect dropped on an actor's row is applied to it, and an ability is activated by it.
pub fn take_drop(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, row: &Response, actor: &Name) {
    // Only the scenario's own actors are sure to be there when a step is taken.
    if !egui::DragAndDrop::has_any_payload(ui.ctx()) || outcome.scenario.actors.find(actor).is_none() {
        return;
    }
    let fits = |asset: &std::sync::Arc<AssetId>| {
        matches!(asset.kind, Kind::Effect | Kind::Ability) && view.playback.live.is_none()
    };
    let Some((asset, pointer)) = row.dnd_hover_payload::<AssetId>().filter(fits).zip(ui.ctx().pointer_interact_pos())
    else {
        return;
    };
    let (time, accent) =
        (axis.round_time(axis.screen.clamp(pointer.x)).min(outcome.scenario.duration.0), view.palette.accent);
    ui.painter().rect_stroke(axis.field(row.rect), theme::RADIUS, (1.0, accent), egui::StrokeKind::Inside);
    ui.painter().vline(axis.x(time), row.rect.y_range(), (2.0, accent));
    let words = match view.previewed_scenario() {
        None => "Save this preview as a scenario first".to_owned(),
        Some(_) if asset.kind == Kind::Effect => format!("on {actor} at {} s", number(time)),
        Some(_) => format!("by {actor} at {} s", number(time)),
    };
    markers::tag(ui, view, pointer + vec2(8.0, -8.0), words);
    if let Some((_, script)) = row.dnd_release_payload::<AssetId>().zip(Script::on_timeline(view)) {
        script.add(actor, Some((*asset).clone()), time);
    }
}

pub fn verdicts(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) {
    let Some((row, response)) = axis.row(ui, view, ROW, || "Lane of expectations".into()) else { return };
    super::row_menu::show(ui, view, axis, &response, None, None);
    let (palette, painter) = (view.palette, axis.painter(ui, row));
    widgets::paint_line(
        ui,
        pos2(axis.gutter_left + 22.0, row.center().y),
        150.0,
        "Expectations",
        theme::body(),
        palette.label,
    );
    let judged = outcome.scenario.expect.iter().zip(&outcome.recording.run.expectations).enumerate();
    let mut placed: Vec<_> = judged
        .map(|(index, (expected, verdict))| {
            (expected.at.map_or(axis.known, |at| at.0.clamp(0.0, axis.known)), index, expected, verdict)
        })
        .collect();
    placed.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.3.passed.cmp(&other.3.passed)));
    let groups: Vec<_> = placed
        .chunk_by(|one, other| one.0 == other.0)
        .filter(|group| (axis.start..=axis.end).contains(&group[0].0))
        .collect();
    for (place, group) in groups.iter().enumerate() {
        let (time, index, _, verdict) = group[0];
        let centre = pos2(axis.x(time), row.center().y);
        let (glyph, color) =
            if verdict.passed { (icon::CHECK_CIRCLE, palette.good) } else { (icon::X_CIRCLE, palette.error) };
        painter.circle_filled(centre, 8.0, palette.panel);
        painter.text(centre, Align2::CENTER_CENTER, glyph, egui::FontId::proportional(16.0), color);
        let actual = match verdict.actual {
            Actual::NotReached => "not reached".to_owned(),
            Actual::NotFinite => "no value".to_owned(),
            Actual::Value(value) => rounded(value),
        };
        let label = if group.len() == 1 || !verdict.passed { actual } else { format!("{} met", group.len()) };
        let room = groups.get(place + 1).map_or(axis.screen.max, |next| axis.x(next[0].0)) - centre.x - 20.0;
        if centre.x > axis.screen.max - 50.0
            && place.checked_sub(1).is_none_or(|before| axis.x(groups[before][0].0) < centre.x - 130.0)
        {
            painter.text(centre - vec2(11.0, 0.0), Align2::RIGHT_CENTER, label, theme::small(), color);
        } else {
            widgets::paint_line(ui, centre + vec2(11.0, 0.0), room, &label, theme::small(), color);
        }
        let words = || {
            group
                .iter()
                .take(12)
                .map(|(.., expected, verdict)| capitalised(&verdict_words(expected, verdict)))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(18.0, ROW)),
            ui.id().with(("expectation", index)),
            Sense::CLICK,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, words()));
        if response.hovered() {
            tooltip(&response, words());
        }
        if let Some((name, _)) = view.previewed_scenario().filter(|_| response.clicked()) {
            view.control(Control::Seek(time));
            view.ask(Intent::Reveal(AssetId::new(Kind::Scenario, name.clone()), FieldPath::of("expect").join(index)));
        }
    }
}
