//! A client's world as a copy of the server's, in the network view (N2).

use super::*;
use crate::library::*;
use crate::sim::clock::Time;

impl Store {
    /// So that a client's own entries can be told from the server's.
    pub fn number_from(&mut self, age: Age) {
        self.facts.latest_age = age;
    }

    /// Takes the server's actors, values and entries, with ends that are `latency` later. It keeps its own runs, and
    /// what belongs to them. Those that it has `predicted` hold their tags here by themselves.
    pub fn mirror(&mut self, library: &Library, server: &Store, predicted: &[RunId], latency: Time) {
        let mut facts = std::mem::take(&mut self.facts);
        for variables in facts.entries.iter().filter_map(|(_, entry)| entry.variables) {
            facts.variables.remove(variables);
        }
        (facts.entries, facts.values) = (server.entries.clone(), server.values.clone());
        for (id, theirs) in server.entries.iter() {
            let entry = &mut facts.entries[id];
            entry.variables = theirs.variables.map(|theirs| facts.variables.insert(server.variables[theirs].clone()));
            let delay = if theirs.counts_events { Time::ZERO } else { latency };
            entry.end = theirs.end.map(|end| end + delay);
            if let Some(extras) = &mut entry.extras {
                // Its makers are the server's, and so is its removal.
                extras.links.clear();
                for end in &mut extras.stack_ends {
                    (end.at, end.link) = (end.at + delay, None);
                }
            }
        }
        for (id, theirs) in server.actors.ids().zip(server.actors.iter()) {
            let mut actor = merged(library, facts.actors.get(id.index()), theirs);
            for run in server.runs_on(id).filter(|run| !predicted.contains(run)) {
                actor.detached_tags.extend(&library.abilities[server.runs[run].ability].owned_tags);
            }
            for wait in server.waits_on(id).map(|wait| &server.waits[wait]) {
                if !predicted.contains(&wait.run) {
                    actor.detached_tags.extend(&wait.open_windows);
                }
            }
            // It sees a walk or a push as late as it hears of it, so that neither goes on beyond where it stopped.
            if matches!(actor.gait, Gait::Walk | Gait::Push) {
                (actor.motion.since, actor.motion.until) = (actor.motion.since + latency, actor.motion.until + latency);
            }
            facts.actors.put(id, actor);
        }
        self.replace(Self::from_facts(library, facts));
    }
}

fn merged(library: &Library, own: Option<&Actor>, theirs: &Actor) -> Actor {
    let mut actor =
        Actor { dash: None, montage: None, buffered: None, tenure: None, kept_variables: Vec::new(), ..theirs.clone() };
    for grant in &mut actor.grants {
        // A trigger fires here by what the client has seen, not by what the server has.
        if let Some(known) = own.and_then(|own| own.grant_of(grant.ability)) {
            grant.seen.clone_from(&known.seen);
            continue;
        }
        for (seen, trigger) in grant.seen.iter_mut().zip(&library.abilities[grant.ability].triggers) {
            *seen &= matches!(trigger, TriggerDef::TagAdded(_));
        }
    }
    if let Some(own) = own {
        (actor.rng, actor.dash, actor.montage) = (own.rng.clone(), own.dash, own.montage);
        (actor.kept_variables, actor.held_inputs) = (own.kept_variables.clone(), own.held_inputs.clone());
        actor.buffered.clone_from(&own.buffered);
    }
    actor
}
