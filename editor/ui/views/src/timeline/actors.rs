//! An actor's rows in a scenario: a strip of all that it does, which unfolds into its lanes.

use egui::{Align2, Rangef, Rect, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{
    AttributeCurve, Lane, MarkKind, Milestone, MilestoneKind, Topic, capitalised, counted, number, rounded,
};
use gasworks_core::authoring::*;
use intents::playback::{Control, Selection};
use intents::{Intent, View};
use widgets::theme::{self, INDENT, ROW, SHORTEST_PLOT};

use super::axis::{Axis, tooltip};
use super::plots::Ghost;
use super::shown::Shown;
use super::{lanes, markers, network, plots, row_menu, script};

const LEGEND: f32 = 18.0;
/// Of the effects that are on a folded actor.
const MOST_LISTED: usize = 5;
/// Rows this far beyond the edge are still laid out, so that the keyboard can reach them.
const MARGIN: f32 = 6.0 * ROW;

/// The heights on the screen within which a row has to start for it to be laid out.
pub fn near_sight(ui: &Ui) -> Rangef {
    ui.clip_rect().y_range().expand(MARGIN)
}

/// The name in the gutter that folds and unfolds what is under it.
pub struct Heading<'a> {
    pub name: &'a Name,
    /// Whom it stands for in the roster and on the stage.
    pub actor: &'a Name,
    /// What is under it, for a screen reader.
    pub role: &'a str,
    /// At its right end, if there is room.
    pub note: &'a str,
    pub is_open: bool,
    pub is_member: bool,
}

impl Heading<'_> {
    /// Says whether it was clicked, which also selects `actor`.
    pub fn show(self, ui: &Ui, view: &View, axis: &Axis, row: Rect, id: egui::Id) -> bool {
        let (palette, painter, indent) = (view.palette, ui.painter(), if self.is_member { INDENT } else { 0.0 });
        let gutter = row.with_min_x(row.left() + indent).with_max_x(axis.screen.min - 8.0);
        let heading = ui.interact(gutter, id.with("heading"), egui::Sense::click());
        heading.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::CollapsingHeader,
                true,
                format!("{} of {}", self.role, self.name),
            )
        });
        let is_lit = heading.hovered() || heading.has_focus();
        let subject = view.preview.map(|preview| &preview.subject);
        let is_selected = subject.is_some_and(|subject| view.playback.selection(subject).actors().contains(self.actor));
        let plate = gutter.shrink2(vec2(0.0, 1.0));
        if is_selected && (!self.is_member || self.name == self.actor) {
            painter.rect(plate, theme::RADIUS, palette.selected, (1.0, palette.accent), egui::StrokeKind::Inside);
        } else if is_lit || !self.is_member {
            painter.rect_filled(plate, theme::RADIUS, if is_lit { palette.hover } else { palette.raised });
        }
        if let Some(subject) = subject
            && heading.clicked()
            && view.playback.live.is_none()
        {
            view.control(Control::Select(subject.clone(), Selection::Actors(vec![self.actor.clone()])));
        }
        let (left, caret) = (gutter.left_center(), widgets::caret(self.is_open));
        painter.text(left + vec2(6.0, 0.0), Align2::LEFT_CENTER, caret, theme::small(), palette.label);
        let font = if self.is_member { theme::body() } else { theme::strong(theme::TEXT) };
        let end = widgets::paint_line(
            ui,
            left + vec2(22.0, 0.0),
            gutter.width() - 26.0,
            self.name.as_str(),
            font,
            palette.text,
        );
        let note = painter.layout_no_wrap(self.note.to_owned(), theme::small(), palette.label);
        let place = Align2::RIGHT_CENTER.anchor_size(gutter.right_center() - vec2(6.0, 0.0), note.size());
        if place.left() >= end + 6.0 {
            painter.galley(place.min, note, palette.label);
        }
        heading.clicked()
    }
}

pub struct Group<'a> {
    id: ActorId,
    pub name: &'a Name,
    lanes: Vec<&'a Lane>,
    /// A crowd's member has its curves under its own row, and leaves the script to its crowd's.
    is_member: bool,
    curves: Vec<&'a AttributeCurve>,
    steps: Vec<usize>,
    /// Its steps are on its own row, as they are while it is unfolded, unless milestones would cover their words.
    has_steps_inline: bool,
    pub is_open: bool,
    /// Of its lanes when they are unfolded.
    lanes_height: f32,
    /// Its lanes on its own client, if that is the one on show.
    on_client: Vec<&'a Lane>,
}

fn is_ability(lane: &&&Lane) -> bool {
    matches!(lane.topic, Topic::Ability(_))
}

