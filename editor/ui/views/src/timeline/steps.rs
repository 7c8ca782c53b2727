//! What the timeline and Details do to a script's steps: select, add, retime, duplicate and delete them.

use canvas::Offer;
use egui::{Id, Pos2, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::script::{add_empty_step, add_step};
use intents::View;
use intents::playback::{Control, Selection};

const SEARCH_HINT: &str = "Search abilities and effects";

pub struct Script<'a> {
    view: &'a View<'a>,
    id: &'a AssetId,
    /// From the project and not the run, so that a marker keeps up with the pointer.
    pub scenario: &'a Scenario,
}

/// The list of what a new step can do, while it is open on the timeline.
#[derive(Clone)]
struct Adding {
    actor: Name,
    time: f64,
    at: Pos2,
    is_new: bool,
}

fn adding_id() -> Id {
    Id::new("adding a script step")
}

impl<'a> Script<'a> {
    pub fn of(view: &'a View<'a>, id: &'a AssetId) -> Option<Self> {
        Some(Self { view, id, scenario: Scenario::of(view.project.bundle.assets.get(id)?)? })
    }

    /// What is being played has another script.
    pub fn on_timeline(view: &'a View<'a>) -> Option<Self> {
        if view.playback.live.is_some() { None } else { Self::of(view, &view.preview?.subject) }
    }

    pub fn selected(&self) -> Option<usize> {
        match *self.view.playback.selection(self.id) {
            Selection::Step(step) if step < self.scenario.script.len() => Some(step),
            _ => None,
        }
    }

    pub fn select(&self, step: Option<usize>) {
        self.view.control(Control::Select(self.id.clone(), step.map_or(Selection::Nothing, Selection::Step)));
    }

    fn edit(&self, what: &str, change: impl FnOnce(&mut Vec<ScriptStep>) + 'static) {
        let name = self.id.name.clone();
        self.view.edit(format!("{what} in {name}"), move |project| {
            project.update(name, |scenario: &mut Scenario| change(&mut scenario.script))
        });
    }

    pub fn retime(&self, step: usize, time: f64) {
        let at = Formula::from(time.min(self.scenario.duration.0).max(0.0));
        if at != self.scenario.script[step].at {
            self.edit("retime a step", move |script| {
                if let Some(step) = script.get_mut(step) {
                    step.at = at;
                }
            });
        }
    }

    /// The copy comes a little later, so that it does not hide the original.
    pub fn duplicate(&self, step: usize) {
        let (mut copy, Number(duration)) = (self.scenario.script[step].clone(), self.scenario.duration);
        if let Some(time) = copy.at.constant() {
            let later = time + 10_f64.powf((duration / 10.0).max(0.001).log10().round());
            copy.at = gasworks_analysis::report::tidy(later.min(duration)).into();
        }
        self.select(Some(self.scenario.script.len()));
        self.edit("duplicate a step", move |script| script.push(copy));
    }

    pub fn delete(&self, step: usize) {
        self.select(None);
        self.edit("delete a step", move |script| {
            if step < script.len() {
                script.remove(step);
            }
        });
    }

    /// An effect is applied to the actor, and an ability is activated by it. With neither, the step is empty.
    pub fn add(&self, actor: &Name, asset: Option<AssetId>, time: f64) {
        let (name, actor, time) = (self.id.name.clone(), actor.clone(), time.min(self.scenario.duration.0));
        let label = format!("add {} to {name}", asset.as_ref().map_or("a step", |asset| asset.name.as_str()));
        self.view.edit(label, move |project| match asset {
            Some(asset) => add_step(project, &name, &actor, &asset, time),
            None => add_empty_step(project, &name, &actor, time),
        });
        self.select(Some(self.scenario.script.len()));
    }

    /// The actor's own abilities come first.
    fn offers(&self, actor: &Name, search: &str) -> Vec<Offer<Option<AssetId>>> {
        let (bundle, palette) = (&self.view.project.bundle, self.view.palette);
        let own = self.scenario.actors.find(actor).map(|actor| bundle.whole_actor(actor).abilities).unwrap_or_default();
        let offer = |kind, name: &Name, detail: String| Offer {
            title: name.to_string(),
            detail,
            icon: palette.kind(kind),
            value: Some(AssetId::new(kind, name.clone())),
        };
        let (held, others): (Vec<&Name>, Vec<&Name>) =
            bundle.names(Kind::Ability).partition(|name| own.iter().any(|held| held.ability.matches(name)));
        let mut offers: Vec<_> =
            held.into_iter().map(|name| offer(Kind::Ability, name, format!("{actor} uses it"))).collect();
        offers.push(Offer {
            title: "An empty step".into(),
            detail: "for any other action".into(),
            icon: (icon::PLUS, palette.label),
            value: None,
        });
        offers.extend(bundle.names(Kind::Effect).map(|name| offer(Kind::Effect, name, format!("applied to {actor}"))));
        offers.extend(others.into_iter().map(|name| offer(Kind::Ability, name, format!("{actor} gains and uses it"))));
        widgets::fuzzy(search, offers, |offer| &offer.title)
    }

    /// Adds one at the playhead, for this actor or else the first.
    pub fn add_button(&self, ui: &mut Ui, actor: Option<&Name>) {
        let Some(actor) = actor.or(self.scenario.actors.names().next()) else { return };
        let time = self.view.playback.time.map_or(0.0, |time| (time * 100.0).round() / 100.0);
        let button = widgets::quiet_button(ui, icon::PLUS, "Add step")
            .on_hover_text(format!("Add a step to the script for {actor}, at {time} s"));
        let list = |picking: &widgets::Picking| self.offers(actor, &picking.search);
        if let Some(offer) = widgets::picker(&button, SEARCH_HINT, list) {
            self.add(actor, offer.value, time);
        }
    }

    /// Opens the list of what a step can do, at a point of the timeline.
    pub fn ask_for_step(ui: &Ui, actor: &Name, time: f64, at: Pos2) {
        ui.data_mut(|data| data.insert_temp(adding_id(), Adding { actor: actor.clone(), time, at, is_new: true }));
        ui.ctx().request_repaint();
    }

    pub fn show_list(&self, ui: &Ui) {
        let Some(adding) = ui.data(|data| data.get_temp::<Adding>(adding_id())) else { return };
        let (list, mut is_open) = (|picking: &widgets::Picking| self.offers(&adding.actor, &picking.search), true);
        let picked = widgets::picker_at(ui, adding_id(), adding.at, adding.is_new, &mut is_open, SEARCH_HINT, list);
        ui.data_mut(|data| data.remove::<Adding>(adding_id()));
        if let Some(offer) = picked {
            self.add(&adding.actor, offer.value, adding.time);
        } else if is_open || adding.is_new {
            ui.data_mut(|data| data.insert_temp(adding_id(), Adding { is_new: false, ..adding }));
        }
    }
}
