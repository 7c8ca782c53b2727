//! A search as a form: its role and metric, and its slots with their effects and prices.

use egui::{Align, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::plan::Plan;
use intents::{Intent, View};
use widgets::theme::{self, ROW};

use super::pickers;
use super::questions::{self, Question, name_field, role_row};
use super::settings::{row, runs_row};

/// The widths of the last two columns of a slot's effects.
const PRICE: f32 = 84.0;
const CROSS: f32 = ROW;
/// Of a pick's field, with the gaps round it.
const PICK_WIDTH: f32 = 66.0;

impl Question for Search {
    const NOUN: &str = "search";
    const FIRST_NAME: &str = "builds";

    fn all(scenario: &Scenario) -> &Map<Name, Self> {
        &scenario.searches
    }

    fn all_mut(scenario: &mut Scenario) -> &mut Map<Name, Self> {
        &mut scenario.searches
    }

    fn chosen(plan: &mut Plan) -> &mut Option<Name> {
        &mut plan.search
    }

    fn fresh(scenario: &Scenario) -> Option<Self> {
        let slots = [("items".into(), BuildSlot::default())].into_iter().collect();
        let is_time = scenario.metrics.first().is_some_and(|(_, metric)| metric.to_string().trim() == "time");
        let best = if is_time { Best::Lowest } else { Best::Highest };
        Some(Self { role: scenario.actors.names().next()?.clone(), slots, best, ..Self::default() })
    }
}

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    questions::settings(ui, view, plan, scenario, |ui, search: &mut Search| {
        let Search { role, slots, prices, budget, metric, best, runs } = search;
        role_row(ui, "Role", role, scenario);
        row(ui, "Metric", |ui| {
            if let Some(picked) = pickers::metric(ui, metric.as_ref().or(scenario.metrics.names().next()), scenario) {
                *metric = Some(picked);
            }
        });
        row(ui, "Best", |ui| {
            let options =
                [(Best::Highest, "Highest", "As of damage"), (Best::Lowest, "Lowest", "As of a time to kill")];
            widgets::named(widgets::choice(ui, best, &options), "Best");
        });
        runs_row(ui, runs, "The most seeds for one build. Those that fall behind get fewer.");
        row(ui, "Budget", |ui| budget_field(ui, budget, prices));
        let (names, before): (Vec<Name>, _) = (slots.names().cloned().collect(), slots.clone());
        let mut place = 0..;
        slots.retain_mut(|(name, slot)| {
            ui.separator();
            ui.push_id(place.next(), |ui| {
                let is_kept = slot_heading(ui, name, &mut slot.pick, &names);
                slot_effects(ui, view, name, &mut slot.effects, prices);
                is_kept
            })
            .inner
        });
        let offers = |slots: &Map<Name, BuildSlot>, effect: &EffectName| {
            slots.iter().flat_map(|(_, slot)| &slot.effects).any(|offered| offered.matches(effect))
        };
        prices.retain(|(effect, _)| offers(slots, effect) || !offers(&before, effect));
        ui.separator();
        if widgets::quiet_button(ui, icon::PLUS, "Add a slot").clicked() {
            let name = free_name("slot", |name| slots.find(name).is_some());
            slots.push((name, BuildSlot::default()));
        }
        // A file may have these, and one that is misspelt is an error.
        prices.retain(|(effect, _)| {
            offers(slots, effect)
                || !widgets::chip(ui, &format!("Price of {effect}, in no slot"), view.palette.label).is_removed
        });
    });
}

fn budget_field(ui: &mut Ui, budget: &mut Option<Number>, prices: &Map<EffectName, Number>) {
    let Some(most) = budget else {
        if widgets::quiet_button(ui, icon::PLUS, "Add a budget")
            .on_hover_text("The most that a build may cost")
            .clicked()
        {
            *budget = Some(Number(2.0 * prices.iter().map(|(_, price)| price.0).fold(1.0, f64::max)));
        }
        return;
    };
    widgets::named(widgets::number_field(ui, &mut most.0, false).response, "Budget");
    if widgets::icon_button(ui, icon::X, "Remove the budget").clicked() {
        *budget = None;
    }
}

