//! Comment boxes: drawing them, their handles, and typing their titles.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    CornerRadius, CursorIcon, Galley, Key, Rect, StrokeKind, TextEdit, UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
};
use widgets::theme;

use crate::dragging::Handle;
use crate::metrics::DISTANT_TEXT;
use crate::scene::Scene;
use crate::{Comment, commands};

pub const TITLE_BAR: f32 = 28.0;
const TITLE_INSET: Vec2 = vec2(10.0, 4.0);
const PADDING: f32 = 18.0;
const EDGE: f32 = 10.0;
const CORNER: u8 = 6;
/// Which way each handle faces, and its pointer. The corners come last, to be on top.
const EDGES: [(Vec2, CursorIcon, &str); 8] = [
    (vec2(-1.0, 0.0), CursorIcon::ResizeHorizontal, "Left edge"),
    (vec2(1.0, 0.0), CursorIcon::ResizeHorizontal, "Right edge"),
    (vec2(0.0, -1.0), CursorIcon::ResizeVertical, "Top edge"),
    (vec2(0.0, 1.0), CursorIcon::ResizeVertical, "Bottom edge"),
    (vec2(-1.0, -1.0), CursorIcon::ResizeNwSe, "Top left corner"),
    (vec2(1.0, -1.0), CursorIcon::ResizeNeSw, "Top right corner"),
    (vec2(-1.0, 1.0), CursorIcon::ResizeNeSw, "Bottom left corner"),
    (vec2(1.0, 1.0), CursorIcon::ResizeNwSe, "Bottom right corner"),
];

/// A title that is being typed.
#[derive(Clone)]
pub struct Retitling {
    pub comment: usize,
    /// `None` until its field has been given the keyboard.
    pub text: Option<String>,
}

impl Comment {
    pub const SMALLEST: Vec2 = vec2(100.0, 2.0 * TITLE_BAR);

    /// The frame of a box round these bounds.
    pub(crate) fn round(bounds: Rect) -> Rect {
        bounds.expand(PADDING).with_min_y(bounds.top() - PADDING / 2.0 - TITLE_BAR)
    }

    pub(crate) fn title_bar(&self) -> Rect {
        self.rect.with_max_y(self.rect.top() + TITLE_BAR)
    }

    /// Moves the edges that face along `sides`.
    pub(crate) fn resize(&mut self, sides: Vec2, by: Vec2) {
        let Rect { min, max } = &mut self.rect;
        for axis in 0..2 {
            if sides[axis] > 0.0 {
                max[axis] = (max[axis] + by[axis]).max(min[axis] + Self::SMALLEST[axis]);
            } else if sides[axis] < 0.0 {
                min[axis] = (min[axis] + by[axis]).min(max[axis] - Self::SMALLEST[axis]);
            }
        }
    }
}

