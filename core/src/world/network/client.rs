//! The client: what it sends, and what it makes of the server's answers (N1, N4 to N6).

use std::collections::{HashSet, VecDeque};

use super::replica::Replica;
use super::view::{FIRST_PREDICTED, View};
use super::*;
use crate::world::arena::InstanceKey;

pub(crate) struct Client {
    link: Link,
    state: State,
    view: View,
    to_server: VecDeque<Message>,
    to_client: VecDeque<Replica>,
    latest: Replica,
    /// The runs of the player's abilities that the server has not yet been heard to end.
    runs: Vec<Run>,
    /// The server's activations that answer a prediction.
    confirmations: HashSet<EventId>,
    predictions: Vec<Prediction>,
    /// The cues that it has played ahead, with when the server's are due, and their runs.
    cues: Vec<(Time, TagId, CueMoment, u64)>,
    /// How many of the server's events have been sent, and how many runs there have been.
    sent_events: usize,
    run_count: u64,
}

struct Message {
    sent: Time,
    request: Request,
    cause: Option<EventId>,
    /// The runs that it started on the client.
    runs: Vec<u64>,
}

struct Run {
    number: u64,
    ability: AbilityId,
    is_predicted: bool,
    /// The client's own.
    instance: Option<InstanceKey>,
    /// When the server's answer arrives, and its activation or its failure, once it has them.
    answered: Time,
    answer: Option<EventId>,
}

struct Prediction {
    /// When the server's own result is.
    due: Time,
    run: u64,
    ability: AbilityId,
    what: Predicted,
}

fn events_of(state: &State) -> &[Event] {
    state.trace.as_ref().map_or(&[], |trace| &trace.events)
}

impl Client {
    /// The server has to be traced, and its actors set up. The client starts with them as they are.
    pub fn new(server: &mut Engine, link: Link) -> Self {
        let (library, room) = (server.library, server.state.trace.as_ref().map_or(0, |trace| trace.room));
        let part = |predicting| Some(Box::new(Part { link, sent: Vec::new(), predicting }));
        let mut state = State::new(library, 0);
        (state.actors, state.serial, state.part) =
            (server.state.actors.clone(), FIRST_PREDICTED, part(Some(Predicting::default())));
        (state.trace, server.state.part) = (Some(Trace::new(room, None)), part(None));
        for id in state.actors.ids() {
            let actor = &mut state.actors[id];
            (actor.grants, actor.instances, actor.waits, actor.listeners, actor.kept_variables) = Default::default();
            (actor.montage, actor.dash) = (None, None);
        }
        let sent_events = events_of(server.state).len();
        let latest = server.replicate(link, 0..sent_events, |_| false);
        let view = View::new(room, state.actors.len(), library.attributes.len());
        let (to_server, to_client, runs, confirmations, predictions, cues) = Default::default();
        let mut client = Self {
            link,
            state,
            view,
            to_server,
            to_client,
            latest,
            runs,
            confirmations,
            predictions,
            cues,
            sent_events,
            run_count: 0,
        };
        client.take_in(server, true);
        client.view.trace.setup_length = client.view.trace.events.len();
        client
    }

    pub fn into_trace(self) -> Trace {
        self.view.trace
    }

    pub fn engine<'e>(&'e mut self, library: &'e Library) -> Engine<'e> {
        Engine::new(library, &mut self.state)
    }

    /// The next instant at which it or the link has something to do.
    pub fn next_time(&mut self, library: &Library) -> Option<Time> {
        let own = [
            self.to_server.front().map(|message| message.sent + self.link.latency),
            self.to_client.front().map(|replica| replica.arrives),
        ];
        let timer = Engine::new(library, &mut self.state).next_timer();
        own.into_iter().flatten().chain(self.next_due()).chain(timer).min()
    }

    fn round_trip(&self, now: Time) -> Time {
        now + self.link.latency + self.link.latency
    }

    /// Hands the server the next request that has reached it, and says whether there was one.
    pub fn deliver(&mut self, server: &mut Engine) -> bool {
        let (Link { actor, latency }, now) = (self.link, server.state.now);
        let Some(Message { sent, request, cause, runs }) =
            self.to_server.pop_front_if(|message| message.sent + latency <= now)
        else {
            return false;
        };
        let first = events_of(server.state).len();
        server.state.revision += 1;
        server.chain(|server| {
            server.state.cause = cause;
            server.because(actor, Happening::Received { sent }, |server| server.carry_out(actor, &request));
        });
        let results = || (first..).map(EventId::at).zip(events_of(server.state).get(first..).unwrap_or_default());
        for run in self.runs.iter_mut().filter(|run| runs.contains(&run.number)) {
            let find = |wanted: &dyn Fn(&Happening) -> bool| {
                results()
                    .find(|(id, event)| {
                        event.actor == actor && wanted(&event.happening) && !self.confirmations.contains(id)
                    })
                    .map(|(id, _)| id)
            };
            let activated =
                find(&|result| matches!(*result, Happening::Activated { ability, .. } if ability == run.ability));
            let failed = find(&|result| matches!(*result, Happening::Failed { ability, .. } if ability == run.ability));
            run.answer = activated.or(failed).or(results().next().map(|(id, _)| id));
            self.confirmations.extend(activated);
        }
        true
    }

