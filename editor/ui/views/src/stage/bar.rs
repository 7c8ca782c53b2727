//! The bar along the top of the stage: adding and selecting actors, and the fields of those that are selected.

use egui::{Id, Rect, Response, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::stage::{Dimension, Measure};
use gasworks_core::authoring::*;
use gasworks_project::edit::stage as edits;
use widgets::theme::{self, ROW};

use super::commands::{Asked, Order};
use super::gestures::{self, LARGEST_COUNT};
use super::pickers::Pick;
use super::{Memory, Selection, Stage, overlay};

const NAME_WIDTH: f32 = 104.0;

pub fn name_id(stage: &Stage) -> Id {
    stage.floor.id.with("name")
}

pub fn show(ui: &mut Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) -> Asked {
    let room = stage.floor.rect.shrink(overlay::INSET);
    let room = Rect::from_min_size(room.min, vec2((room.width() - ROW - 14.0).max(NAME_WIDTH), ROW));
    let mut asked = None;
    let covered = overlay::card(ui, stage, room, "bar", |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
            let mut offer = |order: Order, button: Response| {
                if widgets::named(button, order.label()).on_hover_text(order.help(&stage.floor.ctx)).clicked() {
                    asked = Some((order, stage.floor.ctx.pointer_interact_pos().unwrap_or(room.left_bottom())));
                }
            };
            contents(ui, stage, selection, memory, &mut offer);
        });
    });
    memory.covered.push(covered);
    asked.map(|(order, at)| (order, egui::pos2(room.x_range().clamp(at.x - ROW), covered.bottom() + 2.0)))
}

