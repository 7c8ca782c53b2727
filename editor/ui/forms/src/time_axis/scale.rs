//! Maps seconds to the screen, and keeps the stretch of time that is in sight.

use egui::Rangef;

#[derive(Clone, Copy)]
pub struct Scale {
    pub from: f64,
    pub until: f64,
    pub screen: Rangef,
}

impl Scale {
    pub fn x(&self, time: f64) -> f32 {
        self.screen.min + ((time - self.from) / (self.until - self.from)).clamp(-4.0, 5.0) as f32 * self.screen.span()
    }

    pub fn time(&self, x: f32) -> f64 {
        self.from + self.seconds(x - self.screen.min)
    }

    /// The seconds that so many points stand for.
    pub fn seconds(&self, points: f32) -> f64 {
        f64::from(points / self.screen.span().max(1.0)) * (self.until - self.from)
    }
}

/// The seconds in sight at the closest and the widest.
const NARROWEST: f64 = 0.02;
const WIDEST: f64 = 1e6;
/// What is in sight for each second of the clips, which leaves room to drag the last and for its label.
const MARGIN: f64 = 1.2;
/// The fewest seconds that fitting shows, since a bullet's flight alone would leave nowhere to drag it.
const SHORTEST_FIT: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Sight {
    pub from: f64,
    /// 0 until it has been fitted.
    pub length: f64,
    /// It was zoomed or panned, and no longer follows the clips.
    pub is_chosen: bool,
}

impl Sight {
    pub fn fitting(length: f64) -> Self {
        Self { from: 0.0, length: (length * MARGIN).clamp(SHORTEST_FIT, WIDEST), is_chosen: false }
    }

    /// Stays as it is for as long as the clips are neither out of it nor lost in it.
    pub fn follow(&mut self, length: f64) {
        if !self.is_chosen && !(0.4 * self.length..self.length).contains(&length) {
            *self = Self::fitting(length);
        }
    }

    /// `about` stays where it is on the screen.
    pub fn zoom(&mut self, factor: f64, about: f64) {
        let length = (self.length / factor).clamp(NARROWEST, WIDEST);
        let from = about - (about - self.from) * length / self.length;
        *self = Self { from: from.max(0.0), length, is_chosen: true };
    }

    pub fn pan(&mut self, seconds: f64) {
        (self.from, self.is_chosen) = ((self.from + seconds).clamp(0.0, WIDEST), true);
    }
}
