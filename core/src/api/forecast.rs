//! "What would this do to that target?"

use indexmap::IndexMap;

use super::*;
use crate::sim::forecast::Trial;

/// Of something that rolls dice, unless their work comes to more than this first.
const MOST_TRIES: u64 = 100;
const MOST_WORK: u64 = 1_000_000;

/// What an ability or an effect would do to one actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// How often it was tried. With 1, no dice are involved.
    pub tries: u32,
    /// A try came to 100,000 units of work or events before its time was up, and counts only that far.
    pub is_cut_short: bool,
    /// For each attribute whose base it writes, a meta attribute's too.
    pub changes: Vec<Change>,
    /// The effects that land, each with its chance.
    pub effects: Vec<(EffectKey, f64)>,
    /// The chance that the target is defeated by the end.
    pub defeat_chance: f64,
}

/// The sum of what is written to one base, within its bounds. Lost health is below 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Which attribute.
    pub attribute: AttributeKey,
    /// The lowest of the tries.
    pub least: f64,
    /// Their mean.
    pub mean: f64,
    /// The highest.
    pub most: f64,
}

impl Forecast {
    /// `None` if it leaves that attribute's base alone.
    pub fn change(&self, attribute: AttributeKey) -> Option<Change> {
        self.changes.iter().copied().find(|change| change.attribute == attribute)
    }

    fn of(library: &Library, trials: &[Trial]) -> Self {
        let (mut sums, mut landings) = (IndexMap::<_, Vec<f64>>::new(), IndexMap::<_, f64>::new());
        for (place, trial) in trials.iter().enumerate() {
            for &(attribute, change) in &trial.writes {
                sums.entry(attribute).or_insert_with(|| vec![0.0; trials.len()])[place] += change;
            }
            for &effect in &trial.landed {
                *landings.entry(effect).or_default() += 1.0;
            }
        }
        let (keys, count) = (&library.catalogue, trials.len() as f64);
        let change = |(attribute, sums): (AttributeId, Vec<f64>)| {
            let (least, most) =
                sums.iter().fold((f64::MAX, f64::MIN), |(low, high), &sum| (low.min(sum), high.max(sum)));
            Change {
                attribute: keys[attribute],
                least,
                mean: (sums.iter().sum::<f64>() / count).clamp(least, most),
                most,
            }
        };
        Self {
            tries: trials.len() as u32,
            is_cut_short: trials.iter().any(|trial| trial.is_cut_short),
            changes: sums.into_iter().map(change).collect(),
            effects: landings.into_iter().map(|(effect, landed)| (keys[effect], landed / count)).collect(),
            defeat_chance: trials.iter().filter(|trial| trial.is_defeated).count() as f64 / count,
        }
    }
}

/// # Forecasts
///
/// Each is tried in a small world of its own: the two actors, who stand still and start nothing else, and those that
/// their effects come from or reach. The stage finds what is hit there. It follows all that is set off `within` that
/// time, such as a projectile and the burn that it leaves.
///
/// That world has its own dice, so a forecast gives no roll away. What rolls dice is tried 100 times, so ask when a
/// tooltip opens, and not in every frame.
impl World {
    /// What an ability would do to the target, were nothing in its way, not even its cost or its cooldown.
    pub fn forecast_ability(
        &self,
        actor: ActorHandle,
        ability: AbilityKey,
        target: ActorHandle,
        within: Duration,
    ) -> Result<Forecast, Error> {
        let ((actor, ability), target) = (self.find_ability(actor, ability)?, self.store().find_actor(target)?);
        Ok(self.forecast([actor, target], within, &|sim, [actor, target]| sim.force_activation(actor, ability, target)))
    }

    /// What an effect, given as an [`EffectKey`] or an [`Application`], would do to the target.
    pub fn forecast_effect(
        &self,
        effect: impl Into<Application>,
        source: ActorHandle,
        target: ActorHandle,
        within: Duration,
    ) -> Result<Forecast, Error> {
        let checked = self.check_application(&effect.into(), source, target)?;
        Ok(self.forecast([checked.caller.source, checked.target], within, &|sim, actors| {
            _ = checked.between(actors).apply(sim)
        }))
    }

    fn forecast(&self, actors: [ActorId; 2], within: Duration, start: &dyn Fn(&mut Sim, [ActorId; 2])) -> Forecast {
        let ((excerpt, actors), within) = (self.sim().excerpt(actors), Time::from_duration(within));
        let (mut trials, mut work) = (Vec::<Trial>::new(), 0);
        for number in 0..MOST_TRIES {
            let trial = excerpt.clone().try_out(number, actors[1], within, |sim| start(sim, actors));
            work += trial.work;
            trials.push(trial);
            if !trials[0].is_random || work > MOST_WORK {
                break;
            }
        }
        Forecast::of(self.library(), &trials)
    }
}
