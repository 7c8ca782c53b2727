//! Exclusive groups, in which only the strongest entry is on (E14).

use crate::formula::tolerance::{equal, less};
use crate::formula::{Reason, Reasons};
use crate::library::*;
use crate::sim::Sim;
use crate::sim::ids::EntryId;
use crate::sim::index::RivalKey;
use crate::sim::observe::{CueMoment, Evidence, Happening};
use crate::sim::store::Entry;

impl Sim<'_> {
    /// The entry that ought to be on, were `leaving` gone.
    pub(super) fn leader(&mut self, actor: ActorId, group: u32, leaving: Option<EntryId>) -> Option<EntryId> {
        let (mut from, mut leader) = (RivalKey::first(actor, group), None::<(RivalKey, EntryId)>);
        let mut strongest = None;
        loop {
            let Some((key, rival)) = self.store.rivals_from(from).next() else { break };
            let strength = self.store.entries[rival].strength();
            if strongest.is_some_and(|strongest| !equal(strongest, strength)) {
                break;
            }
            from = key.next();
            if Some(rival) != leaving && self.could_be_on(rival) && !self.must_go(rival) {
                // The rest of this very strength lose the tie, but one that is only equal to it (K1) may win.
                from = key.next_weaker();
                strongest.get_or_insert(strength);
                if leader.is_none_or(|(best, _)| key.seniority < best.seniority) {
                    leader = Some((key, rival));
                }
            }
        }
        leader.map(|(_, entry)| entry)
    }

    /// The one that ought to be on in this entry's group, if it is in one.
    pub(super) fn leader_beside(&mut self, entry: EntryId, leaving: Option<EntryId>) -> Option<EntryId> {
        let Entry { effect, target, .. } = self.store.entries[entry];
        self.leader(target, self.library.effects[effect].exclusive.as_ref()?.group, leaving)
    }

    /// Has the leader take over at once, after a change to this entry's strength. That ends the step.
    pub(super) fn elect_leader(&mut self, entry: EntryId) {
        if let Some(leader) = self.leader_beside(entry, None)
            && !self.store.entries[leader].is_on
        {
            self.resume(leader);
        }
    }

    /// Switches one on and the other off in a single step.
    pub(super) fn take_over_from(&mut self, old: EntryId, new: EntryId) {
        self.note_why_inhibited(old, Some(new));
        let held = &self.store.entries[old];
        let inhibited = self.tell(held.target, Happening::Inhibited { effect: held.effect, entry: held.number() });
        self.entry_cues(old, CueMoment::Removed);
        // The new one comes first, so that a tag or an ability that both give is never missing.
        self.switch(new, true);
        self.grant_abilities(new);
        self.with_cause(inhibited, |this| this.switch(old, false));
        self.settle();
        self.entry_cues(new, CueMoment::Active);
        self.revoke_abilities(old);
        self.step();
    }

    /// Takes away the entry that is on, and switches the next on in the same step.
    #[inline(never)]
    pub(super) fn remove_leader(&mut self, old: EntryId) {
        let heir = self.leader_beside(old, Some(old)).filter(|&heir| !self.store.entries[heir].is_on);
        let Some(heir) = heir else { return self.take_away(old) };
        let held @ &Entry { effect, target, .. } = &self.store.entries[heir];
        let resumed = self.tell(target, Happening::Resumed { effect, entry: held.number() });
        let executes = self.resume_period(heir);
        self.with_cause(resumed, |this| {
            this.switch(heir, true);
            this.grant_abilities(heir);
        });
        self.changing_tags(target, |store, library, listener| store.remove_entry(library, old, listener));
        self.settle();
        self.entry_cues(heir, CueMoment::Active);
        self.revoke_abilities(old);
        self.step();
        if executes {
            let site = self.library.effects[effect].site;
            self.with_cause(resumed, |this| this.nested(target, site, |this| this.execute_entry(heir)));
        }
    }

    pub(super) fn check_strength(
        &mut self,
        exclusive: &ExclusiveDef,
        target: ActorId,
        strength: f64,
        reasons: &mut Reasons,
    ) {
        let strongest = self.store.rivals_from(RivalKey::first(target, exclusive.group)).next();
        if let Some((_, strongest)) = strongest
            && exclusive.refuses_weaker
            && less(strength, self.store.entries[strongest].strength())
        {
            self.fail(reasons, Reason::Weaker, |this| this.outranked(exclusive, strength, strongest));
        }
    }

    pub(super) fn outranked(&self, exclusive: &ExclusiveDef, strength: f64, by: EntryId) -> (Site, Evidence) {
        (
            self.library.sites[exclusive.strength.site].clone(),
            Evidence::Outranked { by: self.entry_state(by), strength },
        )
    }

    /// The group's other entries, oldest first.
    pub(super) fn remove_rivals(&mut self, exclusive: &ExclusiveDef, entry: EntryId) {
        let first = RivalKey::first(self.store.entries[entry].target, exclusive.group);
        let mut rivals: Vec<EntryId> = self.store.rivals_from(first).map(|(_, rival)| rival).collect();
        rivals.retain(|&rival| rival != entry);
        rivals.sort_by_key(|&rival| self.store.entries[rival].age);
        for rival in rivals {
            self.remove_entry(rival);
        }
    }
}
