//! Who took part in a run, sorted into the parties that it is read by: single actors and crowds.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Recording;

/// Up to so many that a game spawns from one asset are each read by themselves, if it names them as it would its
/// players.
const MOST_SINGLES: usize = 4;

/// One actor, or a crowd: a scenario's actor with a `count`, or all that one side spawned from one asset.
#[derive(Clone, Debug, PartialEq)]
pub struct Party {
    /// "knight", "rats", "Wolf", or "Wolf (Blue)" where that is needed to tell it from another.
    pub name: Name,
    /// One that it has in any run: that of summons always tells their side, and never their number.
    pub steady_name: Name,
    /// In the order of their ids, and never empty.
    pub members: Vec<ActorId>,
}

impl Party {
    pub fn is_crowd(&self) -> bool {
        self.members.len() > 1
    }
}

#[derive(Debug, Default)]
pub(super) struct Parties {
    all: Vec<Party>,
    /// For each actor, its place in `all`.
    places: Vec<usize>,
    /// For each actor, the first of its side.
    leaders: Vec<ActorId>,
    by_name: FxHashMap<String, ActorId>,
}

impl Parties {
    pub fn new(roster: &Roster, bundle: &Bundle) -> Self {
        let (mut leaders, mut by_name) = (Vec::<ActorId>::new(), FxHashMap::default());
        let mut teams: FxHashMap<&str, ActorId> = FxHashMap::default();
        let mut groups: IndexMap<(ActorId, Option<&Name>), Vec<ActorId>> = IndexMap::new();
        let mut places = Vec::new();
        // For each asset that a game spawned from: the first of them, and how many there are.
        let mut kin: FxHashMap<&str, (ActorId, usize)> = FxHashMap::default();
        for actor in roster.ids() {
            if let MemberOrigin::Game { asset } = &roster[actor].origin {
                kin.entry(asset.key()).or_insert((actor, 0)).1 += 1;
            }
        }
        // One that the game gave no name of its own is called as in `Moth 2`, perhaps by its asset's old name.
        let former = if kin.is_empty() { Vec::new() } else { bundle.former_names(RenameKind::Asset(Kind::Actor)) };
        let is_numbered = |name: &Name, asset: &Name| {
            let stem = name.key().rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
            stem.is_some_and(|(stem, _)| stem == asset.key() || former.iter().any(|(old, _)| old.key() == stem))
        };
        for actor in roster.ids() {
            let member = &roster[actor];
            let leader = match (&member.team, member.owner) {
                (Some(team), _) => *teams.entry(team.key()).or_insert(actor),
                (None, Some(owner)) => leaders[owner.position()],
                (None, None) => actor,
            };
            let group = groups.entry(match &member.origin {
                MemberOrigin::Scenario { first } => (*first, None),
                MemberOrigin::Game { asset } if member.owner.is_none() => match kin[asset.key()] {
                    (_, ..=MOST_SINGLES) if member.team.is_none() || !is_numbered(&member.name, asset) => (actor, None),
                    (first, _) if member.team.is_none() => (first, Some(asset)),
                    _ => (leader, Some(asset)),
                },
                MemberOrigin::Summoned { asset, .. } | MemberOrigin::Game { asset } => (leader, Some(asset)),
            });
            places.push(group.index());
            group.or_default().push(actor);
            leaders.push(leader);
            by_name.entry(member.name.key().to_owned()).or_insert(actor);
        }
        let mut sides: FxHashMap<&str, usize> = FxHashMap::default();
        for asset in groups.keys().filter_map(|(_, asset)| *asset) {
            *sides.entry(asset.key()).or_default() += 1;
        }
        let mut all = Vec::new();
        for ((leader, asset), members) in groups {
            let (first, side) =
                (&roster[members[0]].name, roster[leader].team.as_ref().unwrap_or(&roster[leader].name));
            let steady_name = asset.map_or(first.clone(), |asset| format!("{asset} ({side})").as_str().into());
            let name = match asset {
                Some(asset) if members.len() > 1 => {
                    let is_clear = sides[asset.key()] == 1 && !by_name.contains_key(asset.key());
                    if is_clear { asset.clone() } else { steady_name.clone() }
                }
                _ => first.clone(),
            };
            all.push(Party { name, steady_name, members });
        }
        Self { all, places, leaders, by_name }
    }
}

