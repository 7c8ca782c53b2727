//! The lanes of an actor's presence, its target, its pushes, and the areas that it is in.

use gasworks_core::authoring::*;

use super::{Bar, Builder, Key, go_on, open_bar};
use crate::report::Viewpoint;

impl Builder<'_> {
    /// `bar` starts with the event. Returns the lane that it went to.
    pub(super) fn take_in_arena(&mut self, event: &Event, bar: Bar) -> Option<Key> {
        let (actor, member) = (event.actor, self.recording.member(event.actor));
        let key = match event.happening {
            Happening::Summoned { .. } | Happening::Despawned { .. } => Key::Presence,
            Happening::TargetSet { .. } | Happening::Retargeted { .. } => Key::Target,
            Happening::Pushed { .. } => Key::Pushes,
            Happening::Entered { effect, .. } | Happening::Left { effect, .. } => Key::Area(effect),
            _ => return None,
        };
        let recording = self.recording;
        let bars = &mut self.lane(actor, key).bars;
        let held = open_bar(bars).map_or(0, |open| open.stacks);
        match event.happening {
            Happening::TargetSet { target } | Happening::Retargeted { target, .. } => {
                if bars.is_empty() && member.target.is_some() {
                    bars.push(Bar { from: member.spawned.seconds(), target: member.target, ..bar });
                }
                if open_bar(bars).is_none_or(|open| open.target != Some(target)) {
                    go_on(bars, Bar { target: Some(target), ..bar });
                }
            }
            Happening::Pushed { seconds, .. } => {
                let due = event.time + Time::from_seconds(seconds);
                let mut meanwhile = recording.placings_after(actor, event.time).take_while(|next| next.time < due);
                let end = meanwhile.find(|next| next.gait != Gait::Push).map_or(due, |dash| dash.time);
                if let Some(last) = bars.last_mut() {
                    last.until = last.until.map(|until| until.min(bar.from));
                }
                bars.push(Bar { until: Some(end.seconds()), ..bar });
            }
            Happening::Despawned { .. } => {
                // One of the scenario's own was there from the start.
                if bars.is_empty() {
                    bars.push(Bar { from: member.spawned.seconds(), ..bar });
                }
                go_on(bars, Bar { stacks: 0, ..bar });
            }
            Happening::Left { .. } => go_on(bars, Bar { stacks: held.saturating_sub(1), ..bar }),
            _ => go_on(bars, Bar { stacks: held + 1, ..bar }),
        }
        Some(key)
    }

    /// What an actor had when it despawned, such as a loose tag or a target, goes with it.
    pub(super) fn end_bars_of_the_despawned(&mut self) {
        let client = self.recording.client().filter(|_| self.viewpoint == Viewpoint::Client);
        let latency = client.map_or(0.0, |(_, latency)| *latency);
        for ((actor, _), lane) in &mut self.lanes {
            let Some(end) = self.recording.member(*actor).despawned else { continue };
            for bars in [&mut lane.bars, &mut lane.cooldowns, &mut lane.windows, &mut lane.waits] {
                if let Some(last) = bars.last_mut() {
                    last.until.get_or_insert(last.from.max(end.seconds() + latency));
                }
            }
        }
    }
}
