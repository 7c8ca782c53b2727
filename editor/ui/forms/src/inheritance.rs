//! The button beside a field that a parent may supply.

use egui::{Rect, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::{Inherits, Name};
use widgets::theme::ROW;

use crate::Form;
use crate::form::at_the_right;

impl Form<'_> {
    /// Room for the button, which in a narrow form is only an icon.
    pub fn override_room(&self) -> f32 {
        if self.is_narrow() { ROW + 4.0 } else { 96.0 }
    }

    /// Offers to override a field with its value in `shown`, or to take the parent's again.
    pub fn override_button<T: Inherits>(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        field: T::Field,
        label: &str,
        own: &mut T,
        shown: &T,
    ) {
        let Some(parent) = own.parent().map(Name::to_string) else { return };
        let is_overridden = own.writes(field);
        let (icon, text, verb, help) = if is_overridden {
            (
                icon::ARROW_COUNTER_CLOCKWISE,
                "Revert",
                "revert",
                format!("Overridden here. Click to take {parent}'s value again."),
            )
        } else {
            (
                icon::ARROW_ELBOW_DOWN_RIGHT,
                "Inherited",
                "override",
                format!("This is {parent}'s value. Edit it, or click here, to override it."),
            )
        };
        if is_overridden {
            ui.painter().vline(ui.max_rect().left() - 6.0, room.y_range().shrink(3.0), (2.0, self.view.palette.accent));
        }
        let button = at_the_right(ui, room, |ui| {
            if self.is_narrow() {
                widgets::glyph_button(ui, icon, self.view.palette.label)
            } else {
                widgets::quiet_button(ui, icon, text)
            }
        });
        if widgets::named(button, &format!("{} {label}", capitalised(verb))).on_hover_text(help).clicked() {
            self.did(format!("{verb} {label}"));
            if is_overridden { own.revert(field) } else { own.take(field, shown) }
        }
    }
}
