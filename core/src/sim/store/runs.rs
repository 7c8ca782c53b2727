//! The runs of abilities.

use super::*;
use crate::library::*;

/// One run of an ability, which Unreal calls an instance.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// Its place among all the runs that have begun.
    pub number: u64,
    pub ability: AbilityId,
    /// Its source is the owner.
    pub spec: Spec,
    pub target: ActorId,
    pub variables: Option<VariablesId>,
    pub input: Option<TagId>,
    /// Its flows that are running or waiting. At none, it ends.
    pub flows: u32,
    /// It ended in this chain.
    pub has_ended: bool,
}

impl Store {
    /// Oldest first.
    #[inline]
    pub fn runs_on(&self, actor: ActorId) -> impl Iterator<Item = RunId> {
        self.index.actors[actor].runs.values()
    }

    #[inline]
    pub fn run_count(&self, actor: ActorId) -> usize {
        self.index.actors[actor].runs.len()
    }

    #[inline]
    pub fn runs_of(&self, actor: ActorId, ability: AbilityId) -> impl Iterator<Item = RunId> {
        self.runs_on(actor).filter(move |&run| self.facts.runs[run].ability == ability)
    }

    #[inline]
    pub fn first_run_of(&self, actor: ActorId, ability: AbilityId) -> Option<RunId> {
        self.runs_of(actor, ability).next()
    }

    pub fn run_of_number(&self, actor: ActorId, number: u64) -> Option<RunId> {
        self.index.actors[actor].runs.get(number)
    }

    /// The number that the next run has to have.
    pub fn next_run_number(&self) -> u64 {
        self.facts.runs_begun + 1
    }

    pub fn add_run(&mut self, library: &Library, run: Run, listener: &mut TagListener) -> RunId {
        self.facts.runs_begun = run.number;
        let run = self.facts.runs.insert(run);
        self.list_run(library, run, true, listener);
        run
    }

    pub fn end_run(&mut self, library: &Library, run: RunId, listener: &mut TagListener) {
        let ended = &mut self.facts.runs[run];
        ended.has_ended = true;
        if let Some(variables) = ended.variables
            && !library.abilities[ended.ability].is_per_actor
        {
            self.ended.push(Ended::Variables(variables));
        }
        self.ended.push(Ended::Run(run));
        self.index.signal(ended.spec.source, Signal::PROMPT);
        self.list_run(library, run, false, listener);
    }

    #[inline(always)]
    pub(super) fn list_run(&mut self, library: &Library, run: RunId, list: bool, listener: &mut TagListener) {
        let Run { number, ability, spec: Spec { source: owner, .. }, .. } = self.facts.runs[run];
        let (definition, index) = (&library.abilities[ability], &mut self.index.actors[owner]);
        index.runs.set(number, run, list);
        self.index.count_held(owner, list);
        self.hold_tags(library, owner, &definition.owned_tags, list, listener);
        self.index.signal(owner, Signal::ability(ability));
        if !definition.block_tags.is_empty() {
            self.index.actors[owner].watchers.set(Signal::ACTIVATION, Watcher::Run(number, run), list);
            self.index.signal(owner, Signal::BLOCKS);
        }
    }

    pub fn set_run_point(&mut self, run: RunId, point: Point) {
        self.facts.runs[run].spec.point = point;
    }

    #[inline]
    pub fn add_flow(&mut self, run: RunId) {
        self.facts.runs[run].flows += 1;
    }

    /// Returns how many are left.
    #[inline]
    pub fn remove_flow(&mut self, run: RunId) -> u32 {
        let flows = &mut self.facts.runs[run].flows;
        *flows -= 1;
        *flows
    }
}
