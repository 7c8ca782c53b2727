//! Choosing, adding, naming and removing a scenario's searches and matchups. They are edited in the scenario itself.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::*;
use gasworks_project::free_name;
use intents::View;
use intents::plan::Plan;
use widgets::theme::ROW;

use super::settings::{drop_down, remark, row};

pub trait Question: Clone + PartialEq + 'static {
    const NOUN: &str;
    const FIRST_NAME: &str;

    fn all(scenario: &Scenario) -> &Map<Name, Self>;
    fn all_mut(scenario: &mut Scenario) -> &mut Map<Name, Self>;
    /// The name of the one on show.
    fn chosen(plan: &mut Plan) -> &mut Option<Name>;
    /// `None` if the scenario has too few actors.
    fn fresh(scenario: &Scenario) -> Option<Self>;
}

fn edit<Q: Question>(
    view: &View,
    plan: &Plan,
    verb: &str,
    name: &Name,
    change: impl FnOnce(&mut Map<Name, Q>) + 'static,
) {
    let owner = plan.scenario.clone();
    view.edit(format!("{verb} the {} {name} in {owner}", Q::NOUN), move |project| {
        project.update(owner, |scenario| change(Q::all_mut(scenario)));
    });
}

fn add<Q: Question>(view: &View, plan: &mut Plan, scenario: &Scenario, fresh: Q) {
    let name = free_name(Q::FIRST_NAME, |name| Q::all(scenario).find(name).is_some());
    *Q::chosen(plan) = Some(name.clone());
    edit(view, plan, "add", &name.clone(), move |all| all.push((name, fresh)));
}

/// For a scenario that has none. It leads to those that do.
pub fn offer_first<Q: Question>(
    ui: &mut Ui,
    view: &View,
    plan: &mut Plan,
    scenario: &Scenario,
    glyph: &str,
    advice: &str,
) {
    let fresh = Q::fresh(scenario);
    let advice =
        if fresh.is_some() { advice.to_owned() } else { format!("{advice} Give the scenario more actors first.") };
    widgets::empty_state(ui, glyph, &format!("{} has no {}", plan.scenario, Q::NOUN), &advice, |ui| {
        if widgets::primary_button(ui, &format!("New {}", Q::NOUN), fresh.is_some()).clicked()
            && let Some(fresh) = fresh
        {
            add(view, plan, scenario, fresh);
        }
        for (name, _) in view.project.bundle.all().filter(|(_, other)| !Q::all(other).is_empty()).take(3) {
            if widgets::quiet_button(ui, icon::ARROW_RIGHT, &format!("See that of {name}")).clicked() {
                plan.scenario = name.clone();
            }
        }
    });
}

/// The rows that choose one, and then its own `form`.
pub fn settings<Q: Question>(
    ui: &mut Ui,
    view: &View,
    plan: &mut Plan,
    scenario: &Scenario,
    form: impl FnOnce(&mut Ui, &mut Q),
) {
    let all = Q::all(scenario);
    let Some((name, written)) = intents::plan::chosen_among(all, Q::chosen(plan).as_ref()) else {
        return remark(ui, &format!("Once there is a {}, it is edited here.", Q::NOUN));
    };
    let label = capitalised(Q::NOUN);
    row(ui, &label, |ui| {
        let names: Vec<Name> = all.names().cloned().collect();
        let width = ui.available_size_before_wrap().x - 2.0 * (ROW + 6.0);
        if let Some(new) = name_field(ui, name, &format!("Name of the {}", Q::NOUN), width, &names) {
            *Q::chosen(plan) = Some(new.clone());
            let old = name.clone();
            edit(view, plan, "rename", name, move |all: &mut Map<Name, Q>| {
                if let Some(place) = all.position(&old) {
                    all[place].0 = new;
                }
            });
        }
        widgets::menu(&widgets::icon_button(ui, icon::CARET_DOWN, &format!("Another {}", Q::NOUN)), |ui| {
            for other in all.names() {
                if widgets::explained_item(ui, other.as_str(), "", other == name).clicked() {
                    *Q::chosen(plan) = Some(other.clone());
                }
            }
            ui.separator();
            for (words, fresh) in [("New", Q::fresh(scenario)), ("Duplicate this", Some(written.clone()))] {
                if let Some(fresh) = fresh
                    && ui.button(format!("{words} {}", Q::NOUN)).clicked()
                {
                    add(view, plan, scenario, fresh);
                }
            }
        });
        if widgets::icon_button(ui, icon::TRASH, &format!("Remove the {}", Q::NOUN)).clicked() {
            let gone = name.clone();
            edit(view, plan, "remove", name, move |all: &mut Map<Name, Q>| all.retain(|(held, _)| *held != gone));
        }
    });
    let mut edited = written.clone();
    ui.push_id(name, |ui| form(ui, &mut edited));
    if edited != *written {
        let key = name.clone();
        edit(view, plan, "change", name, move |all| all.set(key, edited));
    }
}

/// Returns the name that was entered, which is none of the other `names`.
pub fn name_field(ui: &mut Ui, name: &Name, label: &str, width: f32, names: &[Name]) -> Option<Name> {
    let is_taken = |typed: &str| names.iter().any(|held| held != name && held.matches(&typed.into()));
    let obstacle = |typed: &str| match typed {
        "" => Some("It needs a name".to_owned()),
        _ => is_taken(typed).then(|| "That name is taken".to_owned()),
    };
    let (field, entered) = widgets::name_field(ui, name.as_str(), width, obstacle);
    widgets::named(field, label);
    entered.map(|typed| typed.as_str().into())
}

/// One of the scenario's actors.
pub fn role_row(ui: &mut Ui, label: &str, role: &mut Name, scenario: &Scenario) {
    row(ui, label, |ui| {
        if let Some(picked) =
            super::pickers::one_of(&drop_down(ui, label, role.as_str(), 0.0), scenario.actors.names(), role)
        {
            *role = picked;
        }
    });
}