impl<'a> Group<'a> {
    pub fn new(outcome: &'a Outcome, shown: &Shown, id: ActorId, is_open: bool) -> Self {
        let (recording, lanes) = (&outcome.recording, shown.lanes(outcome, id));
        let (name, is_member) = (recording.actor(id), recording.is_in_crowd(id));
        let is_player = !is_member && recording.client().is_some_and(|(player, _)| player.matches(name));
        let on_client = match &outcome.client {
            Some(client) if is_player => client.lanes_of(recording, name).iter().collect(),
            _ => Vec::new(),
        };
        let steps = if is_member { Vec::new() } else { script::steps_on(&outcome.scenario, name) };
        let (lanes_height, curves) = (network::height(outcome, &lanes), shown.own_curves(outcome, id));
        let mut growths = outcome.milestones.iter().filter(|one| one.kind == MilestoneKind::Growth && one.actor == id);
        let has_steps_inline = is_open && (steps.is_empty() || growths.nth(1).is_none());
        Self { id, name, lanes, is_member, curves, steps, has_steps_inline, is_open, lanes_height, on_client }
    }

    fn has_legend(&self) -> bool {
        !self.is_open && !self.is_member && !self.lanes.is_empty()
    }

    pub fn height(&self) -> f32 {
        let script = if self.has_steps_inline || self.steps.is_empty() { 0.0 } else { ROW };
        if self.is_open {
            return ROW + script + self.lanes_height + self.curves.len() as f32 * SHORTEST_PLOT;
        }
        let client = if self.on_client.is_empty() { 0.0 } else { ROW };
        ROW + script + client + if self.has_legend() { LEGEND } else { 0.0 }
    }

    /// What its heading says of it at a time: its fate, a member's health, or a target that changes.
    fn note(&self, outcome: &Outcome, time: f64) -> String {
        let (recording, instant) = (&outcome.recording, Time::from_seconds(time.max(0.0)));
        let member = recording.member(self.id);
        if !member.is_present(instant) {
            return if instant < member.spawned { "not there yet" } else { "gone" }.into();
        } else if !member.is_standing(instant) {
            return "defeated".into();
        }
        if let Some(curve) = self.curves.iter().find(|curve| recording.is_health(&curve.attribute)) {
            return format!("{} {}", curve.attribute, rounded(curve.at(time).current));
        }
        let target =
            self.lanes.iter().find(|lane| lane.topic == Topic::Target).and_then(|lane| lane.bar_at(time)?.target);
        target.map(|target| format!("{} {}", icon::CROSSHAIR_SIMPLE, recording.actor(target))).unwrap_or_default()
    }

    /// Says whether it was folded or unfolded.
    pub fn show(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, ghost: Option<Ghost>) -> bool {
        let is_toggled = self.own_row(ui, view, axis, outcome);
        if self.is_open {
            if !self.has_steps_inline {
                script_row(ui, view, axis, outcome, self.name, &self.steps);
            }
            let indent = if self.is_member { 2.0 * INDENT } else { INDENT } + 8.0;
            for &curve in &self.curves {
                let axis = &Axis { gutter_left: axis.gutter_left + indent, ..*axis };
                plots::attribute(ui, view, axis, outcome, &[curve], ghost, SHORTEST_PLOT);
            }
            for lane in &self.lanes {
                lanes::show(ui, view, axis, outcome, lane, Some(indent));
            }
            return is_toggled;
        }
        let name = || format!("Lane of {} on the client", self.name);
        if let Some((row, response)) = (!self.on_client.is_empty()).then(|| axis.row(ui, view, ROW, name)).flatten() {
            network::label(ui, view, axis, row, INDENT - 8.0);
            paint_strip(ui, view, axis, outcome, &self.on_client, row);
            self.strip_lanes(&self.on_client, axis, &response)
                .any(|lane| lanes::point_at(view, axis, &outcome.recording, lane, &response));
        }
        if self.has_legend() {
            self.legend(ui, view, axis, outcome);
        }
        script_row(ui, view, axis, outcome, self.name, &self.steps);
        is_toggled
    }

