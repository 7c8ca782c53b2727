//! A script's steps on the timeline, as flags to select and drag.

use egui::{Align2, CursorIcon, Id, Key, Modifiers, Rect, Response, Sense, Ui, pos2, vec2};
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{capitalised, number, tidy};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use widgets::theme::{self, ROW};

use super::axis::{Axis, tooltip};
use super::steps::Script;

/// How far an actor's defeat or growth stands to the left of a step of the same instant.
pub const MILESTONE_ASIDE: f32 = 17.0;
/// A step that is dragged goes to whatever is within so many points.
const SNAP: f32 = 5.0;
/// Points between the round times that it goes to otherwise, at the least.
const GRID: f32 = 4.0;
/// With more events than this in sight, snapping to them would leave no place between.
const MOST_SNAPPED_TO: usize = 40;

/// A step that is being dragged. The run changes under it, so all of this is as it was at the start.
#[derive(Clone, Default)]
struct Drag {
    time: f64,
    seconds_per_point: f64,
    grid: f64,
    /// Times to snap to, each with what is there.
    targets: Vec<(f64, String)>,
}

struct Marker<'a> {
    view: &'a View<'a>,
    script: &'a Script<'a>,
    axis: &'a Axis<'a>,
    outcome: &'a Outcome,
    index: usize,
    time: f64,
}

pub fn show(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, row: Rect, steps: &[usize]) {
    let Some(script) = &Script::on_timeline(view) else { return };
    let mut placed: Vec<_> = steps.iter().filter_map(|&index| Some((index, start(script, outcome, index)?))).collect();
    // From the right, so that each knows how much room its words have.
    placed.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut room_until = axis.screen.max;
    for (index, time) in placed {
        let marker = Marker { view, script, axis, outcome, index, time };
        marker.show(ui, row, room_until);
        let has_milestone = outcome.milestones.iter().take(100).any(|milestone| milestone.time == time);
        room_until = room_until.min(marker.x() - if has_milestone { MILESTONE_ASIDE } else { 0.0 });
    }
}

/// Holds the index of a copy that is to take the keyboard, which it can only once it is drawn.
fn copy_id() -> Id {
    Id::new("copied script step")
}

fn start(script: &Script, outcome: &Outcome, index: usize) -> Option<f64> {
    script.scenario.script.get(index)?.at.constant().or_else(|| outcome.steps.get(index)?.first().copied())
}

