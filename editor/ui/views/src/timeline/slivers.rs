//! The thousands of narrow bars of a long fight, as one mesh of whole pixels, which need no smoothing.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Painter, Rect};

pub struct Slivers<'a> {
    painter: &'a Painter,
    mesh: Mesh,
    /// The latest, which grows for as long as the next ones touch it.
    run: Option<(Rect, Color32)>,
}

impl<'a> Slivers<'a> {
    pub fn new(painter: &'a Painter) -> Self {
        Self { painter, mesh: Mesh::default(), run: None }
    }

    /// They come from left to right, and are all as high.
    pub fn add(&mut self, rect: Rect, color: Color32) {
        match &mut self.run {
            Some((run, same)) if *same == color && rect.left() <= run.right() => {
                run.max.x = run.max.x.max(rect.right())
            }
            _ => {
                self.end_run();
                self.run = Some((rect, color));
            }
        }
    }

    fn end_run(&mut self) {
        let Some((rect, color)) = self.run.take() else { return };
        // The width is rounded on its own, so that equal bars look equal.
        let pixels = self.painter.pixels_per_point();
        self.mesh.add_colored_rect(
            Rect::from_min_size(rect.min.round_to_pixels(pixels), rect.size().round_to_pixels(pixels)),
            color,
        );
    }

    pub fn paint(mut self) {
        self.end_run();
        if !self.mesh.is_empty() {
            self.painter.add(self.mesh);
        }
    }
}
