//! Screenshots without a GPU: each corner of each triangle is a dot in its colour.
//! That is no picture to look at, but it differs whenever what was painted does.

use egui::epaint::Primitive;
use egui::{Context, FullOutput, TexturesDelta};
use image::RgbaImage;

pub struct DotRenderer;

impl egui_kittest::TestRenderer for DotRenderer {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        delta.clear();
    }

    fn render(&mut self, ctx: &Context, output: &FullOutput) -> Result<RgbaImage, String> {
        let size = ctx.content_rect().size();
        let mut screen = RgbaImage::new(size.x as u32, size.y as u32);
        for clipped in ctx.tessellate(output.shapes.clone(), 1.0) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            for vertex in mesh.vertices.iter().filter(|vertex| clipped.clip_rect.contains(vertex.pos)) {
                if let Some(dot) = screen.get_pixel_mut_checked(vertex.pos.x as u32, vertex.pos.y as u32) {
                    dot.0 = vertex.color.to_opaque().to_array();
                }
            }
        }
        Ok(screen)
    }
}
