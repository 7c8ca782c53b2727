//! The menu bar.

use egui::{Align, Button, Layout, RichText, Ui};
use egui_phosphor::regular as icon;
use intents::{Command, Departure, Intent, MENUS, View};
use widgets::theme::ROW;

pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

pub fn bar(ui: &mut Ui, view: &View, notice: Option<&Notice>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                // The longest menu is taller than a small window.
                let height = ui.ctx().content_rect().height() - 2.0 * ROW;
                let scrolling = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                widgets::menu_items(ui, |ui| {
                    scrolling.show(ui, |ui| {
                        items(ui, view, groups);
                        widgets::scroll_to_focus(ui);
                    })
                });
            });
        }
        ui.add_space(12.0);
        for (command, glyph) in [(Command::Back, icon::ARROW_LEFT), (Command::Forward, icon::ARROW_RIGHT)] {
            if ui
                .add_enabled_ui(view.is_enabled(command), |ui| {
                    widgets::icon_button(ui, glyph, &format!("Go {}", command.label().to_lowercase()))
                })
                .inner
                .clicked()
            {
                view.run(command);
            }
        }
        let keys = Command::Palette.keys(ui.ctx()).unwrap_or_default();
        if widgets::quiet_button(ui, icon::MAGNIFYING_GLASS, &format!("{}   {keys}", Command::Palette.label()))
            .clicked()
        {
            view.run(Command::Palette);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, view, notice));
    });
}

fn items(ui: &mut Ui, view: &View, groups: &[&[Command]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            if item(ui, view, command) {
                view.run(command);
            }
            if command == Command::OpenProject {
                recent(ui, view);
            }
        }
    }
}

fn item(ui: &mut Ui, view: &View, command: Command) -> bool {
    let step = match command {
        Command::Undo => view.document.undo_label(),
        Command::Redo => view.document.redo_label(),
        _ => None,
    };
    let label = step.map_or_else(|| command.label(), |step| format!("{} {step}", command.label()));
    let hint = match command {
        Command::Theme(theme) if ui.ctx().options(|options| options.theme_preference) == theme => {
            icon::CHECK.to_owned()
        }
        _ => command.keys(ui.ctx()).unwrap_or_default(),
    };
    let response = ui.add_enabled(view.is_enabled(command), Button::new(&label).shortcut_text(hint));
    widgets::named(response, &label).clicked()
}

fn recent(ui: &mut Ui, view: &View) {
    ui.add_enabled_ui(!view.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            widgets::menu_items(ui, |ui| {
                for path in view.recent {
                    if ui.button(path.display().to_string()).clicked() {
                        view.ask(Intent::Leave(Departure::Open(path.clone())));
                    }
                }
            })
        });
    });
}

fn status(ui: &mut Ui, view: &View, notice: Option<&Notice>) {
    let palette = view.palette;
    ui.spacing_mut().item_spacing.x = 6.0;
    if widgets::quiet_button(ui, icon::EXPORT, "Export").on_hover_text("Write the bundle that a game loads").clicked() {
        view.run(Command::Export);
    }
    let needs_saving = view.document.has_unsaved_work() || view.document.disk().is_none();
    let save = ui.add_enabled_ui(needs_saving, |ui| {
        widgets::quiet_button(ui, icon::FLOPPY_DISK, if needs_saving { "Save" } else { "Saved" })
    });
    if save.inner.on_hover_text("Write the files that have changed").clicked() {
        view.run(Command::Save);
    }
    ui.add_space(8.0);
    if view.document.has_unsaved_work() {
        ui.label(RichText::new("● Unsaved").color(palette.accent));
    }
    let place =
        view.document.disk().map_or("Not saved to a folder yet".to_owned(), |disk| disk.path.display().to_string());
    widgets::summary(ui, &view.project.bundle.name).on_hover_text(place);
    if let Some(report) = &view.lab.report {
        ui.add_space(16.0);
        if widgets::cancellable_progress(ui, report.desk.progress().unwrap_or(0.0), "Cancel the report") {
            view.ask(Intent::CancelBalanceReport);
        }
        widgets::subdued(ui, "Making the report");
    }
    if let Some(Notice { text, is_warning }) = notice {
        let color = if *is_warning { palette.warning } else { palette.good };
        ui.add_space(16.0);
        widgets::one_line(ui, text, widgets::theme::body(), color);
    }
}
