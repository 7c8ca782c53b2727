//! Keeps track of what the client's own engine does ahead of the server, and shows it.

use super::*;

impl Client {
    fn latest_run(&self, ability: AbilityId) -> u64 {
        self.runs.iter().rfind(|run| run.ability == ability && run.is_predicted).map_or(u64::MAX, |run| run.number)
    }

    /// One with no `answer` yet is predicted.
    pub(super) fn add_run(
        &mut self,
        ability: AbilityId,
        instance: Option<InstanceKey>,
        answered: Time,
        answer: Option<EventId>,
    ) {
        self.runs.push(Run {
            number: self.run_count,
            ability,
            is_predicted: answer.is_none(),
            instance,
            answered,
            answer,
        });
        self.run_count += 1;
    }

    /// Takes note of what the client's own engine has done, and shows where that leaves it.
    pub(super) fn collect(&mut self, server: &mut Engine, cause: Option<EventId>, has_cues: bool) {
        let (library, Link { actor, .. }, now) = (server.library, self.link, self.state.now);
        server.state.guards.work += std::mem::take(&mut self.state.guards.work);
        let Some(own) =
            self.state.trace.replace(Trace::new(self.view.trace.room, None)).filter(|own| !own.events.is_empty())
        else {
            return;
        };
        let due = self.round_trip(now);
        for event in &own.events {
            match event.happening {
                Happening::Activated { ability, .. }
                    if library.abilities[ability].net_policy == NetPolicy::LocalPredicted =>
                {
                    let instance = self.state.instances_of(actor, ability).last();
                    self.add_run(ability, instance, due, None);
                    server.record_for_client(actor, Happening::Predicted { ability }, cause);
                }
                Happening::Cue { tag, moment, .. } if has_cues => {
                    let run = self.runs.iter().rfind(|run| run.is_predicted);
                    self.cues.extend(run.map(|run| EarlyCue { due, run: run.number, tag, moment }));
                }
                Happening::Activated { .. }
                | Happening::Input { .. }
                | Happening::Failed { .. }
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

    pub(super) fn is_ahead(&self) -> bool {
        !self.predictions.is_empty()
            || self.runs.iter().any(|run| run.instance.is_some_and(|key| self.state.instances.get(key).is_some()))
    }

    pub(super) fn show(&mut self, library: &Library, expired: &[EntryNumber]) {
        let (link, now, is_ahead) = (self.link, self.state.now, self.is_ahead());
        for (id, sent) in self.latest.actors.ids().zip(self.latest.actors.iter()) {
            let (actor, entries) = if id == link.actor {
                (&self.state.actors[id], &self.state.entries)
            } else {
                (sent, &self.latest.entries)
            };
            self.view.show_entries((library, link, now), (id, actor), entries, expired);
            self.view.show_tags(library, now, id, actor);
            self.view.show_values(library, now, id, if is_ahead { actor } else { sent });
        }
    }
}
