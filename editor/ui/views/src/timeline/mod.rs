//! The timeline: curves and lanes on one time axis, under one playhead.

mod actors;
mod axis;
mod crowds;
mod lanes;
mod live;
mod markers;
pub(crate) mod marks;
mod network;
mod plots;
mod row_menu;
mod ruler;
mod script;
mod shown;
mod slivers;
pub(crate) mod steps;
mod toolbar;
mod waits;

use std::collections::HashSet;

use egui::{Rangef, Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::Stopped;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{AttributeCurve, Category, Lane, capitalised, counted, rounded};
use gasworks_core::authoring::*;
use gasworks_project::Problem;
use intents::{Command, Panel, View};
use widgets::Row;
use widgets::theme::{PADDING, PLOT_GUTTER, ROW, SHORTEST_PLOT};

use crate::faults;
use actors::Group;
use axis::Axis;
use crowds::Crowd;
use plots::Ghost;
use shown::Shown;

pub(super) use toolbar::transport;

pub(crate) use lanes::ability_color;

/// With more lanes than this, each actor starts folded to a summary.
const MOST_LANES_UNFOLDED: usize = 12;
/// With more single actors than this, only those in sight are laid out.
const MOST_LAID_OUT: usize = 16;
/// The gutter takes this share of a narrow timeline, and no fewer points than these.
const GUTTER_SHARE: f32 = 0.27;
const NARROWEST_GUTTER: f32 = 160.0;
/// Under this height, lanes go before the row that unfolds more curves.
const LOW: f32 = 200.0;
const PICTURE: widgets::Picture = widgets::Picture("timeline");

pub fn show(ui: &mut Ui, view: &View) {
    let Some(preview) = view.preview else {
        let advice = "Open an effect, an ability, a calculation or a scenario, and its curves appear here.";
        return widgets::empty_state(ui, icon::CHART_LINE, "Nothing to preview", advice, |_| {});
    };
    let margin = egui::Margin { left: PADDING as i8, right: PADDING as i8, top: 4, bottom: 2 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        toolbar::show(ui, view, preview);
        ui.push_id("assumed", |ui| forms::assumptions::strip(ui, view));
        match &preview.outcome {
            Ok(outcome) => {
                live::show(ui, view);
                cautions(ui, view, outcome);
                let earlier = if preview.playtest.is_some() { Ghost::Played } else { Ghost::Before };
                chart(
                    ui,
                    view,
                    outcome,
                    outcome.client.as_ref().map(Ghost::Client).or(preview.ghost.as_ref().map(earlier)),
                );
            }
            Err(errors) => {
                errors.iter().take(2).for_each(|error| crate::problems::row(ui, view, &Problem::Field(error.clone())));
                if let Some(Ok(outcome)) = view.last_working.map(|preview| &preview.outcome) {
                    ui.multiply_opacity(0.6);
                    ui.disable();
                    chart(ui, view, outcome, None);
                }
            }
        }
    });
}

fn cautions(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let icon = Some(view.palette.severity(Severity::Warning));
    let is_runaway = outcome.was_cut_short || outcome.runaway.is_some();
    if is_runaway {
        let stop = if outcome.was_cut_short && outcome.recording.is_only_large() {
            let actors = counted(outcome.recording.trace.roster.members().len(), "actor");
            let end = rounded(outcome.timeline.end);
            let rest = if view.playtest().is_some() { "" } else { "; Tests and Odds run all of it" };
            format!("With {actors}, the preview has room for the first {end} s{rest}")
        } else if outcome.was_cut_short {
            format!("So much happens that the preview stops at {} s", rounded(outcome.timeline.end))
        } else {
            "Something runs away".into()
        };
        if let Some((cause, event)) = &outcome.runaway {
            if (Row { icon, detail: "Ask why", ..Row::flat(&format!("{stop}: {cause}.")) }).show(ui).is_chosen() {
                view.ask_about(&outcome.recording, *event);
            }
        } else {
            Row { icon, ..Row::flat(&format!("{stop}.")) }.show(ui);
        }
    }
    if let Some(hint) = &outcome.hint {
        let row = Row { icon: Some((icon::INFO, view.palette.accent)), ..Row::flat(hint) };
        if row.show(ui).response.on_hover_text(hint).clicked() {
            view.run(Command::Show(Panel::Setup));
        }
    }
    let room = faults::MOST_ROWS - usize::from(is_runaway);
    faults::of_run(ui, view, &outcome.faults, room);

    // The spread is of other seeds, which may go wrong where this one does not.
    let spread = &view.lab.bands;
    if let Some(Err(Stopped::Refused(reason))) = &spread.ending {
        Row { icon, ..Row::flat(&format!("{}.", capitalised(reason))) }.show(ui);
    } else if outcome.faults.is_empty()
        && let Some((findings, study)) = spread.findings.as_ref().zip(spread.study())
    {
        faults::of_batch(ui, view, &study.scenario, &findings.faults(), room);
    }
}

