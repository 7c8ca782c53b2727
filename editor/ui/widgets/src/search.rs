//! Search fields, fuzzy matching, and the popup that picks from a searchable list.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Response, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::theme::{POPUP_WIDTH, ROW, palette};
use crate::{Row, named, remembering, rows, text_field};

/// The items that match, best first. An empty search keeps them all, in order.
pub fn fuzzy<T>(search: &str, items: impl IntoIterator<Item = T>, text: impl Fn(&T) -> &str) -> Vec<T> {
    if search.trim().is_empty() {
        return items.into_iter().collect();
    }
    let pattern = Pattern::new(search, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let mut config = Config::DEFAULT;
    config.prefer_prefix = true;
    let (mut matcher, mut letters) = (Matcher::new(config), Vec::new());
    let scored = items
        .into_iter()
        .filter_map(|item| Some((pattern.score(Utf32Str::new(text(&item), &mut letters), &mut matcher)?, item)));
    let mut scored: Vec<_> = scored.collect();
    // Letters that are merely scattered through a name count only while nothing has the words themselves.
    let words = search.to_lowercase();
    let has_words =
        |(_, item): &(u32, T)| words.split_whitespace().all(|word| text(item).to_lowercase().contains(word));
    if scored.iter().any(has_words) {
        scored.retain(has_words);
    }
    scored.sort_by_key(|(score, item)| (std::cmp::Reverse(*score), text(item).len()));
    scored.into_iter().map(|(_, item)| item).collect()
}

pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32, id: egui::Id) -> Response {
    let glass = RichText::new(icon::MAGNIFYING_GLASS).color(palette(ui).label);
    named(ui.add(text_field(text, hint, width).prefix(glass).id(id)), hint)
}

pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Takes the up and down arrows to move a highlight round a list. Says whether they moved it.
pub fn arrow_through(ui: &Ui, highlighted: &mut usize, count: usize) -> bool {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    let step = presses(Key::ArrowDown) - presses(Key::ArrowUp);
    let count = count.max(1);
    *highlighted = ((*highlighted).min(count - 1) as isize + step).rem_euclid(count as isize) as usize;
    step != 0
}

/// What a picker remembers while it is open.
#[derive(Clone, Default)]
pub struct Picking {
    pub search: String,
    /// The keys of the rows whose children are hidden.
    pub closed: HashSet<String>,
    highlighted: usize,
    has_opened: bool,
}

pub trait Pickable {
    fn row(&self) -> Row<'_>;

    /// What stands for it in [`Picking::closed`].
    fn key(&self) -> String;
}

/// What a picker lists: a `Vec`, or a shared one if it is too long to make in every frame.
pub trait PickList {
    type Item: Pickable;

    fn items(&self) -> &[Self::Item];

    fn take(self, index: usize) -> Self::Item;
}

impl<T: Pickable> PickList for Vec<T> {
    type Item = T;

    fn items(&self) -> &[T] {
        self
    }

    fn take(mut self, index: usize) -> T {
        self.swap_remove(index)
    }
}

impl<T: Pickable + Clone> PickList for Arc<Vec<T>> {
    type Item = T;

    fn items(&self) -> &[T] {
        self
    }

    fn take(self, index: usize) -> T {
        self[index].clone()
    }
}

/// Opens under `button` when that is clicked. `list` gives the items for the search so far.
pub fn picker<L: PickList>(button: &Response, hint: &str, list: impl Fn(&Picking) -> L) -> Option<L::Item> {
    if !crate::wants_popup(button, button.clicked()) {
        return None;
    }
    let picked = pick_in(Popup::from_toggle_button_response(button).gap(2.0), button.clicked(), hint, list)?;
    Popup::close_all(&button.ctx);
    crate::return_focus(button);
    Some(picked)
}

/// As if `button` had been clicked.
pub fn open_picker(button: &Response) {
    let id = Popup::default_response_id(button);
    Popup::open_id(&button.ctx, id);
    start_picking(&button.ctx, id);
}

fn start_picking(ctx: &egui::Context, popup: egui::Id) {
    ctx.data_mut(|data| data.remove_temp::<Picking>(popup.with("picking")));
    crate::hold_keys(ctx);
}

/// A picker at a point of the screen, while `is_open`.
pub fn picker_at<L: PickList>(
    ui: &Ui,
    id: egui::Id,
    at: egui::Pos2,
    is_new: bool,
    is_open: &mut bool,
    hint: &str,
    list: impl Fn(&Picking) -> L,
) -> Option<L::Item> {
    pick_in(Popup::new(id, ui.ctx().clone(), at, ui.layer_id()).open_bool(is_open), is_new, hint, list)
}

fn pick_in<L: PickList>(popup: Popup, is_new: bool, hint: &str, list: impl Fn(&Picking) -> L) -> Option<L::Item> {
    let memory = popup.get_id().with("picking");
    if is_new {
        start_picking(popup.ctx(), popup.get_id());
    }
    let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(POPUP_WIDTH);
    crate::popup(popup, |ui| remembering(ui, memory, |ui, picking| picker_contents(ui, picking, hint, memory, list)))?
        .inner
}

fn picker_contents<L: PickList>(
    ui: &mut Ui,
    picking: &mut Picking,
    hint: &str,
    id: egui::Id,
    list: impl Fn(&Picking) -> L,
) -> Option<L::Item> {
    let mut listed = list(picking);
    let mut must_scroll = arrow_through(ui, &mut picking.highlighted, listed.items().len());
    let field = search_field(ui, &mut picking.search, hint, POPUP_WIDTH, id.with("search"));
    if field.changed() || !picking.has_opened {
        listed = list(picking);
        let items = listed.items();
        let best = |item: &L::Item| if picking.search.is_empty() { item.row().is_selected } else { !item.row().is_dim };
        let is_exact = |item: &L::Item| item.row().text.to_lowercase() == picking.search.trim().to_lowercase();
        picking.highlighted = items.iter().position(is_exact).or_else(|| items.iter().position(best)).unwrap_or(0);
        picking.has_opened = !ui.is_sizing_pass();
        must_scroll = true;
    }
    let items = listed.items();
    let mut picked = is_entered(&field).then_some(picking.highlighted);
    if picked.is_none() && !field.has_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
        field.request_focus();
    }
    // The height is fixed, so that the popup does not jump as the search narrows the list.
    ui.allocate_ui(vec2(POPUP_WIDTH, 9.5 * ROW), |ui| {
        if items.is_empty() {
            crate::subdued(ui, "Nothing matches.");
        }
        rows(ui, items.len(), must_scroll.then_some(picking.highlighted), |ui, index| {
            let mut row = items[index].row();
            if std::mem::replace(&mut row.is_selected, index == picking.highlighted) {
                row.marks.push((icon::CHECK, palette(ui).accent));
            }
            let shown = row.show(ui);
            if shown.is_toggled {
                crate::toggle_in(&mut picking.closed, items[index].key());
            } else if shown.is_chosen() {
                picked = Some(index);
            }
        });
    });
    let index = picked.filter(|index| *index < items.len())?;
    Some(listed.take(index))
}