    fn own_row(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) -> bool {
        let Some((row, response)) = axis.row(ui, view, ROW, || format!("Lane of {}", self.name)) else { return false };
        let Self { name, is_open, is_member, .. } = *self;
        let note = &self.note(outcome, axis.hovered.unwrap_or(view.playback.time(axis.known)));
        let actor = outcome.recording.actor(crate::stage::lead(&outcome.recording, self.id));
        let is_toggled =
            Heading { name, actor, role: "Lanes", note, is_open, is_member }.show(ui, view, axis, row, response.id);
        if self.has_steps_inline {
            markers::show(ui, view, axis, outcome, row, &self.steps);
            script::offer_step(ui, view, axis, &response, name);
        } else if !is_open {
            self.paint_presence(ui, view, axis, outcome, row);
            paint_strip(ui, view, axis, outcome, &self.lanes, row);
        }
        self.mark_milestones(ui, view, axis, outcome, row);
        script::take_drop(ui, view, axis, outcome, &response, name);
        row_menu::show(ui, view, axis, &response, Some(name), None);
        let pointed = self
            .strip_lanes(&self.lanes, axis, &response)
            .find(|lane| lanes::point_at(view, axis, &outcome.recording, lane, &response));
        match (pointed.and_then(|lane| lane.topic.asset()), response.interact_pointer_pos()) {
            (Some(asset), _) if response.double_clicked() => view.ask(Intent::Trace(asset, FieldPath::default())),
            (None, Some(pointer)) if response.clicked() && pointed.is_none() => {
                view.control(Control::Seek(axis.round_time(pointer.x)))
            }
            _ => {}
        }
        is_toggled
    }

    /// A line for as long as it is there, unless that is all the time.
    fn paint_presence(&self, ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, row: Rect) {
        let Member { spawned, despawned, .. } = *outcome.recording.member(self.id);
        if (!outcome.recording.arrives(self.id) && despawned.is_none()) || spawned.seconds() > axis.known {
            return;
        }
        let (painter, stroke) = (axis.painter(ui, row), (1.5, view.palette.kind(Kind::Actor).1.gamma_multiply(0.6)));
        let end = despawned.map(Time::seconds).filter(|end| *end <= axis.known);
        painter.hline(axis.x(spawned.seconds())..=axis.x(end.unwrap_or(axis.known)), row.center().y, stroke);
        for time in [spawned.seconds()].into_iter().chain(end) {
            painter.vline(axis.x(time), row.y_range().shrink(6.0), stroke);
        }
    }