impl Scene<'_> {
    /// The largest are at the back.
    pub fn comments(&mut self) {
        let comments = &self.board.comments;
        let mut order: Vec<usize> = (0..comments.len()).collect();
        order.sort_by(|one, other| comments[*other].rect.area().total_cmp(&comments[*one].rect.area()));
        for index in order {
            let is_in_use = self.memory.selected_comments.contains(&index);
            if is_in_use || self.ui.is_rect_visible(self.board.comments[index].rect.expand(EDGE)) {
                self.comment(index, is_in_use);
            }
        }
    }

    fn comment(&mut self, index: usize, is_selected: bool) {
        let (comment, palette, id) = (self.board.comments[index].clone(), self.palette, self.id.with(("box", index)));
        let wrapped = self.wrapped_title(&comment);
        let more = wrapped.as_ref().map_or(0.0, |lines| lines.size().y * (1.0 - 1.0 / lines.rows.len() as f32));
        let (bar, painter) = (comment.title_bar().with_max_y(comment.title_bar().bottom() + more), self.ui.painter());
        let outline = if is_selected { (2.0, palette.accent) } else { (1.0, palette.label.gamma_multiply(0.5)) };
        painter.rect_filled(comment.rect, CORNER, palette.label.gamma_multiply(0.08));
        painter.rect_filled(bar, CornerRadius { nw: CORNER, ne: CORNER, sw: 0, se: 0 }, palette.hover);
        painter.rect_stroke(comment.rect, CORNER, outline, StrokeKind::Inside);

        let title = self.handle(bar, id, Handle::Comment(index));
        title.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Comment box {}", comment.text)));
        widgets::context_menu(&title, |ui| self.pointed.command = commands::menu(ui, self.graph, self.memory));
        for (sides, cursor, name) in EDGES {
            let size = comment.rect.size();
            let extent = |axis: usize| if sides[axis] == 0.0 { size[axis] } else { EDGE };
            let rect = Rect::from_center_size(comment.rect.center() + sides * size / 2.0, vec2(extent(0), extent(1)));
            let edge = self.handle(rect, id.with(name), Handle::Edge(index, sides)).on_hover_and_drag_cursor(cursor);
            edge.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{name} of {}", comment.text)));
        }

        let line = comment.title_bar().shrink2(TITLE_INSET);
        if self.memory.retitling.as_ref().is_some_and(|retitling| retitling.comment == index) {
            return self.retitle(index, line);
        }
        let font = theme::strong(if self.is_distant() { DISTANT_TEXT } else { theme::TEXT + 1.0 });
        let end = match wrapped {
            Some(lines) => {
                let corner = egui::pos2(line.left(), bar.center().y - lines.size().y / 2.0);
                self.ui.painter().galley(corner, lines, palette.text);
                line.right()
            }
            None => widgets::paint_line(&self.ui, line.left_center(), line.width(), &comment.text, font, palette.text),
        };
        if title.double_clicked() {
            self.memory.retitling = Some(Retitling { comment: index, text: None });
            self.ui.ctx().request_repaint();
        } else if end > line.center().x {
            title.on_hover_text(&comment.text);
        }
    }

    /// A long title takes as many lines as there is room for above the nodes in its box.
    fn wrapped_title(&self, comment: &Comment) -> Option<Arc<Galley>> {
        let (font, width) = (theme::strong(theme::TEXT + 1.0), comment.rect.width() - 2.0 * TITLE_INSET.x);
        let line_height = self.ui.fonts_mut(|fonts| fonts.row_height(&font));
        let mut job = LayoutJob::simple(comment.text.clone(), font, self.palette.text, width);
        if self.is_distant() || self.ui.painter().layout_job(job.clone()).rows.len() < 2 {
            return None;
        }
        let inside = self.board.frames.iter().filter(|frame| frame.intersects(comment.rect));
        let room = inside.map(Rect::top).fold(comment.rect.bottom(), f32::min) - comment.title_bar().bottom();
        job.wrap.max_rows = 1 + ((room - PADDING / 3.0) / line_height).max(0.0) as usize;
        (job.wrap.max_rows > 1).then(|| self.ui.painter().layout_job(job))
    }

    /// The title changes when the field is left, unless by Escape.
    fn retitle(&mut self, index: usize, line: Rect) {
        let (id, old) = (self.id.with("comment title"), &mut self.board.comments[index].text);
        let typed = self.memory.retitling.take().and_then(|retitling| retitling.text);
        if typed.is_none() {
            widgets::focus_text(self.ui.ctx(), id, 0..old.chars().count());
        }
        let mut text = typed.unwrap_or_else(|| old.clone());
        let field = TextEdit::singleline(&mut text).id(id).font(theme::strong(theme::TEXT + 1.0));
        let field = self.ui.new_child(UiBuilder::new().max_rect(line)).add(field.desired_width(line.width()));
        widgets::named(field, "Comment title");
        if self.ui.memory(|memory| memory.has_focus(id)) {
            self.memory.retitling = Some(Retitling { comment: index, text: Some(text) });
        } else if !self.ui.input(|input| input.key_pressed(Key::Escape)) && text.trim() != old.as_str() {
            (*old, self.pointed.is_retitled) = (text.trim().to_owned(), true);
        }
    }
}
