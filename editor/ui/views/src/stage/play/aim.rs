//! Where the player points, whom that picks, and which way the keys lead.

use egui::{CursorIcon, PointerButton, Shape, Ui, Vec2, vec2};
use gasworks_analysis::preview::{Aim, Live, Played};
use gasworks_core::authoring::Vector;
use intents::playback::Pointer;

use super::Stage;

/// On the floor, these cast the first slots.
pub const BUTTONS: [(PointerButton, &str); 2] =
    [(PointerButton::Primary, "a click on the floor"), (PointerButton::Secondary, "a right click on the floor")];

pub fn pointer(ui: &Ui, stage: &Stage) -> Pointer {
    let (floor, is_held) = (stage.floor, stage.floor.is_pointer_button_down_on());
    let point = ui.input(|input| input.pointer.latest_pos()).filter(|_| floor.hovered() || is_held);
    let mut slots = Vec::new();
    for (slot, (button, _)) in BUTTONS.into_iter().enumerate() {
        // A click can start and end between two frames.
        let is_tapped = floor.clicked_by(button) && ui.input(|input| input.pointer.button_pressed(button));
        if is_tapped || (is_held && ui.input(|input| input.pointer.button_down(button))) {
            slots.push(slot);
        }
    }
    Pointer { place: point.map(|point| stage.camera.place(point)), slots }
}

pub fn paint(ui: &Ui, stage: &Stage, live: &Live, played: &Played, pointer: Option<Vector>) {
    let Stage { view, recording, scene, camera, .. } = *stage;
    let Some(own) = scene.body(played.actor).filter(|own| !own.is_defeated) else { return };
    let (painter, color) = (ui.painter(), view.palette.accent);
    let (centre, radius) = (camera.point(own.position), stage.radius(own));

    // This answers a key in the same frame, however long the fight takes to run again.
    if live.heading != Vector::ZERO {
        let ahead = vec2(live.heading.0 as f32, -live.heading.1 as f32).normalized();
        let (tip, aside) = (centre + ahead * (radius + 15.0), ahead.rot90() * 6.0);
        painter.line(vec![tip - ahead * 6.0 + aside, tip, tip - ahead * 6.0 - aside], (2.0, color));
    }
    if let Some(place) = pointer {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let point = camera.point(place);
        if played.hotbar.iter().any(|slot| slot.is_aimed) && centre.distance(point) > radius + 8.0 {
            let edge = centre + (point - centre).normalized() * (radius + 4.0);
            painter.extend(Shape::dashed_line(&[edge, point], (1.0, color.gamma_multiply(0.6)), 4.0, 5.0));
            painter.circle_stroke(point, 4.0, (1.5, color));
        }
    }
    if played.hotbar.iter().any(|slot| !slot.is_aimed)
        && let Some(picked) = Aim::body(recording, scene, played.actor, false, pointer)
    {
        let (middle, reach) = (camera.point(picked.position), stage.radius(picked) + 4.0);
        for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
            let tip = middle + corner * reach;
            painter.line(vec![tip - corner * Vec2::X * 6.0, tip, tip - corner * Vec2::Y * 6.0], (1.5, color));
        }
    }
}
