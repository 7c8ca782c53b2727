//! A crowd's row: how many stand and the range of their health. It unfolds into a row for each member.

use egui::{Color32, Mesh, Painter, Rangef, Rect, Shape, Ui, pos2};
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{Census, CrowdTimeline, capitalised, number, rounded};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use widgets::theme::{self, INDENT, ROW};

use super::actors::{self, Group};
use super::axis::{Axis, tooltip};
use super::plots::Ghost;
use super::shown::Shown;
use super::{Folds, row_menu, script};

/// Of the strip that has the band of its health.
const BAND: f32 = 32.0;

pub struct Crowd<'a> {
    timeline: &'a CrowdTimeline,
    /// The same crowd before the last edit, or on the client.
    ghost: Option<(&'a CrowdTimeline, Ghost<'a>)>,
    members: &'a [ActorId],
    /// The one that the script names.
    first: &'a Name,
    steps: Vec<usize>,
    is_open: bool,
}

impl<'a> Crowd<'a> {
    pub fn new(
        outcome: &'a Outcome,
        timeline: &'a CrowdTimeline,
        shown: &'a Shown,
        ghost: Option<Ghost<'a>>,
        is_open: bool,
    ) -> Self {
        let first = outcome.recording.actor(outcome.recording.parties()[timeline.party].members[0]);
        let ghost = ghost.and_then(|ghost| Some((ghost.timeline().crowd(&timeline.name)?, ghost)));
        let (members, steps) = (&shown.members[timeline.party][..], script::steps_on(&outcome.scenario, first));
        Self { timeline, ghost, members, first, steps, is_open }
    }

    pub fn own_height(&self) -> f32 {
        ROW + if self.timeline.range.is_some() { BAND } else { 0.0 }
    }

    /// With a row for each member that is on show, and nothing of what those unfold to.
    pub fn height(&self) -> f32 {
        let rows = usize::from(!self.steps.is_empty()) + if self.is_open { self.members.len() } else { 0 };
        self.own_height() + rows as f32 * ROW
    }

    pub fn show(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, shown: &Shown, folds: &mut Folds) {
        if self.summary(ui, view, axis, outcome) {
            widgets::toggle_in(&mut folds.crowds, self.timeline.name.clone());
        }
        actors::script_row(ui, view, axis, outcome, self.first, &self.steps);
        if !self.is_open {
            return;
        }
        let (sight, mut skipped) = (actors::near_sight(ui), 0.0);
        for &member in self.members {
            let name = outcome.recording.actor(member);
            let (is_open, top) = (folds.actors.contains(name), ui.cursor().top() + skipped);
            if !is_open && !sight.contains(top) {
                skipped += ROW;
                continue;
            }
            ui.add_space(std::mem::take(&mut skipped));
            let group = Group::new(outcome, shown, member, is_open);
            if group.show(ui, view, axis, outcome, self.ghost.map(|(_, ghost)| ghost)) {
                widgets::toggle_in(&mut folds.actors, name.clone());
            }
        }
        ui.add_space(skipped);
    }

