//! Auras and zones: who comes into an entry's area and who leaves it (P11).

use super::*;
use crate::sim::clock::Time;
use crate::sim::effects::Stacks;
use crate::sim::geometry::TOUCHING;
use crate::sim::ids::{EntryId, Maker};
use crate::sim::journal::Question;
use crate::sim::observe::{Cause, Exclusion, Happening};
use crate::sim::store::{Circle, Entry, Inside};

/// An actor that walking would take out within the first of these after it came in stays for the second.
const BRUSH: Time = Time::from_microseconds(1_000);
const LEAST_STAY: Time = Time::from_microseconds(100_000);

/// Looking at so many pairs of an actor and an area is one unit of work.
const PAIRS_PER_UNIT: usize = 4;

impl Inside {
    /// Until when it is held, if that is after `now`.
    fn held_past(self, now: Time) -> Option<Time> {
        let until = self.since + LEAST_STAY;
        (self.is_held && until > now).then_some(until)
    }
}

impl<'l> Sim<'l> {
    fn area_of(&self, entry: EntryId) -> Option<&'l AreaDef> {
        self.library.effects[self.store.entries[entry].effect].area.as_ref()
    }

    fn count_crossings(&mut self, pairs: usize) {
        self.limits.add_work(pairs / PAIRS_PER_UNIT);
        self.limits.bill(pairs, Chore::Crossing);
    }

    /// After a change to the entry, or to what its radius reads. It makes no step.
    pub(in crate::sim) fn review_area(&mut self, entry: EntryId) {
        let Some(area) = self.area_of(entry) else { return };
        let held @ &Entry { target: holder, is_on, .. } = &self.store.entries[entry];
        let (old, spec) = (held.circle(), held.spec.clone());
        let mut circle = None;
        if is_on && self.store.is_standing(holder) {
            let context = self.entry_context(entry, &spec);
            let centre = area.is_at_point.then(|| self.place_of(None, &context));
            circle = Some(Circle { centre, radius: self.length(&area.radius, &context), source: spec.source });
        }
        if circle != old {
            self.store.set_circle(self.library, entry, circle);
            self.note_zone(entry);
            self.review_who_tests(entry);
            self.watch_all_near(entry);
        }
    }

    /// Of an area that has opened, changed or closed. Those who touch it go on doing so until the game reports again.
    fn review_who_tests(&mut self, entry: EntryId) {
        let held @ &Entry { target: actor, age, .. } = &self.store.entries[entry];
        let (was_left, mut is_left) = (held.contacts().is_some(), false);
        if let Some(Circle { centre, radius, .. }) = held.circle()
            && self.store.settings.left_to_game.areas
        {
            let Vector(x, y) = centre.unwrap_or(Vector::ZERO);
            is_left = self.asks_game(Question { actor, age, numbers: &[x, y, radius], ground: None });
        }
        if is_left != was_left {
            let members = self.store.entries[entry].area_members();
            self.store.set_contacts(entry, is_left.then_some(&members));
        }
        if is_left {
            self.ask_for_area(entry);
        } else if was_left {
            self.tell_of_end_of_task(actor, age);
        }
    }

    /// Whether the actor touches the area, if that is the game's to say.
    #[inline]
    fn reported_touch(&self, entry: EntryId, actor: ActorId) -> Option<bool> {
        let held = &self.store.entries[entry];
        let contacts = held.contacts()?;
        let has_strayed = held.circle().is_some_and(|circle| circle.centre.is_none()) && self.is_stray(held.target);
        (!has_strayed && !self.is_stranger(actor)).then(|| contacts.get(self.store.actors[actor].serial).is_some())
    }

    /// The oldest that the actor is about to enter or leave.
    pub(in crate::sim) fn area_to_cross(&self, actor: ActorId) -> Option<EntryId> {
        let is_due = |&entry: &EntryId| self.exclusion(entry, actor).is_some() == self.store.is_in_area(entry, actor);
        self.store.areas_around(actor).into_iter().find(is_due)
    }

    fn motion_of(&self, entry: EntryId, circle: Circle) -> Motion {
        let holder = &self.store.actors[self.store.entries[entry].target];
        circle.centre.map_or(holder.motion, |centre| Motion::still(centre, Time::ZERO))
    }

    fn reach_of(&self, circle: Circle, actor: ActorId) -> f64 {
        circle.radius + self.store.actors[actor].radius + TOUCHING
    }

    /// Why the actor does not belong in the area now, if it does not.
    fn exclusion(&self, entry: EntryId, actor: ActorId) -> Option<Exclusion> {
        let Some((circle, area)) = self.store.entries[entry].circle().zip(self.area_of(entry)) else {
            return Some(Exclusion::Closed);
        };
        if !self.is_on_side(circle.source, area.side, actor) {
            Some(Exclusion::Side)
        } else if self.is_passed_over(actor, &area.tags) {
            Some(Exclusion::Defeated)
        } else if !self.passes(actor, &area.tags) {
            Some(Exclusion::Tags)
        } else if let Some(touches) = self.reported_touch(entry, actor) {
            (!touches).then_some(Exclusion::Distance)
        } else {
            let (motion, reach) = (&self.store.actors[actor].motion, self.reach_of(circle, actor));
            (!motion.is_within(reach, &self.motion_of(entry, circle), self.now())).then_some(Exclusion::Distance)
        }
    }

    /// Has the actor's alarm go off no later than when it next enters or leaves this area.
    pub(super) fn watch_crossing(&mut self, entry: EntryId, actor: ActorId) {
        let (exclusion, is_in, now) = (self.exclusion(entry, actor), self.store.is_in_area(entry, actor), self.now());
        let at = match (exclusion, self.store.entries[entry].circle()) {
            (Some(Exclusion::Distance), _) if is_in => {
                self.store.inside(entry, actor).and_then(|inside| inside.held_past(now)).unwrap_or(now)
            }
            _ if exclusion.is_none() != is_in => now,
            (None | Some(Exclusion::Distance), Some(circle)) if self.reported_touch(entry, actor).is_none() => {
                let (motion, reach) = (&self.store.actors[actor].motion, self.reach_of(circle, actor));
                motion.next_crossing(reach, &self.motion_of(entry, circle), now, is_in)
            }
            _ => return,
        };
        self.review_place_by(actor, at);
    }

    /// Whether an actor that is too far away stays in for now. A gift that slows a chaser to less than its holder's speed
    /// would otherwise come and go every microsecond.
    fn holds_on_to(&mut self, entry: EntryId, actor: ActorId) -> bool {
        let Some(inside) = self.store.inside(entry, actor) else { return false };
        let (holder, now) = (self.store.entries[entry].target, self.now());
        let gaits = [actor, holder].map(|actor| self.store.actors[actor].gait);
        let has_drifted = gaits.contains(&Gait::Walk) && matches!(gaits[0], Gait::Walk | Gait::Still);
        let is_brush = inside.since < now && now < inside.since + BRUSH;
        let is_caught = has_drifted && is_brush && self.reported_touch(entry, actor).is_none();
        if is_caught {
            self.store.put_in_area(entry, Inside { is_held: true, ..inside });
        }
        is_caught || inside.held_past(now).is_some()
    }

    /// After a change to the actor.
    #[inline]
    pub(in crate::sim) fn watch_areas_around(&mut self, actor: ActorId) {
        if !self.library.uses.areas {
            return;
        }
        let around = self.store.areas_around(actor);
        self.count_crossings(around.len());
        for entry in around {
            self.watch_crossing(entry, actor);
        }
    }

    /// After a change to the area.
    pub(in crate::sim) fn watch_all_near(&mut self, entry: EntryId) {
        let held = &self.store.entries[entry];
        let mut near = held.area_members();
        near.extend(held.contacts().into_iter().flat_map(|contacts| contacts.values()));
        if let (Some(ground), Some(circle), Some(area)) =
            (self.store.ground_of(entry), held.circle(), self.area_of(entry))
        {
            self.store.for_actors_near(ground, self.sides(circle.source, area.side), |actor| {
                if !self.store.is_in_area(entry, actor) {
                    near.push(actor);
                }
            });
        }
        self.count_crossings(near.len());
        for actor in near {
            self.watch_crossing(entry, actor);
        }
    }

    /// It leaves the areas that it no longer belongs in, and then enters those that it does, each oldest first.
    pub(super) fn cross_areas(&mut self, actor: ActorId) {
        let around = self.store.areas_around(actor);
        self.count_crossings(around.len());
        for is_leaving in [true, false] {
            for &entry in &around {
                let Entry { effect, age, is_gone: false, .. } = self.store.entries[entry] else { continue };
                if self.store.is_in_area(entry, actor) != is_leaving {
                    continue;
                }
                let exclusion = self.exclusion(entry, actor);
                if exclusion == Some(Exclusion::Distance) && is_leaving && self.holds_on_to(entry, actor) {
                    continue;
                }
                if exclusion.is_none() && self.is_area_banned(entry) {
                    self.discard_entry(entry);
                } else if exclusion.is_some() == is_leaving && self.spend(actor, self.library.effects[effect].site) {
                    self.resume_cause(Cause::OfAge(age));
                    match exclusion {
                        Some(why) => self.leave_area(entry, actor, why),
                        None => self.enter_area(entry, actor),
                    }
                }
            }
        }
    }

    fn enter_area(&mut self, entry: EntryId, actor: ActorId) {
        let Some(area) = self.area_of(entry) else { return };
        self.limits.bill(1, Chore::Gift);
        self.store.put_in_area(entry, Inside { actor, since: self.now(), is_held: false });
        let held @ &Entry { effect, target: holder, .. } = &self.store.entries[entry];
        let gift = self.make_spec(&held.spec, area.gift, held.spec.source, actor);
        self.because(actor, Happening::Entered { effect, entry: held.number(), holder }, |this| {
            this.apply(gift, area.gift, actor, Stacks { count: 1, link: Some(Maker::Area(entry)) });
        });
    }

    fn left(&self, entry: EntryId, why: Exclusion) -> Happening {
        let held = &self.store.entries[entry];
        Happening::Left { effect: held.effect, entry: held.number(), holder: held.target, why }
    }

    fn leave_area(&mut self, entry: EntryId, actor: ActorId, why: Exclusion) {
        self.store.take_out_of_area(entry, actor);
        let maker = Maker::Area(entry);
        let is_gift = |&held: &EntryId| {
            self.store.entries[held].extras.as_ref().is_some_and(|extras| extras.links.get(maker).is_some())
        };
        let gift = self.store.entries_on(actor).find(is_gift);
        self.limits.bill(self.store.held(actor) as usize, Chore::Glance);
        self.because(actor, self.left(entry, why), |this| {
            if let Some(gift) = gift {
                let stacks = this.store.take_link(gift, maker);
                this.unlink(gift, stacks);
            }
        });
    }

    /// Of an entry that is about to go. Its gifts go with its links.
    #[inline(never)]
    pub(in crate::sim) fn close_area(&mut self, entry: EntryId) {
        for member in self.store.empty_area(self.library, entry) {
            self.tell(member, self.left(entry, Exclusion::Closed));
        }
        self.note_zone(entry);
        self.review_who_tests(entry);
    }
}
