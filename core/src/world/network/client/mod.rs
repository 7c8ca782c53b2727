//! The client, and what travels between it and the server (N1).

mod answers;
mod own_work;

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
    cues: Vec<EarlyCue>,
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

/// A cue that the client has played ahead of the server.
struct EarlyCue {
    /// When the server's own is.
    due: Time,
    run: u64,
    tag: TagId,
    moment: CueMoment,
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

    fn predicting(&mut self) -> &mut Predicting {
        self.state.predicting().expect("a client's world is made with its part")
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
        let (prediction, cue) = (self.predictions.first(), self.cues.first());
        prediction.map(|prediction| prediction.due).into_iter().chain(cue.map(|cue| cue.due)).min()
    }

    /// Lets the player do something on the client.
    pub fn ask<R>(&mut self, server: &Engine, act: impl FnOnce(&mut Engine) -> R) -> R {
        let is_far = self.link.latency > Time::ZERO;
        self.predicting().is_asking = is_far;
        let result = act(&mut self.engine(server.library));
        self.predicting().is_asking = false;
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
}
