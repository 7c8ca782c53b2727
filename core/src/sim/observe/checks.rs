//! What stood in the way of an application or an activation, noted as each check fails.

use super::Input;
use crate::asset::Segment;
use crate::formula::{Reason, Reasons};
use crate::library::code::Code;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::ids::{EntryId, RunId};
use crate::sim::observe::Cause;
use crate::sim::store::{Entry, EntryNumber};
use crate::sim::values::Context;

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// `None` for what inhibits and refuses nothing: `ongoing`, `while`, or a stronger entry.
    pub reason: Option<Reason>,
    /// The field that decides it.
    pub site: Site,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// The tags that decided a requirement.
    Tags {
        actor: ActorId,
        has: Vec<Holder>,
        lacks: Vec<TagId>,
    },
    /// What is in the way by being there: an immunity, a cooldown, a block, a full stack, a run.
    Held(Vec<Holder>),
    Formula {
        value: f64,
        inputs: Vec<Input>,
    },
    Roll {
        chance: f64,
        roll: f64,
    },
    Short {
        attribute: AttributeId,
        needs: f64,
        has: f64,
    },
    /// The centres are further apart than the ability's `range` (P10).
    TooFar {
        target: ActorId,
        distance: f64,
        range: f64,
    },
    /// An entry of its exclusive group that is stronger, or that wins the tie (E14).
    Outranked {
        by: EntryState,
        strength: f64,
    },
}