fn contents(
    ui: &mut Ui,
    stage: &Stage,
    selection: &Selection,
    memory: &mut Memory,
    offer: &mut dyn FnMut(Order, Response),
) {
    let (view, ink) = (stage.view, stage.view.palette.label);
    let Some(&first) = selection.actors.keys().next() else {
        if view.previewed_scenario().is_some() {
            offer(Order::Pick(Pick::Newcomer), widgets::quiet_button(ui, icon::USER_PLUS, "Add an actor"));
        }
        return offer(Order::Pick(Pick::Selected), widgets::quiet_button(ui, icon::CURSOR_CLICK, "Select"));
    };
    let (name, names) = (stage.recording.actor(first), selection.names(stage));
    match view.previewed_scenario().filter(|_| selection.crowd.is_some()) {
        Some(scenario) => name_field(ui, stage, memory, scenario, name),
        None => {
            ui.add_space(4.0);
            let count = selection.actors.len();
            widgets::strong(ui, &if count == 1 { name.to_string() } else { format!("{count} actors") });
        }
    }
    if let Some((_, scenario)) = view.previewed_scenario().filter(|_| !names.is_empty()) {
        let written = scenario.actors.iter().filter(|(name, _)| memory.selected.contains(name)).take(50);
        let wholes: Vec<Actor> = written.map(|(_, actor)| view.project.bundle.whole_actor(actor)).collect();
        let shared = |field: fn(&Actor) -> &Option<Name>, glyph: &str, none: &str| {
            let text = match wholes.first().map(field) {
                Some(first) if wholes.iter().any(|other| field(other) != first) => "Mixed".into(),
                Some(Some(name)) => widgets::shortened(name.as_str(), 16),
                _ => none.into(),
            };
            widgets::spans([(glyph, Some(ink)), (&format!(" {text}"), None)])
        };
        offer(Order::Pick(Pick::Team), widgets::drop_down(ui, shared(|actor| &actor.team, icon::FLAG, "No team"), 0.0));
        let chooses = wholes.iter().all(|actor| actor.retarget.is_some());
        let target =
            shared(|actor| &actor.target, icon::CROSSHAIR_SIMPLE, if chooses { "Its choice" } else { "No target" });
        offer(Order::Pick(Pick::Target), widgets::drop_down(ui, target, 0.0));
    }
    if let Some([spread, count]) = selection.crowd.as_ref().map(|crowd| &crowd.measures[..]) {
        widgets::subdued(ui, " Count");
        measure_field(ui, stage, count, "Count");
        if count.value != Some(1.0) || spread.value != Some(0.0) {
            widgets::subdued(ui, " Spread");
            measure_field(ui, stage, spread, "Spread");
        }
    }
    if selection.only().is_some() && !selection.reaches.is_empty() {
        let button =
            widgets::quiet_button(ui, icon::RULER, "Ranges").on_hover_text("Its ranges and shapes, as numbers");
        widgets::stays_open(&button, |ui| ranges(ui, stage, selection, memory));
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    for (order, glyph) in [(Order::Duplicate, icon::COPY), (Order::Delete, icon::TRASH)] {
        if order.is_enabled(stage, selection, memory) {
            offer(order, widgets::glyph_button(ui, glyph, ink));
        }
    }
}

fn name_field(ui: &mut Ui, stage: &Stage, memory: &mut Memory, (scenario, written): (&Name, &Scenario), old: &Name) {
    let obstacle = |typed: &str| edits::name_obstacle(written, &typed.into()).filter(|_| fold(typed) != old.key());
    let (field, entered) = widgets::entered_field(ui, name_id(stage), old.as_str(), "Name", NAME_WIDTH, obstacle);
    widgets::named(field, "Name of the actor");
    let Some(new) = entered.map(|new| Name::from(new.as_str())) else { return };
    let (scenario, old) = (scenario.clone(), old.clone());
    // The old name stays selected too, for the run that has not caught up, and for an undo.
    memory.selected.insert(new.clone());
    stage
        .view
        .edit(format!("rename {old} in {scenario}"), move |project| edits::rename(project, &scenario, &old, &new));
}

/// A formula is a link to its field.
fn measure_field(ui: &mut Ui, stage: &Stage, measure: &Measure, name: &str) {
    let Some(mut value) = measure.formula.constant() else {
        let formula = measure.formula.to_string();
        let result = measure.value.map(|value| format!(" = {}", measure.words(value))).unwrap_or_default();
        let link = widgets::quiet_button(ui, icon::FUNCTION, &format!("{}{result}", widgets::shortened(&formula, 24)));
        let help = format!("A formula, in {}: {formula}. Click to open it.", measure.asset.name);
        if widgets::named(link, &format!("{name} is a formula")).on_hover_text(help).clicked() {
            gestures::reveal(stage.view, measure);
        }
        return;
    };
    let is_count = measure.dimension == Dimension::Count;
    let field = widgets::named(widgets::number_field(ui, &mut value, is_count).response, name);
    if let [Segment::Field("parameters"), Segment::Key(parameter)] = &measure.path.0[..] {
        field.on_hover_text(format!("This changes the parameter {parameter}."));
    }
    if Some(value) != measure.value {
        gestures::resize(stage.view, measure, if is_count { value.clamp(1.0, LARGEST_COUNT) } else { value });
    }
}

fn ranges(ui: &mut Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) {
    egui::ScrollArea::vertical().max_height(14.0 * ROW).show(ui, |ui| {
        egui::Grid::new("ranges").min_col_width(0.0).spacing([10.0, theme::GAP]).show(ui, |ui| {
            let mut last = None;
            for reach in &selection.reaches {
                for measure in &reach.measures {
                    if last.replace(&reach.title) == Some(&reach.title) {
                        ui.label("");
                    } else {
                        let mut is_shown = !memory.hidden.contains(&reach.title);
                        if widgets::checkbox(ui, &mut is_shown, reach.title.as_str())
                            .on_hover_text("Draw it on the stage")
                            .changed()
                        {
                            widgets::toggle_in(&mut memory.hidden, reach.title.clone());
                        }
                    }
                    let node = if let [Segment::Field("nodes"), Segment::Key(node), ..] = &measure.path.0[..] {
                        format!("{node} › ")
                    } else {
                        String::new()
                    };
                    widgets::subdued(ui, format!("{node}{}", measure.word));
                    measure_field(ui, stage, measure, &format!("{} of {}", measure.word, reach.title));
                    let link = format!("Go to the {} in {}", measure.word, measure.asset.name);
                    if widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &link).clicked() {
                        gestures::reveal(stage.view, measure);
                    }
                    ui.end_row();
                }
            }
        });
    });
}
