//! The list of shortcuts.

use egui::Ui;
use intents::MENUS;
use widgets::theme;

use super::controls::{Answer, close_button};

/// Those that belong to one view, and so to no menu.
const OTHERS: &[(&str, &[(&str, &str)])] = &[
    (
        "Forms",
        &[("Into the panel in use", "Tab"), ("Complete a formula", "Ctrl+Space"), ("Drag a number finely", "Shift")],
    ),
    (
        "Graphs",
        &[
            ("Add a node", "A"),
            ("Select, move a node", "Arrows, Shift+arrows"),
            ("Wire the node", "W"),
            ("Go to its fields", "Enter"),
            ("Cut a wire, or a pin's", "Alt+click"),
            ("Cut the selection's wires", "Shift+X"),
            ("Move a pin's wires", "Ctrl+drag"),
            ("Insert on a wire", "Double-click, or A"),
            ("Add to, toggle selection", "Shift, Ctrl"),
            ("Select all", "Ctrl+A"),
            ("Copy, cut, paste", "Ctrl+C, X, V"),
            ("Duplicate, delete", "Ctrl+D, Delete"),
            ("Frame selection, all", "F, Shift+F"),
            ("Previous, next hit", "[, ]"),
        ],
    ),
    (
        "Tidying graphs",
        &[
            ("Arrange", "L"),
            ("Straighten wires", "Q"),
            ("Align sides", "Shift+W, A, S, D"),
            ("Align middles, centres", "Alt+Shift+W, S"),
            ("Distribute", "Shift+H, V"),
            ("Comment box, the next", "C, Shift+C"),
            ("Retitle, resize it", "F2, Ctrl+arrows"),
        ],
    ),
    (
        "Stage",
        &[
            ("Add, select an actor", "A, S"),
            ("Move it, or the floor", "Arrows"),
            ("Set its target, its team", "T, G"),
            ("Duplicate, delete it", "Ctrl+D, Delete"),
            ("Follow it", "C"),
            ("The whole run, or its start", "End"),
            ("Fit, zoom", "F, +, −"),
        ],
    ),
    ("Timeline", &[("Zoom", "Ctrl+wheel"), ("Pan", "Shift+wheel")]),
    ("Playing", &[("Walk", "W, A, S, D or arrows"), ("Cast", "1 to 9, 0"), ("Stop, then discard", "Escape")]),
];

pub(super) fn show(ui: &mut Ui) -> Answer {
    ui.set_width(theme::DIALOG_WIDTH * 1.8);
    ui.heading("Keyboard shortcuts");
    let in_menus = MENUS.map(|(title, groups)| {
        let commands = groups.iter().copied().flatten();
        (title, commands.filter_map(|command| Some((command.label(), command.keys(ui.ctx())?))).collect())
    });
    let others = OTHERS.iter().map(|&(title, keys)| {
        (title, keys.iter().map(|(what, keys)| ((*what).to_owned(), widgets::keys(ui.ctx(), keys))).collect())
    });
    let groups: Vec<(&str, Vec<(String, String)>)> = in_menus.into_iter().chain(others).collect();
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 160.0).show(ui, |ui| {
        ui.columns(3, |columns| {
            for (title, keys) in groups.iter().filter(|(_, keys)| !keys.is_empty()) {
                let Some(ui) =
                    columns.iter_mut().min_by(|one, other| one.cursor().top().total_cmp(&other.cursor().top()))
                else {
                    return;
                };
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add_space(6.0);
                widgets::strong(ui, title);
                for (what, keys) in keys {
                    widgets::Row {
                        is_dim: true,
                        marks: vec![(keys, theme::palette(ui).text)],
                        ..widgets::Row::flat(what.trim_end_matches('…'))
                    }
                    .show(ui);
                }
            }
        });
    });
    close_button(ui)
}
