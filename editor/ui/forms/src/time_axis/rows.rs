//! Paints one row of clips.

use egui::{Painter, Rangef, Rect, StrokeKind, pos2, vec2};
use gasworks_analysis::report::timing::{Clip, ClipKind, MarkKind};

use super::scale::Scale;
use super::shapes::{self, MARK};
use super::{Panel, labels};

/// Where a clip is on the screen. It is never too thin to see.
fn bar_of(scale: &Scale, from: f64, until: f64, row: Rect) -> Rect {
    Rect::from_x_y_ranges(scale.x(from)..=scale.x(until).max(scale.x(from) + 3.0), row.y_range().shrink(1.5))
}

pub fn extent(scale: &Scale, clip: &Clip, row: Rect) -> Rect {
    let bar = bar_of(scale, clip.from, clip.end(), row);
    if clip.until.is_some() {
        bar
    } else {
        Rect::from_center_size(bar.left_center(), vec2(2.0 * MARK + 4.0, bar.height()))
    }
}

impl Panel<'_> {
    /// Returns what no label may cover.
    pub fn paint_row(&self, painter: &Painter, scale: &Scale, clips: &[&Clip], row: Rect) -> Vec<Rangef> {
        let (palette, mut marks) = (self.view.palette, Vec::new());
        let around = |x: f32| Rangef::point(x).expand(MARK);
        for clip in clips {
            let (Some(until), color) = (clip.until, shapes::look(palette, clip.kind()).1) else { continue };
            if clip.due.is_some() || !clip.is_reached {
                shapes::dashed_bar(painter, bar_of(scale, clip.from, clip.end(), row), color);
            }
            if clip.due.is_some() {
                marks.push(Rangef::point(scale.x(until)).expand(0.5));
            }
            if clip.is_reached && (until > clip.from || clip.due.is_none()) {
                let mut bar = bar_of(scale, clip.from, until, row);
                if clip.is_open {
                    bar.max.x = bar.max.x.max(row.right() + MARK);
                }
                shapes::bar(painter, palette, bar, color);
            }
            let mut last = f32::NEG_INFINITY;
            for &(time, kind) in &clip.marks {
                if (scale.x(time) - last).abs() >= 2.0 {
                    last = scale.x(time);
                    shapes::mark(painter, palette, kind, last, row.shrink(2.0));
                    marks.extend((kind != MarkKind::Lap).then(|| around(last)));
                }
            }
        }
        let mut last = f32::NEG_INFINITY;
        for clip in clips.iter().filter(|clip| clip.until.is_none()) {
            let x = scale.x(clip.from);
            // Laps that are closer than this would only rub each other out.
            if clip.key.lap > 0 && x - last < 2.0 * MARK {
                continue;
            }
            last = x;
            match clip.kind() {
                ClipKind::Notify => shapes::diamond(painter, palette, pos2(x, row.center().y), clip.is_reached),
                kind => shapes::instant(painter, palette, kind, x, row),
            }
            marks.push(around(x));
        }
        if let Some(clip) = self.selected().and_then(|selected| clips.iter().find(|clip| clip.key == selected.key)) {
            painter.rect_stroke(extent(scale, clip, row).expand(1.0), 4.0, (2.0, palette.accent), StrokeKind::Inside);
        }
        marks
    }

    /// A bar's label goes inside it or else after it, and a mark's after it, where nothing else is. Returns where
    /// each went, since a clip can be dragged by its label too.
    pub fn paint_labels<'c>(
        &self,
        painter: &Painter,
        scale: &Scale,
        clips: &[&'c Clip],
        row: Rect,
        mut taken: Vec<Rangef>,
    ) -> Vec<(&'c Clip, Rangef)> {
        let bars = clips.iter().filter(|clip| clip.until.is_some());
        let bars: Vec<Rangef> = bars.map(|clip| extent(scale, clip, row).x_range()).collect();
        // A cost's label comes before that of the cooldown on which it stands.
        let mut clips: Vec<&Clip> = clips.iter().copied().filter(|clip| clip.kind() != ClipKind::Notify).collect();
        clips.sort_by_key(|clip| clip.until.is_some());
        let mut placed = Vec::new();
        for clip in clips {
            let own = extent(scale, clip, row).x_range();
            let after = if clip.until.is_some() { own.max } else { scale.x(clip.from) + MARK };
            let next = bars.iter().map(|bar| bar.min).filter(|start| *start >= after - 1.0).fold(row.right(), f32::min);
            let mut gaps = Vec::new();
            if clip.until.is_some() {
                gaps = labels::gaps(own.intersection(row.x_range()), &taken);
            }
            let beside = labels::gaps(Rangef::new(after, next), &taken);
            gaps.extend(beside.first().filter(|gap| gap.min <= after + MARK + 1.0));
            if let Some(label) =
                labels::paint(painter, self.view.palette, clip, self.settings.unit, &gaps, row.center().y)
            {
                taken.push(label);
                placed.push((clip, label));
            }
        }
        placed
    }
}
