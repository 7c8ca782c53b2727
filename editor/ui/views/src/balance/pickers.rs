//! Choosing a scenario, an actor, a metric or a number.

use egui::{Response, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Knob, knobs, reached};
use gasworks_analysis::report::{counted, rounded};
use gasworks_core::authoring::*;
use intents::View;
use intents::plan::Plan;
use widgets::{Pickable, Row, Same};

use super::settings::{drop_down, row};

#[derive(Clone)]
struct Offer<T> {
    text: String,
    detail: String,
    icon: (&'static str, egui::Color32),
    value: T,
}

impl<T> Pickable for &Offer<T> {
    fn row(&self) -> Row<'_> {
        Row { detail: &self.detail, icon: Some(self.icon), ..Row::flat(&self.text) }
    }

    fn key(&self) -> String {
        self.text.clone()
    }
}

/// The offers are listed only while the list is open, and once for each state of the project.
fn pick<T: Clone + Send + Sync + 'static>(
    view: &View,
    button: &Response,
    hint: &str,
    offers: impl FnOnce() -> Vec<Offer<T>>,
) -> Option<T> {
    if !button.clicked() && !egui::Popup::is_id_open(&button.ctx, egui::Popup::default_response_id(button)) {
        return None;
    }
    let key = (Same(view.document.project().clone()), view.lab.plan.scenario.clone());
    let offers = widgets::memoised(&button.ctx, button.id.with("offers"), key, offers);
    let picked =
        widgets::picker(button, hint, |picking| widgets::fuzzy(&picking.search, offers.iter(), |offer| &offer.text));
    picked.map(|offer| offer.value.clone())
}

/// With nothing `chosen`, it is a button that adds one.
pub fn asset(ui: &mut Ui, view: &View, kind: Kind, chosen: Option<&Name>, label: &str) -> Option<Name> {
    let (glyph, color) = view.palette.kind(kind);
    let button = match chosen {
        Some(name) => drop_down(ui, label, name.as_str(), 0.0),
        None => widgets::icon_button(ui, icon::PLUS, label),
    };
    let offer = |name: &Name| Offer {
        text: name.to_string(),
        detail: String::new(),
        icon: (glyph, color),
        value: name.clone(),
    };
    pick(view, &button, &format!("Search {}s", kind.noun()), || view.project.bundle.names(kind).map(offer).collect())
}

/// One effect, or all those of a folder.
pub fn effects(view: &View, button: &Response) -> Vec<EffectName> {
    let offers = || {
        let (mut folders, mut singles) = (indexmap::IndexMap::<String, Vec<EffectName>>::new(), Vec::new());
        for id in view.project.ids().filter(|id| id.kind == Kind::Effect) {
            let (folder, value) = (view.project.folder(id).to_string(), vec![id.name.clone().into()]);
            folders.entry(folder.clone()).or_default().extend_from_slice(&value);
            singles.push(Offer {
                text: id.name.to_string(),
                detail: folder,
                icon: view.palette.kind(Kind::Effect),
                value,
            });
        }
        folders.retain(|folder, effects| !folder.is_empty() && effects.len() > 1);
        let whole = |(folder, value): (String, Vec<EffectName>)| {
            let (text, detail) = (format!("All in {folder}"), counted(value.len(), "effect"));
            Offer { text, detail, icon: (icon::FOLDER, view.palette.label), value }
        };
        folders.into_iter().map(whole).chain(singles).collect()
    };
    pick(view, button, "Search effects and folders", offers).unwrap_or_default()
}

pub fn actors_row(ui: &mut Ui, view: &View, actors: &mut Vec<ActorName>) {
    row(ui, "Actors", |ui| {
        actors.retain(|actor| !widgets::chip(ui, actor.as_str(), view.palette.kind(Kind::Actor).1).is_removed);
        let added = asset(ui, view, Kind::Actor, None, "Add an actor").map(ActorName::from);
        actors.extend(added.filter(|added| !actors.contains(added)));
    });
}

