//! The thousands of narrow bars of a long fight, as one mesh of whole pixels, which need no smoothing.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Painter, Rangef, Rect};

pub struct Slivers<'a> {
    painter: &'a Painter,
    heights: Rangef,
    mesh: Mesh,
    /// The latest, which grows for as long as the next ones touch it.
    run: Option<(Rangef, Color32)>,
}

impl<'a> Slivers<'a> {
    pub fn new(painter: &'a Painter, heights: Rangef) -> Self {
        let [top, bottom] = [heights.min, heights.max].map(|y| y.round_to_pixels(painter.pixels_per_point()));
        Self { painter, heights: Rangef::new(top, bottom), mesh: Mesh::default(), run: None }
    }

    /// They have to come from left to right.
    pub fn add(&mut self, span: Rangef, color: Color32) {
        match &mut self.run {
            Some((run, same)) if *same == color && span.min <= run.max => run.max = run.max.max(span.max),
            _ => {
                self.end_run();
                self.run = Some((span, color));
            }
        }
    }

    fn end_run(&mut self) {
        let Some((span, color)) = self.run.take() else { return };
        // The width is rounded on its own, so that equal bars look equal.
        let [left, width] = [span.min, span.span()].map(|x| x.round_to_pixels(self.painter.pixels_per_point()));
        self.mesh.add_colored_rect(Rect::from_x_y_ranges(left..=left + width, self.heights), color);
    }

    pub fn paint(mut self) {
        self.end_run();
        if !self.mesh.is_empty() {
            self.painter.add(self.mesh);
        }
    }
}
