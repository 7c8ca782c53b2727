//! A template tried out in a copy of the user's project, before anything is created.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::{Demonstration, Folder, Picks, Project, Template};

use crate::preview;
use crate::report::{AttributeCurve, Recording, Timeline, Topic, Turn, capitalised, listed, turns};
use crate::staging::{DISTANCE, SOURCE, SPARE_INPUT, TARGET, idle};

/// For a pool that a project leaves at 0 for its actors to set.
const FULL_POOL: f64 = 100.0;
const MOST_CURVES: usize = 4;
const MAX_WORK: u64 = 200_000;

#[derive(Clone, Debug)]
pub struct Request {
    pub project: Arc<Project>,
    pub template: Template,
    pub name: Name,
    pub picks: Picks,
    /// Who plays both sides. `None` is a plain actor, with every attribute at its default.
    pub cast: Option<ActorName>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        let Self { project, template, name, picks, cast } = self;
        Arc::ptr_eq(project, &other.project)
            && (template, name, picks, cast) == (&other.template, &other.name, &other.picks, &other.cast)
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub template: Template,
    pub description: String,
    /// What else creating it would add to the project, and what it would change there.
    pub adds: Vec<String>,
    pub changes: Vec<String>,
    /// `None` for a blank asset, which does nothing.
    pub run: Option<Result<TrialRun, Vec<Diagnostic>>>,
}

#[derive(Clone, Debug)]
pub struct TrialRun {
    /// What is done to whom.
    pub caption: String,
    /// Only the curves and lanes that the template is about.
    pub timeline: Timeline,
    /// What its axis counts, with all actors' turns of one number as one. With none, it counts seconds.
    pub turns: Vec<Turn>,
    pub is_random: bool,
    pub faults: Vec<String>,
}

pub fn try_template(request: &Request) -> Trial {
    let Request { project, template, name, picks, .. } = request;
    let (id, mut added) = (AssetId::new(template.kind(), name.clone()), Project::clone(project));
    template.add_to(&mut added, name, Folder::default(), picks);
    let description = match (template, added.bundle.assets.get(&id).map(Asset::description).unwrap_or_default()) {
        (Template::Scenario(start), own) => format!("{}. {own}", start.sentence()).trim_end().to_owned(),
        (_, own) => own.to_owned(),
    };
    let (adds, changes) = (additions(project, &added, &id), changes(project, &added));
    let run = match template.demonstrate(project, &mut added, name, picks) {
        Some(demonstration) => Some(demonstrate(request, &added, &id, demonstration)),
        None if matches!(template, Template::Blank(_)) => None,
        None => Some(usual_preview(added, id)),
    };
    Trial { template: *template, description, adds, changes, run }
}

/// "the effect A", "the effects A and B".
fn named<T: ToString>(noun: &str, names: Vec<T>) -> Option<String> {
    let ending = if names.len() == 1 { "" } else { "s" };
    (!names.is_empty()).then(|| format!("the {noun}{ending} {}", listed(names, "and")))
}

fn additions(old: &Project, new: &Project, subject: &AssetId) -> Vec<String> {
    let assets = |kind: Kind| {
        let is_new = |id: &AssetId| id.kind == kind && id != subject && !old.contains(id);
        named(kind.noun(), new.changed_since(old).into_iter().filter(is_new).map(|id| id.name).collect())
    };
    let known: rustc_hash::FxHashSet<&str> = old.bundle.attributes().map(|(name, _)| name.key()).collect();
    let attributes = new.bundle.attributes().map(|(name, _)| name).filter(|name| !known.contains(name.key()));
    let known: rustc_hash::FxHashSet<&str> = old.declared_tags().map(|(tag, ..)| tag.key()).collect();
    let tags = new.declared_tags().map(|(tag, ..)| tag).filter(|tag| !known.contains(tag.key()));
    let parts = [named("attribute", attributes.collect()), named("tag", tags.collect())];
    [Kind::Actor, Kind::Ability, Kind::Effect].map(assets).into_iter().chain(parts).flatten().collect()
}

fn changes(old: &Project, new: &Project) -> Vec<String> {
    let (mut changes, mut effects) = (Vec::new(), Vec::new());
    for id in new.changed_since(old).into_iter().filter(|id| old.contains(id)) {
        match &new.bundle.assets[&id] {
            Asset::Effect(_) => effects.push(id.name),
            Asset::AttributeSet(set) => {
                for (name, now) in set.attributes.iter() {
                    if old.attribute(name).is_some_and(|before| before != now) {
                        changes.push(format!("what follows each write to {name}"));
                    }
                }
            }
            _ => {}
        }
    }
    changes.extend(named("effect", effects));
    if let Some(health) = new.bundle.vitals.health.as_ref().filter(|_| old.bundle.vitals.health.is_none()) {
        changes.push(format!("the project's vitals, to count damage in {health}"));
    }
    changes
}

