//! A model of GAS replication between the server and one actor's client (N1 to N6).
//!
//! Both run the one engine, on one clock. The server's world is the run's own. The client's is a copy of the server's
//! from one latency ago, in which the actor's predicted abilities run, and on which their effects are put again after
//! each update until the server's own are due.

mod client;
mod prediction;
mod replica;
mod view;

pub(crate) use client::Client;
use prediction::{Predicted, Predicting};

use super::*;
use crate::asset::{Edge, Kind, NetPolicy};
use crate::library::*;

/// Whose client, and how far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub actor: ActorId,
    /// One way.
    pub latency: Time,
}

/// What a world knows of its part in a link.
#[derive(Clone, Debug)]
pub(super) struct Part {
    link: Link,
    /// On the server: what the script has had the player do, with the event that did.
    sent: Vec<(Request, Option<EventId>)>,
    /// On the client.
    predicting: Option<Predicting>,
}

/// What a player asks for, and whom it aims at.
#[derive(Clone, Debug, PartialEq)]
enum Request {
    Input(TagId, Edge, Option<ActorId>),
    Activate(Option<AbilityId>, Option<TagId>, Option<ActorId>),
    Cancel(Vec<TagId>),
}

impl State {
    #[inline]
    pub(super) fn is_a_client(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.predicting.is_some())
    }
}

impl Engine<'_> {
    fn carry_out(&mut self, actor: ActorId, request: &Request) {
        match *request {
            Request::Input(input, edge, aim) => self.input(actor, input, edge, aim),
            Request::Activate(ability, tag, aim) => self.activate_matching(actor, ability, tag, aim),
            Request::Cancel(ref tags) => self.cancel_tagged(actor, tags, None),
        }
    }

    /// Puts what the client did in the server's trace, where it can be explained.
    fn record_for_client(&mut self, actor: ActorId, happening: Happening, cause: Option<EventId>) {
        self.state.cause = cause;
        self.record(actor, happening);
        self.state.cause = None;
    }

    /// Whether this side of a link runs the action now.
    #[cold]
    pub(super) fn is_run_here(&mut self, action: &ActionDef, context: &Context) -> bool {
        let (to, aim, cause) = (context.actor(action.to), context.other_than(action.to), self.state.cause);
        if self.state.is_a_client() {
            return self.is_run_on_client(action, context);
        }
        let is_scripted = self.library.sites[action.site].asset.kind == Kind::Scenario;
        let Some(part) = self.state.part.as_mut().filter(|part| is_scripted && part.link.actor == to) else {
            return true;
        };
        let request = match action.deed {
            Deed::Press(input) => Request::Input(input, Edge::Press, aim),
            Deed::Release(input) => Request::Input(input, Edge::Release, aim),
            Deed::Activate { ability, tag } => Request::Activate(ability, tag, aim),
            Deed::Cancel(ref tags) => Request::Cancel(tags.clone()),
            _ => return true,
        };
        part.sent.push((request, cause));
        // With no latency it keeps its place among the step's other actions.
        part.link.latency == Time::ZERO
    }

    /// Whether this side of a link starts the ability.
    #[inline]
    pub(super) fn starts_here(&self, actor: ActorId, ability: AbilityId) -> bool {
        self.state.part.as_ref().is_none_or(|part| {
            let (policy, is_player) = (self.library.abilities[ability].net_policy, actor == part.link.actor);
            match (&part.predicting, policy) {
                (None, _) => !is_player || policy != NetPolicy::LocalOnly,
                (Some(_), NetPolicy::LocalOnly) => is_player,
                (Some(predicting), NetPolicy::LocalPredicted) => is_player && predicting.is_asking,
                (Some(_), NetPolicy::ServerInitiated | NetPolicy::ServerOnly) => false,
            }
        })
    }
}
