//! A run that stops and goes on, for a script that is written as it is played.

use std::sync::Arc;

use super::director::Director;
use super::*;

/// A step that is added to a compiled script, after its own. It does what one of those does, at a time of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct AddedStep {
    pub at: Time,
    /// The place in the script of the step whose source and actions it has.
    pub like: usize,
    pub target: Option<Name>,
    pub walk: Option<(f64, f64)>,
    pub aim: Option<(f64, f64)>,
}

self_cell::self_cell! {
    struct OwnedDirector {
        owner: Arc<Simulation>,
        #[not_covariant]
        dependent: Director,
    }
}

/// Gives what [`Simulation::run`] and [`Simulation::moment`] give, but goes on from where it last was if it can: when
/// it is asked about a later time, with options that differ only in steps that were still to come.
#[derive(Default)]
pub struct Playthrough {
    scenario: Option<Progress>,
    /// With the time that it has reached.
    replay: Option<(Arc<Simulation>, Replay, Time)>,
}

struct Progress {
    director: OwnedDirector,
    /// With the steps that have been taken.
    options: RunOptions,
    /// It has played to the end of this instant.
    time: Time,
    ending: Ending,
}

impl Playthrough {
    /// The run as far as `until`. No step should be added later at or before `settled`, or it has to start over.
    /// `None` for a replay, and with a client or plots, which only a whole run has.
    pub fn run(
        &mut self,
        simulation: &Arc<Simulation>,
        options: &RunOptions,
        settled: Time,
        until: Time,
    ) -> Option<Run> {
        let progress = self.advance(simulation, options, settled.min(until))?;
        let (ending, to_come) = (progress.ending, &options.added[progress.options.added.len()..]);
        Some(progress.director.with_dependent(|_, director| {
            let mut fork = director.fork();
            fork.add_steps(to_come);
            let ending = if ending == Ending::Elapsed { fork.play(until, None) } else { ending };
            fork.finish(ending, &mut State::default()).0
        }))
    }

    /// At the end of an instant. `None` with a client.
    pub fn moment(&mut self, simulation: &Arc<Simulation>, options: &RunOptions, time: Time) -> Option<Moment> {
        let options = RunOptions { trace: true, follows_rules: false, plotted: 0, ..options.clone() };
        if let Some(playtest) = &simulation.playtest {
            let kept = self.replay.take().filter(|(own, _, reached)| Arc::ptr_eq(own, simulation) && *reached <= time);
            let mut replay =
                kept.map_or_else(|| Replay::new(&simulation.library, playtest, &options, None), |kept| kept.1);
            replay.play(time);
            return self.replay.insert((simulation.clone(), replay, time)).1.moment();
        }
        self.advance(simulation, &options, time)?.director.with_dependent_mut(|_, director| director.moment())
    }

    /// Later runs lack the ways that actors took before `time`, which are half of a horde's trace. Each actor keeps
    /// its first placing, and the one that holds then.
    pub fn forget_ways_before(&mut self, time: Time) {
        let Some(progress) = &mut self.scenario else { return };
        progress.director.with_dependent_mut(|_, director| {
            let Some(Trace { roster, spatial, .. }) = director.trace_mut() else { return };
            let old = spatial.placings.partition_point(|placing| placing.time < time);
            let mut ends = vec![None; roster.members().len()];
            for (place, placing) in spatial.placings[..old].iter().enumerate() {
                ends[placing.actor.index()].get_or_insert([place; 2])[1] = place;
            }
            let mut places = 0..;
            spatial.placings.retain(|placing| {
                let place = places.next().unwrap_or(old);
                place >= old || ends[placing.actor.index()].is_some_and(|ends| ends.contains(&place))
            });
        });
    }

    fn advance(&mut self, simulation: &Arc<Simulation>, options: &RunOptions, time: Time) -> Option<&mut Progress> {
        if options.client.is_some() || options.plotted > 0 || simulation.playtest.is_some() {
            return None;
        }
        let until = |time| RunOptions {
            added: options.added.iter().take_while(|step| step.at <= time).cloned().collect(),
            ..options.clone()
        };
        // It is taken out meanwhile, so that after a panic it is not trusted.
        let kept = self.scenario.take().filter(|kept| {
            Arc::ptr_eq(kept.director.borrow_owner(), simulation)
                && kept.time <= time
                && kept.options == until(kept.time)
        });
        let mut progress = kept.unwrap_or_else(|| {
            let options = RunOptions { added: Vec::new(), ..options.clone() };
            let director = OwnedDirector::new(simulation.clone(), |simulation| {
                Director::new(simulation, State::default(), &options, None)
            });
            Progress { director, options, time: Time::ZERO, ending: Ending::Elapsed }
        });
        let (taken, options) = (progress.options.added.len(), until(time));
        if progress.ending == Ending::Elapsed {
            progress.ending = progress.director.with_dependent_mut(|_, director| {
                director.add_steps(&options.added[taken..]);
                director.play(time, None)
            });
        }
        (progress.options, progress.time) = (options, time);
        Some(self.scenario.insert(progress))
    }
}
