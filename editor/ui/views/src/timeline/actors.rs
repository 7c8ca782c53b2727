//! An actor's rows in a scenario: a strip of all that it does, which unfolds into its lanes.

use egui::{Align2, Rect, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{Lane, MarkKind, Milestone, MilestoneKind, Topic, capitalised, number};
use gasworks_core::authoring::*;
use intents::playback::Control;
use intents::{Intent, View};
use widgets::theme::{self, INDENT, ROW};

use super::axis::{Axis, tooltip};
use super::{lanes, network, script};

const LEGEND: f32 = 18.0;

pub struct Group<'a> {
    pub name: &'a Name,
    lanes: Vec<&'a Lane>,
    steps: Vec<usize>,
    is_open: bool,
    /// Of its lanes when they are unfolded.
    lanes_height: f32,
    /// Its lanes on its own client, if that is the one on show.
    on_client: Vec<&'a Lane>,
}

fn is_ability(lane: &&&Lane) -> bool {
    matches!(lane.topic, Topic::Ability(_))
}

impl<'a> Group<'a> {
    pub fn new(name: &'a Name, lanes: &[&'a Lane], outcome: &'a Outcome, is_open: bool) -> Self {
        let is_player = outcome.recording.client().is_some_and(|(player, _)| player.matches(name));
        let on_client = outcome
            .client
            .iter()
            .flat_map(|client| &client.lanes)
            .filter(|lane| is_player && lane.actor == *name)
            .collect();
        let lanes: Vec<_> = lanes.iter().copied().filter(|lane| lane.actor == *name).collect();
        Self {
            name,
            lanes_height: network::height(outcome, &lanes),
            lanes,
            on_client,
            steps: script::steps_on(&outcome.scenario, name),
            is_open,
        }
    }

    fn has_legend(&self) -> bool {
        !self.is_open && !self.lanes.is_empty()
    }

    pub fn height(&self) -> f32 {
        let strips = usize::from(!self.steps.is_empty()) + usize::from(!self.on_client.is_empty());
        ROW + if self.is_open { self.lanes_height } else { strips as f32 * ROW }
            + if self.has_legend() { LEGEND } else { 0.0 }
    }

    /// Says whether it was folded or unfolded.
    pub fn show(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) -> bool {
        let mut is_toggled = false;
        if let Some((row, response)) = axis.row(ui, view, ROW, || format!("Lane of {}", self.name)) {
            let (palette, gutter) = (view.palette, row.with_max_x(axis.screen.min - 8.0));
            let heading = ui.interact(gutter, response.id.with("heading"), egui::Sense::click());
            heading.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::CollapsingHeader, true, format!("Lanes of {}", self.name))
            });
            ui.painter().rect_filled(
                gutter.shrink2(vec2(0.0, 1.0)),
                theme::RADIUS,
                if heading.hovered() || heading.has_focus() { palette.hover } else { palette.raised },
            );
            ui.painter().text(
                gutter.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                widgets::caret(self.is_open),
                theme::small(),
                palette.label,
            );
            widgets::paint_line(
                ui,
                gutter.left_center() + vec2(22.0, 0.0),
                gutter.width() - 26.0,
                self.name.as_str(),
                theme::strong(theme::TEXT),
                palette.text,
            );
            is_toggled = heading.clicked();
            if self.is_open {
                script::markers(ui, view, axis, outcome, row, &self.steps);
            } else {
                paint_strip(ui, view, axis, outcome, &self.lanes, row);
            }
            self.mark_milestones(ui, view, axis, outcome, row);
            script::take_drop(ui, view, axis, outcome, &response, self.name);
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
        }
        if self.is_open {
            self.lanes.iter().for_each(|lane| lanes::show(ui, view, axis, outcome, lane, Some(INDENT + 8.0)));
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
        if let Some((row, response)) =
            (!self.steps.is_empty()).then(|| axis.row(ui, view, ROW, || format!("Script of {}", self.name))).flatten()
        {
            widgets::paint_line(
                ui,
                pos2(axis.gutter_left + INDENT + 8.0, row.center().y),
                100.0,
                "Script",
                theme::body(),
                view.palette.label,
            );
            script::markers(ui, view, axis, outcome, row, &self.steps);
            script::take_drop(ui, view, axis, outcome, &response, self.name);
        }
        is_toggled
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
        let runs = move |lane: &Lane| {
            time.is_some_and(|time| {
                lane.bars[..lane.bars.partition_point(|bar| bar.from <= time)]
                    .last()
                    .is_some_and(|bar| bar.until.is_none_or(|until| time < until))
            })
        };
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
            recording.actor(milestone.actor) == self.name
                && (axis.start..=axis.end.min(axis.known)).contains(&milestone.time)
        };
        for &Milestone { time, kind, event, .. } in outcome.milestones.iter().filter(is_shown).take(100) {
            let (glyph, fate) = match kind {
                MilestoneKind::Defeat => (icon::SKULL, "is defeated"),
                MilestoneKind::Growth => (icon::ARROW_FAT_LINES_UP, "grows"),
            };
            // Beside the marker of the script step that it may come of, which has to stay within reach.
            let has_step = self.is_open && self.steps.iter().any(|step| outcome.steps[*step].first() == Some(&time));
            let centre = pos2(axis.x(time) - if has_step { script::MILESTONE_ASIDE } else { 0.0 }, row.center().y);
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

    /// What it used and how often, and what was on it.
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
            if uses > 0 && x + 60.0 < axis.screen.max {
                ui.painter().rect_filled(
                    Rect::from_center_size(pos2(x + 4.0, y), vec2(8.0, 8.0)),
                    2.0,
                    lanes::color(palette, lane, outcome),
                );
                x = widgets::paint_line(
                    ui,
                    pos2(x + 12.0, y),
                    axis.screen.max - x,
                    &format!("{} ×{uses}", lane.topic.name()),
                    theme::small(),
                    palette.text,
                ) + 12.0;
            }
        }
        let now = axis.hovered.unwrap_or(view.playback.time(axis.known));
        let is_on = |lane: &&&Lane| {
            let bar = lane.bars[..lane.bars.partition_point(|bar| bar.from <= now)].last();
            matches!(lane.topic, Topic::Effect(_))
                && bar.is_some_and(|bar| {
                    !bar.is_inhibited
                        && (lane.bars[0].is_inhibited
                            || lane.bars[0].event.position() >= outcome.recording.trace.setup_length)
                        && bar.until.is_none_or(|until| now < until)
                })
        };
        let effects: Vec<&str> = self.lanes.iter().filter(is_on).map(|lane| lane.topic.name()).collect();
        let left = axis.gutter_left + INDENT + 8.0;
        widgets::paint_line(
            ui,
            pos2(left, y + 2.0),
            axis.screen.min - left - 8.0,
            &effects.join(", "),
            theme::small(),
            palette.kind(Kind::Effect).1,
        );
    }
}

fn paint_strip(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, lanes: &[&Lane], row: Rect) {
    for lane in lanes.iter().filter(is_ability) {
        let color = lanes::color(view.palette, lane, outcome);
        lanes::paint_bars(&axis.painter(ui, row), view.palette, axis, lane, color, row, lane.topic.name());
        lanes::paint_marks(ui, view, axis, lane, color, row, |kind| kind == MarkKind::Hit);
    }
    for lane in lanes {
        lanes::paint_marks(ui, view, axis, lane, view.palette.error, row, MarkKind::is_alarming);
    }
}
