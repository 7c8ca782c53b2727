//! The server's world as it is sent, and taking it in on the client.

use std::ops::Range;

use super::*;
use crate::sim::ids::RunId;

/// It holds all that the server has, so that values aggregate as they do there. The view leaves out what is not sent.
#[derive(Debug)]
pub(super) struct Replica {
    pub arrives: Time,
    /// Of the server's trace, since the replica before.
    pub events: Range<usize>,
    pub store: Store,
    /// The activations of the player's abilities that are still running.
    pub running: Vec<EventId>,
    /// Those of their runs that the client predicted.
    predicted: Vec<RunId>,
}

impl Replica {
    /// `is_predicted` is asked of an activation.
    pub fn of(server: &mut Sim, link: Link, events: Range<usize>, is_predicted: impl Fn(EventId) -> bool) -> Self {
        server.limits.add_work((server.store.values.len() + server.store.entries.len()) / 8);
        let (mut running, mut predicted) = (Vec::new(), Vec::new());
        for run in server.store.runs_on(link.actor) {
            let Some(activation) = server.kept_cause(Cause::OfRun(server.store.runs[run].number)) else { continue };
            running.push(activation);
            if is_predicted(activation) {
                predicted.push(run);
            }
        }
        Self { arrives: server.now() + link.latency, events, store: server.store.clone(), running, predicted }
    }

    /// Makes the client's world this one, with its predictions put on again.
    pub fn rebuild<'p>(&self, client: &mut Sim, link: Link, predictions: impl Iterator<Item = &'p Predicted>) {
        let library = client.library;
        client.store.mirror(library, &self.store, &self.predicted, link.latency);
        // The server's values went by the tags of its runs, and the client's go by those of its own.
        let mut tags = tags_of_runs(library, &client.store, link.actor);
        if !tags.is_empty() {
            tags.extend(tags_of_runs(library, &self.store, link.actor));
        }
        for tag in tags {
            client.store.signal_tag(library, link.actor, tag);
        }
        client.settle();
        for predicted in predictions {
            client.apply_prediction(link.actor, predicted);
        }
        client.store.recheck_everything_of(link.actor);
    }
}

fn tags_of_runs(library: &Library, store: &Store, actor: ActorId) -> Vec<TagId> {
    let owned = store.runs_on(actor).flat_map(|run| &library.abilities[store.runs[run].ability].owned_tags);
    owned.chain(store.waits_on(actor).flat_map(|wait| &store.waits[wait].open_windows)).copied().collect()
}