    /// The lanes that have something on the strip under the pointer, refusals first.
    fn strip_lanes<'l>(
        &self,
        lanes: &'l [&'a Lane],
        axis: &Axis,
        response: &egui::Response,
    ) -> impl Iterator<Item = &'l &'a Lane> + use<'l, 'a> {
        let time = response
            .hover_pos()
            .or(response.interact_pointer_pos())
            .filter(|_| !self.is_open)
            .map(|pointer| axis.time(pointer.x));
        let reach = axis.seconds(7.0);
        let has_mark = move |lane: &Lane, is_wanted: fn(MarkKind) -> bool| {
            let near = time.into_iter().flat_map(|time| {
                lane.marks[lane.marks.partition_point(|mark| mark.time < time - reach)..]
                    .iter()
                    .take_while(move |mark| mark.time <= time + reach)
            });
            near.take(200).any(|mark| is_wanted(mark.kind))
        };
        let runs = move |lane: &Lane| time.is_some_and(|time| lane.bar_at(time).is_some());
        let alarming = lanes.iter().filter(move |lane| has_mark(lane, MarkKind::is_alarming));
        alarming.chain(
            lanes
                .iter()
                .rev()
                .filter(is_ability)
                .filter(move |lane| runs(lane) || has_mark(lane, |kind| kind == MarkKind::Hit)),
        )
    }

    fn mark_milestones(&self, ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, row: Rect) {
        let (recording, painter) = (&outcome.recording, axis.painter(ui, row));
        let is_shown = |milestone: &&Milestone| {
            milestone.actor == self.id && (axis.start..=axis.end.min(axis.known)).contains(&milestone.time)
        };
        for &Milestone { time, kind, event, .. } in outcome.milestones.iter().filter(is_shown).take(100) {
            let (glyph, fate) = match kind {
                MilestoneKind::Defeat => (icon::SKULL, "is defeated"),
                MilestoneKind::Growth => (icon::ARROW_FAT_LINES_UP, "grows"),
            };
            // Beside the marker of the script step that it may come of, which has to stay within reach.
            let has_step =
                self.has_steps_inline && self.steps.iter().any(|step| outcome.steps[*step].first() == Some(&time));
            let centre = pos2(axis.x(time) - if has_step { markers::MILESTONE_ASIDE } else { 0.0 }, row.center().y);
            painter.circle_filled(centre, 10.0, view.palette.panel);
            painter.text(centre, Align2::CENTER_CENTER, glyph, egui::FontId::proportional(18.0), view.palette.text);
            let words = format!("{} {fate} at {} s", self.name, number(time));
            let spot = Rect::from_center_size(centre, vec2(18.0, ROW));
            let response =
                widgets::named(ui.interact(spot, ui.id().with(("milestone", event)), egui::Sense::CLICK), &words);
            if response.hovered() {
                tooltip(&response, format!("{words}\n{}", capitalised(&recording.describe(event))));
            }
            if response.clicked() {
                view.ask_about(recording, event);
            }
        }
    }

    /// What it used and how often, and what was on it. A click on an ability asks about it at the playhead.
    fn legend(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) {
        let (row, palette) = (ui.allocate_space(vec2(ui.available_width(), LEGEND)).1, view.palette);
        let (mut x, y) = (axis.screen.min, row.center().y - 2.0);
        for lane in self.lanes.iter().filter(is_ability) {
            let uses = lane.bars.partition_point(|bar| bar.from <= axis.known)
                + lane
                    .marks
                    .iter()
                    .take(10_000)
                    .filter(|mark| mark.kind == MarkKind::Hit && mark.time <= axis.known)
                    .count();
            if uses == 0 && lane.rule_waits.is_empty() {
                continue;
            }
            let (name, ink) = (lane.topic.name(), if uses == 0 { palette.label } else { palette.text });
            let end = lanes::paint_fullest(
                ui,
                pos2(x + 12.0, y),
                axis.screen.max - x - 12.0,
                [format!("{name} ×{uses}")],
                ink,
            );
            if end == x + 12.0 {
                lanes::paint_fullest(ui, pos2(x, y), axis.screen.max - x, ["…".to_owned()], palette.label);
                break;
            }
            let swatch = Rect::from_center_size(pos2(x + 4.0, y), vec2(8.0, 8.0));
            ui.painter().rect_filled(swatch, 2.0, lanes::color(palette, lane, outcome));
            let spot = Rect::from_x_y_ranges(x..=end, row.y_range());
            let entry = ui.interact(spot, ui.id().with((self.name, name)), egui::Sense::CLICK);
            entry.widget_info(|| {
                let words = format!("{}'s {name}, used {}", self.name, counted(uses, "time"));
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, words)
            });
            if entry
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text("Ask why it does or does not start at the playhead")
                .clicked()
            {
                view.ask_about_topic(self.name, lane.topic.clone(), None);
            }
            x = end + 12.0;
        }
        let now = axis.hovered.unwrap_or(view.playback.time(axis.known));
        let is_on = |lane: &&&Lane| {
            matches!(lane.topic, Topic::Effect(_))
                && lane.bar_at(now).is_some_and(|bar| {
                    !bar.is_inhibited
                        && (lane.bars[0].is_inhibited
                            || lane.bars[0].event.position() >= outcome.recording.trace.setup_length)
                })
        };
        let effects: Vec<&str> = self.lanes.iter().filter(is_on).map(|lane| lane.topic.name()).collect();
        let left = axis.gutter_left + INDENT + 8.0;
        let lists = (1..=effects.len().min(MOST_LISTED)).rev().map(|count| match effects.len() - count {
            0 => effects.join(", "),
            more => format!("{} +{more}", effects[..count].join(", ")),
        });
        if !effects.is_empty() {
            let (lists, ink) = (lists.chain([counted(effects.len(), "effect")]), palette.kind(Kind::Effect).1);
            let end = lanes::paint_fullest(ui, pos2(left, y + 2.0), axis.screen.min - left - 8.0, lists, ink);
            let spot = Rect::from_x_y_ranges(left..=end, row.y_range());
            ui.interact(spot, ui.id().with((self.name, "effects")), egui::Sense::hover())
                .on_hover_text(effects.join(", "));
        }
    }
}

/// The steps of the script that go to an actor, if any do.
pub fn script_row(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, actor: &Name, steps: &[usize]) {
    if !steps.is_empty()
        && let Some((row, response)) = axis.row(ui, view, ROW, || format!("Script of {actor}"))
    {
        let left = pos2(axis.gutter_left + INDENT + 8.0, row.center().y);
        widgets::paint_line(ui, left, 100.0, "Script", theme::body(), view.palette.label);
        markers::show(ui, view, axis, outcome, row, steps);
        script::take_drop(ui, view, axis, outcome, &response, actor);
        script::offer_step(ui, view, axis, &response, actor);
        row_menu::show(ui, view, axis, &response, Some(actor), None);
    }
}

fn paint_strip(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, lanes: &[&Lane], row: Rect) {
    for lane in lanes.iter().filter(is_ability) {
        let color = lanes::color(view.palette, lane, outcome);
        lanes::paint_bars(&axis.painter(ui, row), view.palette, axis, lane, color, row, lanes);
        lanes::paint_marks(ui, view, axis, lane, color, row, |kind| kind == MarkKind::Hit);
    }
    for lane in lanes {
        lanes::paint_marks(ui, view, axis, lane, view.palette.error, row, MarkKind::is_alarming);
    }
}
