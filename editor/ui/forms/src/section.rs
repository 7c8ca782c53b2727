//! Parts of a form with a heading row, and perhaps more rows that fold away under it.

use egui::{Align2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2};
use gasworks_analysis::report::capitalised;
use widgets::theme::{self, INDENT, RADIUS, palette};

use crate::form::{indented, set_open};
use crate::{Field, Form};

pub struct Section<'a> {
    field: Field<'a>,
    /// `None` if there is nothing under the heading.
    starts_open: Option<bool>,
    /// Room at the right of the heading row, for buttons.
    reserved: f32,
    /// Inside another, and so titled like a field.
    is_minor: bool,
    /// Tells it from the others while its title changes.
    index: Option<(usize, usize)>,
}

impl<'a> Section<'a> {
    pub fn new(field: Field<'a>) -> Self {
        Self { field, starts_open: None, reserved: 0.0, is_minor: false, index: None }
    }

    pub fn open_if(self, is_open: bool) -> Self {
        Self { starts_open: Some(is_open), ..self }
    }

    pub fn reserving(self, reserved: f32) -> Self {
        Self { reserved, ..self }
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    /// All fold again when the count changes, so that none takes over its neighbour's state.
    pub fn keyed(self, index: usize, count: usize) -> Self {
        Self { index: Some((index, count)), ..self }
    }
}

/// Each of these returns the room that the section reserved.
impl Form<'_> {
    /// `head` is told whether the section is open.
    pub fn section<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        section: Section,
        value: &mut T,
        head: impl FnOnce(&mut Self, &mut Ui, &mut T, bool),
        body: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> Rect {
        let Section { field: Field(key, title, help), starts_open, reserved, is_minor, index } = section;
        let mut room = Rect::NOTHING;
        self.inline(ui, key, title, value, |form, ui, value| {
            form.block(ui, index.ok_or(title), |form, ui| {
                let (is_open, id) = (starts_open.map(|starts_open| form.is_open(ui, starts_open)), ui.id());
                let heading = |_: &mut Self, ui: &mut Ui| {
                    if show_title(ui, title, is_open, is_minor).on_hover_text(help).clicked() {
                        set_open(ui, id, is_open == Some(false));
                    }
                };
                room = form.row(ui, reserved, heading, |form, ui| head(form, ui, value, is_open == Some(true)));
                if is_open == Some(true) {
                    indented(ui, |ui| body(form, ui, value));
                }
            });
        });
        room
    }

    /// A section that is one row.
    pub fn plain<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        section: Section,
        value: &mut T,
        edit: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> Rect {
        self.section(ui, section, value, |form, ui, value, _| edit(form, ui, value), |_, _, _| {})
    }

    /// Its heading has a summary, and it starts folded unless it says otherwise.
    pub fn folded<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        section: Section,
        summary: &str,
        value: &mut T,
        rows: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> Rect {
        let starts_open = section.starts_open.unwrap_or(false);
        self.section(ui, section.open_if(starts_open), value, |_, ui, _, _| show_summary(ui, summary), rows)
    }

    /// Its heading has the summary while it is folded, and the button that adds while it is not.
    pub fn list_part<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        section: Section,
        summary: &str,
        value: &mut T,
        add: impl FnOnce(&mut Self, &mut Ui, &mut T),
        items: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) -> Rect {
        let starts_open = section.starts_open.unwrap_or(true);
        let head = |form: &mut Self, ui: &mut Ui, value: &mut T, is_open| {
            if is_open { add(form, ui, value) } else { show_summary(ui, summary) }
        };
        self.section(ui, section.open_if(starts_open), value, head, items)
    }
}

fn show_summary(ui: &mut Ui, summary: &str) {
    widgets::summary(ui, if summary.is_empty() { "None".to_owned() } else { capitalised(summary) });
}

fn show_title(ui: &mut Ui, title: &str, is_open: Option<bool>, is_minor: bool) -> Response {
    let palette = palette(ui);
    // A minor title lines up with the labels around it, and hangs its caret in their indent.
    let rect = ui.max_rect().with_min_x(ui.max_rect().left() - if is_minor { INDENT + 2.0 } else { 0.0 });
    let (sense, role) = if is_open.is_some() {
        (Sense::click(), WidgetType::CollapsingHeader)
    } else {
        (Sense::hover(), WidgetType::Label)
    };
    let response = ui.allocate_rect(rect, sense);
    response.widget_info(|| WidgetInfo::labeled(role, true, title));
    if let Some(is_open) = is_open {
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect.with_min_x(rect.left() - 4.0), RADIUS, palette.field);
        }
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            widgets::caret(is_open),
            theme::small(),
            palette.label,
        );
    }
    let left = pos2(rect.left() + INDENT + 2.0, rect.center().y);
    let (font, color) =
        if is_minor { (theme::body(), palette.label) } else { (theme::strong(theme::TEXT), palette.text) };
    widgets::paint_line(ui, left, rect.right() - left.x, title, font, color);
    response
}