impl Marker<'_> {
    fn x(&self) -> f32 {
        self.axis.x(self.time.clamp(0.0, self.axis.known))
    }

    fn step(&self) -> &ScriptStep {
        &self.script.scenario.script[self.index]
    }

    fn show(&self, ui: &Ui, row: Rect, room_until: f32) {
        let (id, x) = (Id::new(("script step", self.index)), self.x());
        if !self.axis.screen.expand(1.0).contains(x) && !ui.ctx().is_being_dragged(id) {
            return self.paint_repeats(ui, row, f32::MIN);
        }
        let words = capitalised(&forms::scenario::step_phrase(&self.view.project.bundle, self.step()));
        let words = if words.is_empty() { "Does nothing yet".to_owned() } else { words };
        let shown = widgets::elided(ui, &words, &theme::small(), (room_until - x - 22.0).max(0.0)).into_owned();
        let label = (shown != "…" && room_until - x > 40.0)
            .then(|| ui.painter().layout_no_wrap(shown, theme::small(), self.view.palette.text));
        let flag = Rect::from_center_size(pos2(x, row.center().y), vec2(14.0, ROW - 4.0));
        let whole = flag.with_max_x(flag.right() + label.as_ref().map_or(0.0, |label| label.size().x + 7.0));
        let mut response = ui.interact(flag, id, Sense::click_and_drag());
        let name = format!("Script step {}", self.index + 1);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, &name));
        if ui.data(|data| data.get_temp(copy_id())) == Some(self.index) {
            ui.data_mut(|data| data.remove::<usize>(copy_id()));
            response.request_focus();
        }
        // The words are a handle too, and keep their id while a drag takes their room away.
        response |= ui.interact(whole.with_min_x(flag.right()), id.with("words"), Sense::CLICK | Sense::DRAG);

        let (palette, painter) = (self.view.palette, self.axis.painter(ui, row));
        let is_selected = self.script.selected() == Some(self.index);
        let fill = if is_selected || response.hovered() { palette.selected } else { palette.raised };
        let stroke = if is_selected { (1.5, palette.accent) } else { (1.0, palette.line) };
        painter.rect(whole, theme::RADIUS, fill, stroke, egui::StrokeKind::Inside);
        let corners = [vec2(-4.0, -6.0), vec2(4.0, -6.0), vec2(4.0, 2.0), vec2(0.0, 7.0), vec2(-4.0, 2.0)];
        let corners = corners.map(|corner| flag.center() + corner);
        painter.add(egui::Shape::convex_polygon(corners.into(), palette.accent, egui::Stroke::NONE));
        if let Some(label) = label {
            painter.galley(flag.right_center() + vec2(2.0, -label.size().y / 2.0), label, palette.text);
        }
        self.paint_repeats(ui, row, whole.right());
        self.respond(ui, &response, &words);
    }

    fn paint_repeats(&self, ui: &Ui, row: Rect, label_end: f32) {
        let repeats = self.outcome.steps.get(self.index).and_then(|times| times.get(1..)).unwrap_or_default();
        let painter = self.axis.painter(ui, row);
        for at in repeats.iter().step_by(repeats.len() / 400 + 1).map(|time| self.axis.x(*time)) {
            // Those behind its label are cut short, so that it stays legible.
            let top = if at < label_end + 3.0 { row.bottom() - 4.0 } else { row.top() + 7.0 };
            let bottom = if at < label_end + 3.0 { row.bottom() - 1.0 } else { row.bottom() - 7.0 };
            painter.vline(at, top..=bottom, (1.5, self.view.palette.accent));
        }
    }

    fn respond(&self, ui: &Ui, response: &Response, words: &str) {
        let (script, index, can_move) = (self.script, self.index, self.step().at.constant().is_some());
        if response.hovered() {
            ui.ctx().set_cursor_icon(if can_move { CursorIcon::Grab } else { CursorIcon::PointingHand });
            let hint = match can_move {
                true => "Drag to retime it, and click for its fields.",
                false => "Its time is a formula, so it stays put. Click for its fields.",
            };
            tooltip(response, format!("At {} s: {words}\n{hint}", number(self.time)));
        }
        if response.clicked() || response.drag_started() {
            response.request_focus();
            script.select(Some(index));
        }
        if response.clicked() {
            self.view.control(Control::Seek(self.time));
        }
        if can_move && response.dragged_by(egui::PointerButton::Primary) {
            self.drag(ui, response);
        }
        if response.has_focus() {
            self.follow_keys(ui, response, can_move);
        }
        widgets::context_menu(response, |ui| {
            let mut item = |label: &str, keys: &str| {
                widgets::explained_item(ui, label, &widgets::keys(&response.ctx, keys), false).clicked()
            };
            if item("Edit this step", "Enter") {
                script.select(Some(index));
            }
            if item("Duplicate this step", "Ctrl+D") {
                script.duplicate(index);
            }
            if item("Delete this step", "Delete") {
                script.delete(index);
            }
        });
    }

    fn follow_keys(&self, ui: &Ui, response: &Response, can_move: bool) {
        intents::playback::claim_shortcuts(ui.ctx());
        let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let stride = if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 } * self.axis.round_step(GRID);
        for (key, way) in [(Key::ArrowLeft, -1.0), (Key::ArrowRight, 1.0)] {
            if can_move && widgets::is_pressed(ui, key) {
                self.script.retime(self.index, tidy(self.time + way * stride));
            }
        }
        if widgets::is_delete_pressed(ui) {
            response.surrender_focus();
            self.script.delete(self.index);
        } else if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::D)) {
            self.script.duplicate(self.index);
            ui.data_mut(|data| data.insert_temp(copy_id(), self.script.scenario.script.len()));
        }
    }

    fn drag(&self, ui: &Ui, response: &Response) {
        let id = Id::new("dragged script step");
        if response.drag_started() {
            let (time, grid) = (self.time.clamp(0.0, self.axis.known), self.axis.round_step(GRID));
            let drag = Drag { time, seconds_per_point: self.axis.seconds(1.0), grid, targets: self.targets() };
            ui.data_mut(|data| data.insert_temp(id, drag));
        }
        let (press, is_free) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.alt));
        let (Some(press), Some(pointer), Some(drag)) =
            (press, response.interact_pointer_pos(), ui.data(|data| data.get_temp::<Drag>(id)))
        else {
            return;
        };
        let aimed = drag.time + f64::from(pointer.x - press.x) * drag.seconds_per_point;
        let miss = |target: &&(f64, String)| (target.0 - aimed).abs();
        let nearest = drag.targets.iter().min_by(|one, other| miss(one).total_cmp(&miss(other)));
        let (time, what) = match nearest {
            _ if is_free => ((aimed * 1000.0).round() / 1000.0, ""),
            Some(target) if miss(&target) <= f64::from(SNAP) * drag.seconds_per_point => (target.0, &target.1[..]),
            _ => (tidy((aimed / drag.grid).round() * drag.grid), ""),
        };
        self.script.retime(self.index, time);

        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        ui.painter().vline(self.x(), ui.clip_rect().y_range(), (1.0, self.view.palette.accent));
        let words = format!("{} s{}{what}", number(self.time), if what.is_empty() { "" } else { ", " });
        tag(ui, self.view, pos2(self.x() + 6.0, response.rect.top() - 5.0), words);
    }

    /// The playhead, the other steps, and the ends of the bars in sight that this step has no part in.
    fn targets(&self) -> Vec<(f64, String)> {
        let (script, recording) = (self.script, &self.outcome.recording);
        let in_sight = |time: &f64| (self.axis.start..=self.axis.end).contains(time) && *time != self.time;
        let mut targets = Vec::new();
        for other in 0..script.scenario.script.len() {
            let time = start(script, self.outcome, other).filter(in_sight);
            targets.extend(time.map(|time| (time, format!("with step {}", other + 1))));
        }
        let bars = self.outcome.timeline.lanes.iter().flat_map(|lane| lane.bars.iter().map(move |bar| (lane, bar)));
        let is_own = |event: EventId| {
            recording.trace.causes(recording.trace.event(event)).any(|cause| {
                matches!(cause.happening, Happening::Scripted { step }
                    if recording.names().site(step).path.0.last() == Some(&Segment::Index(self.index)))
            })
        };
        for (lane, bar) in bars.filter(|(lane, _)| lane.topic.asset().is_some()) {
            if targets.len() > MOST_SNAPPED_TO {
                targets.clear();
                break;
            } else if let Some(end) = bar.until.filter(in_sight)
                && !is_own(bar.event)
            {
                targets.push((end, format!("as {} ends", lane.topic.name())));
            }
        }
        let playhead = self.view.playback.time.filter(in_sight);
        targets.extend(playhead.map(|time| ((time * 1000.0).round() / 1000.0, "at the playhead".to_owned())));
        targets
    }
}

/// A few words over all else, with their lower left corner at `at`.
pub fn tag(ui: &Ui, view: &View, at: egui::Pos2, words: String) {
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, Id::new("timeline tag")));
    let galley = painter.layout_no_wrap(words, theme::small(), view.palette.on_accent);
    let place = Align2::LEFT_BOTTOM.anchor_size(at, galley.size());
    painter.rect_filled(place.expand(3.0), theme::RADIUS, view.palette.accent);
    painter.galley(place.min, galley, view.palette.on_accent);
}
