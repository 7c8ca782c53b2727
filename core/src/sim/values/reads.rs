//! What the terms of a formula read of the world.

use super::Context;
use super::aggregate::aggregate;
use super::machine::Position;
use crate::formula::Term;
use crate::library::code::*;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;
use crate::sim::index::{Modifier, SideKey, Sides, ValueNode, ValuePart};
use crate::sim::observe::Fault;
use crate::sim::store::{Origin, Snapshot};

/// The snapshot that a read is to give, if it is frozen.
fn snapshot<'s>(context: &Context<'s>, frozen: bool, who: Who, what: Captured) -> Option<&'s Snapshot> {
    if !frozen || context.is_hook || context.spec.origin.effect.is_none() {
        return None;
    }
    context.spec.snapshots().iter().find(|snapshot| snapshot.capture == Capture { who, what })
}

impl Sim<'_> {
    #[inline(always)]
    pub fn has_tag(&self, actor: ActorId, tag: TagId) -> bool {
        self.store.tags(self.library, actor).has(tag)
    }

    #[inline(always)]
    pub fn passes(&self, actor: ActorId, test: &RequirementDef) -> bool {
        #[inline(never)]
        fn passes_in_full(sim: &Sim, actor: ActorId, test: &RequirementDef) -> bool {
            test.passes(&sim.store.tags(sim.library, actor))
        }
        test.is_empty()
            || test
                .passes_if_plain(&self.store.tags(self.library, actor))
                .unwrap_or_else(|| passes_in_full(self, actor, test))
    }

    #[inline(never)]
    pub(super) fn read(&mut self, read: &Read, register: f64, context: &Context, at: Position) -> f64 {
        let (library, actor) = (self.library, |who| self.store.actor_among(who, &context.roles));
        match *read {
            Read::Term(Term::Level) => context.spec.level,
            Read::Term(Term::Stacks) => self.stacks(context).into(),
            Read::Term(Term::Value) => context.payload.value,
            Read::Term(Term::Index) => context.payload.index,
            Read::Term(Term::Reply) => self.scratch.reply,
            Read::Term(Term::Time) => {
                self.note_clock_read();
                self.now().seconds()
            }
            Read::Term(Term::Elapsed) => self.elapsed(context),
            Read::Variable(index) => context.variables.map_or(0.0, |held| self.store.variables[held][index as usize]),
            Read::Parameter(index) => self.tally.parameters[index as usize],
            Read::Count(index) => self.tally.counts[index as usize] as f64,
            Read::Attribute { who, attribute, aspect, frozen } => {
                let frozen = snapshot(context, frozen, who, Captured::Attribute(attribute));
                let last_channel = if aspect == Aspect::UpTo { register } else { f64::INFINITY };
                self.read_attribute((who, attribute), aspect, last_channel, frozen, context, at)
            }
            Read::TagCount { who, tag, frozen } => match snapshot(context, frozen, who, Captured::TagCount(tag)) {
                Some(snapshot) => snapshot.values.current,
                None => self.store.tags(library, actor(who)).count(tag).into(),
            },
            Read::StacksOf { who, effect, from, frozen } => {
                match snapshot(context, frozen, who, Captured::Stacks(effect, from)) {
                    Some(snapshot) => snapshot.values.current,
                    None => {
                        let (actor, from) = (actor(who), from.map(actor));
                        self.bill_entries(actor, effect);
                        self.stacks_of(actor, effect, from)
                    }
                }
            }
            Read::Remaining { who, effect, from } => {
                let (actor, from) = (actor(who), from.map(actor));
                self.bill_entries(actor, effect);
                let entries = self.store.entries_of(actor, effect, from);
                self.countdown(self.store.longest_left(entries, self.now()).amount)
            }
            Read::HasAbility(who, ability) => self.store.grant_of(actor(who), ability).is_some().into(),
            Read::IsActive(who, ability) => self.store.runs_of(actor(who), ability).count() as f64,
            Read::Cooldown(who, ability) => {
                self.countdown(self.store.cooldown_left(library, actor(who), ability, self.now()).amount)
            }
            Read::LevelOf(who) => self.store.actors[actor(who)].level,
            Read::Distance(from, to) | Read::AngleTo(from, to) => {
                let (from, to) = (actor(from), actor(to));
                if self.is_moving(from) || self.is_moving(to) {
                    self.note_clock_read();
                }
                if let Read::Distance(..) = read { self.distance(from, to) } else { self.angle_to(from, to) }
            }
            Read::Caller(tag) => context.spec.caller_value(tag).unwrap_or_else(|| {
                self.fault(context.target(), Fault::CallerNotSet(tag), at.site());
                0.0
            }),
            Read::EventTag(tag) => context.payload.sender.has_tag(library, tag).into(),
            Read::Curve(curve) => library.curves[curve].at(register),
            Read::Calc { calculation, arguments } => {
                self.call(&library.calculations[calculation], arguments as usize, context)
            }
            Read::Roll => self.roll_dice(register, context, at),
            Read::Same(one, other) => (actor(one) == actor(other)).into(),
            Read::Total(who, total) => self.tally.total(actor(who), total),
            Read::Standing(team) => self.store.headcount(Sides::Only(SideKey::of_team(team))).standing.into(),
            Read::Random => self.roll(0.5, context.spec.source),
            Read::Chance => (register > self.roll(register, context.spec.source)).into(),
        }
    }

    fn elapsed(&mut self, context: &Context) -> f64 {
        let spec = context.spec;
        // A restack's formulas are evaluated before its spec is the entry's (E4).
        let joined = || self.entry_to_join(context);
        let since = context.entry.or_else(joined).map_or(spec.since, |entry| self.store.entries[entry].spec.since);
        if context.is_hook || since == Time::NEVER {
            return 0.0;
        }
        // An attempt's is always 0, so a rotation need not try it again for that.
        if spec.origin.effect.is_some() || since != self.now() {
            self.note_clock_read();
        }
        (self.now() - since).seconds()
    }

    /// It moves with the clock only while it runs, and a signal tells when it starts again.
    fn countdown(&mut self, seconds_left: f64) -> f64 {
        if seconds_left != 0.0 {
            self.note_clock_read();
        }
        seconds_left
    }

    /// Of a current value that is stale, or depends on its reader.
    #[inline(never)]
    pub(super) fn read_current(&mut self, who: Who, attribute: AttributeId, context: &Context, at: Position) -> f64 {
        self.read_attribute((who, attribute), Aspect::Current, f64::INFINITY, None, context, at)
    }

    #[inline(never)]
    fn read_attribute(
        &mut self,
        (who, attribute): (Who, AttributeId),
        aspect: Aspect,
        last_channel: f64,
        frozen: Option<&Snapshot>,
        context: &Context,
        at: Position,
    ) -> f64 {
        let (library, slot) = (self.library, self.store.slot(self.actor_in(context, who), attribute));
        let part = if aspect == Aspect::Base { ValuePart::Base } else { ValuePart::Current };
        let closes_loop = frozen.is_none() && self.about_to_read(ValueNode { slot, part }, at);
        let values = frozen.map_or(&self.store.values[slot], |snapshot| &snapshot.values);
        let needs_modifiers = match aspect {
            Aspect::Base => false,
            Aspect::UpTo => true,
            Aspect::Current | Aspect::Bonus => !closes_loop,
        };
        let mut current = values.current;
        // A snapshot's modifiers outlive its actor.
        let is_present = self.store.values[slot].is_present || frozen.is_some_and(|kept| !kept.modifiers.is_empty());
        if needs_modifiers && is_present && library.attributes[attribute].is_reaggregated {
            let counts = |modifier: &Modifier| {
                f64::from(modifier.channel) <= last_channel
                    && self.counts_for_reader(modifier.definition(library), context)
            };
            let scoped = context.scoped.iter().filter(|scoped| scoped.of == who && scoped.attribute == attribute);
            let modifiers: &mut dyn Iterator<Item = &Modifier> = match frozen {
                Some(snapshot) => &mut snapshot.modifiers.iter(),
                None => &mut self.store.modifiers(slot).list().iter(),
            };
            let base = frozen.map_or(values.base, Snapshot::base_for_modifiers);
            let value = aggregate(library, base, modifiers, counts, scoped, |_, _, _| {});
            if value.is_finite() {
                current = if aspect == Aspect::UpTo { value } else { values.clamp(value) };
            }
        }
        match aspect {
            Aspect::Current | Aspect::UpTo => current,
            Aspect::Base => values.base,
            Aspect::Bonus => current - values.base,
        }
    }

    /// Whether a lasting modifier's tag conditions hold for whoever reads its attribute (V7, K3).
    fn counts_for_reader(&self, modifier: &ModifierDef, reader: &Context) -> bool {
        !modifier.is_gated() || self.reader_passes(&modifier.source_tags, &modifier.target_tags, reader)
    }

    /// Tests the tag conditions of a lasting or a scoped modifier (V7, X4).
    pub(in crate::sim) fn reader_passes(
        &self,
        source_tags: &RequirementDef,
        target_tags: &RequirementDef,
        reader: &Context,
    ) -> bool {
        let (library, spec) = (self.library, reader.spec);
        let source_passes = match spec.origin {
            Origin { effect: Some(_), .. } => source_tags.passes(&Listed(&library.tags, spec.source_tags())),
            Origin { ability: Some(ability), .. } => {
                let own = Listed(&library.tags, &library.abilities[ability].tags);
                source_tags.passes(&(self.store.tags(library, spec.source), own))
            }
            Origin { effect: None, ability: None } => {
                let no_tags = Listed(&library.tags, &[]);
                return source_tags.passes(&no_tags) && target_tags.passes(&no_tags);
            }
        };
        source_passes && self.passes(reader.target(), target_tags)
    }
}