    /// Says whether it was folded or unfolded.
    fn summary(&self, ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome) -> bool {
        let (crowd, palette) = (self.timeline, view.palette);
        let now = axis.hovered.unwrap_or(view.playback.time(axis.known));
        let name = || format!("Crowd {}: {}", crowd.name, crowd.words(now));
        let Some((row, response)) = axis.row(ui, view, self.own_height(), name) else { return false };
        let ((top, bottom), census) = (row.split_top_bottom_at_y(row.top() + ROW), crowd.at(now));
        let heading = actors::Heading {
            name: &crowd.name,
            actor: self.first,
            role: "Members",
            note: &census.standing_words(),
            is_open: self.is_open,
            is_member: false,
        };
        let is_toggled = heading.show(ui, view, axis, top, response.id);

        let until = axis.end.min(axis.known).max(axis.start);
        let outline = |crowd: &CrowdTimeline| Outline {
            axis,
            until,
            samples: crowd.sampled(axis.start, until, axis.seconds(1.0)),
        };
        let (own, painter) = (outline(crowd), ui.painter_at(axis.field(row)));
        let ghost = self.ghost.map(|(ghost, _)| outline(ghost)).filter(|ghost| ghost.samples != own.samples);
        let most = self.ghost.map_or(0, |(ghost, _)| ghost.most).max(crowd.most);
        let count = scale(top.y_range().shrink(3.0), (0.0, most.max(1).into()));
        let (stage, first) = (outcome.recording.stage(), outcome.recording.parties()[crowd.party].members[0]);
        let color = forms::scenario::side_colors(palette, &stage.sides)[stage.side(first)];
        let standing = |census: &Census| Some(count(census.standing.into()));
        own.fill(&painter, color.gamma_multiply(0.22), |census| Some(Rangef::new(standing(census)?, count(0.0))));
        if let Some(ghost) = &ghost {
            ghost.dashes(&painter, palette.label, standing);
        }
        own.line(&painter, color, standing);
        if let Some((pool, (low, high))) = crowd.pool.as_ref().zip(crowd.range) {
            let (color, y) = (palette.attribute(pool), scale(bottom.y_range().shrink(4.0), (low.min(0.0), high)));
            let mean = |census: &Census| Some(y(census.pool?.mean));
            own.fill(&painter, color.gamma_multiply(0.28), |census| {
                census.pool.map(|pool| Rangef::new(y(pool.high), y(pool.low)))
            });
            if let Some(ghost) = &ghost {
                ghost.dashes(&painter, palette.label, mean);
            }
            own.line(&painter, color, mean);
            let (left, middle) = (axis.gutter_left + INDENT + 8.0, bottom.center().y);
            let room = |left: f32| axis.screen.min - left - 8.0;
            let end =
                widgets::paint_line(ui, pos2(left, middle), room(left), pool.as_str(), theme::body(), color) + 6.0;
            let words = census.pool.map(|pool| pool.words()).unwrap_or_default();
            widgets::paint_line(ui, pos2(end, middle + 0.5), room(end), &words, theme::small(), palette.text);
        }
        ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, palette.line));

        script::take_drop(ui, view, axis, outcome, &response, self.first);
        row_menu::show(ui, view, axis, &response, Some(self.first), None);
        if let Some(time) = axis.hovered.filter(|_| response.hovered()) {
            tooltip(&response, self.words(axis.round_time(axis.x(time)).min(axis.known)));
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            view.control(Control::Seek(axis.round_time(axis.screen.clamp(pointer.x))));
        }
        is_toggled
    }

    fn words(&self, time: f64) -> String {
        let mut words = format!("At {} s, of {}: {}", number(time), self.timeline.name, self.timeline.words(time));
        if let Some(pool) = self.timeline.at(time).pool.filter(|pool| pool.low != pool.high) {
            words += &format!(", {} on average", rounded(pool.mean));
        }
        if let Some((ghost, kind)) = self.ghost.filter(|(ghost, _)| ghost.words(time) != self.timeline.words(time)) {
            words += &format!("\n{}: {}", capitalised(kind.words()), ghost.words(time));
        }
        words
    }
}

/// From values to heights on the screen.
fn scale(heights: Rangef, (low, high): (f64, f64)) -> impl Fn(f64) -> f32 {
    move |value| {
        let share = if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 };
        heights.max - heights.span() * share as f32
    }
}

/// A crowd as far as it is in sight, with at most one sample for each point of the screen.
struct Outline<'a> {
    axis: &'a Axis<'a>,
    until: f64,
    samples: Vec<Census>,
}

impl Outline<'_> {
    /// Each sample, with where it starts and ends on the screen.
    fn spans(&self) -> impl Iterator<Item = (&Census, Rangef)> {
        let ends = self.samples.iter().skip(1).map(|next| next.time).chain([self.until]);
        self.samples
            .iter()
            .zip(ends)
            .map(|(census, end)| (census, Rangef::new(self.axis.x(census.time), self.axis.x(end))))
    }

    fn fill(&self, painter: &Painter, color: Color32, heights: impl Fn(&Census) -> Option<Rangef>) {
        let mut mesh = Mesh::default();
        for (census, span) in self.spans() {
            if let Some(heights) = heights(census) {
                mesh.add_colored_rect(Rect::from_x_y_ranges(span, heights), color);
            }
        }
        painter.add(mesh);
    }

    /// The corners of each unbroken part of a step line.
    fn steps(&self, y: impl Fn(&Census) -> Option<f32>) -> Vec<Vec<egui::Pos2>> {
        let mut parts = vec![Vec::new()];
        for (census, span) in self.spans() {
            match (y(census), parts.last_mut()) {
                (Some(y), Some(part)) => part.extend([pos2(span.min, y), pos2(span.max, y)]),
                _ => parts.push(Vec::new()),
            }
        }
        for part in &mut parts {
            part.dedup();
        }
        parts.retain(|part| part.len() > 1);
        parts
    }

    fn line(&self, painter: &Painter, color: Color32, y: impl Fn(&Census) -> Option<f32>) {
        painter.extend(self.steps(y).into_iter().map(|part| Shape::line(part, (1.5, color))));
    }

    fn dashes(&self, painter: &Painter, color: Color32, y: impl Fn(&Census) -> Option<f32>) {
        for part in self.steps(y) {
            painter.extend(Shape::dashed_line(&part, (1.2, color), 5.0, 3.0));
        }
    }
}
