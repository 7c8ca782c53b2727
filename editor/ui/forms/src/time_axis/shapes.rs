//! How clips are drawn, here and on a montage's node.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::timing::{ClipKind, MarkKind};
use widgets::theme::Palette;

/// Half the width of a mark.
pub const MARK: f32 = 6.0;

/// Those of nodes are as on the canvas.
pub fn look(palette: &Palette, kind: ClipKind) -> (&'static str, Color32) {
    let [red, orange, yellow, green, teal, blue, violet, _] = palette.hues;
    match kind {
        ClipKind::Montage => (icon::FILM_STRIP, blue),
        ClipKind::Notify => (icon::DIAMOND, yellow),
        ClipKind::Delay => (icon::TIMER, blue),
        ClipKind::Repeat => (icon::REPEAT, violet),
        ClipKind::Wait => (icon::HOURGLASS, teal),
        ClipKind::Dash => (icon::PERSON_SIMPLE_RUN, green),
        ClipKind::Hit => (icon::CROSSHAIR, red),
        ClipKind::Miss => (icon::X, palette.label),
        ClipKind::WeaponTrace => (icon::SWORD, green),
        ClipKind::Projectile => (icon::ARROW_UP_RIGHT, green),
        ClipKind::Window => (icon::TAG, teal),
        ClipKind::Effect | ClipKind::Action => (icon::SPARKLE, orange),
        ClipKind::Branch => (icon::GIT_FORK, violet),
        ClipKind::Cost => (icon::COINS, yellow),
        ClipKind::FailedCommit => (icon::PROHIBIT, palette.error),
        ClipKind::Cooldown => (icon::CLOCK_COUNTDOWN, palette.label),
    }
}

pub fn bar(painter: &Painter, palette: &Palette, rect: Rect, color: Color32) {
    painter.rect(rect, 3.0, palette.tint(color), (1.0, color), StrokeKind::Inside);
}

/// The part of a clip that did not happen.
pub fn dashed_bar(painter: &Painter, rect: Rect, color: Color32) {
    let rect = rect.shrink(0.5);
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    painter.extend(Shape::dashed_line(&corners, (1.0, color), 3.0, 3.0));
}

/// A notify. One that is not reached is hollow.
pub fn diamond(painter: &Painter, palette: &Palette, centre: Pos2, is_reached: bool) {
    let color = look(palette, ClipKind::Notify).1;
    let corners = [vec2(0.0, -MARK), vec2(MARK, 0.0), vec2(0.0, MARK), vec2(-MARK, 0.0)].map(|corner| centre + corner);
    let fill = if is_reached { color } else { palette.panel };
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, color)));
}

pub fn mark(painter: &Painter, palette: &Palette, kind: MarkKind, x: f32, row: Rect) {
    let centre = pos2(x, row.center().y);
    match kind {
        MarkKind::Hit => _ = painter.circle_filled(centre, MARK - 1.0, look(palette, ClipKind::Hit).1),
        MarkKind::Miss => {
            for arm in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
                painter.line_segment([centre - arm, centre + arm], (1.5, palette.text));
            }
        }
        MarkKind::Lap => {
            _ = painter.vline(x, row.bottom() - 4.0..=row.bottom(), (1.5, look(palette, ClipKind::Repeat).1))
        }
    }
}

/// What takes no time.
pub fn instant(painter: &Painter, palette: &Palette, kind: ClipKind, x: f32, row: Rect) {
    match kind {
        ClipKind::Hit => mark(painter, palette, MarkKind::Hit, x, row),
        ClipKind::Miss => mark(painter, palette, MarkKind::Miss, x, row),
        _ => {
            let ((icon, color), centre) = (look(palette, kind), pos2(x, row.center().y));
            painter.circle_filled(centre, MARK + 2.0, palette.panel);
            painter.text(centre, egui::Align2::CENTER_CENTER, icon, egui::FontId::proportional(14.0), color);
        }
    }
}
