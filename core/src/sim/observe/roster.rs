//! Who took part in a run. Crowds and summons are known only once it has run (R7, P12).

use std::ops::Index;
use std::sync::Arc;

use super::Happening;
use crate::asset::Name;
use crate::library::*;
use crate::sim::Sim;
use crate::sim::clock::Time;

/// By their ids: the scenario's own actors in the order written, then the rest of its crowds, then what was spawned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster(Ids<ActorId, Member>);

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Such as `knight`, `rats#2` or `Wolf#1`.
    pub name: Name,
    pub origin: MemberOrigin,
    pub owner: Option<ActorId>,
    /// As it is spelt where it was written.
    pub team: Option<Name>,
    /// The one that it started with.
    pub target: Option<ActorId>,
    pub radius: f64,
    /// In the order of its sets.
    pub attributes: Arc<[AttributeId]>,
    pub spawned: Time,
    pub despawned: Option<Time>,
    /// When it was defeated, when it next stood again, and so on in turn.
    pub defeats: Vec<Time>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MemberOrigin {
    /// One of the scenario's actors, or of its crowd. `first` is the one that formulas and scripts name.
    Scenario { first: ActorId },
    /// In a replay: the game spawned it from this asset, or it was there when the recording began.
    Game { asset: Name },
    /// `action` is the `Spawn`, and `asset` the actor that it names.
    Summoned { by: ActorId, action: SiteId, asset: Name },
}

impl Member {
    /// At the end of that instant.
    pub fn is_present(&self, time: Time) -> bool {
        self.spawned <= time && self.despawned.is_none_or(|despawned| time < despawned)
    }

    /// Present and not defeated.
    pub fn is_standing(&self, time: Time) -> bool {
        self.is_present(time) && self.defeats.partition_point(|&turn| turn <= time) % 2 == 0
    }
}

impl Roster {
    pub fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        self.0.ids()
    }

    pub(super) fn add(&mut self, place: usize, member: Member) {
        self.0.put(ActorId::at(place), member);
    }

    pub fn members(&self) -> &[Member] {
        &self.0
    }
}

impl Index<ActorId> for Roster {
    type Output = Member;

    fn index(&self, actor: ActorId) -> &Member {
        &self.0[actor]
    }
}

impl Sim<'_> {
    /// Of an actor that has just been added. A summon that has no team of its own has its spawner's.
    pub(in crate::sim) fn note_member(
        &mut self,
        actor: ActorId,
        definition: &ActorDef,
        name: &Name,
        origin: MemberOrigin,
        team: Option<&Name>,
    ) {
        let (held, spawned) = (&self.store.actors[actor], self.now());
        let (owner, target, radius) = (held.owner, held.target, held.radius);
        self.record(|recorder| {
            let Roster(members) = &mut recorder.trace.roster;
            // A forecast's world has actors from before its trace, and needs no roster.
            if actor.index() > members.len() || owner.is_some_and(|owner| !members.holds(owner)) {
                return;
            }
            let team = owner.map_or(team.cloned(), |owner| members[owner].team.clone());
            let (name, attributes, defeats) = (name.clone(), definition.attributes.clone(), Vec::new());
            let member =
                Member { name, origin, owner, team, target, radius, attributes, spawned, despawned: None, defeats };
            members.put(actor, member);
        });
    }

    /// Of one that a game has spawned. Returns the event, if a trace keeps it.
    pub(in crate::sim) fn note_spawn(&mut self, actor: ActorId, definition: &ActorDef, name: &Name) -> Option<EventId> {
        self.recorder()?;
        let asset = self.library.asset_of(definition).cloned().unwrap_or_default();
        self.note_member(actor, definition, name, MemberOrigin::Game { asset }, definition.team.as_ref());
        self.tell(actor, Happening::Spawned)
    }

    /// In a replay, whose actors are called otherwise than their dice are seeded, and may change teams.
    pub fn amend_member(&mut self, actor: ActorId, amend: impl FnOnce(&mut Member)) {
        self.record(|recorder| amend(&mut recorder.trace.roster.0[actor]));
    }

    /// After it may have been defeated, have stood up again, or have despawned.
    pub(in crate::sim) fn note_standing(&mut self, actor: ActorId) {
        let (is_gone, is_defeated, now) = (self.store.actors[actor].is_gone, self.is_defeated(actor), self.now());
        self.record(|recorder| {
            let Roster(members) = &mut recorder.trace.roster;
            // A client's world keeps no roster.
            if !members.holds(actor) {
                return;
            }
            let member = &mut members[actor];
            if is_gone {
                member.despawned.get_or_insert(now);
            } else if is_defeated != (member.defeats.len() % 2 == 1) {
                member.defeats.push(now);
            }
        });
    }
}
