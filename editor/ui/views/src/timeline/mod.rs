//! The timeline: curves and lanes on one time axis, under one playhead.

mod actors;
mod axis;
mod lanes;
mod live;
pub(crate) mod marks;
mod network;
mod plots;
mod ruler;
mod script;
mod slivers;
mod toolbar;

use std::collections::HashSet;

use egui::{Rangef, Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::Stopped;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{AttributeCurve, Category, Lane, Timeline, Topic, capitalised, counted, number};
use gasworks_core::authoring::*;
use gasworks_project::Problem;
use intents::{Command, Panel, View};
use widgets::Row;
use widgets::theme::{PADDING, PLOT_GUTTER, ROW, SHORTEST_PLOT};

use crate::faults;
use axis::Axis;
use plots::Ghost;

pub(super) use toolbar::transport;

/// With more lanes than this, each actor starts folded to a summary.
const MOST_LANES_UNFOLDED: usize = 12;

pub fn show(ui: &mut Ui, view: &View) {
    let Some(preview) = view.preview else {
        let advice = "Open an effect, an ability, a calculation or a scenario, and its curves appear here.";
        return widgets::empty_state(ui, icon::CHART_LINE, "Nothing to preview", advice, |_| {});
    };
    let margin = egui::Margin { left: PADDING as i8, right: PADDING as i8, top: 4, bottom: 2 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        toolbar::show(ui, view, preview);
        match &preview.outcome {
            Ok(outcome) => {
                live::show(ui, view, outcome);
                cautions(ui, view, outcome);
                chart(
                    ui,
                    view,
                    outcome,
                    outcome.client.as_ref().map(Ghost::Client).or(preview.ghost.as_ref().map(Ghost::Before)),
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
        let stop = if outcome.was_cut_short {
            format!("So much happens that the preview stops at {} s", number(outcome.timeline.end))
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
    shows_all_curves: bool,
}

/// Each attribute's curves, one for each actor. Health comes first, since fights are about it.
fn shown_curves<'a>(view: &View, timeline: &'a Timeline) -> Vec<Vec<&'a AttributeCurve>> {
    let (filter, mut groups) = (&view.playback.lanes, indexmap::IndexMap::<_, Vec<_>>::new());
    let shown = timeline.curves.iter().filter(|curve| {
        filter.shows(Category::Values) && filter.finds(|| format!("{} {}", curve.actor, curve.attribute))
    });
    shown.for_each(|curve| groups.entry(curve.attribute.key()).or_default().push(curve));
    let health = view.project.bundle.vitals.health.as_ref();
    groups.sort_by_cached_key(|attribute, _| health.is_none_or(|health| health.key() != *attribute));
    groups
        .into_values()
        .flat_map(|group| group.chunks(plots::MOST_ON_ONE).map(<[_]>::to_vec).collect::<Vec<_>>())
        .collect()
}

fn is_shown(view: &View, lane: &Lane) -> bool {
    let filter = &view.playback.lanes;
    let category = match lane.topic {
        Topic::Ability(_) => Category::Abilities,
        Topic::Effect(_) => Category::Effects,
        Topic::Tag(_) => Category::Tags,
        Topic::Cue(_) => Category::Cues,
        Topic::Faults | Topic::Attribute(_) => Category::Refusals,
    };
    let is_searched = !filter.search.trim().is_empty();
    let has_refusal = || filter.shows(Category::Refusals) && lane.marks.iter().any(|mark| mark.kind.is_setback());
    (filter.shows(category) || is_searched || has_refusal())
        && filter.finds(|| format!("{} {}", lane.actor, lane.topic.name()))
}

fn chart(ui: &mut Ui, view: &View, outcome: &Outcome, ghost: Option<Ghost>) {
    let (timeline, playback, area) = (&outcome.timeline, view.playback, ui.available_rect_before_wrap());
    let run_end = timeline.end.max(0.001);
    let screen =
        Rangef::new(area.left() + PLOT_GUTTER.min(area.width() / 2.5), (area.right() - 10.0).max(area.left() + 50.0));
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
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            rows(ui, view, &axis, outcome, ghost, folds, area.bottom() - ruler.bottom());
            widgets::scroll_to_focus(ui);
        });
    });
    ruler::paint_playhead(ui, view, &axis, ruler, area.bottom(), run_end);
    axis.zoom_and_pan(ui, view, area, run_end);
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
    let lanes: Vec<&Lane> = outcome.timeline.lanes.iter().filter(|lane| is_shown(view, lane)).collect();
    let (curves, has_cast) = (shown_curves(view, &outcome.timeline), view.previewed_scenario().is_some());
    let filter = &view.playback.lanes;
    let is_asked_for = !filter.search.trim().is_empty() || filter.shows(Category::Tags) || filter.shows(Category::Cues);
    let starts_open =
        is_asked_for || network::height(outcome, &lanes) <= (MOST_LANES_UNFOLDED as f32 * ROW).max(height * 0.75);
    let cast = outcome
        .scenario
        .actors
        .names()
        .filter(|_| has_cast)
        .map(|name| actors::Group::new(name, &lanes, outcome, starts_open != folds.actors.contains(name)));
    let cast: Vec<actors::Group> = cast.collect();
    // The toolbar already says that those at the end are met.
    let is_telling = |(expected, verdict): (&Expectation, &Verdict)| expected.at.is_some() || !verdict.passed;
    let has_verdicts = has_cast
        && outcome.scenario.expect.iter().zip(&outcome.recording.run.expectations).any(is_telling)
        && view.playback.live.is_none();
    let lanes_height =
        if has_cast { cast.iter().map(actors::Group::height).sum() } else { network::height(outcome, &lanes) };
    let room = height - (lanes_height + f32::from(has_verdicts) * ROW + 1.0).min(height * 0.72);

    // Curves that do not fit fold away, so that the lanes stay in sight.
    let fitting = ((room - ROW) / (SHORTEST_PLOT * if has_cast { 2.0 } else { 1.0 })) as usize;
    let fitting = fitting.saturating_sub(outcome.plots.len()).max(1);
    let spare = if curves.len() > fitting + usize::from(!has_cast) { curves.len() - fitting } else { 0 };
    let count = curves.len() - spare + outcome.plots.len();
    let plot_height = ((room - if spare > 0 { ROW } else { 0.0 }) / count.max(1) as f32).max(SHORTEST_PLOT).floor();
    plots::formulas(ui, view, axis, outcome, plot_height);
    for group in curves.iter().take(if folds.shows_all_curves { usize::MAX } else { curves.len() - spare }) {
        let height = plot_height.max(plots::LEGEND_LINE * (group.len() as f32 + 1.25));
        plots::attribute(ui, view, axis, outcome, group, ghost, height);
    }
    if spare > 0 {
        let mut names: Vec<&str> =
            curves[curves.len() - spare..].iter().map(|group| group[0].attribute.as_str()).collect();
        names.dedup();
        let text = if folds.shows_all_curves { "Fewer curves".to_owned() } else { counted(spare, "more curve") };
        let row =
            Row { detail: &names.join(", "), is_open: Some(folds.shows_all_curves), is_dim: true, ..Row::new(&text) };
        folds.shows_all_curves ^= row.show(ui).response.clicked();
        if folds.shows_all_curves {
            crate::vitals::offer(ui, view, "Health would come first, but the project does not say which that is.");
        }
    }
    if has_verdicts {
        script::verdicts(ui, view, axis, outcome);
    }
    for group in &cast {
        if group.show(ui, view, axis, outcome) {
            widgets::toggle_in(&mut folds.actors, group.name.clone());
        }
    }
    lanes.iter().filter(|_| !has_cast).for_each(|lane| lanes::show(ui, view, axis, outcome, lane, None));
    if count == 0 {
        ui.add_space(PADDING);
        let advice = if has_cast && outcome.timeline.curves.is_empty() && lanes.is_empty() {
            "Drag an effect or an ability from Assets onto an actor's row, or give an actor a rotation."
        } else if outcome.timeline.curves.is_empty() {
            "No attribute changes, so there is no curve."
        } else {
            "The filter hides every curve."
        };
        ui.vertical_centered(|ui| widgets::subdued(ui, advice));
    }
}