fn demonstrate(
    request: &Request,
    project: &Project,
    subject: &AssetId,
    Demonstration { mut scenario, attributes, pools }: Demonstration,
) -> Result<TrialRun, Vec<Diagnostic>> {
    let bundle = &TrackedBundle::for_one_use(&project.bundle);
    let mut source = idle(bundle, request.cast.as_ref(), None, Some(TARGET), 0.0);
    if subject.kind == Kind::Ability {
        let ability = subject.name.clone().into();
        source.abilities.push(ActorAbility { ability, level: Formula::ONE, input: Some(SPARE_INPUT.into()) });
    }
    let places = std::mem::take(&mut scenario.actors);
    scenario.actors =
        [(SOURCE.into(), source), (TARGET.into(), idle(bundle, request.cast.as_ref(), None, Some(SOURCE), DISTANCE))]
            .into_iter()
            .collect();
    for (name, placed) in places.iter() {
        let bystander = || idle(bundle, request.cast.as_ref(), None, None, 0.0);
        let mut actor = scenario.actors.find(name).cloned().unwrap_or_else(bystander);
        for field in [ActorField::Position, ActorField::Team, ActorField::Movement] {
            if !placed.is_default(field) {
                actor.take(field, placed);
            }
        }
        scenario.actors.set(name.clone(), actor);
    }
    let record = |scenario: &Scenario| -> Result<_, Vec<Diagnostic>> {
        let simulation = Simulation::new(&project.bundle, &"Preview".into(), scenario)?;
        Ok(Recording::new(&project.bundle, simulation, RunOptions { max_work: MAX_WORK, ..RunOptions::default() }))
    };
    let mut recording = record(&scenario)?;
    if fill_empty_pools(&mut scenario, &recording, &pools) {
        recording = record(&scenario)?;
    }

    let mut timeline = Timeline::whole(&recording);
    let place = |curve: &AttributeCurve| attributes.iter().position(|wanted| wanted.matches(&curve.attribute));
    timeline.curves.retain(|curve| place(curve).is_some());
    timeline.curves.sort_by_key(place);
    for curve in timeline.curves.iter_mut().filter(|curve| curve.points.get(1).is_some_and(|first| first.time == 0.0)) {
        // What a script does at 0 s only sets the scene.
        curve.points.remove(0);
    }
    timeline.lanes.retain(|lane| lane.topic.asset().is_some_and(|id| !request.project.contains(&id)));
    Ok(TrialRun::new(scenario.description, timeline, &recording))
}

/// A pool that is empty from the start would show nothing. Says whether there was one.
fn fill_empty_pools(
    scenario: &mut Scenario,
    recording: &Recording,
    pools: &[(AttributeName, Option<AttributeName>)],
) -> bool {
    let start = crate::report::starting_values(recording, &recording.trace, recording.trace.setup_length);
    let mut has_filled = false;
    for (pool, maximum) in pools {
        let value = start.iter().find(|((_, attribute), _)| recording.names().attribute(*attribute).matches(pool));
        if value.is_none_or(|(_, value)| value.current <= 0.0) {
            for (_, actor) in scenario.actors.iter_mut() {
                for attribute in maximum.iter().chain([pool]) {
                    actor.attributes.set(attribute.clone(), FULL_POOL.into());
                }
            }
            has_filled = true;
        }
    }
    has_filled
}

/// For a template with no script of its own: what its tab will show.
fn usual_preview(project: Project, id: AssetId) -> Result<TrialRun, Vec<Diagnostic>> {
    let (is_fight, health) = (id.kind == Kind::Scenario, project.bundle.vitals.health.clone());
    let outcome = preview::preview(&preview::Request::new(Arc::new(project), id)).outcome?;
    let mut timeline = outcome.timeline;
    // The first of a crowd stands for it.
    let is_written = |actor: &Name| outcome.scenario.actors.find(actor).is_some();
    timeline.lanes.retain(|lane| matches!(lane.topic, Topic::Ability(_)) && is_written(&lane.actor));
    if is_fight && !timeline.teams.is_empty() {
        timeline.curves = std::mem::take(&mut timeline.teams);
    } else if let Some(health) = health.filter(|_| is_fight) {
        timeline.curves.retain(|curve| curve.attribute.matches(&health));
    }
    timeline.curves.truncate(MOST_CURVES);
    let caption = if timeline.curves.is_empty() && timeline.lanes.is_empty() {
        "Nothing happens yet. Give the actors a parent or a rotation once it is made.".to_owned()
    } else if is_fight {
        let mut firsts: Vec<_> = outcome.scenario.actors.iter().collect();
        firsts.dedup_by(|(_, next), (_, one)| one.team.is_some() && one.team == next.team);
        let sides = firsts.into_iter().map(|(name, actor)| actor.parent.as_deref().unwrap_or(name));
        capitalised(&format!("{}: {}.", listed(sides, "against"), outcome.totals.join(", ")))
    } else {
        capitalised(&format!("{}.", outcome.totals.join(", ")))
    };
    Ok(TrialRun::new(caption, timeline, &outcome.recording))
}

impl TrialRun {
    fn new(caption: String, timeline: Timeline, recording: &Recording) -> Self {
        let faults = recording.faults().iter().map(|fault| fault.sentence(&fault.when())).collect();
        Self { caption, timeline, turns: Turn::shared(&turns(recording)), is_random: recording.run.is_random, faults }
    }
}