impl Recording {
    /// All that the run has had: crowds' members and summons too.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        self.trace.roster.ids()
    }

    pub fn member(&self, id: ActorId) -> &Member {
        &self.trace.roster[id]
    }

    pub fn actor(&self, id: ActorId) -> &Name {
        &self.member(id).name
    }

    pub fn actor_called(&self, name: &Name) -> Option<ActorId> {
        self.parties.by_name.get(name.key()).copied()
    }

    /// The first actor of its side, which is itself if it has no team and no owner.
    pub fn leader(&self, id: ActorId) -> ActorId {
        self.parties.leaders[id.position()]
    }

    /// The scenario's own in the order written, and then the rest as they first appear.
    pub fn parties(&self) -> &[Party] {
        &self.parties.all
    }

    /// Its place among the parties.
    pub fn party_of(&self, id: ActorId) -> usize {
        self.parties.places[id.position()]
    }

    pub fn is_in_crowd(&self, id: ActorId) -> bool {
        self.parties()[self.party_of(id)].is_crowd()
    }

    /// By an action or by a game, so that no scenario writes it, and it may come at any time.
    pub fn is_spawned(&self, id: ActorId) -> bool {
        !matches!(self.member(id).origin, MemberOrigin::Scenario { .. })
    }

    /// Whether it was spawned before a game's recording began. Those come first in the roster, and in the trace.
    pub fn was_there_before(&self, id: ActorId) -> bool {
        let restored = &self.trace.events[..self.trace.setup_length.min(self.trace.events.len())];
        self.is_replay()
            && restored
                .iter()
                .rev()
                .find(|event| event.happening == Happening::Spawned)
                .is_some_and(|last| id <= last.actor)
    }

    /// Whether the run sees it come, and does not start with it.
    pub fn arrives(&self, id: ActorId) -> bool {
        self.is_spawned(id) && !self.was_there_before(id)
    }

    /// As its asset spells it, since a game's save keeps a team only in the form in which names are compared.
    pub fn team(&self, id: ActorId) -> Option<&Name> {
        let team = self.member(id).team.as_ref()?;
        let written = if self.is_replay() { self.writer_of(id, ActorField::Team) } else { None };
        written.and_then(|actor| actor.team.as_ref()).filter(|written| written.matches(team)).or(Some(team))
    }

    /// Whether one of the server's events is part of setting its actor up, at the start or when it is spawned.
    pub fn is_setup(&self, id: EventId) -> bool {
        let event = self.trace.event(id);
        if id.position() < self.trace.setup_length {
            return true;
        } else if event.time != self.member(event.actor).spawned || !self.is_spawned(event.actor) {
            return false;
        }
        // Those that are spawned together settle in one step, whose cause is the first of them.
        let is_spawn = |cause: &Event| matches!(cause.happening, Happening::Summoned { .. } | Happening::Spawned);
        let mut causes = std::iter::once(event).chain(self.trace.causes(event));
        causes.find(|cause| is_spawn(cause) || cause.actor != event.actor).is_some_and(is_spawn)
    }

    /// Where an actor is written, and then each of its ancestors: the asset, the path within that, and the fields.
    fn lineage(&self, id: ActorId) -> Vec<(AssetId, FieldPath, &Actor)> {
        let mut lineage = Vec::new();
        let mut next: Option<&Name> = None;
        match &self.member(id).origin {
            MemberOrigin::Scenario { first } => {
                let name = self.actor(*first);
                if let Some(own) = self.simulation.scenario().actors.find(name) {
                    lineage.push((self.simulation.id(), FieldPath::of("actors").join(name), own));
                    next = own.parent.as_deref();
                }
            }
            MemberOrigin::Summoned { asset, .. } | MemberOrigin::Game { asset } => next = Some(asset),
        }
        while let Some(name) = next
            && lineage.len() <= MAX_CHAIN
            && let Some(actor) = self.bundle.get::<Actor>(name)
        {
            lineage.push((AssetId::new(Kind::Actor, name.clone()), FieldPath::default(), actor));
            next = actor.parent.as_deref();
        }
        lineage
    }

    /// The nearest of an actor and its ancestors in which `find` finds a field.
    pub fn actor_field(
        &self,
        actor: ActorId,
        find: impl Fn(&Actor) -> Option<FieldPath>,
    ) -> Option<(AssetId, FieldPath)> {
        let mut lineage = self.lineage(actor).into_iter();
        lineage.find_map(|(asset, within, actor)| Some((asset, FieldPath([within.0, find(actor)?.0].concat()))))
    }

    /// The nearest of an actor and its ancestors that writes this field.
    pub fn writer_of(&self, actor: ActorId, field: ActorField) -> Option<&Actor> {
        self.lineage(actor).into_iter().map(|(.., actor)| actor).find(|actor| actor.writes(field))
    }

    pub fn rotation(&self, actor: ActorId) -> &[RotationRule] {
        self.writer_of(actor, ActorField::Rotation).map_or(&[], |actor| &actor.rotation)
    }
}