    /// After the server's part of an instant.
    pub fn catch_up(&mut self, server: &mut Engine) {
        let (link, now, count) = (self.link, server.state.now, events_of(server.state).len());
        if count > self.sent_events {
            let events = std::mem::replace(&mut self.sent_events, count)..count;
            self.to_client.push_back(server.replicate(link, events, |id| self.confirmations.contains(&id)));
        }
        self.engine(server.library).move_clock(now);
        while let Some(replica) = self.to_client.pop_front_if(|replica| replica.arrives <= now) {
            self.latest = replica;
            self.take_in(server, true);
        }
        if self.next_due().is_some_and(|due| due <= now) {
            self.take_in(server, false);
        }
        self.run_timers(server);
        for (request, cause) in
            server.state.part.as_mut().map(|part| std::mem::take(&mut part.sent)).unwrap_or_default()
        {
            self.ask(server, |client| client.chain(|client| client.carry_out(link.actor, &request)));
            self.send(server, request, cause);
            self.run_timers(server);
        }
    }

    pub fn run_timers(&mut self, server: &mut Engine) {
        while self.engine(server.library).fire_timer() {}
        self.collect(server, None, true);
    }

    /// When the server's own of something predicted is next due.
    fn next_due(&self) -> Option<Time> {
        self.predictions
            .first()
            .map(|prediction| prediction.due)
            .into_iter()
            .chain(self.cues.first().map(|cue| cue.0))
            .min()
    }

    /// Lets the player do something on the client.
    pub fn ask<R>(&mut self, server: &Engine, act: impl FnOnce(&mut Engine) -> R) -> R {
        let is_far = self.link.latency > Time::ZERO;
        self.state.predicting().into_iter().for_each(|client| client.is_asking = is_far);
        let result = act(&mut self.engine(server.library));
        self.state.predicting().into_iter().for_each(|client| client.is_asking = false);
        result
    }

    /// Sends what the player's rotation has just chosen. It does not ask twice for what it cannot predict.
    pub fn send_choice(&mut self, server: &mut Engine) {
        let choice =
            |event: &Event| matches!(event.happening, Happening::Rotated { .. }).then(|| event.happening.clone());
        let Some(chosen @ Happening::Rotated { ability, .. }) = events_of(&self.state).iter().find_map(choice) else {
            return self.collect(server, None, true);
        };
        let (request, policy) =
            (Request::Activate(Some(ability), None, None), server.library.abilities[ability].net_policy);
        let is_pending = self.to_server.iter().any(|message| message.request == request)
            || self.runs.iter().any(|run| run.ability == ability);
        match policy {
            NetPolicy::LocalOnly => self.collect(server, None, true),
            NetPolicy::ServerInitiated | NetPolicy::ServerOnly if is_pending => self.collect(server, None, true),
            _ => {
                let cause = server.record(self.link.actor, chosen);
                self.send(server, request, cause);
            }
        }
    }

    fn send(&mut self, server: &mut Engine, request: Request, cause: Option<EventId>) {
        let before = self.run_count;
        self.collect(server, cause, true);
        if self.link.latency > Time::ZERO {
            self.to_server.push_back(Message {
                sent: server.state.now,
                request,
                cause,
                runs: (before..self.run_count).collect(),
            });
        }
    }

    fn latest_run(&self, ability: AbilityId) -> u64 {
        self.runs.iter().rfind(|run| run.ability == ability && run.is_predicted).map_or(u64::MAX, |run| run.number)
    }

