//! The frame of every form: rows with one label column, and each field's own problems.

use egui::{Align, Layout, Rect, Response, Shape, Ui, UiBuilder, vec2};
use gasworks_core::authoring::*;
use gasworks_project::refactor::rename::Renaming;
use intents::{Change, Intent, View};
use widgets::theme::{self, INDENT, RADIUS, ROW, palette};

use crate::live::Liveness;
use crate::problem::show_problem;

/// A field's name in the file, its label and its tooltip. An empty name adds nothing to the path.
#[derive(Clone, Copy)]
pub struct Field<'a>(pub &'static str, pub &'a str, pub &'a str);

/// With less room than this beside a long name, a row's values go under it.
const LEAST_FOR_VALUES: f32 = 130.0;

/// Boxed, so that the code around it is compiled once and not for each of hundreds of closures.
type Contents<'c, 'a> = Box<dyn FnOnce(&mut Form<'a>, &mut Ui) + 'c>;

pub struct Form<'a> {
    pub view: &'a View<'a>,
    pub asset: AssetId,
    pub path: FieldPath,
    /// What formulas and actions can name here.
    pub place: Place,
    pub in_actions: bool,
    pub liveness: Liveness,
    /// The bytes of the field's formula that come before the text being drawn, such as `live(`.
    pub text_start: usize,
    pub is_on_node: bool,
    pub variables: Vec<Name>,
    /// The actors of the scenario that it is in.
    pub cast: Vec<Name>,
    /// Names the undo step, such as "change Magnitude".
    pub change: Option<String>,
    /// Tags, attributes and assets that a picker made, which belong to the same undo step.
    pub creations: Vec<Change>,
    /// A name that was typed over, which its uses follow once the form's own edit is made.
    pub renaming: Option<Renaming>,
    /// The label of the row being drawn.
    pub label: String,
    /// Room to leave at the end of that row.
    pub reserved: f32,
    label_width: f32,
    /// Where the label column ends, whatever a row is nested in.
    values_left: f32,
    /// Those not yet shown.
    problems: Vec<&'a Diagnostic>,
    /// The fields on the row being drawn, whose problems go right under it.
    on_row: Vec<FieldPath>,
    /// The field of this asset that is being gone to, or is still lit.
    revealed: Option<&'a [Segment]>,
    has_revealed: bool,
    /// How far right the row being drawn goes, and how far a name in its label column has come.
    row_right: f32,
    label_right: f32,
    /// The length of the path of a row that has no field of its own, and so leaves what is under it to others.
    keyless_depth: Option<usize>,
}

impl<'a> Form<'a> {
    pub fn new(view: &'a View<'a>, asset: AssetId, label_width: f32) -> Self {
        let problems = view
            .problems
            .iter()
            .filter_map(|problem| problem.diagnostic())
            .filter(|problem| problem.asset == asset)
            .collect();
        let (place, variables) = match view.project.bundle.assets.get(&asset) {
            Some(Asset::Effect(effect)) => {
                (Place::Effect, view.project.bundle.whole_effect(effect).variables.names().cloned().collect())
            }
            Some(Asset::Ability(ability)) => (Place::Ability, ability.variables.names().cloned().collect()),
            Some(Asset::Calculation(calculation)) => {
                (Place::Calculation, calculation.inputs.names().chain(calculation.steps.names()).cloned().collect())
            }
            Some(Asset::Actor(_)) => (Place::Actor, Vec::new()),
            _ => Default::default(),
        };
        let (path, in_actions, change, creations, label, reserved, values_left, on_row, has_revealed) =
            Default::default();
        let revealed = view.reveal.filter(|reveal| reveal.asset == asset).map(|reveal| &reveal.path.0[..]);
        Self {
            view,
            asset,
            path,
            place,
            in_actions,
            liveness: Liveness::Once,
            text_start: 0,
            is_on_node: false,
            variables,
            cast: Vec::new(),
            change,
            creations,
            renaming: None,
            label,
            reserved,
            label_width,
            values_left,
            problems,
            on_row,
            revealed,
            has_revealed,
            row_right: 0.0,
            label_right: 0.0,
            keyless_depth: None,
        }
    }

