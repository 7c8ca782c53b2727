//! The searchable lists: an actor to add or select, a target, a team.

use canvas::Offer;
use egui::{Pos2, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::stage as edits;
use intents::View;

use super::{Memory, Selection, Stage, dropping, gestures};

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Newcomer,
    Selected,
    Target,
    Team,
}

#[derive(Clone)]
pub struct Open {
    pick: Pick,
    at: Pos2,
    /// Where a newcomer goes.
    place: Vector,
    is_new: bool,
}

type Offers = Vec<Offer<Option<Name>>>;

impl Open {
    /// A newcomer goes where the list is opened, unless that is under the stage's controls or on another actor.
    pub fn new(stage: &Stage, pick: Pick, at: Pos2) -> Self {
        let is_on_bar = at.y < stage.floor.rect.top() + 48.0;
        let mut point = if is_on_bar { stage.floor.rect.center() } else { at };
        for _ in 0..8 {
            let taken = stage
                .scene
                .bodies
                .iter()
                .map(|body| stage.outline(body))
                .find(|taken| taken.expand(12.0).contains(point));
            point.y = taken.map_or(point.y, |taken| taken.bottom() + taken.height() + 13.0);
        }
        Self { pick, at, place: stage.camera.snap_place(stage.camera.place(point)), is_new: true }
    }
}

fn offer(view: &View, glyph: &'static str, name: &Name, detail: String) -> Offer<Option<Name>> {
    Offer {
        title: name.to_string(),
        detail,
        icon: (glyph, view.palette.kind(Kind::Actor).1),
        value: Some(name.clone()),
    }
}

fn nothing(view: &View, title: &str) -> Offer<Option<Name>> {
    Offer { title: title.to_owned(), detail: String::new(), icon: (icon::PROHIBIT, view.palette.label), value: None }
}

pub fn actor_assets(view: &View, search: &str) -> Offers {
    let all = view.project.bundle.all::<Actor>();
    let offers = all.map(|(name, actor)| offer(view, icon::USER, name, actor.description.clone()));
    widgets::fuzzy(search, offers, |offer| &offer.title)
}

fn offers(stage: &Stage, selected: &[Name], pick: Pick, search: &str) -> Offers {
    let (view, scenario) = (stage.view, &stage.outcome.scenario);
    let actors = scenario.actors.iter().map(|(name, actor)| {
        offer(view, icon::USER, name, actor.parent.as_ref().map(ToString::to_string).unwrap_or_default())
    });
    let all: Offers = match pick {
        Pick::Newcomer => return actor_assets(view, search),
        Pick::Selected if stage.recording.is_replay() => {
            let present = stage.scene.bodies.iter().map(|body| stage.recording.actor(body.id));
            present.map(|name| offer(view, icon::USER, name, String::new())).collect()
        }
        Pick::Selected => actors.collect(),
        Pick::Target => {
            let others = actors.filter(|offer| selected.len() > 1 || offer.value.as_ref() != selected.first());
            others.chain([nothing(view, "No target")]).collect()
        }
        Pick::Team => {
            let sides = stage.recording.stage().sides.iter().zip(&stage.colors);
            let team = |(team, color): (&Option<Name>, &egui::Color32)| {
                Some(Offer { icon: (icon::FLAG, *color), ..offer(view, icon::FLAG, team.as_ref()?, String::new()) })
            };
            sides.filter_map(team).chain([nothing(view, "No team")]).collect()
        }
    };
    let (mut found, typed) = (widgets::fuzzy(search, all, |offer| &offer.title), Name::from(search.trim()));
    if pick == Pick::Team && typed.flaw().is_none() && found.iter().all(|offer| fold(&offer.title) != typed.key()) {
        found.push(offer(view, icon::PLUS, &typed, "a new team".to_owned()));
    }
    found
}

pub fn show(ui: &Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) {
    let Some(Open { pick, at, place, is_new }) = memory.picker.take() else { return };
    let (view, names, mut is_open) = (stage.view, selection.names(stage), true);
    let hint = if pick == Pick::Team { "Search, or name a new team" } else { "Search actors" };
    let list = |picking: &widgets::Picking| offers(stage, &names, pick, &picking.search);
    let picked = widgets::picker_at(ui, stage.floor.id.with("picker"), at, is_new, &mut is_open, hint, list);
    let Some(Offer { value, .. }) = picked else {
        memory.picker = (is_open || is_new).then_some(Open { pick, at, place, is_new: false });
        return;
    };
    memory.has_keyboard = Some(true);
    ui.ctx().request_repaint();
    match (pick, value, view.previewed_scenario()) {
        (Pick::Newcomer, Some(parent), _) => dropping::put_down(stage, memory, &parent, place),
        (Pick::Selected, name, _) => memory.selected = name.into_iter().collect(),
        (Pick::Target, target, _) => gestures::aim(view, names, target),
        (Pick::Team, team, Some((scenario, _))) => {
            let scenario = scenario.clone();
            view.edit(
                format!("change the team of {} in {scenario}", forms::scenario::actors_words(&names)),
                move |project| edits::set_team(project, &scenario, &names, team.as_ref()),
            );
        }
        _ => {}
    }
}
