//! One use of an ability, as clips on tracks. Times are seconds since its activation.

mod clips;
mod counters;
mod montages;
mod results;
mod shifts;
mod uses;

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{PinId, Removal, Shift, Spot};

pub use counters::Sharing;
pub use uses::{Use, Uses};

/// Times that are nearer than this are one instant.
pub const SAME_TIME: f64 = 2e-6;
/// Of one track. Beyond them, clips overlap.
const MOST_ROWS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray, strum::IntoStaticStr)]
pub enum Track {
    Flow,
    Hits,
    Windows,
    Actions,
    Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClipKind {
    Montage,
    Notify,
    Delay,
    Repeat,
    Wait,
    Dash,
    Hit,
    /// A `Targets` node that found nobody.
    Miss,
    WeaponTrace,
    Projectile,
    Window,
    /// A lasting effect that it puts on its owner.
    Effect,
    Action,
    Branch,
    Cost,
    FailedCommit,
    Cooldown,
}

impl ClipKind {
    pub fn track(self) -> Track {
        match self {
            Self::Montage | Self::Notify | Self::Delay | Self::Repeat | Self::Wait | Self::Dash => Track::Flow,
            Self::Hit | Self::Miss | Self::WeaponTrace | Self::Projectile => Track::Hits,
            Self::Window | Self::Effect => Track::Windows,
            Self::Action | Self::Branch => Track::Actions,
            Self::Cost | Self::FailedCommit | Self::Cooldown => Track::Cost,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Montage => "Montage",
            Self::Notify => "Notify",
            Self::Delay => "Delay",
            Self::Repeat => "Repeat",
            Self::Wait => "Wait",
            Self::Dash => "Dash",
            Self::Hit => "Hit",
            Self::Miss => "Miss",
            Self::WeaponTrace => "Weapon trace",
            Self::Projectile => "Projectile",
            Self::Window => "Window",
            Self::Effect => "Effect",
            Self::Action => "Action",
            Self::Branch => "Branch",
            Self::Cost => "Cost",
            Self::FailedCommit => "Failed commit",
            Self::Cooldown => "Cooldown",
        }
    }
}

/// Finds a clip again after an edit has moved it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClipKey {
    pub kind: ClipKind,
    /// Empty for the commit of an ability that has no nodes.
    pub node: Name,
    /// Of the notify, window or action within that node.
    pub index: usize,
    /// Among those that are otherwise alike, as the laps of a repeat are.
    pub lap: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Hit,
    Miss,
    Lap,
}

/// The fields that a drag changes, or why there are none.
pub type Grip = Result<Vec<Shift>, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    Body,
    Start,
    End,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub key: ClipKey,
    pub label: String,
    /// Sentences on what it did.
    pub notes: Vec<String>,
    /// All that it stands for. The first is the one to select.
    pub nodes: Vec<Name>,
    /// Within its track.
    pub row: usize,
    pub from: f64,
    /// `None` for what takes no time.
    pub until: Option<f64>,
    /// Where it would have ended, if something came first.
    pub due: Option<f64>,
    /// It is still going when the run ends.
    pub is_open: bool,
    /// A notify or a window may lie beyond where its montage stopped.
    pub is_reached: bool,
    pub marks: Vec<(f64, MarkKind)>,
    /// The first that a hit applies.
    pub effect: Option<EffectName>,
    pub removal: Option<Removal>,
    body: Grip,
    start: Option<Grip>,
    end: Option<Grip>,
}

impl Clip {
    pub fn kind(&self) -> ClipKind {
        self.key.kind
    }

    /// As it is set, even if it was cut short.
    pub fn end(&self) -> f64 {
        self.due.or(self.until).unwrap_or(self.from)
    }

    /// `None` if it has no such handle.
    pub fn grip(&self, handle: Handle) -> Option<&Grip> {
        match handle {
            Handle::Body => Some(&self.body),
            Handle::Start => self.start.as_ref(),
            Handle::End => self.end.as_ref(),
        }
    }

    pub fn time_of(&self, handle: Handle) -> f64 {
        if handle == Handle::End { self.end() } else { self.from }
    }

    /// The node in which its timing is written.
    pub fn timed_by(&self) -> Option<&Name> {
        let holder = self.body.as_ref().ok().and_then(|shifts| shifts.first()?.field.node());
        match self.kind().track() {
            Track::Cost => None,
            Track::Flow => self.nodes.first(),
            _ => holder.or(self.nodes.first()),
        }
    }
}

/// A montage as it played, for placing something in it.
#[derive(Clone, Debug)]
struct Played {
    node: Name,
    from: f64,
    until: f64,
    /// In its own seconds, of which `rate` pass in one of the world's.
    length: f64,
    rate: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// In order of time.
    pub clips: Vec<Clip>,
    /// In the run's own time.
    pub start: f64,
    /// `None` if it outlasts the run.
    pub end: Option<f64>,
    pub is_cancelled: bool,
    /// It ran too many nodes for all to be shown.
    pub is_cut_short: bool,
    /// For each node that other uses run too.
    pub shared: Map<Name, Sharing>,
    montages: Vec<Played>,
    /// The pins that run once, each with its time.
    pins: Vec<(f64, PinId)>,
    /// The `End` node that stopped it.
    stopper: Option<Name>,
}

