//! Keeps track of what the client's own simulator does ahead of the server, and shows it.

use super::*;
use crate::sim::ids::RunId;

impl Client<'_> {
    fn latest_run(&self, ability: AbilityId) -> u64 {
        self.runs.iter().rfind(|run| run.ability == ability && run.is_predicted).map_or(u64::MAX, |run| run.number)
    }

    /// One with no `answer` yet is predicted.
    pub(super) fn add_run(&mut self, ability: AbilityId, own: Option<u64>, answered: Time, answer: Option<EventId>) {
        self.runs.push(TrackedActivation {
            number: self.run_count,
            ability,
            is_predicted: answer.is_none(),
            own,
            answered,
            answer,
        });
        self.run_count += 1;
    }

    /// Takes note of what the client's own simulator has done, and shows where that leaves it.
    pub(super) fn collect(&mut self, server: &mut Sim, cause: Option<EventId>, has_cues: bool) {
        let (library, Link { actor, .. }, now) = (server.library, self.link, self.sim.clock.now());
        server.limits.add_work(self.sim.limits.work() as usize);
        self.sim.limits.reset_work();
        let Some(recorder) = self.sim.observer.recorder_mut() else { return };
        let own = std::mem::replace(recorder, Recorder::new(recorder.room, None)).trace;
        if own.events.is_empty() {
            return;
        }
        let due = self.round_trip(now);
        for event in &own.events {
            match event.happening {
                Happening::Activated { ability, .. }
                    if library.abilities[ability].net_policy == NetPolicy::LocalPredicted =>
                {
                    let store = &self.sim.store;
                    let number = store.runs_of(actor, ability).last().map(|run| store.runs[run].number);
                    self.add_run(ability, number, due, None);
                    tell_server(server, actor, Happening::Predicted { ability }, cause);
                }
                Happening::Cue { tag, moment, .. } if has_cues => {
                    let run = self.runs.iter().rfind(|run| run.is_predicted);
                    self.cues.extend(run.map(|run| EarlyCue { due, run: run.number, tag, moment }));
                }
                Happening::Activated { .. }
                | Happening::Input { .. }
                | Happening::Failed { .. }
                | Happening::Buffered { .. }
                | Happening::WaitRetimed { .. }
                | Happening::Committed { .. }
                | Happening::CommitFailed { .. }
                | Happening::Window { .. }
                | Happening::Ended { .. }
                | Happening::Applied { entry: None, .. } => {}
                _ => continue,
            }
            self.view.add(library, now, event.actor, event.happening.clone());
        }
        for (ability, what) in std::mem::take(&mut self.predicting().made) {
            self.predictions.push(Prediction { due, run: self.latest_run(ability), ability, what });
        }
        self.show(library, &[]);
    }

    /// Unless it has ended.
    pub(super) fn own_run(&self, number: Option<u64>) -> Option<RunId> {
        self.sim.store.run_of_number(self.link.actor, number?)
    }

    pub(super) fn is_ahead(&self) -> bool {
        !self.predictions.is_empty() || self.runs.iter().any(|run| self.own_run(run.own).is_some())
    }

    pub(super) fn show(&mut self, library: &Library, expired: &[EntryNumber]) {
        let (link, now, is_ahead) = (self.link, self.sim.clock.now(), self.is_ahead());
        let (own, sent) = (&self.sim.store, &self.latest.store);
        for id in sent.actors.ids() {
            let store = if id == link.actor { own } else { sent };
            self.view.show_entries(library, now, id, store, expired);
            self.view.show_tags(library, now, id, store);
            self.view.show_values(library, now, id, if is_ahead { store } else { sent });
        }
    }
}
