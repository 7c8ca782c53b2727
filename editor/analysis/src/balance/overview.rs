//! All that a balance report says of a project: its actors, its abilities, and each scenario with its saved questions.

use gasworks_core::authoring::*;
use gasworks_project::edit::ranks::RankTable;
use gasworks_project::free_name;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::*;
use crate::actor::{AbilityRow, ActorSetup, AttributeTable, HIGHEST_LEVEL, SEEDS, against_opponent, by_level};
use crate::report::{AttributeCurve, Recording, Timeline};

/// The table of levels goes at least so far, and has at most so many rows.
const USUAL_LEVELS: u32 = 20;
const MOST_CURVES: usize = 12;

#[derive(Debug)]
pub struct Overview {
    pub project: String,
    /// How many an actor's or an ability's random number is the mean of.
    pub seeds: u64,
    pub actors: Vec<ActorOverview>,
    pub abilities: Vec<AbilityOverview>,
    pub scenarios: Vec<ScenarioOverview>,
}

#[derive(Debug)]
pub struct ActorOverview {
    pub name: Name,
    pub description: String,
    pub attributes: Result<AttributeTable, Stopped>,
    /// What it has at any level.
    pub abilities: Vec<Name>,
}

#[derive(Debug)]
pub struct AbilityOverview {
    pub name: Name,
    pub description: String,
    pub ranks: RankTable,
    /// Each actor that has it, or else a plain one, with a use of it at each level.
    pub uses: IndexMap<Option<Name>, Vec<(u32, AbilityRow)>>,
    /// Why a plain actor could not try it.
    pub error: Option<Stopped>,
}

#[derive(Debug)]
pub struct ScenarioOverview {
    pub name: Name,
    pub scenario: Scenario,
    pub first_seed: u64,
    /// The first run's, and its length.
    pub curves: Vec<AttributeCurve>,
    pub seconds: f64,
    /// Its odds, bands and breakdown, and then its saved questions with their names. If it does not run, only the odds.
    pub studies: Vec<(Option<Name>, Result<Findings, Stopped>)>,
}

/// Only a cancellation stops the whole.
fn unless_cancelled<T>(result: Result<T, Stopped>) -> Result<Result<T, Stopped>, Stopped> {
    if let Err(Stopped::Cancelled) = result { Err(Stopped::Cancelled) } else { Ok(result) }
}

impl Overview {
    /// `runs` takes the place of each saved question's own.
    pub fn gather(bench: Bench, seeds: Seeds, runs: Option<u32>) -> Result<Self, Stopped> {
        let Bench { bundle, progress, .. } = bench;
        let studies: Vec<_> = bundle.all::<Scenario>().map(|(name, own)| studies(name, own, seeds, runs)).collect();
        progress.expect_parts(2 + studies.iter().map(Vec::len).sum::<usize>() as u64);
        let tries = SEEDS.min(seeds.runs.into());
        let (actors, mut abilities) = actors_and_abilities(bundle, tries, progress)?;
        progress.finish_part();
        progress.expect(abilities.len() as u64);
        abilities.par_iter_mut().try_for_each(|ability| {
            progress.check()?;
            if ability.uses.is_empty() {
                ability.try_alone(bundle, tries);
            }
            progress.skip(1);
            Ok::<(), Stopped>(())
        })?;
        progress.finish_part();
        let mut scenarios = Vec::new();
        for ((name, scenario), studies) in bundle.all::<Scenario>().zip(studies) {
            scenarios.push(ScenarioOverview::gather(bench, name, scenario, seeds, studies)?);
        }
        Ok(Self { project: bundle.name.clone(), seeds: tries, actors, abilities, scenarios })
    }

    /// What kept any part of it from being worked out.
    pub fn setbacks(&self) -> impl Iterator<Item = &Stopped> {
        let of_actors = self.actors.iter().filter_map(|actor| actor.attributes.as_ref().err());
        let of_abilities = self.abilities.iter().filter_map(|ability| ability.error.as_ref());
        let studies = self.scenarios.iter().flat_map(|scenario| &scenario.studies);
        of_actors.chain(of_abilities).chain(studies.filter_map(|(_, findings)| findings.as_ref().err()))
    }
}

fn studies(name: &Name, scenario: &Scenario, seeds: Seeds, runs: Option<u32>) -> Vec<(Option<Name>, Study)> {
    let breakdown = Method::Breakdown { pool: None, settings: Vec::new() };
    let plain = [Method::Odds, Method::Bands(Vec::new()), breakdown].map(|method| (None, seeds.runs, method));
    let sweeps = scenario.sweeps.iter().map(|(name, it)| (Some(name), it.runs, Method::Sweep(it.vary.clone())));
    let searches = scenario.searches.iter().map(|(name, it)| (Some(name), it.runs, Method::Builds(it.clone())));
    let matchups = scenario.matchups.iter().map(|(name, it)| (Some(name), it.runs, Method::Matchups(it.clone())));
    let study = |(saved, own, method): (Option<&Name>, u32, Method)| {
        let seeds = Seeds { runs: runs.unwrap_or(own).max(1), ..seeds };
        (saved.cloned(), Study { scenario: name.clone(), seeds, method })
    };
    plain.into_iter().chain(sweeps).chain(searches).chain(matchups).map(study).collect()
}

