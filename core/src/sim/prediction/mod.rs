//! How the rules differ on the two sides of a link, in the network view (N1, N3, N6).

mod client;

pub(crate) use client::{Predicted, Predicting};

use super::Sim;
use super::clock::Time;
use super::store::Aim;
use super::values::Context;
use crate::asset::{Edge, Kind, NetPolicy};
use crate::library::*;

/// Whose client, and how far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub actor: ActorId,
    /// One way.
    pub latency: Time,
}

/// What a world knows of its side of a link.
#[derive(Clone, Debug)]
pub(crate) struct NetRole {
    pub link: Link,
    /// On the server: what the script has had the player do, with the event that did.
    pub sent: Vec<(Request, Option<EventId>)>,
    /// On the client.
    pub predicting: Option<Predicting>,
}

/// What a player asks for, and whom it aims at.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Input(TagId, Edge, Aim),
    Activate(Option<AbilityId>, Option<TagId>, Aim),
    Cancel(Vec<TagId>),
}

impl Sim<'_> {
    #[inline]
    pub(super) fn is_a_client(&self) -> bool {
        self.side.as_ref().is_some_and(|side| side.predicting.is_some())
    }

    pub fn carry_out(&mut self, actor: ActorId, request: &Request) {
        match *request {
            Request::Input(input, edge, aim) => self.input(actor, input, edge, aim),
            Request::Activate(ability, tag, aim) => self.activate_matching(actor, ability, tag, aim),
            Request::Cancel(ref tags) => self.cancel_tagged(actor, tags, None),
        }
    }

    /// Whether this side of a link runs the action now.
    #[cold]
    pub(super) fn is_run_here(&mut self, action: &ActionDef, context: &Context) -> bool {
        let (to, aim, cause) = (context.actor(action.to), context.aim_for(action.to), self.cause());
        if self.is_a_client() {
            return self.is_run_on_client(action, context);
        }
        let is_scripted = self.library.sites[action.site].asset.kind == Kind::Scenario;
        let Some(side) = self.side.as_mut().filter(|side| is_scripted && side.link.actor == to) else { return true };
        let request = match action.operation {
            Operation::Press(input) => Request::Input(input, Edge::Press, aim),
            Operation::Release(input) => Request::Input(input, Edge::Release, aim),
            Operation::Activate { ability, tag } => Request::Activate(ability, tag, aim),
            Operation::Cancel(ref tags) => Request::Cancel(tags.clone()),
            _ => return true,
        };
        side.sent.push((request, cause));
        // With no latency it keeps its place among the step's other actions.
        side.link.latency == Time::ZERO
    }

    /// Whether this side of a link starts the ability.
    #[inline]
    pub(super) fn starts_here(&self, actor: ActorId, ability: AbilityId) -> bool {
        let Some(side) = &self.side else { return true };
        let (policy, is_player) = (self.library.abilities[ability].net_policy, actor == side.link.actor);
        match (&side.predicting, policy) {
            (None, _) => !is_player || policy != NetPolicy::LocalOnly,
            (Some(_), NetPolicy::LocalOnly) => is_player,
            (Some(predicting), NetPolicy::LocalPredicted) => is_player && predicting.is_asking,
            (Some(_), NetPolicy::ServerInitiated | NetPolicy::ServerOnly) => false,
        }
    }
}