    /// One with no `answer` yet is predicted.
    fn add_run(&mut self, ability: AbilityId, instance: Option<InstanceKey>, answered: Time, answer: Option<EventId>) {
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
    fn collect(&mut self, server: &mut Engine, cause: Option<EventId>, has_cues: bool) {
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
                    server.state.cause = cause;
                    server.record(actor, Happening::Predicted { ability });
                    server.state.cause = None;
                }
                Happening::Cue { tag, moment, .. } if has_cues => {
                    let run = self.runs.iter().rfind(|run| run.is_predicted);
                    self.cues.extend(run.map(|run| (due, tag, moment, run.number)));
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
        for (ability, what) in
            self.state.predicting().map(|client| std::mem::take(&mut client.made)).unwrap_or_default()
        {
            self.predictions.push(Prediction { due, run: self.latest_run(ability), ability, what });
        }
        self.show(library, &[]);
    }

    fn is_ahead(&self) -> bool {
        !self.predictions.is_empty()
            || self.runs.iter().any(|run| run.instance.is_some_and(|key| self.state.instances.get(key).is_some()))
    }

    fn show(&mut self, library: &Library, expired: &[EntryNumber]) {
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

    /// Builds the client's world anew on the latest replica, whose events are told if it is `fresh`.
    fn take_in(&mut self, server: &mut Engine, fresh: bool) {
        let (library, link, now) = (server.library, self.link, self.state.now);
        let range = if fresh { self.latest.events.clone() } else { 0..0 };
        let events: Vec<(EventId, Event)> =
            range.map(|index| (EventId::at(index), events_of(server.state)[index].clone())).collect();
        self.state.predicting().into_iter().for_each(|client| client.is_rebuilding = true);
        self.pass_on(library, &events);
        let undone = self.settle_runs(server, &events);
        let (is_over, mut silenced) = (|due: Time, run: u64| due <= now || undone.contains(&run), Vec::new());
        self.predictions.retain(|prediction| !is_over(prediction.due, prediction.run));
        silenced.extend(
            self.cues
                .extract_if(.., |cue| is_over(cue.0, cue.3))
                .filter(|cue| cue.2 == CueMoment::Active)
                .map(|cue| cue.1),
        );

        let Self { state, latest, predictions, .. } = self;
        Engine::new(library, state)
            .chain(|client| client.rebuild(link, latest, predictions.iter().map(|prediction| &prediction.what)));
        let is_playing = |tag: &TagId| {
            let on = self.state.entries_on(link.actor).filter(|entry| entry.is_on);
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
        self.state.predicting().into_iter().for_each(|client| client.is_rebuilding = false);
        self.engine(library).chain(Engine::step);
        self.collect(server, None, true);
    }

    /// Shows those of the server's events that a client hears of, and has not already played.
    fn pass_on(&mut self, library: &Library, events: &[(EventId, Event)]) {
        let (player, now, is_ahead) = (self.link.actor, self.state.now, self.is_ahead());
        for &(id, Event { actor, ref happening, .. }) in events {
            let policy = |ability: AbilityId| Some(library.abilities[ability].net_policy).filter(|_| actor == player);
            let is_shown = match *happening {
                Happening::Changed { attribute, base, current } if actor != player || !is_ahead => {
                    self.view.show_value(library, now, actor, attribute, (base, current));
                    false
                }
                Happening::Cue { tag, moment, .. } => {
                    let played =
                        self.cues.iter().position(|cue| actor == player && (cue.0, cue.1, cue.2) == (now, tag, moment));
                    played.map(|place| self.cues.remove(place)).is_none()
                }
                Happening::Executed { effect, entry: Some(entry) } => {
                    let entry = self.view.number_of(actor, entry);
                    entry.inspect(|_| self.view.add(library, now, actor, Happening::Executed { effect, entry }));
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
                    policy(ability) == Some(NetPolicy::ServerInitiated)
                        || policy(ability) == Some(NetPolicy::LocalPredicted) && self.link.latency == Time::ZERO
                }
                _ => false,
            };
            if is_shown {
                self.view.add(library, now, actor, happening.clone());
            }
            self.state.actors[player].is_prompted |=
                actor == player && matches!(happening, Happening::Expired { .. } | Happening::Ended { .. });
        }
    }

    /// Ends the runs that the server has refused or ended, and marks what it has not borne out. Returns the runs whose
    /// predictions are all void.
    fn settle_runs(&mut self, server: &mut Engine, events: &[(EventId, Event)]) -> Vec<u64> {
        let (library, actor, now) = (server.library, self.link.actor, self.state.now);
        let latest = |wanted: &dyn Fn(&Happening) -> bool| {
            events.iter().rfind(|(_, event)| event.actor == actor && wanted(&event.happening)).map(|(id, _)| *id)
        };
        let (mut undone, mut rollbacks) = (Vec::new(), Vec::new());
        let is_over = |run: &mut Run| {
            run.answered <= now && run.answer.is_none_or(|answer| !self.latest.running.contains(&answer))
        };
        for Run { number, ability, is_predicted, instance, answer, .. } in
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
            match instance {
                Some(key) if self.state.instances.get(key).is_some() => {
                    self.engine(library).chain(|client| client.end_instance(key, cancelled))
                }
                None if !is_predicted && library.abilities[ability].net_policy != NetPolicy::ServerOnly => {
                    self.view.add(library, now, actor, Happening::Ended { ability, cancelled })
                }
                _ => {}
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
            server.state.cause = reason;
            server.record(actor, Happening::RolledBack { ability });
            server.state.cause = None;
        }
        undone
    }
}
