//! What the client makes of the server's answers: confirmations and rollbacks (N4 to N6).

use super::*;

impl Client<'_> {
    /// Builds the client's world anew on the latest replica, whose events are told if it is `fresh`.
    pub(super) fn reconcile(&mut self, server: &mut Sim, fresh: bool) {
        let (library, link, now) = (server.library, self.link, self.sim.clock.now());
        let range = if fresh { self.latest.events.clone() } else { 0..0 };
        let events: Vec<(EventId, Event)> =
            range.map(|index| (EventId::at(index), events_of(&server.observer)[index].clone())).collect();
        for summon in self.latest.store.actors.iter().skip(self.view.actor_count()) {
            let replication = library.template_of(&summon.template).map(|template| template.replication);
            self.view.add_actor(library, link, replication.unwrap_or_default());
        }
        self.predicting().is_rebuilding = true;
        self.show_server_events(library, &events);
        let undone = self.settle_runs(server, &events);
        let is_over = |due: Time, run: u64| due <= now || undone.contains(&run);
        self.predictions.retain(|prediction| !is_over(prediction.due, prediction.run));
        let ended = self.cues.extract_if(.., |cue| is_over(cue.due, cue.run));
        let mut silenced: Vec<TagId> = ended.filter(|cue| cue.moment == CueMoment::Active).map(|cue| cue.tag).collect();

        let Self { sim, latest, predictions, .. } = self;
        sim.chain(|client| latest.rebuild(client, link, predictions.iter().map(|prediction| &prediction.what)));
        let is_playing = |tag: &TagId| {
            let store = &self.sim.store;
            let on = store.entries_on(link.actor).map(|entry| &store.entries[entry]).filter(|entry| entry.is_on);
            on.flat_map(|entry| &library.effects[entry.effect].cues).any(|cue| cue.tag == *tag)
        };
        silenced.retain(|tag| !is_playing(tag));
        for tag in silenced {
            self.view.add(
                library,
                now,
                link.actor,
                Happening::Cue { moment: CueMoment::Removed, tag, source: link.actor, level: 1.0, magnitude: 0.0 },
            );
        }
        let ran_out = |(_, event): &(_, Event)| {
            if let Happening::Expired { entry, .. } = event.happening { Some(entry) } else { None }
        };
        self.show(library, &events.iter().filter_map(ran_out).collect::<Vec<_>>());
        self.collect(server, None, false);
        self.predicting().is_rebuilding = false;
        self.sim.chain(Sim::step);
        self.collect(server, None, true);
    }

    /// Shows those of the server's events that a client hears of, and has not already played.
    fn show_server_events(&mut self, library: &Library, events: &[(EventId, Event)]) {
        let (player, now, is_ahead) = (self.link.actor, self.sim.clock.now(), self.is_ahead());
        for &(id, Event { actor, ref happening, .. }) in events {
            let policy = |ability: AbilityId| (actor == player).then_some(library.abilities[ability].net_policy);
            let is_shown = match *happening {
                Happening::Changed { attribute, base, current } if actor != player || !is_ahead => {
                    self.view.show_value(library, now, actor, attribute, (base, current));
                    false
                }
                Happening::Summoned { .. } | Happening::Despawned { .. } | Happening::Pushed { .. } => true,
                Happening::Cue { tag, moment, .. } => {
                    let played = self
                        .cues
                        .iter()
                        .position(|cue| actor == player && (cue.due, cue.tag, cue.moment) == (now, tag, moment));
                    played.map(|place| self.cues.remove(place)).is_none()
                }
                Happening::Executed { effect, entry: Some(entry) } => {
                    if let entry @ Some(_) = self.view.number_of(actor, entry) {
                        self.view.add(library, now, actor, Happening::Executed { effect, entry });
                    }
                    false
                }
                Happening::CountedDown { effect, entry, left } => {
                    if let Some(entry) = self.view.number_of(actor, entry) {
                        self.view.add(library, now, actor, Happening::CountedDown { effect, entry, left });
                    }
                    false
                }
                Happening::Activated { ability, .. } if actor == player && !self.confirmations.contains(&id) => {
                    self.add_run(ability, None, now, Some(id));
                    policy(ability) != Some(NetPolicy::ServerOnly)
                }
                Happening::Committed { ability } => {
                    let is_unpredicted = self.runs.iter().any(|run| run.ability == ability && !run.is_predicted);
                    is_unpredicted && policy(ability).is_some_and(|policy| policy != NetPolicy::ServerOnly)
                }
                Happening::Failed { ability, .. } => {
                    // The client has shown its own failure, unless it left the attempt to the server.
                    let is_servers = self.link.latency == Time::ZERO || library.abilities[ability].buffer.is_some();
                    policy(ability) == Some(NetPolicy::ServerInitiated)
                        || policy(ability) == Some(NetPolicy::LocalPredicted) && is_servers
                }
                _ => false,
            };
            if is_shown {
                self.view.add(library, now, actor, happening.clone());
            }
            if actor == player && matches!(happening, Happening::Expired { .. } | Happening::Ended { .. }) {
                self.sim.store.signal(player, Signal::PROMPT);
            }
        }
    }

    /// Ends the runs that the server has refused or ended, and marks what it has not borne out. Returns the runs whose
    /// predictions are all void.
    fn settle_runs(&mut self, server: &mut Sim, events: &[(EventId, Event)]) -> Vec<u64> {
        let (library, actor, now) = (server.library, self.link.actor, self.sim.clock.now());
        let latest = |wanted: &dyn Fn(&Happening) -> bool| {
            events.iter().rfind(|(_, event)| event.actor == actor && wanted(&event.happening)).map(|(id, _)| *id)
        };
        let (mut undone, mut rollbacks) = (Vec::new(), Vec::new());
        let is_over = |run: &mut TrackedActivation| {
            run.answered <= now && run.answer.is_none_or(|answer| !self.latest.running.contains(&answer))
        };
        for TrackedActivation { number, ability, is_predicted, own, answer, .. } in
            self.runs.extract_if(.., is_over).collect::<Vec<_>>()
        {
            let is_refused = is_predicted && answer.is_none_or(|answer| !self.confirmations.contains(&answer));
            let cancellation = latest(&|ended| *ended == Happening::Ended { ability, cancelled: true });
            let cancelled = is_refused || cancellation.is_some();
            let is_ahead = self.predictions.iter().any(|prediction| prediction.run == number && prediction.due > now);
            if is_refused || cancelled && is_ahead {
                undone.push(number);
                rollbacks.push((ability, if is_refused { answer } else { cancellation }));
            }
            if let Some(run) = self.own_run(own) {
                self.sim.chain(|client| client.end_run(run, cancelled));
            } else if !is_predicted && library.abilities[ability].net_policy != NetPolicy::ServerOnly {
                self.view.add(library, now, actor, Happening::Ended { ability, cancelled });
            }
        }
        for Prediction { ability, what, .. } in self.predictions.iter().filter(|prediction| prediction.due <= now) {
            let (&Predicted::Entry { effect, .. } | &Predicted::Writes { effect: Some(effect), .. }) = what else {
                continue;
            };
            let is_borne_out =
                latest(&|applied| matches!(*applied, Happening::Applied { effect: theirs, .. } if theirs == effect))
                    .is_some();
            if !is_borne_out && rollbacks.iter().all(|(told, _)| told != ability) {
                let is_reason = |refusal: &Happening| match *refusal {
                    Happening::Refused { effect: theirs, .. } => theirs == effect,
                    Happening::CommitFailed { ability: theirs, .. } | Happening::Ended { ability: theirs, .. } => {
                        theirs == *ability
                    }
                    _ => false,
                };
                rollbacks.push((*ability, latest(&is_reason)));
            }
        }
        for (ability, reason) in rollbacks {
            self.view.add(library, now, actor, Happening::RolledBack { ability });
            tell_server(server, actor, Happening::RolledBack { ability }, reason);
        }
        undone
    }
}
