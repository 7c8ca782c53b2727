//! A line in its band, as SVG that takes its colours from the page.

use gasworks_analysis::balance::{multiples, round_step};
use gasworks_analysis::report::{extent, on_scale, padded};
use maud::{Markup, html};

const SIZE: (f64, f64) = (340.0, 150.0);
/// Left, right, top and bottom.
const FRAME: [f64; 4] = [44.0, SIZE.0 - 22.0, 6.0, SIZE.1 - 20.0];
pub const COLUMNS: f64 = FRAME[1] - FRAME[0];

pub struct Chart<'a> {
    pub title: String,
    /// In order along the bottom.
    pub line: Vec<[f64; 2]>,
    /// A place along the bottom, and the band's low and high edge there.
    pub band: Vec<[f64; 3]>,
    pub target: Option<(f64, f64)>,
    /// Of the bottom.
    pub unit: &'a str,
}

/// About `count` round values within a range.
fn marks((low, high): (f64, f64), count: f64) -> impl Iterator<Item = f64> {
    multiples(round_step((high - low) / count), (low, high)).take(12)
}

impl Chart<'_> {
    /// Nothing, if it has no width.
    pub fn figure(&self) -> Markup {
        let across = extent(self.line.iter().map(|point| point[0]).chain(self.band.iter().map(|point| point[0])));
        if across.0 >= across.1 {
            return html! {};
        }
        let edges = self
            .band
            .iter()
            .flat_map(|point| [point[1], point[2]])
            .chain(self.target.into_iter().flat_map(<[f64; 2]>::from));
        let up = padded(extent(self.line.iter().map(|point| point[1]).chain(edges)));
        let [left, right, top, bottom] = FRAME;
        let tenths = |place: f64| (place * 10.0).round() / 10.0;
        let x = |value: f64| tenths(left + (right - left) * (value - across.0) / (across.1 - across.0));
        let y = |value: f64| tenths(bottom - (bottom - top) * (value - up.0) / (up.1 - up.0));
        let points = |points: &mut dyn Iterator<Item = [f64; 2]>| {
            points.map(|point| format!("{},{}", x(point[0]), y(point[1]))).collect::<Vec<_>>().join(" ")
        };
        let (lows, highs) = (self.band.iter().map(|it| [it[0], it[1]]), self.band.iter().map(|it| [it[0], it[2]]));
        html! {
            figure {
                figcaption { (self.title) }
                svg viewBox={ "0 0 " (SIZE.0) " " (SIZE.1) } role="img" aria-label=(self.title) {
                    @for mark in marks(up, 5.0) {
                        line.grid x1=(left) x2=(right) y1=(y(mark)) y2=(y(mark)) {}
                        text x=(left - 6.0) y=(y(mark) + 4.0) text-anchor="end" { (on_scale(mark)) }
                    }
                    @for mark in marks(across, 6.0) {
                        text x=(x(mark)) y=(SIZE.1 - 4.0) text-anchor="middle" { (on_scale(mark)) (self.unit) }
                    }
                    @if let Some((low, high)) = self.target {
                        rect.target x=(left) width=(COLUMNS) y=(y(high)) height=(tenths(y(low) - y(high))) {}
                    }
                    @if !self.band.is_empty() { polygon.band points=(points(&mut lows.chain(highs.rev()))) {} }
                    polyline.line points=(points(&mut self.line.iter().copied())) {}
                }
            }
        }
    }
}
