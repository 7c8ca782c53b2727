//! Which part of the floor a run takes place on: all in all, and around each moment.

use gasworks_core::authoring::*;

use super::Recording;
use super::spans::Spans;

/// The lowest and the highest corner of a box.
pub type Corners = (Vector, Vector);

/// The run is looked at in at most so many stretches, of at least so many seconds.
const MOST_STRETCHES: f64 = 40.0;
const SHORTEST_STRETCH: f64 = 1.5;
/// The radius of the largest shape that is framed whole, unless the actors cover more than five times that.
const LARGEST_SHAPE: f64 = 400.0;

/// Moved apart as far as it takes to hold a circle.
pub fn widened((low, high): Corners, Vector(x, y): Vector, radius: f64) -> Corners {
    (Vector(low.0.min(x - radius), low.1.min(y - radius)), Vector(high.0.max(x + radius), high.1.max(y + radius)))
}

fn joined(one: Corners, (low, high): Corners) -> Corners {
    widened(widened(one, low, 0.0), high, 0.0)
}

#[derive(Debug, Default)]
pub struct Framing {
    pub whole: Corners,
    /// The time of the first frame.
    start: f64,
    /// Seconds between frames.
    stretch: f64,
    /// Each holds all that goes on from two stretches before it until two after.
    frames: Vec<Corners>,
}

impl Framing {
    pub(super) fn new(recording: &Recording, present: &Spans<ActorId>) -> Self {
        let (end, SpatialTrace { probes, zones, .. }) = (recording.end(), &recording.trace.spatial);
        let (start, length) = (recording.start().seconds(), (end - recording.start()).seconds());
        let stretch = (length / MOST_STRETCHES).max(SHORTEST_STRETCH);
        let mut moments: Vec<Corners> = Vec::new();
        for step in 0..=(length / stretch).ceil() as u32 {
            let (time, mut corners) = (Time::from_seconds(start + f64::from(step) * stretch).min(end), None);
            for actor in present.at(time, usize::MAX).into_iter().map(|span| span.value) {
                let member = recording.member(actor);
                if (member.is_standing(time) || !recording.is_in_crowd(actor))
                    && let Some(place) = recording.position(actor, time)
                {
                    corners = Some(widened(corners.unwrap_or((place, place)), place, member.radius));
                }
            }
            moments.push(corners.or(moments.last().copied()).unwrap_or_default());
        }
        let Some((low, high)) = moments.iter().copied().reduce(joined) else { return Self::default() };
        // A shape that reaches far past everyone would leave the actors as specks.
        let largest = ((high - low).length() / 5.0).max(LARGEST_SHAPE);
        let tested = probes.iter().map(|probe| match probe.sector {
            Some(sector) if probe.shape.radius <= 2.0 * largest => {
                let half = probe.shape.radius / 2.0;
                (probe.time, probe.shape.from + Vector::toward(sector.facing) * half, half)
            }
            _ => (probe.time, probe.shape.to, probe.shape.radius),
        });
        let opened = zones.iter().filter_map(|zone| {
            Some((zone.since, zone.centre.or_else(|| recording.position(zone.holder, zone.since))?, zone.radius))
        });
        for (time, centre, radius) in tested.chain(opened).filter(|(.., radius)| *radius <= largest) {
            if let Some(corners) = moments.get_mut(((time.seconds() - start) / stretch).round() as usize) {
                *corners = widened(*corners, centre, radius);
            }
        }
        let around = |step: usize| moments.iter().copied().take(step + 3).skip(step.saturating_sub(2)).reduce(joined);
        let frames: Vec<Corners> = (0..moments.len()).filter_map(around).collect();
        Self { whole: frames.iter().copied().fold((low, high), joined), start, stretch, frames }
    }

    /// It glides from frame to frame, so that a camera can keep to it.
    pub fn at(&self, time: Time) -> Corners {
        let steps = (time.seconds() - self.start).max(0.0) / self.stretch;
        let Some(&[from, to]) = self.frames.get(steps as usize..).and_then(|frames| frames.first_chunk()) else {
            return self.frames.last().copied().unwrap_or(self.whole);
        };
        let share = steps.fract().powi(2) * (3.0 - 2.0 * steps.fract());
        (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
    }
}
