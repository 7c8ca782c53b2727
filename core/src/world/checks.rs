//! What stood in the way of an application or an activation, noted as each check fails.

use super::arena::EntryKey;
use super::*;
use crate::asset::Segment;
use crate::formula::{Reason, Reasons};
use crate::library::code::Code;
use crate::library::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// `None` for an ongoing requirement, which inhibits and refuses nothing.
    pub reason: Option<Reason>,
    /// The field that decides it.
    pub site: Site,
    pub ground: Ground,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ground {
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
    pub end: Option<Time>,
    pub is_on: bool,
    /// Its latest application.
    pub event: Option<EventId>,
}

impl Engine<'_> {
    fn is_noting(&self) -> bool {
        self.state.trace.as_ref().is_some_and(|trace| !trace.is_quiet)
    }

    /// Keeps a failed check for the refusal, failure or inhibition that is about to be recorded.
    #[inline]
    pub(super) fn note(&mut self, reason: Option<Reason>, explain: impl FnOnce(&Self) -> (Site, Ground)) {
        if self.is_noting() {
            let (site, ground) = explain(self);
            self.state
                .trace
                .iter_mut()
                .zip([Check { reason, site, ground }])
                .for_each(|(trace, check)| trace.unclaimed.push(check));
        }
    }

    #[inline]
    pub(super) fn fail_if(
        &mut self,
        fails: bool,
        reason: Reason,
        reasons: &mut Reasons,
        explain: impl FnOnce(&Self) -> (Site, Ground),
    ) {
        if fails {
            reasons.add_if(true, reason);
            self.note(Some(reason), explain);
        }
    }

    /// Evaluates a formula that fails its check at the values for which `fails` holds.
    #[inline]
    pub(super) fn test_formula(
        &mut self,
        code: &Code,
        context: &Context,
        fails: fn(f64) -> bool,
        reason: Reason,
        reasons: &mut Reasons,
    ) -> f64 {
        let (value, inputs) = self.explained(code, context);
        self.fail_if(fails(value), reason, reasons, |this| {
            (this.library.sites[code.site].clone(), Ground::Formula { value, inputs })
        });
        value
    }

    /// A formula's value with what it read, which the trace does not keep.
    pub(super) fn explained(&mut self, code: &Code, context: &Context) -> (f64, Vec<Input>) {
        if !self.is_noting() {
            return (self.evaluate(code, context), Vec::new());
        }
        let (value, inputs) = self.with_inputs(|this| this.evaluate(code, context));
        (value, self.state.trace.as_mut().map(|trace| trace.inputs.split_off(inputs.start)).unwrap_or_default())
    }

    pub(super) fn field(&self, of: SiteId, field: impl Into<Segment>) -> Site {
        self.library.sites[of].field(field)
    }

    pub(super) fn entry_state(&self, key: EntryKey) -> EntryState {
        let entry = &self.state.entries[key];
        let state::Entry { effect, stacks, end, is_on, cause, .. } = *entry;
        EntryState { effect, number: entry.number(), source: entry.spec.source, stacks, end, is_on, event: cause }
    }

    pub(super) fn entry_holder(&self, key: EntryKey, tag: Option<TagId>) -> Holder {
        let entry = self.entry_state(key);
        Holder { tag, kind: HolderKind::Entry(entry), event: entry.event }
    }

    /// One for each count of each tag that the actor has (G2).
    pub(super) fn tag_holders(&self, actor: ActorId) -> Vec<Holder> {
        let (library, held) = (self.library, &self.state.actors[actor]);
        let mut holders = Vec::new();
        for &key in held.entries.iter().filter(|&&key| self.state.entries[key].is_on) {
            let tags = &library.effects[self.state.entries[key].effect].granted_tags;
            holders.extend(tags.iter().map(|&tag| self.entry_holder(key, Some(tag))));
        }
        let holder = |tag, kind, event| Holder { tag: Some(tag), kind, event };
        for instance in held.instances.iter().map(|&key| &self.state.instances[key]) {
            let tags = library.abilities[instance.ability].owned_tags.iter();
            holders.extend(tags.map(|&tag| holder(tag, HolderKind::Ability(instance.ability), instance.cause)));
        }
        for wait in held.waits.iter().map(|&key| &self.state.waits[key]) {
            holders.extend(
                wait.open_windows().iter().map(|&tag| holder(tag, HolderKind::Window(self.site_of(wait)), wait.cause)),
            );
        }
        let loose = self.state.trace.iter().flat_map(|trace| &trace.loose_tags).filter(|(holder, ..)| *holder == actor);
        holders.extend(loose.map(|&(_, tag, event)| holder(tag, HolderKind::Loose, event)));
        holders
    }

    pub(super) fn holders_under(&self, actor: ActorId, tags: &[TagId]) -> Vec<Holder> {
        let mut holders = self.tag_holders(actor);
        holders.retain(|holder| tags.iter().any(|&tag| self.library.tags.any_under(&holder.tag, tag)));
        holders
    }

    /// The tags that made a requirement come out as it did. Those that `except` grants do not count.
    pub(super) fn deciding_tags(&self, actor: ActorId, test: &Test, except: Option<EntryNumber>) -> Ground {
        let mut holders = self.tag_holders(actor);
        holders.retain(|holder| !matches!(holder.kind, HolderKind::Entry(entry) if Some(entry.number) == except));
        let (table, tags) = (&self.library.tags, holders.iter().flat_map(|holder| &holder.tag));
        let (mut has, mut lacks, mut pending) = (Vec::new(), Vec::new(), vec![&test.clause]);
        while let Some(test) = pending.pop() {
            let passes = test.passes(table, &tags);
            match test {
                Clause::Has(tag) | Clause::HasExactly(tag) if !passes => lacks.push(*tag),
                Clause::Has(_) | Clause::HasExactly(_) => {
                    has.extend(holders.iter().filter(|holder| test.passes(table, &holder.tag.iter())).cloned())
                }
                Clause::Not(inner) => pending.push(inner),
                Clause::All(parts) | Clause::Any(parts) => {
                    pending.extend(parts.iter().rev().filter(|part| part.passes(table, &tags) == passes))
                }
            }
        }
        Ground::Tags { actor, has, lacks }
    }
}
