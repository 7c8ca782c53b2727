//! What a run did in a graph: how often each wire of an ability ran, and the hits of a calculation.

pub mod hits;

use std::collections::HashMap;
use std::ops::Range;

use gasworks_core::authoring::*;
use rustc_hash::FxHashMap;

use super::Recording;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WireName {
    /// In the ability, such as `start` or `nodes["aim"].each`.
    pub pin: FieldPath,
    /// The node that it leads to, spelt as it is declared.
    pub to: Name,
}

/// How often each of an ability's wires ran, for all actors, within these events. One that never ran is left out.
pub fn wire_runs(recording: &Recording, ability: &AssetId, events: Range<usize>) -> HashMap<WireName, u32> {
    let mut by_site: FxHashMap<(SiteId, SiteId), u32> = FxHashMap::default();
    for event in &recording.trace.events[events] {
        if let Happening::NodeRan { site, wire } = event.happening {
            *by_site.entry((wire, site)).or_default() += 1;
        }
    }
    let (names, mut runs) = (recording.names(), HashMap::new());
    for ((wire, node), count) in by_site {
        let (wire, node) = (names.site(wire), names.site(node));
        if let [_, Segment::Key(to), ..] = &node.path.0[..]
            && wire.asset == *ability
        {
            let mut pin = wire.path.clone();
            pin.0.pop_if(|last| matches!(last, Segment::Index(_)));
            *runs.entry(WireName { pin, to: to.clone() }).or_default() += count;
        }
    }
    runs
}
