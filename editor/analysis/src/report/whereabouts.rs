//! Where one actor or one area was at some time, without a search through the whole trace.

use gasworks_core::authoring::*;
use rustc_hash::FxHashMap;

use super::Recording;

/// Places in the lists of a [`SpatialTrace`], in order of time.
#[derive(Debug, Default)]
pub(super) struct Whereabouts {
    /// For each actor.
    placings: Vec<Vec<u32>>,
    zones: FxHashMap<EntryNumber, Vec<u32>>,
}

impl Whereabouts {
    fn new(trace: &Trace) -> Self {
        let mut placings = vec![Vec::new(); trace.roster.members().len()];
        for (place, placing) in trace.spatial.placings.iter().enumerate() {
            placings[placing.actor.position()].push(place as u32);
        }
        let mut zones: FxHashMap<EntryNumber, Vec<u32>> = FxHashMap::default();
        for (place, zone) in trace.spatial.zones.iter().enumerate() {
            zones.entry(zone.entry).or_default().push(place as u32);
        }
        Self { placings, zones }
    }
}

impl Recording {
    fn whereabouts(&self) -> &Whereabouts {
        self.whereabouts.get_or_init(|| Whereabouts::new(&self.trace))
    }

    /// An actor's placings, split at the first whose time is not `is_past`.
    fn split_placings(&self, actor: ActorId, is_past: impl Fn(Time) -> bool) -> (&[u32], &[u32]) {
        let (all, own) = (&self.trace.spatial.placings, &self.whereabouts().placings[actor.position()]);
        own.split_at(own.partition_point(|&place| is_past(all[place as usize].time)))
    }

    /// The one that holds at the end of that instant.
    pub fn placing(&self, actor: ActorId, time: Time) -> Option<&Placing> {
        let place = *self.split_placings(actor, |then| then <= time).0.last()?;
        Some(&self.trace.spatial.placings[place as usize])
    }

    /// Those of later instants.
    pub fn placings_after(&self, actor: ActorId, time: Time) -> impl Iterator<Item = &Placing> {
        let later = self.split_placings(actor, |then| then <= time).1;
        later.iter().map(|&place| &self.trace.spatial.placings[place as usize])
    }

    pub fn position(&self, actor: ActorId, time: Time) -> Option<Vector> {
        Some(self.placing(actor, time)?.motion.at(time))
    }

    /// What was moving it as that instant began.
    pub fn gait_before(&self, actor: ActorId, time: Time) -> Gait {
        let Some(&place) = self.split_placings(actor, |then| then < time).0.last() else { return Gait::Still };
        let Placing { motion, gait, .. } = self.trace.spatial.placings[place as usize];
        if motion.until >= time && motion.from != motion.to { gait } else { Gait::Still }
    }

    /// An entry's area as it last was by the end of that instant.
    pub fn zone(&self, entry: EntryNumber, time: Time) -> Option<&Zone> {
        let (all, own) = (&self.trace.spatial.zones, self.whereabouts().zones.get(&entry)?);
        let place = *own[..own.partition_point(|&place| all[place as usize].since <= time)].last()?;
        Some(&all[place as usize])
    }
}
