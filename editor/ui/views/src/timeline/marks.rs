//! The shapes that stand for single events on a lane.

use egui::{Align2, Color32, Painter, Pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::MarkKind;
use widgets::theme::Palette;

pub fn paint(painter: &Painter, palette: &Palette, color: Color32, kind: MarkKind, centre: Pos2) {
    let badge = |glyph: &str, color| {
        painter.circle_filled(centre, 8.0, palette.panel);
        painter.text(centre, Align2::CENTER_CENTER, glyph, egui::FontId::proportional(14.0), color);
    };
    match kind {
        MarkKind::Tick => _ = painter.circle_filled(centre, 3.0, color),
        MarkKind::Hit => {
            let corners =
                [vec2(0.0, -6.0), vec2(6.0, 0.0), vec2(0.0, 6.0), vec2(-6.0, 0.0)].map(|corner| centre + corner);
            painter.add(egui::Shape::convex_polygon(corners.into(), color, egui::Stroke::NONE));
        }
        MarkKind::PartTick => badge(icon::CIRCLE_HALF, color),
        MarkKind::Retiming => badge(icon::GAUGE, palette.text),
        MarkKind::Charge => badge(icon::PLUS_CIRCLE, color),
        MarkKind::Wait => badge(icon::HOURGLASS, palette.text),
        MarkKind::Unlinking => badge(icon::LINK_BREAK, palette.label),
        MarkKind::Overflow => badge(icon::ARROW_LINE_UP, palette.warning),
        MarkKind::Removal => badge(icon::SCISSORS, palette.label),
        MarkKind::Refusal => badge(icon::PROHIBIT, palette.error),
        MarkKind::Miss => badge(icon::TARGET, palette.error),
        MarkKind::Rollback => badge(icon::ARROW_U_UP_LEFT, palette.error),
        MarkKind::Fault => badge(icon::WARNING, palette.warning),
    }
}

/// For a screen reader: "Stun refused at 3 s". Those that come by the hundred have no name.
pub fn fate(kind: MarkKind) -> Option<&'static str> {
    Some(match kind {
        MarkKind::Refusal => "refused",
        MarkKind::Miss => "missed",
        MarkKind::Rollback => "rolled back",
        MarkKind::PartTick => "ticks in part",
        MarkKind::Retiming => "retimed",
        MarkKind::Charge => "recharged",
        MarkKind::Wait => "waits",
        MarkKind::Unlinking => "unlinked",
        MarkKind::Tick | MarkKind::Hit | MarkKind::Overflow | MarkKind::Removal | MarkKind::Fault => return None,
    })
}
