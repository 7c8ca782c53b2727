//! What stays in the corners of the stage: the camera's buttons, the teams, the scale and a hint.

use egui::{Align2, Id, Rect, Sense, Ui, UiBuilder, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::number;
use widgets::theme::{self, ROW};

use super::commands::{Asked, Order};
use super::outlines::described;
use super::{Memory, Selection, Stage};

/// Points from the stage's edge.
pub const INSET: f32 = 6.0;
const PADDING: f32 = 3.0;
const MOST_TEAMS: usize = 5;

/// A raised strip of controls, which the pointer does not reach the floor through. Returns what it covers.
pub fn card(ui: &mut Ui, stage: &Stage, room: Rect, name: &str, contents: impl FnOnce(&mut Ui)) -> Rect {
    let palette = stage.view.palette;
    let frame =
        egui::Frame::NONE.fill(palette.panel).stroke((1.0, palette.line)).corner_radius(6).inner_margin(PADDING);
    let builder = UiBuilder::new().id_salt(name).max_rect(room).sense(Sense::CLICK | Sense::DRAG);
    ui.new_child(UiBuilder::new().id_salt(name)).scope_builder(builder, |ui| frame.show(ui, contents)).response.rect
}

pub fn show(ui: &mut Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) -> Asked {
    memory.covered.push(footer(ui, stage));
    let (palette, area, mut asked) = (stage.view.palette, stage.floor.rect.shrink(INSET), None);
    let room = Rect::from_min_size(area.right_top() - vec2(ROW + 2.0 * PADDING + 2.0, 0.0), Vec2::splat(ROW));
    let mut buttons = vec![(Order::ZoomIn, icon::PLUS, false), (Order::ZoomOut, icon::MINUS, false)];
    if stage.view.playback.live.is_none() {
        buttons.push((Order::Fit, icon::CORNERS_OUT, false));
        if Order::Summary.is_enabled(stage, selection, memory) {
            buttons.push((Order::Summary, icon::PATH, stage.scene.is_summary));
        }
        if Order::Follow.is_enabled(stage, selection, memory) {
            buttons.push((Order::Follow, icon::VIDEO_CAMERA, memory.followed.is_some()));
        }
    }
    let covered = card(ui, stage, room, "camera", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (order, glyph, is_on) in buttons {
            let button = widgets::glyph_button(ui, glyph, if is_on { palette.accent } else { palette.label });
            if widgets::named(button, order.label()).on_hover_text(order.help(ui.ctx())).clicked() {
                asked = Some((order, area.center()));
            }
        }
    });
    memory.covered.push(covered);
    memory.covered.push(teams(ui, stage));
    if let Some(followed) = &memory.followed {
        let words = format!("Following {followed}");
        let at = area.right_bottom() - vec2(4.0, 22.0);
        let spot = ui.painter().text(at, Align2::RIGHT_BOTTOM, &words, theme::small(), palette.accent);
        described(ui, spot, Id::new("following"), || words.clone());
    }
    asked
}

/// How many of each team stand.
fn teams(ui: &Ui, stage: &Stage) -> Rect {
    let (painter, palette, mut covered) = (ui.painter(), stage.view.palette, Rect::NOTHING);
    let mut at = stage.floor.rect.left_bottom() + vec2(10.0, -36.0);
    for (team, side, standing) in stage.scene.teams().into_iter().take(MOST_TEAMS).rev() {
        let mut job = widgets::spans([
            ("● ", Some(stage.colors[side])),
            (&widgets::shortened(team.as_str(), 18), Some(palette.text)),
            (&format!("  {standing}"), Some(palette.label)),
        ]);
        for section in &mut job.sections {
            section.format.font_id = theme::small();
        }
        let galley = painter.layout_job(job);
        let spot = Align2::LEFT_CENTER.anchor_size(at, galley.size());
        painter.rect_filled(spot.expand2(vec2(4.0, 1.0)), theme::RADIUS, palette.chrome.gamma_multiply(0.85));
        painter.galley(spot.min, galley, palette.text);
        let words =
            format!("{team} has {standing} standing{}", if stage.scene.is_summary { " at the end" } else { "" });
        described(ui, spot, Id::new(("team", side)), || words.clone()).on_hover_text(words);
        (covered, at.y) = (covered.union(spot), at.y - 17.0);
    }
    covered
}

/// The scale, and what the picture is of.
fn footer(ui: &Ui, stage: &Stage) -> Rect {
    let (painter, palette, area) = (ui.painter(), stage.view.palette, stage.floor.rect);
    let (step, left, ink) = (stage.camera.grid_step(), area.left_bottom() + vec2(10.0, -11.0), palette.label);
    let (right, backing) = (left + vec2(stage.camera.points(step), 0.0), painter.add(egui::Shape::Noop));
    painter.line(vec![left - vec2(0.0, 4.0), left, right, right - vec2(0.0, 4.0)], (1.0, ink));
    let end = painter.text(right + vec2(6.0, -2.0), Align2::LEFT_CENTER, number(step), theme::small(), ink).right();
    let (hint, ink) = match stage.view.preview.map(|preview| &preview.outcome) {
        Some(Err(errors)) => {
            let error = errors.first().map(|error| widgets::prose(&error.message)).unwrap_or_default();
            (format!("{} This is the last run that worked: {error}", icon::X_CIRCLE), palette.error)
        }
        _ if stage.recording.is_replay() && stage.scene.has_unplaced => {
            ("The game gave these actors no places, so they are drawn side by side.".to_owned(), ink)
        }
        _ if stage.recording.is_replay() && stage.view.playback.time.is_none() => {
            ("How it ends. Press Space to watch the playtest.".to_owned(), ink)
        }
        _ if stage.scene.has_unplaced => {
            ("These actors have no places, so they are drawn side by side. Drag one to place them.".to_owned(), ink)
        }
        _ if stage.scene.is_summary => {
            ("Where each starts, and how it ends. Press Space to watch the fight.".to_owned(), ink)
        }
        _ => (String::new(), ink),
    };
    let end =
        widgets::paint_line(ui, pos2(end + 16.0, left.y - 2.0), area.right() - end - 24.0, &hint, theme::small(), ink);
    let covered = Rect::from_min_max(left - vec2(4.0, 10.0), pos2(end + 4.0, left.y + 6.0));
    painter.set(backing, egui::Shape::rect_filled(covered, theme::RADIUS, palette.chrome.gamma_multiply(0.85)));
    if !hint.is_empty() {
        described(ui, covered, Id::new("hint"), || hint.clone());
    }
    covered
}
