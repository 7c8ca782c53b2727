//! What a formula such as `90% * self.Reach` comes to for one actor. A trace keeps only its range over all of them.

use std::sync::Mutex;

use gasworks_core::authoring::*;
use gasworks_project::edit::operands::{OperandKind, substitute};
use gasworks_project::edit::ranks::at_levels;
use rustc_hash::FxHashMap;

use super::spans::Steps;
use super::{Recording, Scene};

#[derive(Debug, Default)]
pub(super) struct Readings {
    attributes: FxHashMap<(ActorId, AttributeId), Steps<f64>>,
    /// Only those that were set in the run: the actor's own, and its abilities' by name.
    levels: FxHashMap<(ActorId, Option<Name>), Steps<f64>>,
    /// By a formula's text and the bits of a level, since each takes a small world to find out.
    known: Mutex<FxHashMap<(String, u64), Option<f64>>>,
}

impl Readings {
    fn new(recording: &Recording) -> Self {
        let mut readings = Self::default();
        for event in &recording.trace.events {
            match event.happening {
                Happening::Changed { attribute, current, .. } => {
                    readings.attributes.entry((event.actor, attribute)).or_default().set(event.time, current)
                }
                Happening::LevelSet { ability, level } => {
                    let ability = ability.map(|ability| recording.names().ability(ability).clone());
                    readings.levels.entry((event.actor, ability)).or_default().set(event.time, level)
                }
                _ => {}
            }
        }
        readings
    }
}

/// One of a scenario's actors, at a level: its own, or that of one of its abilities.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub actor: ActorId,
    pub level: f64,
}

impl<'r> Scene<'r> {
    /// They are gathered when they are first needed.
    fn readings(&self) -> &'r Readings {
        self.recording.stage().readings.get_or_init(|| Readings::new(self.recording))
    }

    fn shown_time(&self) -> Time {
        if self.is_summary { Time::ZERO } else { self.time }
    }

    /// `None` if it reads more than the level, the scenario's parameters and the actor's own attributes.
    pub(super) fn evaluate(&self, bundle: &Bundle, formula: &Formula, reader: Reader) -> Option<f64> {
        self.evaluate_at(bundle, formula, reader, self.shown_time())
    }

    /// What fills an actor's health bar, where that is a formula of its attributes.
    pub(super) fn full_health(&self, actor: ActorId) -> Option<f64> {
        let (bundle, maximum) = (&self.recording.bundle, self.recording.stage().maximum.as_ref()?);
        let [one, other] =
            [1.0, 2.0].map(|level| self.evaluate_at(bundle, maximum, Reader { actor, level }, self.time));
        if one == other { one } else { None }
    }

    fn evaluate_at(&self, bundle: &Bundle, formula: &Formula, reader: Reader, time: Time) -> Option<f64> {
        let (recording, readings, mut formula) = (self.recording, self.readings(), formula.clone());
        let attribute = |read: &str| {
            let (_, name) = read.split_once('.').filter(|(who, _)| matches!(&*fold(who), "self" | "source"))?;
            let (mut held, name) = (recording.member(reader.actor).attributes.iter(), Name::from(name));
            let attribute = held.find(|&&attribute| recording.names().attribute(attribute).matches(&name))?;
            let values = readings.attributes.get(&(reader.actor, *attribute));
            Some(values.and_then(|values| values.at(time)).unwrap_or(0.0))
        };
        substitute(&mut formula, |operand| match operand {
            OperandKind::Local(name) => Some(recording.simulation.scenario().parameters.find(name)?.0.to_string()),
            OperandKind::Read(read) => Some(attribute(read)?.to_string()),
            OperandKind::Literal { .. } => None,
        });
        let evaluated = || at_levels(bundle, &formula, &[reader.level])?.pop().filter(|value| value.is_finite());
        let mut known = readings.known.lock().ok()?;
        *known.entry((formula.to_string(), reader.level.to_bits())).or_insert_with(evaluated)
    }

    /// `whole` is the actor with all that it inherits. A summon's level is its spawner's to give, and is not known.
    pub(super) fn reader(
        &self,
        bundle: &Bundle,
        actor: ActorId,
        whole: &Actor,
        ability: Option<&ActorAbility>,
    ) -> Option<Reader> {
        if self.recording.is_spawned(actor) {
            return None;
        }
        let set = |ability: Option<Name>| self.readings().levels.get(&(actor, ability))?.at(self.shown_time());
        let first = self.evaluate(bundle, &whole.level, Reader { actor, level: 1.0 })?;
        let level = match ability {
            None => set(None).unwrap_or(first),
            Some(held) => {
                let level = if whole.grows { set(None).unwrap_or(first) } else { first };
                set(Some(held.ability.0.clone()))
                    .or_else(|| self.evaluate(bundle, &held.level, Reader { actor, level }))?
            }
        };
        Some(Reader { actor, level })
    }
}