/// Something that an actor has, and that may give it a tag.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    pub tag: Option<TagId>,
    pub kind: HolderKind,
    /// What put it there.
    pub event: Option<EventId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HolderKind {
    Entry(EntryState),
    Ability(AbilityId),
    /// Of this montage node.
    Window(SiteId),
    /// The actor started with it, or an action added it.
    Loose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EntryState {
    pub effect: EffectId,
    pub number: EntryNumber,
    pub source: ActorId,
    pub stacks: u32,
    /// That of its last stack. `None` if it is infinite, or counts events.
    pub end: Option<Time>,
    /// If it counts events (L3).
    pub events_left: Option<u32>,
    /// If it is in an exclusive group (E14).
    pub strength: Option<f64>,
    /// Its level, which tells it from others of that group.
    pub rank: Option<f64>,
    pub is_on: bool,
    /// Its latest application.
    pub event: Option<EventId>,
}

impl Sim<'_> {
    #[inline]
    fn is_noting(&self) -> bool {
        self.recorder().is_some_and(|recorder| !recorder.is_quiet)
    }

    /// Checks that fail meanwhile are not noted (R4).
    #[inline]
    pub(in crate::sim) fn quietly<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        self.record(|recorder| recorder.is_quiet = true);
        let result = run(self);
        self.record(|recorder| recorder.is_quiet = false);
        result
    }

    /// Keeps a failed check for the refusal, failure or inhibition that is about to be told.
    #[inline]
    pub(in crate::sim) fn note_check(&mut self, reason: Option<Reason>, explain: impl Fn(&Self) -> (Site, Evidence)) {
        if self.is_noting() {
            self.keep_check(reason, &explain);
        }
    }

    #[inline(never)]
    fn keep_check(&mut self, reason: Option<Reason>, explain: &dyn Fn(&Self) -> (Site, Evidence)) {
        let (site, evidence) = explain(self);
        self.record(|recorder| recorder.unclaimed.push(Check { reason, site, evidence }));
    }

    #[inline]
    pub(in crate::sim) fn fail(
        &mut self,
        reasons: &mut Reasons,
        reason: Reason,
        explain: impl Fn(&Self) -> (Site, Evidence),
    ) {
        reasons.add_if(true, reason);
        self.note_check(Some(reason), explain);
    }

    /// A formula's value, if that passes.
    #[inline]
    pub(in crate::sim) fn check_formula(
        &mut self,
        code: &Code,
        context: &Context,
        passes: impl Fn(f64) -> bool,
        reason: impl Into<Option<Reason>>,
    ) -> Option<f64> {
        let is_noting = self.is_noting();
        let first_input = self.begin_inputs(is_noting);
        let value = self.evaluate(code, context);
        if is_noting {
            let inputs = self.take_inputs(first_input);
            if !passes(value) {
                let (site, evidence) = (self.library.sites[code.site].clone(), Evidence::Formula { value, inputs });
                self.record(|recorder| recorder.unclaimed.push(Check { reason: reason.into(), site, evidence }));
            }
        }
        passes(value).then_some(value)
    }

    /// Looks at an entry's live condition again, to note it if it fails. Says whether it did note it.
    pub(in crate::sim) fn note_condition(
        &mut self,
        entry: EntryId,
        code: &Code,
        passes: fn(f64) -> bool,
        reason: Option<Reason>,
    ) -> bool {
        self.is_noting() && {
            let spec = self.store.entries[entry].spec.clone();
            let context = self.entry_context(entry, &spec);
            self.dry_run(spec.source, |this| this.check_formula(code, &context, passes, reason)).is_none()
        }
    }

    pub(in crate::sim) fn field(&self, of: SiteId, field: impl Into<Segment>) -> Site {
        self.library.sites[of].field(field)
    }

    pub(in crate::sim) fn entry_state(&self, entry: EntryId) -> EntryState {
        let held @ &Entry { effect, age, stacks, counts_events, is_on, .. } = &self.store.entries[entry];
        let (event, exclusive) = (self.kept_cause(Cause::OfAge(age)), self.library.effects[effect].exclusive.as_ref());
        EntryState {
            effect,
            number: held.number(),
            source: held.spec.source,
            stacks,
            end: if counts_events { None } else { held.last_end() },
            events_left: held.events_left(),
            strength: exclusive.map(|_| held.strength()),
            rank: exclusive.map(|_| held.spec.level),
            is_on,
            event,
        }
    }

    pub(in crate::sim) fn entry_holder(&self, entry: EntryId, tag: Option<TagId>) -> Holder {
        let entry = self.entry_state(entry);
        Holder { tag, kind: HolderKind::Entry(entry), event: entry.event }
    }

    pub(in crate::sim) fn run_holder(&self, run: RunId, tag: Option<TagId>) -> Holder {
        let run = &self.store.runs[run];
        Holder { tag, kind: HolderKind::Ability(run.ability), event: self.kept_cause(Cause::OfRun(run.number)) }
    }

    /// One for each count of each tag that the actor has (G2).
    pub(super) fn tag_holders(&self, actor: ActorId) -> Vec<Holder> {
        let (library, store, mut holders) = (self.library, &self.store, Vec::new());
        for entry in store.entries_on(actor).filter(|&entry| store.entries[entry].is_on) {
            let tags = &library.effects[store.entries[entry].effect].granted_tags;
            holders.extend(tags.iter().map(|&tag| self.entry_holder(entry, Some(tag))));
        }
        for run in store.runs_on(actor) {
            let tags = &library.abilities[store.runs[run].ability].owned_tags;
            holders.extend(tags.iter().map(|&tag| self.run_holder(run, Some(tag))));
        }
        for wait in store.waits_on(actor).map(|wait| &store.waits[wait]) {
            for &tag in &wait.open_windows {
                let (site, event) = (wait.definition(library).site, self.kept_cause(Cause::OfAge(wait.age)));
                holders.push(Holder { tag: Some(tag), kind: HolderKind::Window(site), event });
            }
        }
        for &(tag, event) in self.recorder().and_then(|recorder| recorder.loose_tags.get(&actor)).into_iter().flatten()
        {
            holders.push(Holder { tag: Some(tag), kind: HolderKind::Loose, event });
        }
        holders
    }

    pub(in crate::sim) fn holders_under(&self, actor: ActorId, tags: &[TagId]) -> Vec<Holder> {
        let mut holders = self.tag_holders(actor);
        holders.retain(|holder| self.library.tags.any_under_any(holder.tag.as_slice(), tags));
        holders
    }

    /// The tags that made a requirement come out as it did. Those that `except` grants do not count.
    pub(in crate::sim) fn deciding_tags(
        &self,
        actor: ActorId,
        test: &RequirementDef,
        except: Option<EntryNumber>,
    ) -> Evidence {
        let mut holders = self.tag_holders(actor);
        holders.retain(|holder| !matches!(holder.kind, HolderKind::Entry(entry) if Some(entry.number) == except));
        let table = &self.library.tags;
        let tags = Listed(table, holders.iter().flat_map(|holder| &holder.tag));
        let (mut has, mut lacks, whole) = (Vec::new(), Vec::new(), Clause::All(test.clauses.clone()));
        let mut pending = vec![&whole];
        while let Some(clause) = pending.pop() {
            let (tag, is_exact) = match *clause {
                Clause::Has(tag) | Clause::Lacks(tag) => (tag, false),
                Clause::HasExactly(tag) => (tag, true),
                Clause::Not(ref inner) => {
                    pending.push(inner);
                    continue;
                }
                Clause::All(ref parts) | Clause::Any(ref parts) => {
                    let passes = clause.passes(&tags);
                    pending.extend(parts.iter().rev().filter(|part| part.passes(&tags) == passes));
                    continue;
                }
            };
            let gives =
                |holder: &&Holder| if is_exact { holder.tag == Some(tag) } else { table.any_under(&holder.tag, tag) };
            let before = has.len();
            has.extend(holders.iter().filter(gives).cloned());
            if has.len() == before {
                lacks.push(tag);
            }
        }
        Evidence::Tags { actor, has, lacks }
    }
}
