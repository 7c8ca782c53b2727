//! What is written of a clip: its label where there is room, and all of it in a tooltip.

use egui::{Painter, Rangef, RichText, Ui, pos2};
use gasworks_analysis::report::timing::{Clip, ClipKind, Grip, Handle};
use gasworks_project::edit::retiming::TimeField;
use widgets::theme::{self, Palette};

use super::shapes;
use super::units::Unit;

/// Between a label and what is beside it.
const AIR: f32 = 4.0;

/// From the fullest to the shortest. None ends within a word.
fn wordings(clip: &Clip, icon: &str, unit: Unit) -> Vec<String> {
    let mut wordings = Vec::new();
    // A wait's or a flight's length is the preview's doing, and would read as a setting.
    if clip.until.is_some() && !clip.is_open && matches!(clip.grip(Handle::End), Some(Ok(_))) {
        let joint = if clip.kind() == ClipKind::Wait { ", up to " } else { "  " };
        wordings.push(format!("{}{joint}{}", clip.label, unit.words(clip.end() - clip.from)));
    }
    wordings.push(clip.label.clone());
    // A mark is its own icon.
    if clip.until.is_some() {
        wordings.insert(0, format!("{icon} {}", wordings[0]));
    }
    if clip.kind() == ClipKind::Window {
        wordings.extend(clip.label.rsplit('.').next().map(str::to_owned));
    }
    let cuts = clip.label.rmatch_indices(' ').take(8);
    wordings.extend(cuts.map(|(end, _)| format!("{}…", clip.label[..end].trim_end_matches([',', ':']))));
    wordings
}

/// Writes the fullest wording that fits one of the gaps, and returns what it covers.
pub fn paint(painter: &Painter, palette: &Palette, clip: &Clip, unit: Unit, gaps: &[Rangef], y: f32) -> Option<Rangef> {
    if gaps.iter().all(|gap| gap.span() < 5.0 * AIR) {
        return None;
    }
    let color = if clip.is_reached { palette.text } else { palette.label };
    for wording in wordings(clip, shapes::look(palette, clip.kind()).0, unit) {
        let galley = painter.layout_no_wrap(wording, theme::small(), color);
        let size = galley.size();
        if let Some(gap) = gaps.iter().find(|gap| gap.span() >= size.x + 2.0 * AIR) {
            painter.galley(pos2(gap.min + AIR, y - size.y / 2.0), galley, color);
            return Some(Rangef::new(gap.min, gap.min + size.x + 2.0 * AIR));
        }
    }
    None
}

/// The parts of `room` that nothing has `taken`.
pub fn gaps(room: Rangef, taken: &[Rangef]) -> Vec<Rangef> {
    let mut within: Vec<&Rangef> = taken.iter().filter(|it| it.max > room.min && it.min < room.max).collect();
    within.sort_by(|one, other| one.min.total_cmp(&other.min));
    let (mut gaps, mut from) = (Vec::new(), room.min);
    for obstacle in within {
        gaps.extend((obstacle.min > from).then(|| Rangef::new(from, obstacle.min)));
        from = from.max(obstacle.max);
    }
    gaps.extend((room.max > from).then(|| Rangef::new(from, room.max)));
    gaps
}

/// "Hit SlashHit", and "Hit SlashHit 2" for the next like it.
pub fn name(clip: &Clip) -> String {
    let noun = clip.kind().noun();
    let name = if clip.label == noun { clip.label.clone() } else { format!("{noun} {}", clip.label) };
    if clip.key.lap > 0 { format!("{name} {}", clip.key.lap + 1) } else { name }
}

/// What a drag would change, or why it can change nothing.
pub fn grip_words(grip: &Grip) -> String {
    let shifts = match grip {
        Ok(shifts) => shifts,
        Err(reason) => return reason.clone(),
    };
    let mut changes = Vec::new();
    for shift in shifts {
        let caveat = shift.written.caveat().map(|caveat| format!(", {caveat}")).unwrap_or_default();
        changes.push(match &shift.field {
            TimeField::NewDelay(wire) => format!("adds a Delay before “{}”", wire.to),
            field => format!("changes {}{caveat}", field.words()),
        });
    }
    changes.dedup();
    format!("A drag {}.", changes.join(" and "))
}

pub fn tooltip(ui: &mut Ui, palette: &Palette, clip: &Clip, handle: Handle, unit: Unit) {
    let times = |unit: Unit| match clip.until {
        None => format!("At {}", unit.words(clip.from)),
        Some(_) if clip.is_open => format!("From {}, and still going at the end", unit.words(clip.from)),
        Some(until) => {
            let due =
                clip.due.map(|due| format!(", of a possible {}", unit.words(due - clip.from))).unwrap_or_default();
            format!("From {} for {}{due}", unit.words(clip.from), unit.words(until - clip.from))
        }
    };
    ui.label(RichText::new(name(clip)).font(theme::strong(theme::TEXT)));
    ui.label(times(unit));
    if unit != Unit::Seconds {
        ui.weak(times(Unit::Seconds));
    }
    for note in &clip.notes {
        ui.label(note);
    }
    if let Some(grip) = clip.grip(handle) {
        ui.colored_label(if grip.is_ok() { palette.label } else { palette.warning }, grip_words(grip));
    }
}
