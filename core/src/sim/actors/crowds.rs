//! Brings a scenario's actors in, each as many times as it has `count` (R7).

use super::spawn::Newcomer;
use crate::asset::Name;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::geometry::Vector;
use crate::sim::observe::{Happening, MemberOrigin};
use crate::sim::store::{Placement, Spec};
use crate::sim::values::{Context, whole};

#[derive(Clone, Copy)]
struct Crowd {
    count: u32,
    spread: f64,
    /// That of its first.
    serial: u32,
}

/// One of the actors that a scenario starts with.
#[derive(Clone, Copy)]
pub(crate) struct Starter<'d> {
    pub actor: ActorId,
    /// Of its crowd, or else itself.
    pub first: ActorId,
    pub definition: &'d ActorDef,
    pub is_in_crowd: bool,
}

impl Sim<'_> {
    /// Into an empty world, and returns them in spawn order. The first of each crowd has the id that formulas know it by.
    pub fn spawn_scenario<'d>(&mut self, written: &'d [ScenarioActor]) -> Vec<Starter<'d>> {
        let (mut crowds, mut total) = (Vec::with_capacity(written.len()), written.len() as u32);
        for (index, ScenarioActor { name, crowd, .. }) in written.iter().enumerate() {
            let (mut count, mut spread) = (1, 0.0);
            if let Some((of_count, of_spread)) = crowd {
                let spec = Spec::new(ActorId::at(index), 1.0);
                let context = Context::new(&spec, spec.source);
                (count, spread) = (whole(self.evaluate(of_count, &context)).max(1), self.length(of_spread, &context));
                if !self.has_room_for_actors(total.saturating_add(count - 1), spec.source, of_count.site) {
                    count = 1;
                }
            }
            crowds.push(Crowd { count, spread, serial: total + 1 + index as u32 - written.len() as u32 });
            total += count - 1;
            if let Some((stem, number)) = numbered(name) {
                self.store.reserve_name_number(NameHash::of(&stem), number);
            }
        }
        let mut starters = Vec::with_capacity(total as usize);
        for (index, (actor, &crowd)) in written.iter().zip(&crowds).enumerate() {
            starters.push(self.add_starter(&actor.name, &actor.definition, ActorId::at(index), crowd, 0));
        }
        for (index, (ScenarioActor { name, definition, .. }, &crowd)) in written.iter().zip(&crowds).enumerate() {
            for place in 1..crowd.count {
                self.store.reserve_name_number(NameHash::of(name), 1);
                let name = self.next_name(name);
                starters.push(self.add_starter(&name, definition, ActorId::at(index), crowd, place));
            }
        }
        if starters.len() > written.len() {
            starters.sort_by_key(|starter| self.store.actors[starter.actor].serial);
        }
        let newcomer = |&Starter { actor, definition, .. }: &Starter<'d>| Newcomer {
            actor,
            definition,
            cause: self.tell(actor, Happening::Spawned),
        };
        let newcomers: Vec<Newcomer> = starters.iter().map(newcomer).collect();
        self.set_up_in_chains(&newcomers, None);
        starters
    }

    fn add_starter<'d>(
        &mut self,
        name: &Name,
        definition: &'d ActorDef,
        first: ActorId,
        crowd: Crowd,
        place: u32,
    ) -> Starter<'d> {
        let mut placement = Placement::as_written(definition, crowd.serial + place);
        if crowd.spread > 0.0 {
            placement.position = Vector::from(definition.position).on_ring(crowd.spread, place, crowd.count);
        }
        let actor = self.add_actor(name, definition, placement);
        if self.recorder().is_some() {
            self.note_member(actor, definition, name, MemberOrigin::Scenario { first }, definition.team.as_ref());
        }
        Starter { actor, first, definition, is_in_crowd: crowd.count > 1 }
    }
}
