//! One name in the middle, with what acts on it at the left and what it acts on at the right, a card for each verb.

use std::sync::Arc;

use egui::epaint::CubicBezierShape;
use egui::{Color32, FontId, Id, Pos2, Rect, Response, Sense, Shape, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use gasworks_core::authoring::Referent;
use gasworks_project::refactor::relationships::{Group, Neighbourhood};
use intents::{Command, Intent, View};
use widgets::theme::{self, GAP, PADDING, RADIUS, ROW};
use widgets::{Picture, Same};

use super::{Memory, looks};

const PICTURE: Picture = Picture("relationships");
/// Of the height under the heading. The table has the rest.
const SHARE: f32 = 0.56;
const WIRE: f32 = 28.0;
const WIDEST_CARD: f32 = 460.0;
const MOST_LINES: usize = 4;
const MARGIN: f32 = 5.0;
const ICON: f32 = 18.0;
/// Kept free for "+12" on a card's last line.
const COUNT_WIDTH: f32 = 46.0;

/// Its parts are placed from its own corner.
struct Card {
    group: usize,
    rect: Rect,
    title: Rect,
    /// Of the first few of its group's names.
    names: Vec<Rect>,
    rest: Option<Rect>,
}

struct Layout {
    size: Vec2,
    centre: Rect,
    cards: Vec<Card>,
}

fn words(name: Option<&Referent>) -> &str {
    name.map_or("Project settings", |name| name.name().as_str())
}

fn width_in(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER).size().x.ceil() + 2.0 * MARGIN + 1.0
}

impl Card {
    /// Names flow on after the title, for so many lines.
    fn new(ui: &Ui, index: usize, group: &Group, width: f32, lines: usize) -> Self {
        let title =
            Rect::from_min_size(Pos2::ZERO, vec2(width_in(ui, &group.title(), theme::strong(theme::TEXT)), ROW));
        let (mut names, mut last) = (Vec::new(), title);
        for (place, name) in group.names.iter().enumerate() {
            let wanted = (width_in(ui, words(name.as_ref()), theme::body()) + ICON).min(width);
            let spare = if place + 1 < group.names.len() { COUNT_WIDTH } else { 0.0 };
            let is_last_line = |top: f32| top >= (lines - 1) as f32 * ROW;
            let fits_beside = last.right() + wanted + if is_last_line(last.top()) { spare } else { 0.0 } <= width;
            if fits_beside {
                last = Rect::from_min_size(last.right_top(), vec2(wanted, ROW));
            } else if is_last_line(last.top()) && !names.is_empty() {
                break;
            } else {
                last = Rect::from_min_size(pos2(0.0, last.bottom()), vec2(wanted, ROW));
            }
            names.push(last);
        }
        let corner = if last.right() + COUNT_WIDTH <= width { last.right_top() } else { pos2(0.0, last.bottom()) };
        let rest = (names.len() < group.names.len()).then(|| Rect::from_min_size(corner, vec2(COUNT_WIDTH, ROW)));
        let rect = Rect::from_min_size(Pos2::ZERO, vec2(width, rest.unwrap_or(last).bottom()));
        Self { group: index, rect, title, names, rest }
    }
}

impl Layout {
    /// With as many lines on each card as fit the room.
    fn fitting(ui: &Ui, centre: &Referent, around: &Neighbourhood, room: Vec2) -> Self {
        let mut layouts = (2..=MOST_LINES).rev().map(|lines| Self::new(ui, centre, around, room.x, lines));
        layouts.find(|layout| layout.size.y <= room.y).unwrap_or_else(|| Self::new(ui, centre, around, room.x, 1))
    }