/// Which rows have been folded or unfolded by hand.
#[derive(Clone, Default)]
struct Folds {
    actors: HashSet<Name>,
    crowds: HashSet<Name>,
    shows_all_curves: bool,
    /// The one actor that is selected. Selecting it elsewhere unfolds it, for as long as it is.
    selected: Option<Name>,
    is_selected_unfolded: bool,
    /// One that has just been unfolded, whose lanes are to be scrolled into sight.
    sought: Option<Name>,
}

impl Folds {
    fn follow_selection(&mut self, view: &View, outcome: &Outcome) {
        let Some(preview) = view.preview else { return };
        let selected = view.playback.selection(&preview.subject).actors().iter();
        let mut selected = selected.filter(|name| outcome.recording.actor_called(name).is_some());
        let (first, second) = (selected.next().cloned(), selected.next());
        let only = if second.is_none() { first } else { None };
        if only != self.selected {
            (self.selected, self.is_selected_unfolded, self.sought) = (only.clone(), true, only);
        }
    }

    /// A click on a name also selects it, which must not unfold it again.
    fn toggle(&mut self, actor: &Name, was_open: bool, starts_open: bool) {
        self.sought = (!was_open).then(|| actor.clone());
        if was_open == starts_open {
            self.actors.insert(actor.clone());
        } else {
            self.actors.remove(actor);
        }
        let was_unfolded = std::mem::take(&mut self.is_selected_unfolded);
        // Whoever was unfolded by being selected stays so, or the rows would move under the pointer.
        if let Some(earlier) = self.selected.replace(actor.clone())
            && was_unfolded
            && !starts_open
            && earlier != *actor
        {
            self.actors.insert(earlier);
        }
    }
}

fn chart(ui: &mut Ui, view: &View, outcome: &Outcome, ghost: Option<Ghost>) {
    let (timeline, playback, area) = (&outcome.timeline, view.playback, ui.available_rect_before_wrap());
    let run_end = timeline.end.max(0.001);
    let gutter = (area.width() * GUTTER_SHARE).clamp(NARROWEST_GUTTER, PLOT_GUTTER).min(area.width() / 2.5);
    let screen = Rangef::new(area.left() + gutter, (area.right() - 10.0).max(area.left() + 50.0));
    let ((start, end), known) =
        (playback.sight(run_end), if playback.live.is_some() { playback.time(run_end) } else { run_end });
    let turns = if playback.counts_turns { &outcome.turns[..] } else { &[] };
    let mut axis = Axis { start, end, known, screen, gutter_left: area.left(), hovered: None, turns };
    let pointer = ui
        .ctx()
        .pointer_hover_pos()
        .filter(|_| ui.rect_contains_pointer(axis.field(area)) && ui.ctx().dragged_id().is_none());
    axis.hovered = pointer.map(|pointer| axis.time(pointer.x)).filter(|time| *time <= known);
    ui.spacing_mut().item_spacing.y = 0.0;
    let ruler = axis.field(ui.allocate_space(egui::vec2(area.width(), 20.0)).1);
    ruler::show(ui, view, &axis, ruler, run_end);
    toolbar::ghost_legend(ui, view, Rect::from_x_y_ranges(area.left()..=screen.min, ruler.y_range()), ghost);

    let subject = view.preview.map(|preview| &preview.subject);
    widgets::remembering(ui, ui.id().with(("folds", subject)), |ui, folds: &mut Folds| {
        egui::ScrollArea::vertical().id_salt(subject).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            rows(ui, view, &axis, outcome, ghost, folds, area.bottom() - ruler.bottom());
            widgets::scroll_to_focus(ui);
        });
    });
    ruler::paint_playhead(ui, view, &axis, ruler, area.bottom(), run_end);
    axis.zoom_and_pan(ui, view, area, run_end);
    PICTURE.area(ui, area.expand2(egui::vec2(6.0, 0.0)));
    if let Some(script) = steps::Script::on_timeline(view) {
        script.show_list(ui);
    }
}

