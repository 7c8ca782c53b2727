//! What the preview did in an ability's graph: how often each wire ran, and what is going on at the playhead.

use std::sync::Arc;

use canvas::Graph;
use gasworks_analysis::report::Recording;
use gasworks_analysis::report::flows::{WireName, wire_runs};
use gasworks_core::authoring::*;

use crate::Form;

/// Seconds for which a wire stays lit after it has run.
const AFTERGLOW: f64 = 0.3;

/// For each of `wires`.
pub fn counts(recording: &Recording, ability: &AssetId, wires: &[WireName]) -> Vec<u32> {
    let runs = wire_runs(recording, ability, 0..recording.trace.events.len());
    wires.iter().map(|wire| runs.get(wire).copied().unwrap_or(0)).collect()
}

/// Lights the nodes that are waiting, and the wires that flows have just taken with the nodes that those ran.
pub fn light(form: &Form, ability: &Ability, wires: &[WireName], graph: &mut Arc<Graph>) {
    let (Some(seen), Some(_)) = (form.view.inspection, form.view.playback.time) else { return };
    let (recording, now) = (&seen.recording, seen.moment.time);
    for site in seen.moment.actors.iter().flat_map(|actor| &actor.waiting) {
        let site = recording.names().site(*site);
        if let [_, Segment::Key(name), ..] = &site.path.0[..]
            && site.asset == form.asset
            && let Some(node) = ability.nodes.position(name)
        {
            let node = &mut Arc::make_mut(graph).nodes[node + 1];
            (node.is_lit, node.value) = (true, "waiting".into());
        }
    }
    let recent = recording.count_until(now - Time::from_seconds(AFTERGLOW))..recording.count_until(now);
    let taken = wire_runs(recording, &form.asset, recent);
    for (index, _) in wires.iter().enumerate().filter(|(_, wire)| taken.contains_key(wire)) {
        let graph = Arc::make_mut(graph);
        let wire = graph.wires[index];
        graph.lit.push(wire);
        graph.nodes[wire.to.0].is_lit = true;
    }
}