    fn new(ui: &Ui, centre: &Referent, around: &Neighbourhood, width: f32, lines: usize) -> Self {
        let wanted = width_in(ui, centre_words(centre), theme::strong(theme::TEXT)) + ICON + 2.0 * MARGIN;
        let middle = wanted.min(width * 0.28);
        let card_width = ((width - middle) / 2.0 - WIRE - PADDING).clamp(3.0 * ROW, WIDEST_CARD).floor();
        let wire = ((width - middle) / 2.0 - card_width - PADDING).clamp(WIRE, 3.0 * WIRE);
        let groups = around.groups.iter().enumerate();
        let mut cards: Vec<Card> =
            groups.map(|(index, group)| Card::new(ui, index, group, card_width, lines)).collect();
        let height_of = |is_incoming: bool| -> f32 {
            let side = cards.iter().filter(|card| around.groups[card.group].is_incoming == is_incoming);
            side.map(|card| card.rect.height() + GAP).sum()
        };
        let heights = [height_of(true), height_of(false)];
        let size = vec2(width, heights[0].max(heights[1]).max(2.0 * ROW) + 2.0 * GAP);
        let centre = Rect::from_center_size((size / 2.0).to_pos2(), vec2(middle, ROW + 2.0 * GAP));
        let mut tops = heights.map(|height| (size.y - height + GAP) / 2.0);
        for card in &mut cards {
            let side = usize::from(!around.groups[card.group].is_incoming);
            let left = [centre.left() - wire - card_width, centre.right() + wire][side];
            card.rect = card.rect.translate(vec2(left, tops[side]).round());
            tops[side] += card.rect.height() + GAP;
        }
        Self { size, centre, cards }
    }
}

/// The heading above has a tag in full.
fn centre_words(centre: &Referent) -> &str {
    if let Referent::Tag(tag) = centre { tag.leaf() } else { centre.name().as_str() }
}

pub fn show(ui: &mut Ui, view: &View, centre: &Referent, around: &Arc<Neighbourhood>, memory: &mut Memory) {
    let room = vec2(ui.available_width(), (ui.available_height() * SHARE).floor());
    let key = (Same(around.clone()), room, ui.ctx().pixels_per_point());
    let layout =
        widgets::memoised(ui.ctx(), Id::new("relation cards"), key, || Layout::fitting(ui, centre, around, room));
    let area = egui::ScrollArea::vertical().id_salt(centre.name().key()).max_height(room.y).auto_shrink([false, true]);
    let shown = area.min_scrolled_height(0.0).animated(false).show(ui, |ui| {
        let (whole, background) = ui.allocate_exact_size(layout.size, Sense::CLICK);
        PICTURE.menu(&background);
        let (corner, middle) = (whole.min.to_vec2(), layout.centre.translate(whole.min.to_vec2()));
        for card in &layout.cards {
            let group = &around.groups[card.group];
            wire(ui, card.rect.translate(corner), middle, group.is_incoming, looks::of_verb(view, group.verb));
            show_card(ui, view, card, corner, group, memory);
        }
        show_centre(ui, view, middle, centre, memory);
        widgets::scroll_to_focus(ui);
    });
    PICTURE.area(ui, shown.inner_rect);
    // In the row of the search field that follows, since the diagram's own corners may be taken.
    let place =
        Rect::from_min_size(pos2(shown.inner_rect.right() - ROW - PADDING, ui.cursor().top() + 2.0), Vec2::splat(ROW));
    PICTURE.button(&mut ui.new_child(egui::UiBuilder::new().max_rect(place)));
}

fn wire(ui: &Ui, card: Rect, centre: Rect, is_incoming: bool, color: Color32) {
    // Wires meet the centre in the order of their cards, so that their arrows do not lie on each other.
    let level = centre.center().y + ((card.center().y - centre.center().y) / 10.0).clamp(-ROW / 2.0, ROW / 2.0);
    let [from, tip] = if is_incoming {
        [card.right_center(), pos2(centre.left(), level)]
    } else {
        [pos2(centre.right(), level), card.left_center()]
    };
    let to = tip - vec2(6.0, 0.0);
    let bend = vec2((to.x - from.x) * 0.6, 0.0);
    let points = [from, from + bend, to - bend, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, (1.2, color)));
    ui.painter().add(Shape::convex_polygon(vec![tip, to + vec2(0.0, 3.5), to - vec2(0.0, 3.5)], color, (0.0, color)));
}