    /// Scrolls, and ends with any problems that no field has claimed.
    pub fn page(&mut self, ui: &mut Ui, fields: impl FnOnce(&mut Self, &mut Ui)) {
        self.page_dyn(ui, Box::new(fields));
    }

    /// As it is in Details.
    pub fn is_narrow(&self) -> bool {
        self.label_width <= theme::NARROW_LABEL_COLUMN
    }

    /// Makes it the form of one part of its asset, without the problems of the rest.
    pub fn narrow_to(&mut self, part: FieldPath) {
        self.problems.retain(|problem| problem.path.0.starts_with(&part.0));
        self.path = part;
    }

    fn page_dyn(&mut self, ui: &mut Ui, fields: Contents<'_, 'a>) {
        egui::ScrollArea::vertical().auto_shrink(false).animated(false).min_scrolled_height(0.0).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                ui.set_max_width(ui.available_width().min(theme::WIDEST_FORM));
                self.values_left = ui.cursor().left() + self.label_width;
                let about_the_whole: Vec<_> = self.problems.extract_if(.., |problem| problem.path.is_empty()).collect();
                about_the_whole.into_iter().for_each(|problem| show_problem(ui, self.view, problem));
                fields(self, ui);
                self.show_problems(ui);
            });
            widgets::scroll_to_focus(ui);
        });
    }

    /// The form of another asset, at the current path of this one. Going to its fields does not leave this page.
    pub fn embed<T: AssetType>(
        &mut self,
        ui: &mut Ui,
        id: &AssetId,
        asset: &T,
        fields: fn(&mut Form, &mut Ui, &mut T),
    ) {
        let (view, asked) = (self.view, self.view.intents.borrow().len());
        let mut inner = Form::new(view, id.clone(), self.label_width);
        inner.values_left = self.values_left;
        inner.revealed = self.revealed.and_then(|path| path.strip_prefix(&self.path.0[..]));
        inner.edit(asset, |form, asset| {
            fields(form, ui, asset);
            form.show_problems(ui);
            self.has_revealed |= form.has_revealed;
        });
        for intent in &mut view.intents.borrow_mut()[asked..] {
            if let Intent::Reveal(asset, path) = intent
                && asset == id
                && !path.is_empty()
            {
                *asset = self.asset.clone();
                path.0.splice(..0, self.path.0.iter().cloned());
            }
        }
    }

    /// Fields on a node: they flow on without labels, and their problems follow.
    pub fn on_node(&mut self, ui: &mut Ui, fields: impl FnOnce(&mut Self, &mut Ui)) {
        ui.scope_builder(UiBuilder::new().id(egui::Id::new((&self.asset, &self.path))), |ui| {
            self.is_on_node = true;
            ui.horizontal_wrapped(|ui| fields(self, ui));
            self.is_on_node = false;
            self.show_problems(ui);
        });
    }

    /// For a page about one part of an asset, or about nothing that is in the file.
    pub fn keep_problems_under(&mut self, path: Option<&FieldPath>) {
        self.problems.retain(|problem| path.is_some_and(|path| problem.path.starts_with(path)));
    }

    pub fn at<R>(&mut self, segment: impl Into<Segment>, edit: impl FnOnce(&mut Self) -> R) -> R {
        let depth = self.path.0.len();
        self.path.0.extend(Some(segment.into()).filter(|segment| *segment != Segment::Field("")));
        let result = edit(self);
        self.path.0.truncate(depth);
        result
    }

    pub fn placed(&mut self, place: Place, edit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.place, place);
        edit(self);
        self.place = outer;
    }

    /// Gives the label column more room, for rows that have a name to pick in it.
    pub fn widened<R>(&mut self, ui: &mut Ui, rows: impl FnOnce(&mut Self, &mut Ui) -> R) -> R {
        let usual = self.values_left;
        self.values_left = usual.max((ui.cursor().left() + theme::LABEL_COLUMN).min(ui.max_rect().right() - 4.0 * ROW));
        let result = rows(self, ui);
        self.values_left = usual;
        result
    }

    /// Keeps fields that fill the row from taking the room of what follows them.
    pub fn reserving(&mut self, room: f32, edit: impl FnOnce(&mut Self)) {
        self.reserved += room;
        edit(self);
        self.reserved -= room;
    }

    /// Names the undo step, unless something more particular already has.
    pub fn did(&mut self, what: impl Into<String>) {
        self.change.get_or_insert_with(|| what.into());
    }

    /// Runs an editor as the field `label`, without drawing a row for it.
    pub fn inline<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        key: &'static str,
        label: &str,
        value: &mut T,
        edit: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) {
        let (before, outer) = (value.clone(), std::mem::replace(&mut self.label, label.to_owned()));
        self.at(key, |form| {
            edit(form, ui, value);
            form.note_problems_on_row();
        });
        self.label = outer;
        if *value != before {
            self.did(format!("change {label}"));
        }
    }

    fn note_problems_on_row(&mut self) {
        if self.problems_here().next().is_some() {
            self.on_row.push(self.path.clone());
        }
    }

    /// Gives a control its row's label, for screen readers.
    pub fn named(&self, response: Response) -> Response {
        widgets::named(response, &self.label)
    }

    /// A row whose editor flows from left to right.
    pub fn field<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        field: Field,
        value: &mut T,
        edit: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) {
        self.listing(ui, field, value, edit, |_, _, _| {});
    }

    /// A row with the button that adds to a list, and the list's items under it.
    pub fn listing<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        Field(key, label, help): Field,
        value: &mut T,
        add: impl FnOnce(&mut Self, &mut Ui, &mut T),
        items: impl FnOnce(&mut Self, &mut Ui, &mut T),
    ) {
        let outer = self.keyless_depth;
        self.keyless_depth = key.is_empty().then_some(self.path.0.len()).or(outer);
        self.inline(ui, key, label, value, |form, ui, value| {
            form.block(ui, (key, label), |form, ui| {
                form.row(ui, 0.0, |_, ui| field_label(ui, label, help), |form, ui| add(form, ui, value));
                items(form, ui, value);
            });
        });
        self.keyless_depth = outer;
    }

    /// Whether the block being drawn is unfolded. It unfolds to show a field that is being gone to.
    pub fn is_open(&self, ui: &Ui, starts_open: bool) -> bool {
        if self.revealing().is_some() && self.holds_revealed() {
            set_open(ui, ui.id(), true);
        }
        is_unfolded(ui, starts_open)
    }

    /// The same for an item of a list, which is in sight even when it is folded.
    pub fn is_item_open(&self, ui: &Ui, starts_open: bool) -> bool {
        if self.revealing() == Some(&self.path.0) {
            is_unfolded(ui, starts_open)
        } else {
            self.is_open(ui, starts_open)
        }
    }

    /// The field of this asset that is being gone to, for the moment that takes.
    pub fn revealing(&self) -> Option<&'a [Segment]> {
        if self.view.reveal?.frames > 0 { self.revealed } else { None }
    }

    /// Whether what is being drawn stands for that field.
    fn claims(&self, path: &[Segment]) -> bool {
        if self.keyless_depth == Some(self.path.0.len()) { path == self.path.0 } else { path.starts_with(&self.path.0) }
    }

    fn holds_revealed(&self) -> bool {
        !self.path.is_empty() && self.revealed.is_some_and(|path| path.starts_with(&self.path.0))
    }

    /// Draws something at the current path, then its problems, and lights it up if it is gone to.
    pub fn block(
        &mut self,
        ui: &mut Ui,
        salt: impl std::hash::Hash + std::fmt::Debug,
        contents: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.block_dyn(ui, ui.id().with(salt), Box::new(contents));
    }

    fn block_dyn(&mut self, ui: &mut Ui, id: egui::Id, contents: Contents<'_, 'a>) {
        let backdrop = ui.painter().add(Shape::Noop);
        // An id of its own, so that a message appearing above a field does not take its focus.
        let shown = ui.scope_builder(UiBuilder::new().id(id), |ui| {
            contents(self, ui);
            self.problem_row(ui);
        });
        if !self.has_revealed && self.holds_revealed() && self.revealed.is_some_and(|path| self.claims(path)) {
            self.has_revealed = true;
            let rect = shown.response.rect.expand2(vec2(4.0, 2.0));
            ui.painter()
                .set(backdrop, Shape::rect_stroke(rect, RADIUS, (1.5, palette(ui).accent), egui::StrokeKind::Outside));
            if self.revealing().is_some() {
                ui.scroll_to_rect(rect.with_max_y(rect.bottom().min(rect.top() + 7.0 * ROW)).expand(8.0), None);
            }
        }
    }

    /// Two cells. Returns the room that was reserved at the right.
    pub fn row(
        &mut self,
        ui: &mut Ui,
        reserved: f32,
        label: impl FnOnce(&mut Self, &mut Ui),
        value: impl FnOnce(&mut Self, &mut Ui),
    ) -> Rect {
        self.row_dyn(ui, reserved, Box::new(label), Box::new(value))
    }

    fn row_dyn(&mut self, ui: &mut Ui, reserved: f32, label: Contents<'_, 'a>, value: Contents<'_, 'a>) -> Rect {
        let line = Rect::from_min_size(ui.cursor().min, vec2(ui.max_rect().right() - ui.cursor().left(), ROW));
        let split = self.values_left.max(line.left() + 72.0);
        let (values_right, across) =
            ((line.right() - reserved).max(split + 60.0), Layout::left_to_right(Align::Center));
        let id = ui.next_auto_id();
        self.on_row.clear();
        let cell = |name: &str, rect: Rect, layout| UiBuilder::new().id(id.with(name)).max_rect(rect).layout(layout);
        (self.row_right, self.label_right) = (values_right, line.left());
        label(self, &mut ui.new_child(cell("label", line.with_max_x(split - 6.0), across)));
        let (mut room, pushed) = (line.with_min_x(split).with_max_x(values_right), self.label_right + 6.0);
        if pushed > split + 0.5 {
            let below = room.translate(vec2(0.0, ROW + theme::GAP));
            room = if values_right - pushed >= LEAST_FOR_VALUES { room.with_min_x(pushed) } else { below };
        }
        let mut values = ui.new_child(cell("value", room, across.with_main_wrap(true)));
        value(self, &mut values);
        ui.advance_cursor_after_rect(line.with_max_y(values.min_rect().bottom().max(line.bottom())));
        for path in std::mem::take(&mut self.on_row) {
            let outer = std::mem::replace(&mut self.path, path);
            self.problem_row(ui);
            self.path = outer;
        }
        line.with_min_x(values_right)
    }

    /// The width for a name in the label column. A long one pushes the row's values to the right, or under it.
    pub fn take_label_room(&mut self, ui: &Ui, wanted: f32) -> f32 {
        let left = ui.cursor().left();
        let width = wanted.min(self.row_right - left).max(ui.available_width());
        self.label_right = left + width;
        width
    }

    pub fn problems_here(&self) -> impl Iterator<Item = &'a Diagnostic> {
        self.problems.iter().copied().filter(|problem| self.claims(&problem.path.0))
    }

    fn problem_row(&mut self, ui: &mut Ui) {
        if !self.path.is_empty() && self.problems_here().next().is_some() {
            let margin = (self.values_left - ui.cursor().left()).max(0.0);
            ui.horizontal_top(|ui| {
                ui.add_space(margin);
                ui.vertical(|ui| self.show_problems(ui));
            });
        }
    }

    pub fn show_problems(&mut self, ui: &mut Ui) {
        let here: Vec<_>;
        (here, self.problems) = self.problems.iter().partition(|problem| self.claims(&problem.path.0));
        here.into_iter().for_each(|problem| show_problem(ui, self.view, problem));
    }
}

pub fn set_open(ui: &Ui, block: egui::Id, is_open: bool) {
    ui.data_mut(|data| data.insert_temp(block.with("open"), is_open));
    ui.ctx().request_repaint();
}

/// Lays buttons out from the right, in the room that a row reserved.
pub fn at_the_right<R>(ui: &mut Ui, room: Rect, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    buttons(&mut ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::right_to_left(Align::Center))))
}

pub fn indented(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::NONE.inner_margin(egui::Margin { left: INDENT as i8 + 2, ..Default::default() }).show(ui, contents);
}

pub fn field_label(ui: &mut Ui, label: &str, help: &str) {
    widgets::one_line(ui, label, theme::body(), palette(ui).label).on_hover_text(help);
}

fn is_unfolded(ui: &Ui, at_first: bool) -> bool {
    ui.data_mut(|data| *data.get_temp_mut_or(ui.id().with("open"), at_first))
}
