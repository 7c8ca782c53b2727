//! The `Spawn` action, and the end of what it spawned (P12).

use super::spawn::Newcomer;
use crate::asset::Name;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Chore;
use crate::sim::clock::Time;
use crate::sim::observe::{Cause, Happening, MemberOrigin};
use crate::sim::store::{Placement, Tenure};
use crate::sim::values::{Context, whole};

/// Units of work for each actor, so that a loop cannot fill the memory before its chain is dropped.
const WORK_PER_ACTOR: usize = 4;

impl Sim<'_> {
    #[inline(never)]
    pub(in crate::sim) fn summon(&mut self, action: SiteId, spawn: &SpawnDef, context: &Context) {
        let (by, template) = (context.spec.source, spawn.template);
        let (count, spread) = (whole(self.evaluate(&spawn.count, context)), self.length(&spawn.spread, context));
        let end = spawn.seconds.as_ref().map(|seconds| self.evaluate(seconds, context));
        let end = end.map_or(Time::NEVER, |seconds| self.now() + Time::wait(seconds));
        let level = spawn.level.as_ref().map_or(context.spec.level, |level| self.evaluate(level, context));
        let link = if spawn.is_linked { self.maker_of(context) } else { None };
        if count == 0 || !self.has_room_for_actors(count, by, spawn.count.site) {
            return;
        }
        self.limits.add_work(count as usize * WORK_PER_ACTOR);
        self.limits.bill(count as usize, Chore::Summon);
        let (asset, definition) = (Names(self.library).template(template), self.library.template(template));
        let target = if context.target() == by { self.store.actors[by].target } else { Some(context.target()) };
        let (centre, team) = (self.place_of(spawn.at, context), spawn.team.clone().map(HashedName::of));
        self.nested(by, action, |this| {
            let mut newcomers = Vec::new();
            for place in 0..count {
                let name = this.next_name(asset);
                let placement = Placement {
                    serial: this.store.next_serial(),
                    position: centre.on_ring(spread, place, count),
                    target,
                    team: team.clone(),
                    owner: team.is_none().then_some(by),
                    is_summon: true,
                };
                let actor = this.add_actor(&name, definition, placement);
                this.scratch.newcomers.push(actor);
                this.journal_summon(actor, NameHash::of(asset));
                if team.is_none() && this.library.is_for_one_scenario {
                    let first_owners = &mut this.tally.first_owners;
                    first_owners.insert(actor, first_owners.get(&by).copied().unwrap_or(by));
                }
                let origin = MemberOrigin::Summoned { by, action, asset: asset.clone() };
                this.note_member(actor, definition, &name, origin, spawn.team.as_ref());
                let cause = this.tell(actor, Happening::Summoned { by, template });
                if end != Time::NEVER || link.is_some() {
                    let age = this.store.next_age();
                    this.with_cause(cause, |this| this.keep_cause(Cause::OfAge(age)));
                    let tenure = this.store.set_tenure(actor, Tenure { age, end, link });
                    this.set_timer(tenure);
                }
                newcomers.push(Newcomer { actor, definition, cause });
            }
            this.set_up(&newcomers, Some(level), |this, cause, phase| this.with_cause(cause, phase));
        });
    }

    /// For the actor that is added next. No name is used twice.
    pub(super) fn next_name(&mut self, stem: &Name) -> Name {
        let number = self.store.next_name_number(NameHash::of(stem));
        if self.library.is_for_one_scenario {
            self.tally.numbered.insert((NameHash::of(stem), number), ActorId::at(self.store.actors.len()));
        }
        format!("{stem}#{number}").as_str().into()
    }

    /// Its time has run out.
    pub(in crate::sim) fn end_tenure(&mut self, actor: ActorId) {
        if let Some(tenure) = &self.store.actors[actor].tenure {
            self.resume_cause(Cause::OfAge(tenure.age));
        }
        self.dismiss(actor, true);
    }

    /// Despawns it by a rule, and not by a game's call.
    pub(in crate::sim) fn dismiss(&mut self, actor: ActorId, has_expired: bool) {
        if !self.store.actors[actor].is_gone {
            self.because(actor, Happening::Despawned { has_expired }, |this| this.despawn(actor));
        }
    }
}