impl Timing {
    pub fn clip(&self, key: &ClipKey) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.key == *key)
    }

    /// The clip that is most this node's own.
    pub fn clip_of(&self, node: &Name) -> Option<&Clip> {
        let own = self.clips.iter().filter(|clip| clip.nodes.iter().any(|held| held.matches(node)));
        own.min_by_key(|clip| matches!(clip.kind(), ClipKind::Notify | ClipKind::Window))
    }

    pub fn rows(&self, track: Track) -> usize {
        self.clips.iter().filter(|clip| clip.kind().track() == track).map(|clip| clip.row + 1).max().unwrap_or(0)
    }

    /// When its hits landed. Those within a millisecond of each other are one.
    pub fn hits(&self) -> Vec<f64> {
        let mut hits = Vec::new();
        for clip in &self.clips {
            hits.extend((clip.kind() == ClipKind::Hit).then_some(clip.from));
            hits.extend(clip.marks.iter().filter(|(_, kind)| *kind == MarkKind::Hit).map(|(time, _)| *time));
        }
        hits.sort_by(f64::total_cmp);
        hits.dedup_by(|later, earlier| *later - *earlier < 1e-3);
        hits
    }

    /// Where the last clip ends.
    pub fn whole_length(&self) -> f64 {
        self.clips.iter().map(Clip::end).fold(0.0, f64::max)
    }

    /// The same without a long cooldown or effect, or all of an endless loop, beside which a swing would be a sliver.
    pub fn telling_length(&self) -> f64 {
        const TELLING_LAPS: usize = 8;
        let outlasts = |clip: &&Clip| {
            let is_endless = clip.is_open || (self.end.is_none() && clip.key.lap >= TELLING_LAPS);
            is_endless || matches!(clip.kind(), ClipKind::Cooldown | ClipKind::Effect)
        };
        let action = self.clips.iter().filter(|clip| !outlasts(clip)).map(Clip::end).fold(0.0, f64::max);
        if action == 0.0 {
            return self.whole_length();
        }
        let lasting = self.clips.iter().filter(|clip| matches!(clip.kind(), ClipKind::Cooldown | ClipKind::Effect));
        lasting.map(Clip::end).filter(|end| *end <= 3.0 * action + SAME_TIME).fold(action, f64::max)
    }

    /// Where in the graph something has to go to happen at this time.
    pub fn spot(&self, time: f64) -> Result<Spot, String> {
        let playing = self.montages.iter().rfind(|it| (it.from - SAME_TIME..=it.until + SAME_TIME).contains(&time));
        if let Some(Played { node, from, length, rate, .. }) = playing {
            let at = ((time - from) * rate).clamp(0.0, length.max(0.0));
            return Ok(Spot::InMontage { node: node.clone(), at, length: *length });
        }
        if let (Some(stopper), Some(end)) = (&self.stopper, self.end)
            && time > end + SAME_TIME
        {
            return Err(format!("By then “{stopper}” has ended the ability. Choose an earlier time."));
        }
        let earlier = self.pins.iter().filter(|(at, _)| *at <= time + SAME_TIME);
        let (at, pin) = earlier.max_by(|one, other| one.0.total_cmp(&other.0)).cloned().unwrap_or_default();
        Ok(Spot::After { pin, seconds: (time - at).max(0.0) })
    }

    /// Gives each clip the first row that is free. A notify rides on its montage, and a cost on its cooldown.
    fn arrange(&mut self) {
        self.clips.sort_by(|one, other| one.from.total_cmp(&other.from));
        for index in 0..self.clips.len() {
            let (earlier, rest) = self.clips.split_at_mut(index);
            let clip = &mut rest[0];
            let alike = |other: &&Clip| ClipKey { lap: 0, ..other.key.clone() } == clip.key;
            clip.key.lap = earlier.iter().filter(alike).count();
            let is_in_the_way = |other: &Clip| {
                let is_instant = other.until.is_none() || clip.until.is_none();
                let overlaps = other.end() > clip.from + SAME_TIME || (is_instant && other.from == clip.from);
                let rides = other.kind() == ClipKind::Notify
                    || (clip.kind().track() == Track::Cost && other.until.is_some() != clip.until.is_some());
                other.kind().track() == clip.kind().track() && overlaps && !rides
            };
            clip.row = if clip.kind() == ClipKind::Notify {
                let is_its_montage =
                    |other: &&Clip| other.kind() == ClipKind::Montage && other.key.node == clip.key.node;
                earlier.iter().rfind(is_its_montage).map_or(0, |montage| montage.row)
            } else {
                let is_free = |row: &usize| !earlier.iter().any(|other| other.row == *row && is_in_the_way(other));
                (0..MOST_ROWS).find(is_free).unwrap_or(MOST_ROWS - 1)
            };
        }
    }
}