/// False if the slot is removed.
fn slot_heading(ui: &mut Ui, name: &mut Name, pick: &mut u32, names: &[Name]) -> bool {
    const PICK: &str = "Pick up to";
    let line = ui.horizontal(|ui| {
        let width = ui.available_width() - widgets::text_width(ui, PICK) - PICK_WIDTH - CROSS;
        if let Some(new) = name_field(ui, name, "Name of the slot", width, names) {
            *name = new;
        }
        widgets::subdued(ui, PICK);
        let mut most = f64::from(*pick);
        widgets::named(widgets::number_field(ui, &mut most, true).response, &format!("Pick of {name}"))
            .on_hover_text("The most that a build takes from this slot");
        *pick = most as u32;
        !widgets::icon_button(ui, icon::TRASH, &format!("Remove the slot {name}")).clicked()
    });
    line.inner
}

fn slot_effects(
    ui: &mut Ui,
    view: &View,
    slot: &Name,
    effects: &mut Vec<EffectName>,
    prices: &mut Map<EffectName, Number>,
) {
    // Column by column, so that Tab goes from one price to the next.
    let lines: Vec<Rect> = effects.iter().map(|_| ui.allocate_space(vec2(ui.available_width(), ROW)).1).collect();
    let mut part = |line: &Rect, from_right: std::ops::Range<f32>| {
        let room = Rect::from_x_y_ranges(
            (line.right() - from_right.end).max(line.left())..=line.right() - from_right.start,
            line.y_range(),
        );
        let builder = UiBuilder::new().id_salt((line.top() as i32 - lines[0].top() as i32, from_right.start as i32));
        ui.new_child(builder.max_rect(room).layout(Layout::left_to_right(Align::Center)))
    };
    for (effect, line) in effects.iter().zip(&lines) {
        let (ui, id) = (&mut part(line, CROSS + PRICE..f32::INFINITY), AssetId::new(Kind::Effect, effect.0.clone()));
        let exists = view.project.contains(&id);
        let (glyph, color) =
            if exists { view.palette.kind(Kind::Effect) } else { view.palette.severity(Severity::Error) };
        ui.label(RichText::new(glyph).color(color));
        let name = widgets::elided(ui, effect.as_str(), &theme::body(), ui.available_width()).into_owned();
        if widgets::named(ui.add_enabled(exists, egui::Link::new(name)), &format!("Open {effect}")).clicked() {
            view.ask(Intent::Open(id));
        }
    }
    for (effect, line) in effects.iter().zip(&lines) {
        let (ui, written) = (&mut part(line, CROSS..CROSS + PRICE), prices.find(effect).map_or(0.0, |price| price.0));
        let mut price = written;
        ui.label(RichText::new(icon::COINS).color(view.palette.label));
        let field = widgets::number_cell(ui, &mut price, false, ui.available_width() - theme::GAP).response;
        widgets::named(field, &format!("Price of {effect}")).on_hover_text("Its price");
        if price != written {
            prices.set(effect.clone(), Number(price));
        }
    }
    let mut lines_left = lines.iter();
    effects.retain(|effect| {
        let cross = |line| widgets::icon_button(&mut part(line, 0.0..CROSS), icon::X, &format!("Remove {effect}"));
        !lines_left.next().map(cross).is_some_and(|cross| cross.clicked())
    });
    let button =
        widgets::named(widgets::quiet_button(ui, icon::PLUS, "Add effects"), &format!("Add effects to {slot}"));
    for added in pickers::effects(view, &button) {
        if !effects.iter().any(|held| held.matches(&added)) {
            effects.push(added);
        }
    }
}
