//! A trace that begins when its world is already under way.

use super::*;
use crate::asset::Name;
use crate::library::{HashedName, Id};
use crate::sim::store::{Entry, Run};

impl Sim<'_> {
    /// Runs `look` under a trace that has room for so many events, and puts the observer back.
    pub fn traced<R>(&mut self, room: usize, look: impl FnOnce(&mut Self) -> R) -> (R, Recorder) {
        let outer = self.set_observer(Observer::Trace(Recorder::new(room, None).into()));
        let result = look(self);
        let Observer::Trace(recorder) = self.set_observer(outer) else { unreachable!("no rule changes the observer") };
        (result, *recorder)
    }

    /// Lets the trace know of the loose tags that the actor had before it.
    pub fn note_loose_tags_of(&mut self, actor: ActorId) {
        let held = self.store.actors[actor].loose_tags.iter();
        let counts = held.flat_map(|(tag, count)| std::iter::repeat_n((tag, None), count as usize)).collect();
        self.record(|recorder| _ = recorder.loose_tags.insert(actor, counts));
    }

    /// Tells the trace of all that is there, as if it had just come about.
    pub fn note_world(&mut self) {
        for actor in self.store.actors.ids() {
            self.note_restored_member(actor);
        }
        for actor in self.store.actors.ids() {
            if !self.store.actors[actor].is_gone {
                self.because(actor, Happening::Spawned, |this| this.note_holdings(actor));
            }
        }
        for projectile in self.store.in_flight().collect::<Vec<_>>() {
            self.note_leg(projectile, Leg::Launch);
        }
        self.record(|recorder| recorder.trace.setup_length = recorder.trace.events.len());
    }

    /// A save keeps no actor's name, so the caller has to give it one.
    fn note_restored_member(&mut self, actor: ActorId) {
        let (library, held, now) = (self.library, &self.store.actors[actor], self.now());
        let asset = library.template_of(&held.template).and_then(|template| library.asset_of(template));
        let asset = asset.cloned().unwrap_or("Actor".into());
        let team = |team: &HashedName| Name::from(team.key.as_deref().unwrap_or("Team"));
        let member = Member {
            name: asset.clone(),
            origin: MemberOrigin::Game { asset },
            owner: held.owner,
            team: held.team.as_ref().map(team),
            target: held.target,
            radius: held.radius,
            attributes: library.attributes.ids().filter(|&id| self.store.values_of(actor, id).is_present).collect(),
            spawned: now,
            despawned: None,
            defeats: Vec::new(),
        };
        self.record(|recorder| recorder.trace.roster.add(actor.index(), member));
        self.note_standing(actor);
        self.note_place(actor);
    }

    fn note_holdings(&mut self, actor: ActorId) {
        let (library, mut told) = (self.library, Vec::new());
        for attribute in library.attributes.ids() {
            let values = self.store.values_of(actor, attribute);
            if values.is_present {
                told.push(Happening::Changed { attribute, base: values.base, current: values.current });
            }
        }
        told.extend(self.store.tags(library, actor).iter().map(|(tag, count)| Happening::TagChanged { tag, count }));
        told.extend(self.store.actors[actor].grants.iter().map(|grant| Happening::Granted { ability: grant.ability }));
        for happening in told {
            self.tell(actor, happening);
        }
        self.note_loose_tags_of(actor);
        for entry in self.store.entries_on(actor).collect::<Vec<_>>() {
            let held @ &Entry { effect, age, is_on, .. } = &self.store.entries[entry];
            let number = held.number();
            self.because(actor, self.applied(entry), |this| {
                this.keep_cause(Cause::OfAge(age));
                this.note_zone(entry);
                if !is_on {
                    this.tell(actor, Happening::Inhibited { effect, entry: number });
                }
            });
        }
        for run in self.store.runs_on(actor).collect::<Vec<_>>() {
            let Run { number, ability, target, .. } = self.store.runs[run];
            let waits = self.store.waits_on(actor).map(|wait| &self.store.waits[wait]).filter(|wait| wait.run == run);
            let causes: Vec<Cause> = waits.map(|wait| Cause::OfAge(wait.age)).chain([Cause::OfRun(number)]).collect();
            self.because(actor, Happening::Activated { ability, target }, |this| {
                for cause in causes {
                    this.keep_cause(cause);
                }
            });
        }
    }
}