impl ScenarioOverview {
    fn gather(
        bench: Bench,
        name: &Name,
        scenario: &Scenario,
        seeds: Seeds,
        studies: Vec<(Option<Name>, Study)>,
    ) -> Result<Self, Stopped> {
        let (simulation, first_seed) = (compile(bench.bundle, name), seeds.first.unwrap_or(scenario.seed));
        let mut overview = Self {
            name: name.clone(),
            scenario: scenario.clone(),
            first_seed,
            curves: Vec::new(),
            seconds: 0.0,
            studies: Vec::new(),
        };
        for (saved, study) in studies {
            if simulation.is_ok() || study.method == Method::Odds {
                let findings = unless_cancelled(bench.answer(&study))?;
                overview.studies.push((saved, findings));
            }
            bench.progress.finish_part();
        }
        if let Ok(simulation) = simulation {
            let options = RunOptions { seed: Some(first_seed), max_work: seeds.max_work, ..RunOptions::default() };
            let recording = Recording::new(bench.bundle, simulation, options);
            if recording.run.ending != Ending::Limit && !recording.is_cut_short() {
                overview.curves = leading_curves(&recording, Timeline::whole(&recording), MOST_CURVES);
                overview.seconds = recording.end().seconds();
            }
        }
        Ok(overview)
    }
}

/// From 1 to the highest that a scenario starts an actor at, in round steps.
fn levels(bundle: &Bundle) -> Vec<u32> {
    let mut highest = f64::from(USUAL_LEVELS);
    for (_, scenario) in bundle.all::<Scenario>() {
        for (_, actor) in scenario.actors.iter() {
            let level = bundle.whole_actor(actor).level;
            let parameter = || Some(scenario.parameters.find(&level.to_string().as_str().into())?.0);
            highest = highest.max(level.constant().or_else(parameter).unwrap_or(0.0));
        }
    }
    let highest = (highest as u32).min(HIGHEST_LEVEL);
    let step = round_step(f64::from(highest) / f64::from(USUAL_LEVELS)) as u32;
    let mut levels: Vec<u32> = [1].into_iter().chain((step..highest).step_by(step as usize)).chain([highest]).collect();
    levels.dedup();
    levels
}

/// Each of its abilities, used once at each level.
fn uses(
    bundle: &Bundle,
    actor: &Name,
    levels: &[u32],
    seeds: u64,
    progress: &Progress,
) -> Result<Vec<(u32, AbilityRow)>, Stopped> {
    let at_level = |&level: &u32| {
        progress.check()?;
        let setup = ActorSetup { level: Some(level.into()), ..ActorSetup::default() };
        let table = against_opponent(bundle, &actor.clone().into(), &setup, seeds).map_err(Stopped::Errors)?;
        Ok(table.rows.into_iter().map(|row| (level, row)).collect::<Vec<_>>())
    };
    Ok(levels.par_iter().map(at_level).collect::<Result<Vec<_>, Stopped>>()?.concat())
}

fn actors_and_abilities(
    bundle: &Bundle,
    seeds: u64,
    progress: &Progress,
) -> Result<(Vec<ActorOverview>, Vec<AbilityOverview>), Stopped> {
    let (levels, all): (_, Vec<(&Name, &Actor)>) = (levels(bundle), bundle.all().collect());
    progress.expect(all.len() as u64);
    let try_out = |&(name, actor): &(&Name, &Actor)| {
        let (attributes, uses) = match unless_cancelled(uses(bundle, name, &levels, seeds, progress))? {
            Ok(uses) => (by_level(bundle, &name.clone().into(), levels.clone(), seeds).map_err(Stopped::Errors), uses),
            Err(stopped) => (Err(stopped), Vec::new()),
        };
        let abilities: indexmap::IndexSet<Name> = uses.iter().map(|(_, row)| row.ability.0.clone()).collect();
        progress.skip(1);
        let (name, description) = (name.clone(), actor.description.clone());
        Ok((ActorOverview { name, description, attributes, abilities: abilities.into_iter().collect() }, uses))
    };
    let tried: Vec<_> = all.par_iter().map(try_out).collect::<Result<_, Stopped>>()?;
    let untried = |(name, ability): (&Name, &Ability)| {
        let (description, ranks) = (ability.description.clone(), RankTable::of(bundle, name));
        (name.clone(), AbilityOverview { name: name.clone(), description, ranks, uses: IndexMap::new(), error: None })
    };
    let (mut actors, mut abilities): (_, IndexMap<_, _>) = (Vec::new(), bundle.all().map(untried).collect());
    for (actor, uses) in tried {
        for (level, row) in uses {
            if let Some(ability) = abilities.get_mut(&row.ability.0) {
                ability.uses.entry(Some(actor.name.clone())).or_default().push((level, row));
            }
        }
        actors.push(actor);
    }
    Ok((actors, abilities.into_values().collect()))
}

impl AbilityOverview {
    /// On a plain actor, whose level is the rank.
    fn try_alone(&mut self, bundle: &Bundle, seeds: u64) {
        let grant = ActorAbility { ability: self.name.clone().into(), level: "level".into(), input: None };
        let (name, mut bundle) = (free_name("Plain", |name| bundle.get::<Actor>(name).is_some()), bundle.clone());
        let plain = Actor { abilities: vec![grant], ..Actor::default() };
        bundle.assets.insert(AssetId::new(Kind::Actor, name.clone()), plain.into());
        let ranks: Vec<u32> = (1..=if self.ranks.groups.is_empty() { 1 } else { self.ranks.ranks as u32 }).collect();
        match uses(&bundle, &name, &ranks, seeds, &Progress::default()) {
            Ok(uses) => _ = self.uses.insert(None, uses),
            Err(stopped) => self.error = Some(stopped),
        }
    }
}
