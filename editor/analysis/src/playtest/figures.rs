//! What a run comes to, for each actor or crowd.

use gasworks_core::authoring::*;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::renames::Renames;
use crate::report::{MilestoneKind, Recording, credits, milestones, starting_values};

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Figure {
    /// How many of it there have been.
    Spawned,
    Defeats,
    FirstDefeat,
    /// Only a crowd has one.
    LastDefeat,
    DamageDealt,
    DamageTaken,
    /// An attribute's, at the end.
    Value(Name),
    /// The same, over all of a crowd, the fallen too.
    Mean(Name),
    Uses(Name),
}

impl Figure {
    pub fn title(&self) -> String {
        match self {
            Self::Spawned => "Spawned".into(),
            Self::Defeats => "Defeats".into(),
            Self::FirstDefeat => "First defeat".into(),
            Self::LastDefeat => "Last defeat".into(),
            Self::DamageDealt => "Damage dealt".into(),
            Self::DamageTaken => "Damage taken".into(),
            Self::Value(attribute) => attribute.to_string(),
            Self::Mean(attribute) => format!("Mean {attribute}"),
            Self::Uses(ability) => format!("{ability} uses"),
        }
    }

    /// The attribute or the ability.
    pub fn name(&self) -> Option<&Name> {
        if let Self::Value(name) | Self::Mean(name) | Self::Uses(name) = self { Some(name) } else { None }
    }

    pub fn is_time(&self) -> bool {
        matches!(self, Self::FirstDefeat | Self::LastDefeat)
    }

    /// What a run that lacks it comes to.
    pub(super) fn when_absent(&self) -> Option<f64> {
        if self.is_time() || matches!(self, Self::Value(_) | Self::Mean(_)) { None } else { Some(0.0) }
    }

    /// Its place among an actor's figures.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Spawned => 0,
            Self::Defeats => 1,
            Self::FirstDefeat => 2,
            Self::LastDefeat => 3,
            Self::DamageDealt => 4,
            Self::DamageTaken => 5,
            Self::Value(_) | Self::Mean(_) => 6,
            Self::Uses(_) => 7,
        }
    }
}

/// One party's figures, each by its rank and the key of its name.
pub struct Figures {
    pub party: Name,
    pub is_crowd: bool,
    pub all: IndexMap<(u8, String), (Figure, f64)>,
}

impl Figures {
    fn of(&mut self, figure: Figure) -> &mut f64 {
        let key = (figure.rank(), figure.name().map_or("", Name::key).to_owned());
        &mut self.all.entry(key).or_insert((figure, 0.0)).1
    }
}

/// Up to the end of the instant `until`, by the keys of the parties' steady names. Damage is what `health` lost.
pub fn figures(
    recording: &Recording,
    renames: &Renames,
    health: Option<&Name>,
    until: Time,
) -> IndexMap<String, Figures> {
    let (names, count, mut parties) = (recording.names(), recording.count_until(until), Vec::new());
    for party in recording.parties() {
        let mut own = Figures { party: renames.actor(&party.name), is_crowd: party.is_crowd(), all: IndexMap::new() };
        let arrived = party.members.iter().filter(|member| recording.member(**member).spawned <= until);
        *own.of(Figure::Spawned) = arrived.count() as f64;
        parties.push(own);
    }

    for milestone in milestones(recording) {
        if milestone.kind == MilestoneKind::Defeat && milestone.event.position() < count {
            let own = &mut parties[recording.party_of(milestone.actor)];
            *own.of(Figure::Defeats) += 1.0;
            if *own.of(Figure::Defeats) == 1.0 {
                *own.of(Figure::FirstDefeat) = milestone.time;
            }
            if own.is_crowd {
                *own.of(Figure::LastDefeat) = milestone.time;
            }
        }
    }

    let mut are_health: FxHashMap<AttributeId, bool> = FxHashMap::default();
    let mut is_health = |id: AttributeId| {
        *are_health
            .entry(id)
            .or_insert_with(|| health.is_some_and(|it| renames.attribute(names.attribute(id)).matches(it)))
    };
    for ((id, event), by) in recording.numbered(0..count).zip(credits(recording)) {
        let party = recording.party_of(event.actor);
        match event.happening {
            Happening::Wrote { attribute, change, .. }
                if change < 0.0 && is_health(attribute) && !recording.is_setup(id) =>
            {
                *parties[party].of(Figure::DamageTaken) -= change;
                if let Some(dealer) = by.actor {
                    *parties[recording.party_of(dealer)].of(Figure::DamageDealt) -= change;
                }
            }
            // What was running when the recording began was not used in it.
            Happening::Activated { ability, .. } if !recording.is_restored(id) => {
                *parties[party].of(Figure::Uses(renames.ability(names.ability(ability)))) += 1.0;
            }
            _ => {}
        }
    }

    let mut sums: IndexMap<(usize, AttributeId), (f64, f64)> = IndexMap::new();
    for ((actor, attribute), point) in starting_values(recording, &recording.trace, count) {
        if !names.is_meta(attribute) {
            let (sum, holders) = sums.entry((recording.party_of(actor), attribute)).or_default();
            (*sum, *holders) = (*sum + point.current, *holders + 1.0);
        }
    }
    for ((party, attribute), (sum, holders)) in sums {
        let (own, name) = (&mut parties[party], renames.attribute(names.attribute(attribute)));
        *own.of(if own.is_crowd { Figure::Mean(name) } else { Figure::Value(name) }) = sum / holders;
    }

    let keys = recording.parties().iter().map(|party| renames.actor(&party.steady_name).key().to_owned());
    keys.zip(parties).collect()
}