fn rows(
    ui: &mut Ui,
    view: &View,
    axis: &Axis,
    outcome: &Outcome,
    ghost: Option<Ghost>,
    folds: &mut Folds,
    height: f32,
) {
    let (shown, recording, filter) = (Shown::of(ui, view, outcome), &outcome.recording, &view.playback.lanes);
    let singles = || recording.parties().iter().filter(|party| !party.is_crowd()).map(|party| party.members[0]);
    let lanes: Vec<&Lane> = singles().flat_map(|actor| shown.lanes(outcome, actor)).collect();
    let (curves, has_cast) = (shown.plots(outcome), view.previews_a_fight());
    let is_searched = !filter.search.trim().is_empty();
    // Each with the place of its party.
    let mut crowds: Vec<(usize, Crowd)> = Vec::new();
    for crowd in outcome.timeline.crowds.iter().filter(|crowd| !shown.members[crowd.party].is_empty()) {
        let is_open = is_searched != folds.crowds.contains(&crowd.name);
        crowds.push((crowd.party, Crowd::new(outcome, crowd, &shown, ghost, is_open)));
    }
    let folded_crowds: f32 = crowds.iter().map(|(_, crowd)| crowd.own_height()).sum();
    // Unfolded lanes must not push a crowd out of sight.
    let most_unfolded =
        if crowds.is_empty() { (MOST_LANES_UNFOLDED as f32 * ROW).max(height * 0.75) } else { height * 0.75 };
    let starts_open = is_searched
        || filter.shows(Category::Tags)
        || filter.shows(Category::Cues)
        || network::height(outcome, &lanes) + folded_crowds <= most_unfolded;
    folds.follow_selection(view, outcome);
    let sought = folds.sought.take();
    let mut cast: Vec<(usize, Group)> = Vec::new();
    for actor in singles().filter(|_| has_cast) {
        let name = recording.actor(actor);
        let is_open = (starts_open != folds.actors.contains(name))
            || (folds.is_selected_unfolded && folds.selected.as_ref() == Some(name));
        cast.push((recording.party_of(actor), Group::new(outcome, &shown, actor, is_open)));
    }
    // The toolbar already says that those at the end are met.
    let is_telling = |(expected, verdict): (&Expectation, &Verdict)| expected.at.is_some() || !verdict.passed;
    let has_verdicts = has_cast
        && outcome.scenario.expect.iter().zip(&outcome.recording.run.expectations).any(is_telling)
        && view.playback.live.is_none();
    let singles_height: f32 =
        if has_cast { cast.iter().map(|(_, group)| group.height()).sum() } else { network::height(outcome, &lanes) };
    let lanes_height = singles_height + crowds.iter().map(|(_, crowd)| crowd.height()).sum::<f32>();
    let room = height - (lanes_height + f32::from(has_verdicts) * ROW + 1.0).min(height * 0.72);

    // Curves that do not fit fold away, so that the lanes stay in sight.
    let fitting = ((room - ROW) / (SHORTEST_PLOT * if has_cast { 2.0 } else { 1.0 })) as usize;
    // Where one plot cannot hold everyone's health, the teams' tells how the fight goes. It has no spread to show.
    let has_teams = !outcome.timeline.teams.is_empty()
        && !is_searched
        && !view.playback.shows_bands
        && curves.get(1).is_some_and(|second| recording.is_health(&second[0].attribute));
    let others = outcome.plots.len() + usize::from(has_teams);
    let fitting = fitting.saturating_sub(others).max(usize::from(!has_teams));
    // One more curve takes little more room than the row that it would fold under.
    let spare =
        if curves.len() > fitting + usize::from(!has_cast && height >= LOW) { curves.len() - fitting } else { 0 };
    let count = curves.len() - spare + others;
    let is_fold_last = height < LOW && !folds.shows_all_curves;
    let plot_height =
        ((room - if spare > 0 && !is_fold_last { ROW } else { 0.0 }) / count.max(1) as f32).max(SHORTEST_PLOT).floor();
    plots::formulas(ui, view, axis, outcome, plot_height);
    if has_teams {
        plots::teams(ui, view, axis, outcome, ghost, plot_height);
    }
    for group in curves.iter().take(if folds.shows_all_curves { usize::MAX } else { curves.len() - spare }) {
        let height = plot_height.max(plots::LEGEND_LINE * (group.len() as f32 + 1.25));
        plots::attribute(ui, view, axis, outcome, group, ghost, height);
    }
    let spare = &curves[curves.len() - spare..];
    if !is_fold_last {
        more_curves(ui, view, spare, folds);
    }
    if has_verdicts {
        script::verdicts(ui, view, axis, outcome);
    }
    if !has_cast {
        for lane in &lanes {
            lanes::show(ui, view, axis, outcome, lane, None);
        }
    }
    let (sight, mut later_crowds) = (actors::near_sight(ui), crowds.iter().peekable());
    for (party, group) in &cast {
        while let Some((_, crowd)) = later_crowds.next_if(|(place, _)| place < party) {
            crowd.show(ui, view, axis, outcome, &shown, folds);
        }
        let top = ui.cursor().top();
        if sought.as_ref() == Some(group.name) {
            let rows = Rect::from_x_y_ranges(axis.screen, top..=top + group.height().min(height));
            ui.scroll_to_rect_animation(rows, None, egui::style::ScrollAnimation::none());
        }
        if cast.len() > MOST_LAID_OUT && !sight.intersects(Rangef::new(top, top + group.height())) {
            ui.add_space(group.height());
        } else if group.show(ui, view, axis, outcome, ghost) {
            folds.toggle(group.name, group.is_open, starts_open);
        }
    }
    for (_, crowd) in later_crowds {
        crowd.show(ui, view, axis, outcome, &shown, folds);
    }
    if is_fold_last {
        more_curves(ui, view, spare, folds);
    }
    if count == 0 && crowds.is_empty() {
        ui.add_space(PADDING);
        let advice = if outcome.is_lean {
            "In a fight this large, the timeline and the log wait until you pause."
        } else if view.previewed_scenario().is_some() && outcome.timeline.curves.is_empty() && lanes.is_empty() {
            "Drag an effect or an ability from Assets onto an actor's row, or give an actor a rotation."
        } else if outcome.timeline.curves.is_empty() {
            "No attribute changes, so there is no curve."
        } else {
            "The filter hides every curve."
        };
        ui.vertical_centered(|ui| widgets::subdued(ui, advice));
    }
}

/// The row that the curves which do not fit fold away under.
fn more_curves(ui: &mut Ui, view: &View, spare: &[Vec<&AttributeCurve>], folds: &mut Folds) {
    if spare.is_empty() {
        return;
    }
    let mut names: Vec<&str> = spare.iter().map(|group| group[0].attribute.as_str()).collect();
    names.dedup();
    let text = if folds.shows_all_curves { "Fewer curves".to_owned() } else { counted(spare.len(), "more curve") };
    let row = Row { detail: &names.join(", "), is_open: Some(folds.shows_all_curves), is_dim: true, ..Row::new(&text) };
    folds.shows_all_curves ^= row.show(ui).response.clicked();
    if folds.shows_all_curves {
        crate::vitals::offer(ui, view, "Health would come first, but the project does not say which that is.");
    }
}
