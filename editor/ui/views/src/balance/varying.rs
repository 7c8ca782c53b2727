//! What a sweep varies, its target, and the sweeps that its scenario has saved.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Knob, MOST_AXES};
use gasworks_analysis::report::tidy;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::View;
use intents::plan::Plan;
use widgets::theme::ROW;

use super::pickers::{self, Varied};
use super::settings::{drop_down, row};
use super::sweep::Results;

pub fn settings(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    for axis in 0..(plan.sweep.vary.len() + 1).min(MOST_AXES) {
        ui.push_id(axis, |ui| varied(ui, view, &mut plan.sweep.vary, axis, scenario));
    }
    if plan.asks_for_a_sweep() {
        let typical = || Results::of(view, &view.lab.plan, scenario)?.typical();
        target(ui, &mut plan.sweep.target, || typical().unwrap_or(1.0));
    }
    saved(ui, view, plan, scenario);
}

fn varied(ui: &mut Ui, view: &View, all: &mut Vec<Vary>, axis: usize, scenario: &Scenario) {
    let (bundle, label) = (&view.project.bundle, ["Across", "Down", "Panels"][axis]);
    let name = match all.get(axis) {
        None => if axis == 0 { "Choose what to vary" } else { "Nothing" }.to_owned(),
        Some(Vary::Parameter { name, .. } | Vary::Role { name, .. }) => name.to_string(),
        Some(Vary::Field { asset, field, .. }) => {
            Knob::find(bundle, asset, field).map_or_else(|_| format!("{}.{field}", asset.name), |knob| knob.words())
        }
    };
    row(ui, label, |ui| {
        let button = drop_down(ui, label, &name, if axis < all.len() { ROW + 6.0 } else { 0.0 });
        let picked = pickers::varied(view, &button, true).map(|picked| match picked {
            Varied::Number(knob) => Plan::vary(bundle, &knob),
            Varied::Role(name) => Vary::Role {
                actors: scenario.actors.find(&name).and_then(|actor| actor.parent.clone()).into_iter().collect(),
                name,
            },
        });
        if picked.is_some()
            || (axis < all.len() && widgets::icon_button(ui, icon::X, &format!("Stop varying {name}")).clicked())
        {
            all.splice(axis..(axis + 1).min(all.len()), picked);
        }
    });
    match all.get_mut(axis) {
        None => {}
        Some(Vary::Parameter { values, .. } | Vary::Field { values, .. }) => row(ui, "Values", |ui| {
            let field = ui.add(widgets::text_field(values, "1..18 or 10,20,50", ui.available_size_before_wrap().x));
            widgets::named(field, &format!("Values {}", label.to_lowercase()))
                .on_hover_text("A range, 1..18; one with a step, 0..1:0.25; or a list, 10,20,50");
        }),
        Some(Vary::Role { actors, .. }) => pickers::actors_row(ui, view, actors),
    }
    if let Some(Vary::Field { asset, .. }) =
        all.get(axis).filter(|_| !all.iter().any(|vary| matches!(vary, Vary::Role { .. })))
    {
        pickers::caution_unless_reached(ui, view, asset);
    }
}

fn target(ui: &mut Ui, target: &mut Option<(Number, Number)>, typical: impl Fn() -> f64) {
    row(ui, "Target", |ui| match target {
        Some((low, high)) => {
            widgets::named(widgets::number_field(ui, &mut low.0, false).response, "Lowest on target");
            widgets::subdued(ui, "to");
            widgets::named(widgets::number_field(ui, &mut high.0, false).response, "Highest on target");
            target.take_if(|_| widgets::icon_button(ui, icon::X, "Remove the target").clicked());
        }
        None => {
            let round = |value: f64| Number(tidy(format!("{value:.1e}").parse().unwrap_or(value)));
            let button = widgets::quiet_button(ui, icon::PLUS, "Add a target")
                .on_hover_text("The range that the metric should be in");
            *target = button.clicked().then(|| (round(typical() * 0.9), round(typical() * 1.1)));
        }
    });
}

fn saved(ui: &mut Ui, view: &View, plan: &mut Plan, scenario: &Scenario) {
    if scenario.sweeps.is_empty() && plan.sweep.vary.is_empty() {
        return;
    }
    let owner = plan.scenario.clone();
    let edit = |label: String, change: Box<dyn FnOnce(&mut Scenario)>| {
        let owner = owner.clone();
        view.edit(format!("{label} in {owner}"), move |project| project.update(owner, change));
    };
    row(ui, "Saved", |ui| {
        for (name, sweep) in scenario.sweeps.iter() {
            let color = if *sweep == plan.sweep { view.palette.accent } else { view.palette.label };
            let chip = widgets::chip(ui, name.as_str(), color);
            if chip.is_removed {
                let name = name.clone();
                edit(
                    format!("remove the sweep {name}"),
                    Box::new(move |scenario| scenario.sweeps.retain(|(held, _)| *held != name)),
                );
            } else if chip.response.on_hover_text("Open this sweep").clicked() {
                (plan.sweep, plan.saved_as) = (sweep.clone(), Some(name.clone()));
            }
        }
        if plan.sweep.vary.is_empty() || scenario.sweeps.iter().any(|(_, sweep)| *sweep == plan.sweep) {
            return;
        }
        let opened = plan.saved_as.clone().filter(|name| scenario.sweeps.find(name).is_some());
        let updated = opened.filter(|name| {
            widgets::quiet_button(ui, icon::FLOPPY_DISK, &format!("Update {}", widgets::shortened(name.as_str(), 18)))
                .clicked()
        });
        let is_new = widgets::quiet_button(ui, icon::PLUS, "Save with the scenario").clicked();
        let varied = plan.sweep.vary.iter().map(|vary| match vary {
            Vary::Parameter { name, .. }
            | Vary::Role { name, .. }
            | Vary::Field { asset: AssetId { name, .. }, .. } => name.as_str(),
        });
        let fresh = || {
            free_name(&format!("by_{}", varied.collect::<Vec<_>>().join("_and_")), |name| {
                scenario.sweeps.find(name).is_some()
            })
        };
        if let Some(name) = updated.or(is_new.then(fresh)) {
            let sweep = plan.sweep.clone();
            plan.saved_as = Some(name.clone());
            edit(format!("save the sweep {name}"), Box::new(move |scenario| scenario.sweeps.set(name, sweep)));
        }
    });
}