/// Something to click, lit while it is chosen or pointed at.
fn spot(ui: &Ui, view: &View, rect: Rect, id: Id, name: &str, is_chosen: bool) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(
            rect.shrink(1.0),
            RADIUS,
            if is_chosen { view.palette.selected } else { view.palette.hover },
        );
    }
    response
}

fn paint_name(ui: &Ui, view: &View, rect: Rect, name: Option<&Referent>, text: &str, font: FontId) {
    let ((glyph, color), start) = (looks::of_name(view, name), rect.left_center() + vec2(MARGIN, 0.0));
    widgets::paint_line(ui, start, ROW, glyph, theme::body(), color);
    widgets::paint_line(ui, start + vec2(ICON, 0.0), rect.width() - ICON - MARGIN, text, font, view.palette.text);
}

fn show_centre(ui: &Ui, view: &View, rect: Rect, centre: &Referent, memory: &mut Memory) {
    ui.painter().rect(rect, RADIUS, view.palette.raised, (1.5, view.palette.accent), egui::StrokeKind::Outside);
    let name = looks::in_words(view, centre);
    let response =
        spot(ui, view, rect, Id::new("centre of relations"), &format!("Centre: {name}"), memory.picked.is_none());
    paint_name(
        ui,
        view,
        rect.shrink2(vec2(MARGIN, 0.0)),
        Some(centre),
        centre_words(centre),
        theme::strong(theme::TEXT),
    );
    if response.on_hover_text(name).clicked() {
        memory.picked = None;
        memory.table.deselect();
    }
}

fn show_card(ui: &Ui, view: &View, card: &Card, corner: Vec2, group: &Group, memory: &mut Memory) {
    let (rect, key, title) = (card.rect.translate(corner), (group.verb, group.is_incoming), group.title());
    let (placed, id) = (|part: Rect| part.translate(rect.min.to_vec2()), Id::new(("relation card", key)));
    let (color, is_only) = (looks::of_verb(view, group.verb), memory.only == Some(key));
    let outline = if is_only { view.palette.accent } else { view.palette.line };
    ui.painter().rect(rect, RADIUS, view.palette.raised, (1.0, outline), egui::StrokeKind::Inside);

    let left_out = format!("+{}", group.names.len() - card.names.len());
    let heads = [
        (Some(card.title), &title, theme::strong(theme::TEXT), color),
        (card.rest, &left_out, theme::body(), view.palette.label),
    ];
    for (part, text, font, ink) in heads {
        let Some(part) = part.map(placed) else { continue };
        let name = if *text == title { format!("Group {title}") } else { format!("{title} {text}") };
        let response = spot(ui, view, part, id.with(text), &name, is_only && *text == title);
        widgets::paint_line(ui, part.left_center() + vec2(MARGIN, 0.0), part.width() - MARGIN, text, font, ink);
        if response.on_hover_text(if is_only { "List all groups again" } else { "List only these below" }).clicked() {
            memory.only = if is_only { None } else { Some(key) };
        }
    }
    for (place, (part, name)) in card.names.iter().zip(&group.names).enumerate() {
        let (part, name) = (placed(*part), name.as_ref());
        let said = name.map_or(words(None).to_owned(), |name| looks::in_words(view, name));
        let is_picked = name.zip(memory.picked.as_ref()).is_some_and(|(name, picked)| name.matches(picked));
        let response = spot(ui, view, part, id.with(place), &format!("{title} {said}"), is_picked).on_hover_text(said);
        paint_name(ui, view, part, name, words(name), theme::body());
        let Some(name) = name else {
            if response.clicked() {
                view.run(Command::ProjectSettings);
            }
            continue;
        };
        if response.double_clicked() {
            view.ask(Intent::Usages(name.clone()));
        } else if response.clicked() {
            memory.picked = Some(name.clone());
            memory.table.deselect();
        }
        widgets::context_menu(&response, |ui| looks::menu(ui, view, name));
    }
}
