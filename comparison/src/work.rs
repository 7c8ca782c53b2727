//! The work that both sides do.

use std::time::{Duration, Instant};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);
pub const FRAMES: usize = 600;
pub const HEALTH: f64 = 10_000.0;

/// Actors that each have all of [`poisons`].
#[derive(Clone, Copy)]
pub struct Crowd {
    pub actors: usize,
    /// They arrive over so many frames, before the timing starts. With one, they all tick together.
    pub waves: usize,
    /// Of each effect, in seconds. It is longer than the run.
    pub duration: Option<u64>,
    /// On our side only, where it makes a tick more than a constant write.
    pub has_cue: bool,
}

impl Crowd {
    pub fn wave(self, wave: usize) -> std::ops::Range<usize> {
        self.actors * wave / self.waves..self.actors * (wave + 1) / self.waves
    }
}

/// Periods of 0.5 to 2.25 s, each with its damage.
pub fn poisons() -> impl Iterator<Item = (Duration, f64)> {
    (0..8).map(|index| (Duration::from_millis(500) + Duration::from_millis(250) * index, f64::from(index + 1)))
}

pub const CHAIN_ACTORS: usize = 1000;
pub const LINKS: usize = 10;
/// In each, every actor's first attribute is set once.
pub const ROUNDS: usize = 50;

/// Link 0 is the one that is set.
pub fn link(index: usize) -> String {
    format!("Link{index}")
}

/// Gives a link's formula from a read of the link before.
pub type Formula = fn(&str) -> String;

pub fn new_base(round: usize, actor: usize) -> f64 {
    (1 + round + actor) as f64
}

/// What one side took for each frame or round, and the values that it came to.
#[derive(Default)]
pub struct Measured {
    pub steps: Vec<Duration>,
    pub values: Vec<f64>,
    /// How many it handed to the game.
    pub events: usize,
}

impl Measured {
    pub fn time<R>(&mut self, step: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = step();
        self.steps.push(start.elapsed());
        result
    }

    pub fn seconds(&self) -> f64 {
        self.steps.iter().sum::<Duration>().as_secs_f64()
    }
}
