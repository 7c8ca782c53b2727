//! A search as a form: its role and metric, and its slots with their effects and prices.

use egui::{Align, Layout, Ui, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::View;
use intents::plan::Plan;
use widgets::theme::{self, ROW};

use super::pickers;
use super::questions::{self, Question, name_field, role_row};
use super::settings::{row, runs_row};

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

/// Laid out from the right.
fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> bool) -> bool {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), contents).inner
}

/// False if the slot is removed.
fn slot_heading(ui: &mut Ui, name: &mut Name, pick: &mut u32, names: &[Name]) -> bool {
    line(ui, |ui| {
        let is_kept = !widgets::icon_button(ui, icon::TRASH, &format!("Remove the slot {name}")).clicked();
        let mut most = f64::from(*pick);
        widgets::named(widgets::number_field(ui, &mut most, true).response, &format!("Pick of {name}"))
            .on_hover_text("The most that a build takes from this slot");
        *pick = most as u32;
        widgets::subdued(ui, "Pick up to");
        let is_taken = |typed: &str| names.iter().any(|held| held != name && held.matches(&typed.into()));
        if let Some(new) = name_field(ui, name, "Name of the slot", ui.available_width(), is_taken) {
            *name = new;
        }
        is_kept
    })
}

fn slot_effects(
    ui: &mut Ui,
    view: &View,
    slot: &Name,
    effects: &mut Vec<EffectName>,
    prices: &mut Map<EffectName, Number>,
) {
    effects.retain(|effect| {
        line(ui, |ui| {
            let is_kept = !widgets::icon_button(ui, icon::X, &format!("Remove {effect}")).clicked();
            let written = prices.find(effect).map_or(0.0, |price| price.0);
            let mut price = written;
            widgets::named(widgets::number_field(ui, &mut price, false).response, &format!("Price of {effect}"))
                .on_hover_text("Its price");
            if price != written {
                prices.set(effect.clone(), Number(price));
            }
            ui.label(egui::RichText::new(icon::COINS).color(view.palette.label));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (glyph, color) = match view.project.bundle.get::<Effect>(effect) {
                    Some(_) => view.palette.kind(Kind::Effect),
                    None => view.palette.severity(Severity::Error),
                };
                ui.label(egui::RichText::new(glyph).color(color));
                widgets::one_line(ui, effect.as_str(), theme::body(), view.palette.text);
            });
            is_kept
        })
    });
    let button =
        widgets::named(widgets::quiet_button(ui, icon::PLUS, "Add effects"), &format!("Add effects to {slot}"));
    for added in pickers::effects(view, &button) {
        if !effects.iter().any(|held| held.matches(&added)) {
            effects.push(added);
        }
    }
}
