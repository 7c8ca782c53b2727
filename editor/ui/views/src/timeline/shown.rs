//! Which of a timeline's lanes and curves pass the filter. A crowd has thousands, so this is kept between frames.

use std::sync::Arc;

use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{AttributeCurve, Category, Filter, Lane, Topic};
use gasworks_core::authoring::*;
use intents::View;

use super::plots;

/// Between the sizes of two curves on one plot.
const WIDEST_RATIO: f64 = 3.0;
/// Of the latest plots, for a curve to join.
const MOST_TRIED: usize = 8;

/// All are places in the timeline's lists.
pub struct Shown {
    /// For each actor.
    lanes: Vec<Vec<usize>>,
    /// For each actor. Only a crowd's members have any, which stand under their own rows.
    own_curves: Vec<Vec<usize>>,
    /// Each has an attribute's curves for a few single actors. Health comes first, since fights are about it.
    plots: Vec<Vec<usize>>,
    /// For each party, those of its members that a search finds.
    pub members: Vec<Vec<ActorId>>,
}

fn passes(filter: &Filter, lane: &Lane) -> bool {
    let category = match lane.topic {
        Topic::Ability(_) => Category::Abilities,
        Topic::Effect(_) | Topic::Area(_) => Category::Effects,
        Topic::Tag(_) => Category::Tags,
        Topic::Cue(_) => Category::Cues,
        Topic::Presence | Topic::Target | Topic::Pushes => Category::Actors,
        Topic::Faults | Topic::Attribute(_) => Category::Refusals,
    };
    let is_searched = !filter.search.trim().is_empty();
    let has_refusal = || filter.shows(Category::Refusals) && lane.marks.iter().any(|mark| mark.kind.is_setback());
    (filter.shows(category) || is_searched || has_refusal())
        && filter.finds(|| format!("{} {}", lane.actor, lane.topic.title()))
}

/// Deals one attribute's curves out to plots. In a fight, those of another size go apart, since on a boss's scale a
/// hero's health reads flat. A quick preview has little room, and keeps its two actors together.
fn share_plots(curves: &[AttributeCurve], places: &[usize], is_fight: bool) -> Vec<Vec<usize>> {
    let mut plots: Vec<Vec<(usize, f64)>> = Vec::new();
    for &place in places {
        let (low, high) = curves[place].range();
        let size = low.abs().max(high.abs());
        let is_alike = |&(_, other): &(usize, f64)| !is_fight || size.max(other) <= WIDEST_RATIO * size.min(other);
        let has_room = |plot: &&mut Vec<_>| plot.len() < plots::MOST_ON_ONE && plot.iter().all(is_alike);
        match plots.iter_mut().rev().take(MOST_TRIED).find(has_room) {
            Some(plot) => plot.push((place, size)),
            None => plots.push(vec![(place, size)]),
        }
    }
    plots.into_iter().map(|plot| plot.into_iter().map(|(place, _)| place).collect()).collect()
}

impl Shown {
    pub fn of(ui: &egui::Ui, view: &View, outcome: &Outcome) -> Arc<Self> {
        let (filter, health) = (&view.playback.lanes, &view.project.bundle.vitals.health);
        let has_cast = view.previews_a_fight();
        let key = (widgets::Same(outcome.recording.clone()), filter.clone(), health.clone());
        widgets::memoised(ui.ctx(), ui.id().with("shown"), key, || {
            Self::new(outcome, filter, health.as_deref(), has_cast)
        })
    }

    fn new(
        Outcome { recording, timeline, .. }: &Outcome,
        filter: &Filter,
        health: Option<&Name>,
        has_cast: bool,
    ) -> Self {
        let mut lanes = vec![Vec::new(); recording.trace.roster.members().len()];
        let (mut own_curves, mut by_attribute) = (lanes.clone(), indexmap::IndexMap::<&str, Vec<usize>>::new());
        for (place, lane) in timeline.lanes.iter().enumerate().filter(|(_, lane)| passes(filter, lane)) {
            if let Some(actor) = recording.actor_called(&lane.actor) {
                lanes[actor.position()].push(place);
            }
        }
        for (place, curve) in timeline.curves.iter().enumerate() {
            if !filter.shows(Category::Values) || !filter.finds(|| format!("{} {}", curve.actor, curve.attribute)) {
                continue;
            }
            match recording.actor_called(&curve.actor).filter(|actor| recording.is_in_crowd(*actor)) {
                Some(member) => own_curves[member.position()].push(place),
                None => by_attribute.entry(curve.attribute.key()).or_default().push(place),
            }
        }
        by_attribute.sort_by_cached_key(|attribute, _| health.is_none_or(|health| health.key() != *attribute));
        let plots = by_attribute.values().flat_map(|all| share_plots(&timeline.curves, all, has_cast)).collect();
        let is_found = |actor: &ActorId| {
            !lanes[actor.position()].is_empty()
                || !own_curves[actor.position()].is_empty()
                || filter.finds(|| recording.actor(*actor).to_string())
        };
        let members = recording.parties().iter().map(|party| party.members.iter().copied().filter(is_found).collect());
        let members = members.collect();
        Self { lanes, own_curves, plots, members }
    }

    pub fn lanes<'a>(&self, outcome: &'a Outcome, actor: ActorId) -> Vec<&'a Lane> {
        self.lanes[actor.position()].iter().map(|&place| &outcome.timeline.lanes[place]).collect()
    }

    pub fn own_curves<'a>(&self, outcome: &'a Outcome, actor: ActorId) -> Vec<&'a AttributeCurve> {
        self.own_curves[actor.position()].iter().map(|&place| &outcome.timeline.curves[place]).collect()
    }

    pub fn plots<'a>(&self, outcome: &'a Outcome) -> Vec<Vec<&'a AttributeCurve>> {
        self.plots.iter().map(|plot| plot.iter().map(|&place| &outcome.timeline.curves[place]).collect()).collect()
    }
}
