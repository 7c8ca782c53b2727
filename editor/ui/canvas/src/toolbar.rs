//! The buttons that float over the top left of the canvas, and what it has to say under them.

use egui::{Frame, Id, LayerId, Rect, Sense, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use widgets::theme::{RADIUS, palette};

use crate::Graph;
use crate::commands::{self, Command};
use crate::memory::{Memory, takes_keys};
use crate::node::NodeWidgets;

/// A canvas narrower than this has icons alone.
const NAMED_FROM: f32 = 760.0;

const TOOLS: [(Command, &str, &str, &str); 6] = [
    (Command::Add, icon::PLUS, "Add node", "Adds one after the selected node (A). Or drag from a pin, or right-click."),
    (
        Command::FrameAll,
        icon::CORNERS_OUT,
        "Frame all",
        "Shows every node (Shift+F). Drag with the right or middle button to pan; the wheel zooms.",
    ),
    (Command::Arrange, icon::TREE_STRUCTURE, "Arrange", "Tidies the selected nodes, or else all of them (L)"),
    (Command::Comment, icon::CHAT_TEXT, "Comment", "Puts a comment box round the selection (C)"),
    (Command::Frame, icon::FRAME_CORNERS, "Frame", "Shows the selection (F)"),
    (Command::Wire, icon::PLUGS, "Wire", "Adds or removes a wire from the selected node (W)"),
];

/// Returns what a button or a key asked for.
pub fn show(
    ui: &mut Ui,
    id: Id,
    area: Rect,
    graph: &Graph,
    memory: &mut Memory,
    contents: &mut dyn NodeWidgets,
) -> Option<Command> {
    let takes_keys = takes_keys(ui, memory);
    let mut asked = if takes_keys { commands::pressed(ui, graph, memory) } else { None };
    let (id, palette) = (id.with("toolbar"), palette(ui));
    let layer = LayerId::new(ui.layer_id().order, id);
    ui.ctx().set_sublayer(ui.layer_id(), layer);
    let builder = UiBuilder::new().id(id).layer_id(layer).max_rect(area.shrink(6.0));
    let ui = &mut ui.new_child(builder.layout(egui::Layout::top_down(egui::Align::Min)));
    ui.shrink_clip_rect(area);
    if let Some(covered) = memory.toolbar {
        // So that a click between two buttons does not reach the node under them.
        ui.interact(covered, id.with("cover"), Sense::CLICK | Sense::DRAG);
    }
    let card = Frame::NONE.fill(palette.panel).stroke((1.0, palette.line)).corner_radius(RADIUS);
    let bar = card.inner_margin(2).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (command, icon, name, help) in TOOLS {
                // These keep their room while they are off, so that nothing moves with the selection.
                let needs_selection = matches!(command, Command::Frame | Command::Wire);
                let is_possible = command.is_possible(graph, memory) && (!needs_selection || memory.has_selection());
                if !is_possible && !needs_selection {
                    continue;
                }
                let button = ui.add_enabled_ui(is_possible, |ui| {
                    if area.width() < NAMED_FROM || needs_selection {
                        widgets::named(widgets::glyph_button(ui, icon, palette.label), name)
                    } else {
                        widgets::quiet_button(ui, icon, name)
                    }
                });
                if button.inner.on_hover_text(help).on_disabled_hover_text(help).clicked() {
                    asked = Some(command);
                }
            }
            contents.tools(ui, takes_keys);
        })
    });
    memory.toolbar = Some(bar.response.rect);
    if let Some(reason) = &memory.refusal {
        card.inner_margin(6).show(ui, |ui| widgets::note(ui, (icon::PROHIBIT, palette.error), reason));
    } else if graph.nodes.iter().all(|node| node.is_fixed) {
        let first = if graph.nodes.is_empty() { "Right-click" } else { "Drag from a pin into empty space" };
        widgets::summary(ui, format!("Nothing here yet. {first}, or press A."));
    }
    asked
}
