//! Seconds or frames: how times are written and read, and the grid that they snap to.

use egui::{Context, Id};
use gasworks_analysis::balance::round_step;
use gasworks_analysis::report::number;

pub const FRAME_RATES: [u32; 8] = [12, 20, 24, 25, 30, 50, 60, 120];

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Seconds,
    /// So many in a second.
    Frames(u32),
}

/// They hold for every ability, and from one run of the editor to the next.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub unit: Unit,
    pub snaps: bool,
}

impl Settings {
    fn id() -> Id {
        Id::new("time axis settings")
    }

    pub fn load(ctx: &Context) -> Self {
        let (rate, snaps): (u32, bool) = ctx.data_mut(|data| data.get_persisted(Self::id())).unwrap_or((0, true));
        Self { unit: if rate > 0 { Unit::Frames(rate) } else { Unit::Seconds }, snaps }
    }

    pub fn store(self, ctx: &Context) {
        let rate = if let Unit::Frames(rate) = self.unit { rate } else { 0 };
        ctx.data_mut(|data| data.insert_persisted(Self::id(), (rate, self.snaps)));
    }
}

impl Unit {
    pub fn title(self) -> String {
        match self {
            Self::Seconds => "Seconds".into(),
            Self::Frames(rate) => format!("{rate} fps"),
        }
    }

    /// "0.4 s", "12 f".
    pub fn words(self, seconds: f64) -> String {
        match self {
            Self::Seconds => format!("{} s", number((seconds * 1000.0).round() / 1000.0)),
            Self::Frames(rate) => format!("{} f", number((seconds * f64::from(rate) * 10.0).round() / 10.0)),
        }
    }

    /// In this unit, unless the text names another: "0.4", "400 ms", "12f".
    pub fn read(self, text: &str) -> Result<f64, String> {
        let text = text.trim().to_lowercase();
        let digits = text.trim_end_matches(char::is_alphabetic);
        let per_second = match (&text[digits.len()..], self) {
            ("", Self::Seconds) | ("s", _) => Some(1.0),
            ("" | "f", Self::Frames(rate)) => Some(f64::from(rate)),
            ("f", Self::Seconds) => return Err("Choose a frame rate first, at the right of the toolbar.".into()),
            ("ms", _) => Some(1000.0),
            _ => None,
        };
        let seconds = widgets::parse_number(digits).zip(per_second).map(|(count, per_second)| count / per_second);
        seconds.ok_or_else(|| "Type a time, such as 0.4 s, 400 ms or 12 f.".into())
    }

    /// Seconds between the ruler's numbers, which are to be at least `least` apart.
    pub fn tick(self, least: f64) -> f64 {
        match self {
            Self::Seconds => round_step(least),
            Self::Frames(rate) => round_step((least * f64::from(rate)).max(1.0)) / f64::from(rate),
        }
    }

    /// Seconds between the times that a drag snaps to, when `least` is as fine as a hand can aim.
    pub fn grid(self, least: f64) -> f64 {
        match self {
            Self::Seconds => {
                let least = least.max(0.001);
                let decade = 10_f64.powf(least.log10().floor());
                [decade, 5.0 * decade].into_iter().find(|step| *step >= least).unwrap_or(10.0 * decade)
            }
            Self::Frames(rate) => 1.0 / f64::from(rate),
        }
    }

    /// Seconds that one press of an arrow moves.
    pub fn nudge(self) -> f64 {
        match self {
            Self::Seconds => 0.01,
            Self::Frames(rate) => 1.0 / f64::from(rate),
        }
    }
}
