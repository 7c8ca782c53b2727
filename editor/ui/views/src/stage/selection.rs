//! What is selected, as it stands in this frame.

use std::collections::HashMap;

use egui::Ui;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::Recording;
use gasworks_analysis::report::stage::{Body, Figure, Reach, Scene, Surveyor};
use gasworks_core::authoring::*;
use gasworks_project::edit::stage::position;
use indexmap::{IndexMap, IndexSet};
use intents::View;

use super::{Memory, Stage};

pub struct Selection<'s> {
    /// By [`lead`], each with the first of its crowd that is present.
    pub actors: IndexMap<ActorId, &'s Body>,
    /// Those of the only one, or that of the node that is selected in a graph.
    pub reaches: Vec<Reach>,
    /// Which of those are on the floor, with the crowd's circle if it has one.
    pub drawn: Vec<Reach>,
    /// Of the only one, if the scenario that is previewed writes it.
    pub crowd: Option<Reach>,
}

/// The actor that stands for this one: the first of a scenario's crowd, or a summon itself.
pub fn lead(recording: &Recording, actor: ActorId) -> ActorId {
    if let MemberOrigin::Scenario { first } = recording.member(actor).origin { first } else { actor }
}

pub fn surveyor<'a>(view: &View<'a>, outcome: &'a Outcome, scene: &'a Scene<'a>) -> Option<Surveyor<'a>> {
    let scenario = view.previewed_scenario().map_or(&outcome.scenario, |(_, scenario)| scenario);
    Some(Surveyor::new(&view.project.bundle, scene, (&view.preview?.subject, scenario), &outcome.values))
}

pub fn of_selected_node(ui: &Ui, view: &View, outcome: &Outcome, scene: &Scene) -> Option<Reach> {
    let id = view.active.filter(|id| id.kind == Kind::Ability && view.playback.live.is_none())?;
    let node = Name::from(canvas::selected(ui.ctx(), forms::canvas_id(id))?.as_str());
    surveyor(view, outcome, scene)?.of_named_node(id, &node).filter(Reach::can_be_drawn)
}

/// Puts the selected where the project has them, since a large fight takes a while to run again.
pub fn catch_up(view: &View, outcome: &Outcome, selected: &IndexSet<Name>, scene: &mut Scene) {
    let Some((_, scenario)) = view.previewed_scenario().filter(|_| scene.is_at_start()) else { return };
    let mut shifts = HashMap::new();
    for ((name, now), (was_called, ran)) in scenario.actors.iter().zip(outcome.scenario.actors.iter()) {
        if now.position != ran.position && name == was_called && selected.contains(name) {
            let [now, ran] = [now, ran].map(|actor| position(&view.project.bundle.whole_actor(actor)));
            shifts.insert(name, now - ran);
        }
    }
    if shifts.is_empty() {
        return;
    }
    let shift = |actor| shifts.get(outcome.recording.actor(lead(&outcome.recording, actor))).copied();
    for body in &mut scene.bodies {
        body.position = body.position + shift(body.id).unwrap_or_default();
    }
    for crowd in &mut scene.crowds {
        let shift = shift(crowd.first).unwrap_or_default();
        crowd.corners = (crowd.corners.0 + shift, crowd.corners.1 + shift);
    }
}

impl<'s> Selection<'s> {
    pub fn new(stage: &Stage<'s>, memory: &Memory, node: Option<Reach>) -> Self {
        let mut actors = IndexMap::new();
        let mut last = None;
        for body in stage.scene.bodies.iter().take_while(|_| !memory.selected.is_empty()) {
            let lead = lead(stage.recording, body.id);
            if last.replace(lead) != Some(lead) && memory.selected.contains(stage.recording.actor(lead)) {
                actors.entry(lead).or_insert(body);
            }
        }
        let mut selection = Self { actors, reaches: node.into_iter().collect(), drawn: Vec::new(), crowd: None };
        if let Some((body, surveyor)) = selection.only().zip(surveyor(stage.view, stage.outcome, stage.scene)) {
            selection.reaches = surveyor.of_actor(body);
            selection.crowd = surveyor.of_crowd(body.id);
        }
        let shown = selection.reaches.iter().filter(|reach| !memory.hidden.contains(&reach.title));
        let circle =
            selection.crowd.iter().map(|crowd| Reach { measures: crowd.measures[..1].into(), ..crowd.clone() });
        selection.drawn = circle.chain(shown.cloned()).filter(Reach::can_be_drawn).collect();
        spread_handles(stage, &mut selection.drawn);
        selection
    }

    pub fn only(&self) -> Option<&'s Body> {
        self.actors.values().next().filter(|_| self.actors.len() == 1).copied()
    }

    /// Whether a large fight's other names and numbers make way for the ranges that are drawn.
    pub fn is_in_focus(&self, stage: &Stage) -> bool {
        self.drawn.len() > 2 && stage.scene.bodies.len() > 4 && !stage.view.playback.is_playing
    }

    pub fn holds(&self, stage: &Stage, actor: ActorId) -> bool {
        self.actors.contains_key(&lead(stage.recording, actor))
    }

    /// Of those that a scenario writes, which summons are not.
    pub fn names(&self, stage: &Stage) -> Vec<Name> {
        let written = self.actors.keys().filter(|&&actor| !stage.recording.is_spawned(actor));
        written.map(|&actor| stage.recording.actor(actor).clone()).collect()
    }

    /// Where each of those starts.
    pub fn starts(&self, stage: &Stage) -> Vec<(Name, Vector)> {
        let Some(Surveyor { bundle, scenario, .. }) = surveyor(stage.view, stage.outcome, stage.scene) else {
            return Vec::new();
        };
        let start = |name: Name| Some((name.clone(), position(&bundle.whole_actor(scenario.actors.find(&name)?))));
        self.names(stage).into_iter().filter_map(start).collect()
    }
}

/// Turns each circle so that its handle is in sight, and away from those of the others.
fn spread_handles(stage: &Stage, reaches: &mut [Reach]) {
    const BEARINGS: [f64; 10] = [60.0, 120.0, 90.0, -60.0, -120.0, 30.0, 150.0, -30.0, -150.0, 180.0];
    let sight = stage.floor.rect.shrink(44.0);
    for (place, reach) in reaches.iter_mut().filter(|reach| reach.figure == Figure::Circle).enumerate() {
        let mut bearings = BEARINGS.iter().cycle().skip(place).take(BEARINGS.len()).map(|bearing| bearing.to_radians());
        let handle = |bearing: f64| stage.camera.point(reach.origin + Vector::toward(bearing) * reach.length);
        reach.facing = bearings.find(|bearing| sight.contains(handle(*bearing))).unwrap_or(0.0);
    }
}