/// A menu under `button`. Returns what was picked.
pub fn one_of<'a>(button: &Response, names: impl Iterator<Item = &'a Name>, shown: &Name) -> Option<Name> {
    widgets::menu(button, |ui| {
        let is_clicked =
            |ui: &mut Ui, name: &Name| widgets::explained_item(ui, name.as_str(), "", name == shown).clicked();
        let clicked = |ui: &mut Ui| names.filter(|name| is_clicked(ui, name)).last().cloned();
        egui::ScrollArea::vertical().max_height(400.0).show(ui, clicked).inner
    })?
}

pub fn metric(ui: &mut Ui, shown: Option<&Name>, scenario: &Scenario) -> Option<Name> {
    widgets::menu(&drop_down(ui, "Metric", shown.map_or("", Name::as_str), 0.0), |ui| {
        let mut picked = None;
        for (name, formula) in scenario.metrics.iter() {
            let formula = formula.to_string();
            if widgets::explained_item(ui, name.as_str(), &widgets::shortened(&formula, 40), Some(name) == shown)
                .clicked()
            {
                picked = Some(name.clone());
            }
        }
        picked
    })?
}

/// A target and a goal belong to the metric that they were set for.
pub fn choose_metric(plan: &mut Plan, metric: &Name) {
    if plan.sweep.metric.replace(metric.clone()).as_ref() != Some(metric) {
        (plan.sweep.target, plan.goal) = (None, None);
    }
}

#[derive(Clone)]
pub enum Varied {
    Number(Knob),
    Role(Name),
}

/// The scenario's parameters, its roles if they are wanted, then every number of all that it reaches.
pub fn varied(view: &View, button: &Response, offers_roles: bool) -> Option<Varied> {
    let (bundle, id) = (&view.project.bundle, AssetId::new(Kind::Scenario, view.lab.plan.scenario.clone()));
    pick(view, button, "Search parameters and numbers", || {
        let offer = |(knob, value): (Knob, f64)| {
            let (text, icon) = match &knob.path.0[..] {
                [Segment::Field("parameters"), Segment::Key(name)] => {
                    (name.to_string(), (icon::SLIDERS, view.palette.accent))
                }
                _ => (knob.words(), view.palette.kind(knob.asset.kind)),
            };
            Offer { text, detail: rounded(value), icon, value: Varied::Number(knob) }
        };
        let (parameters, mut numbers): (Vec<_>, Vec<_>) = reached(bundle, [id.clone()])
            .iter()
            .flat_map(|id| knobs(bundle, id))
            .filter(|(knob, _)| {
                !matches!(knob.path.0[0], Segment::Field("expect" | "metrics" | "stop_when" | "sweeps"))
            })
            .partition(|(knob, _)| knob.path.0[0] == Segment::Field("parameters"));
        numbers.sort_by_cached_key(|(knob, _)| (knob.asset.kind != Kind::Effect, knob.asset.name.key().to_owned()));
        let roles = bundle
            .get::<Scenario>(&id.name)
            .into_iter()
            .filter(|_| offers_roles)
            .flat_map(|scenario| scenario.actors.names());
        let roles = roles.map(|name| Offer {
            text: name.to_string(),
            detail: "who fills this role".into(),
            icon: view.palette.kind(Kind::Actor),
            value: Varied::Role(name.clone()),
        });
        parameters.into_iter().map(offer).chain(roles).chain(numbers.into_iter().map(offer)).collect()
    })
}

/// Says so if the scenario never uses the asset whose number is varied.
pub fn caution_unless_reached(ui: &mut Ui, view: &View, asset: &AssetId) {
    let scenario = &view.lab.plan.scenario;
    let key = (Same(view.document.project().clone()), scenario.clone());
    if !*widgets::memoised(ui.ctx(), egui::Id::new(("reaches", asset)), key, || {
        Plan::reaches(&view.project.bundle, scenario, asset)
    }) {
        widgets::note(
            ui,
            view.palette.severity(Severity::Warning),
            &format!("{scenario} does not use {}.", asset.name),
        );
    }
}
