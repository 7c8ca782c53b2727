//! The client, and what travels between it and the server (N1).

mod answers;
mod own_work;

use std::collections::{HashSet, VecDeque};

use super::replica::Replica;
use super::view::{FIRST_PREDICTED, View};
use super::*;

/// With more actors than this, updates are at least so far apart.
const MOST_WITHOUT_WAITING: usize = 50;
const UPDATE_INTERVAL: Time = Time::from_microseconds(100_000);

pub(crate) struct Client<'l> {
    link: Link,
    pub sim: Sim<'l>,
    view: View,
    to_server: VecDeque<Message>,
    to_client: VecDeque<Replica>,
    latest: Replica,
    /// The runs of the player's abilities that the server has not yet been heard to end.
    runs: Vec<TrackedActivation>,
    /// The server's activations that answer a prediction.
    confirmations: HashSet<EventId>,
    predictions: Vec<Prediction>,
    cues: Vec<EarlyCue>,
    /// How many of the server's events and placings have been sent, and how many runs there have been.
    sent_events: usize,
    sent_placings: usize,
    run_count: u64,
    /// When the latest update was sent, and when one that has been put off is.
    sent_at: Time,
    held_back_until: Option<Time>,
}

struct Message {
    sent: Time,
    request: Request,
    cause: Option<EventId>,
    /// The runs that it started on the client.
    runs: Vec<u64>,
}

struct TrackedActivation {
    number: u64,
    ability: AbilityId,
    is_predicted: bool,
    /// The number of the client's own run.
    own: Option<u64>,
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

fn events_of(observer: &Observer) -> &[Event] {
    observer.recorder().map_or(&[], |recorder| &recorder.trace.events)
}

fn placings_of(observer: &Observer) -> usize {
    observer.recorder().map_or(0, |recorder| recorder.trace.spatial.placings.len())
}

/// Puts what the client did in the server's trace, where it can be explained.
fn tell_server(server: &mut Sim, actor: ActorId, happening: Happening, cause: Option<EventId>) {
    server.set_cause(cause);
    server.tell(actor, happening);
    server.set_cause(None);
}

impl<'l> Client<'l> {
    /// The server has to be traced, and its actors set up. The client starts with them as they are.
    pub fn new(server: &mut Sim<'l>, link: Link, replications: impl Iterator<Item = (ActorId, Replication)>) -> Self {
        let (library, room) = (server.library, server.recorder().map_or(0, |recorder| recorder.room));
        let side = |predicting| Some(Box::new(NetRole { link, sent: Vec::new(), predicting }));
        let mut sim = Sim::new(library, 0, Observer::Trace(Recorder::new(room, None).into()), State::default());
        sim.store.number_from(FIRST_PREDICTED);
        sim.tally.parameters.clone_from(&server.tally.parameters);
        (sim.side, server.side) = (side(Some(Predicting::default())), side(None));

        let sent_events = events_of(&server.observer).len();
        let latest = Replica::of(server, link, 0..sent_events, |_| false);
        sim.store.mirror(library, &latest.store, &[], link.latency);
        let (to_server, to_client, runs, confirmations, predictions, cues) = Default::default();
        let mut client = Self {
            link,
            sim,
            view: View::new(room),
            to_server,
            to_client,
            latest,
            runs,
            confirmations,
            predictions,
            cues,
            sent_events,
            sent_placings: placings_of(&server.observer),
            run_count: 0,
            sent_at: Time::ZERO,
            held_back_until: None,
        };
        let mut replications: Vec<_> = replications.collect();
        replications.sort_by_key(|&(actor, _)| actor);
        for (_, replication) in replications {
            client.view.add_actor(library, link, replication);
        }
        client.reconcile(server, true);
        let trace = &mut client.view.recorder.trace;
        trace.setup_length = trace.events.len();
        client
    }

    pub fn into_trace(self) -> Trace {
        self.view.recorder.finish()
    }

    /// The next instant at which it or the link has something to do.
    pub fn next_time(&self) -> Option<Time> {
        let own = [
            self.to_server.front().map(|message| message.sent + self.link.latency),
            self.to_client.front().map(|replica| replica.arrives),
            self.held_back_until,
        ];
        own.into_iter().flatten().chain(self.next_due()).chain(self.sim.clock.next_time()).min()
    }

    fn predicting(&mut self) -> &mut Predicting {
        let predicting = self.sim.side.as_mut().and_then(|side| side.predicting.as_mut());
        predicting.expect("a client's world is made with its side")
    }

    fn round_trip(&self, now: Time) -> Time {
        now + self.link.latency + self.link.latency
    }

