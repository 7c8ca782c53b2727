//! Menus that work by mouse and by keyboard.

use egui::containers::menu::MenuState;
use egui::{Button, InnerResponse, Key, Popup, Response, RichText, TextWrapMode, Ui};

use crate::{drop_down, named};

pub fn menu_style(ui: &mut Ui) {
    ui.spacing_mut().button_padding.x = 8.0;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.set_min_width(150.0);
}

/// Erases the closure's type, so that egui's popup is compiled once and not for each caller.
pub fn popup<R>(popup: Popup, contents: impl FnOnce(&mut Ui) -> R) -> Option<InnerResponse<R>> {
    fn show(popup: Popup, contents: &mut dyn FnMut(&mut Ui)) -> Option<Response> {
        Some(popup.show(contents)?.response)
    }
    let (mut contents, mut inner) = (Some(contents), None);
    let response = show(popup, &mut |ui| inner = contents.take().map(|contents| contents(ui)))?;
    Some(InnerResponse::new(inner?, response))
}

/// What any menu holds goes through here, because egui closes one on a click but not on a key.
pub fn menu_items<R>(ui: &mut Ui, items: impl FnOnce(&mut Ui) -> R) -> R {
    menu_style(ui);
    let chosen = items(ui);
    close_on_key(ui);
    chosen
}

fn close_on_key(ui: &Ui) {
    let focused = || ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Space))
        && focused().is_some_and(|item| item.layer_id == ui.layer_id())
        && MenuState::from_ui(ui, |menu, _| menu.open_item.is_none())
    {
        ui.close();
    }
}

pub fn menu<R>(button: &Response, items: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    if !wants_popup(button, button.clicked()) {
        return None;
    }
    let shown = popup(Popup::menu(button).gap(2.0), |ui| menu_items(ui, items))?;
    if shown.response.should_close() {
        crate::return_focus(button);
    }
    Some(shown.inner)
}

pub fn context_menu(target: &Response, items: impl FnOnce(&mut Ui)) {
    if wants_popup(target, target.secondary_clicked()) {
        popup(Popup::context_menu(target), |ui| menu_items(ui, items));
    }
}

/// Whether a control's popup is open or about to be. Most controls have one, and building each is costly.
pub(crate) fn wants_popup(control: &Response, is_opening: bool) -> bool {
    is_opening || Popup::is_id_open(&control.ctx, Popup::default_response_id(control))
}

/// A menu's item, with a few subdued words on what it means.
pub fn explained_item(ui: &mut Ui, name: &str, help: &str, is_selected: bool) -> Response {
    named(ui.add(Button::selectable(is_selected, name).gap(10.0).right_text(RichText::new(help).small().weak())), name)
}

/// One of a few choices, each with its name and what it means.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) -> Response {
    let current = options.iter().find(|(option, ..)| option == value);
    let button = drop_down(ui, current.map_or("Choose", |(_, name, _)| name), 0.0);
    menu(&button, |ui| {
        for (option, name, help) in options {
            if explained_item(ui, name, help, option == value).clicked() {
                *value = *option;
            }
        }
    });
    match current.filter(|(.., help)| !help.is_empty()) {
        Some((.., help)) => button.on_hover_text(*help),
        None => button,
    }
}

/// A popup under `button` that a click inside does not close.
pub fn stays_open(button: &Response, contents: impl FnOnce(&mut Ui)) {
    let under = Popup::from_toggle_button_response(button).gap(2.0);
    popup(under.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside), contents);
}
