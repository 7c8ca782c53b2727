//! A scenario's own marks on the timeline: script steps to drag, and expectations.

use egui::{Align2, Rect, Response, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{action_phrase, capitalised, listed, number, verdict_words};
use gasworks_core::authoring::*;
use gasworks_project::edit::script::{add_step, receiver};
use intents::playback::Control;
use intents::{Intent, View};
use widgets::theme::{self, ROW};

use super::axis::{Axis, tooltip};

/// How far an actor's defeat or growth stands to the left of a step of the same instant.
pub const MILESTONE_ASIDE: f32 = 17.0;

pub fn steps_on(scenario: &Scenario, actor: &Name) -> Vec<usize> {
    (0..scenario.script.len())
        .filter(|&step| receiver(scenario, &scenario.script[step]).is_some_and(|name| name.matches(actor)))
        .collect()
}

fn edit(view: &View, what: &str, change: impl FnOnce(&mut Scenario) + 'static) {
    if let Some((name, _)) = view.previewed_scenario() {
        let name = name.clone();
        view.edit(format!("{what} in {name}"), move |project| project.update(name, change));
    }
}

pub fn markers(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, row: Rect, steps: &[usize]) {
    // From the project and not the run, so that a marker keeps up with the pointer. What is played has another script.
    let Some((name, scenario)) = view.previewed_scenario().filter(|_| view.playback.live.is_none()) else { return };
    let (palette, painter, mut room_until) = (view.palette, axis.painter(ui, row), axis.screen.max);
    let start = |index: usize| scenario.script.get(index)?.at.constant().or(outcome.steps.get(index)?.first().copied());
    let mut placed: Vec<(usize, f64)> = steps.iter().filter_map(|&index| Some((index, start(index)?))).collect();
    placed.sort_by(|one, other| other.1.total_cmp(&one.1));
    for (index, time) in placed {
        let (step, x) = (&scenario.script[index], axis.x(time.clamp(0.0, axis.known)));
        let paint_repeats = |label_end: f32| {
            let repeats = outcome.steps.get(index).map_or(&[][..], |times| times.get(1..).unwrap_or_default());
            for at in repeats.iter().step_by(repeats.len() / 400 + 1).map(|time| axis.x(*time)) {
                // Those behind its label are cut short, so that it stays legible.
                let top = if at < label_end + 3.0 { row.bottom() - 4.0 } else { row.top() + 7.0 };
                let bottom = if at < label_end + 3.0 { row.bottom() - 1.0 } else { row.bottom() - 7.0 };
                painter.vline(at, top..=bottom, (1.5, palette.accent));
            }
        };
        let flag = Rect::from_center_size(pos2(x, row.center().y), vec2(14.0, ROW - 4.0));
        let id = egui::Id::new(("script step", index));
        if !axis.screen.expand(1.0).contains(x) && !ui.ctx().is_being_dragged(id) {
            paint_repeats(f32::MIN);
            continue;
        }
        let response = ui.interact(flag, id, Sense::click_and_drag()).on_hover_cursor(egui::CursorIcon::Grab);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, format!("Script step {}", index + 1))
        });
        let is_lit = response.hovered() || response.has_focus() || response.dragged();
        let corners = [vec2(-5.0, -8.0), vec2(5.0, -8.0), vec2(5.0, 2.0), vec2(0.0, 8.0), vec2(-5.0, 2.0)]
            .map(|corner| flag.center() + corner);
        painter.add(egui::Shape::convex_polygon(
            corners.into(),
            if is_lit { palette.text } else { palette.accent },
            (1.0, palette.panel),
        ));
        let words =
            capitalised(&listed(step.r#do.iter().map(|action| action_phrase(&view.project.bundle, action)), "and"));
        let label_end = widgets::paint_line(
            ui,
            pos2(x + 9.0, row.center().y),
            room_until - x - 18.0,
            &words,
            theme::small(),
            palette.text,
        );
        paint_repeats(label_end);
        let has_milestone = outcome.milestones.iter().take(100).any(|milestone| milestone.time == time);
        room_until = x - if has_milestone { MILESTONE_ASIDE } else { 0.0 };
        if response.hovered() {
            let hint = if step.at.constant().is_some() {
                "Drag to retime, or right-click."
            } else {
                "Its time is a formula. Double-click to edit it."
            };
            tooltip(&response, format!("At {} s: {words}\n{hint}", number(time)));
        }
        let moved = response
            .interact_pointer_pos()
            .filter(|_| response.dragged() && step.at.constant().is_some())
            .map(|pointer| axis.round_time(axis.screen.clamp(pointer.x)));
        if let Some(moved) = moved.filter(|moved| *moved != time) {
            edit(view, "retime a step", move |scenario| {
                scenario.script.iter_mut().skip(index).take(1).for_each(|step| step.at = moved.into())
            });
        }
        if response.clicked() {
            response.request_focus();
            view.control(Control::Seek(time));
        }
        let (mut is_opened, mut is_deleted) =
            (response.double_clicked(), response.has_focus() && widgets::is_delete_pressed(ui));
        widgets::context_menu(&response, |ui| {
            is_opened |= ui.button("Edit this step").clicked();
            is_deleted |= ui.button("Delete this step").clicked();
        });
        if is_opened {
            view.ask(Intent::Reveal(AssetId::new(Kind::Scenario, name.clone()), FieldPath::of("script").join(index)));
        } else if is_deleted {
            response.surrender_focus();
            edit(view, "delete a step", move |scenario| {
                _ = scenario.script.drain(index..(index + 1).min(scenario.script.len()))
            });
        }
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
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, row.id));
    let galley = painter.layout_no_wrap(words, theme::small(), view.palette.on_accent);
    let place = Align2::LEFT_BOTTOM.anchor_size(pointer + vec2(8.0, -8.0), galley.size());
    painter.rect_filled(place.expand(3.0), theme::RADIUS, accent);
    painter.galley(place.min, galley, view.palette.on_accent);
    if let Some((name, _)) = row.dnd_release_payload::<AssetId>().and(view.previewed_scenario()) {
        let (name, actor) = (name.clone(), actor.clone());
        view.edit(format!("add {} to {name}", asset.name), move |project| {
            add_step(project, &name, &actor, &asset, time)
        });
    }
}

pub fn verdicts(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) {
    let Some((row, _)) = axis.row(ui, view, ROW, || "Lane of expectations".into()) else { return };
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
            Actual::Value(value) => number(value),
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