    /// Hands the server the next request that has reached it, and says whether there was one.
    pub fn deliver(&mut self, server: &mut Sim) -> bool {
        let (Link { actor, latency }, now) = (self.link, server.now());
        let Some(Message { sent, request, cause, runs }) =
            self.to_server.pop_front_if(|message| message.sent + latency <= now)
        else {
            return false;
        };
        let first = events_of(&server.observer).len();
        server.chain(|server| {
            server.set_cause(cause);
            server.because(actor, Happening::Received { sent }, |server| server.carry_out(actor, &request));
        });
        let results = || (first..).map(EventId::at).zip(events_of(&server.observer).get(first..).unwrap_or_default());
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
    pub fn catch_up(&mut self, server: &mut Sim) {
        let (link, now, count) = (self.link, server.now(), events_of(&server.observer).len());
        let placings = placings_of(&server.observer);
        if count > self.sent_events || placings > self.sent_placings {
            let due = self.next_update(server);
            self.held_back_until = (due > now).then_some(due);
            if due <= now {
                let events = std::mem::replace(&mut self.sent_events, count)..count;
                (self.sent_placings, self.sent_at) = (placings, now);
                self.to_client.push_back(Replica::of(server, link, events, |id| self.confirmations.contains(&id)));
            }
        }
        self.sim.move_clock(now);
        while let Some(replica) = self.to_client.pop_front_if(|replica| replica.arrives <= now) {
            self.latest = replica;
            self.reconcile(server, true);
        }
        if self.next_due().is_some_and(|due| due <= now) {
            self.reconcile(server, false);
        }
        self.run_timers(server);
        for (request, cause) in server.side.as_mut().map(|side| std::mem::take(&mut side.sent)).unwrap_or_default() {
            self.ask(|client| client.chain(|client| client.carry_out(link.actor, &request)));
            self.send(server, request, cause);
            self.run_timers(server);
        }
    }

    /// Each update is a copy of the whole world, so a crowd's wait. Answers to the player never do (N8).
    fn next_update(&self, server: &Sim) -> Time {
        if server.store.actors.len() <= MOST_WITHOUT_WAITING {
            return server.now();
        }
        let is_answer = |event: &Event| {
            use Happening::*;
            event.actor == self.link.actor
                && matches!(
                    event.happening,
                    Received { .. } | Activated { .. } | Failed { .. } | NodeRan { .. } | Ended { .. } | Expired { .. }
                )
        };
        let unsent = &events_of(&server.observer)[self.sent_events..];
        let has_answer = unsent.iter().rev().take_while(|event| event.time == server.now()).any(is_answer);
        if has_answer { server.now() } else { self.sent_at + UPDATE_INTERVAL }
    }

    pub fn run_timers(&mut self, server: &mut Sim) {
        while self.sim.fire_timer() {}
        self.collect(server, None, true);
    }

    /// When the server's own of something predicted is next due.
    fn next_due(&self) -> Option<Time> {
        let (prediction, cue) = (self.predictions.first(), self.cues.first());
        prediction.map(|prediction| prediction.due).into_iter().chain(cue.map(|cue| cue.due)).min()
    }

    /// Lets the player do something on the client.
    pub fn ask<R>(&mut self, act: impl FnOnce(&mut Sim<'l>) -> R) -> R {
        let is_far = self.link.latency > Time::ZERO;
        self.predicting().is_asking = is_far;
        let result = act(&mut self.sim);
        self.predicting().is_asking = false;
        result
    }

    /// Sends what the player's rotation has just chosen. It does not ask twice for what it cannot predict.
    pub fn send_choice(&mut self, server: &mut Sim) {
        let choice =
            |event: &Event| matches!(event.happening, Happening::Rotated { .. }).then(|| event.happening.clone());
        let Some(chosen @ Happening::Rotated { ability, .. }) = events_of(&self.sim.observer).iter().find_map(choice)
        else {
            return self.collect(server, None, true);
        };
        let (request, policy) =
            (Request::Activate(Some(ability), None, Aim::NONE), server.library.abilities[ability].net_policy);
        let is_pending = self.to_server.iter().any(|message| message.request == request)
            || self.runs.iter().any(|run| run.ability == ability);
        match policy {
            NetPolicy::LocalOnly => self.collect(server, None, true),
            NetPolicy::ServerInitiated | NetPolicy::ServerOnly if is_pending => self.collect(server, None, true),
            _ => {
                let cause = server.tell(self.link.actor, chosen);
                self.send(server, request, cause);
            }
        }
    }

    fn send(&mut self, server: &mut Sim, request: Request, cause: Option<EventId>) {
        let before = self.run_count;
        self.collect(server, cause, true);
        if self.link.latency > Time::ZERO {
            self.to_server.push_back(Message {
                sent: server.now(),
                request,
                cause,
                runs: (before..self.run_count).collect(),
            });
        }
    }
}
