//! A scenario's actors as a list, in which one is selected, and what adds, duplicates and removes them.

use std::collections::HashSet;

use canvas::Offer;
use egui::{Color32, Key, Modifiers, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::{amount, counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::stage as edits;
use intents::playback::{Control, Selection};
use intents::{Intent, View};
use widgets::Row;
use widgets::theme::{ROW, SMALL_TEXT, TEXT};

use super::side_colors;

pub struct Roster<'a> {
    view: &'a View<'a>,
    id: &'a AssetId,
    scenario: &'a Scenario,
}

/// "knight", "3 actors".
pub fn actors_words(names: &[Name]) -> String {
    if let [only] = names { only.to_string() } else { format!("{} actors", names.len()) }
}

impl<'a> Roster<'a> {
    pub fn of(view: &'a View<'a>, id: &'a AssetId) -> Option<Self> {
        Some(Self { view, id, scenario: Scenario::of(view.project.bundle.assets.get(id)?)? })
    }

    /// Without summons, and names that have gone.
    pub fn selected(&self) -> Vec<Name> {
        let selected: HashSet<&Name> = self.view.playback.selection(self.id).actors().iter().collect();
        self.scenario.actors.names().filter(|name| selected.contains(name)).cloned().collect()
    }

    pub fn select(&self, actors: Vec<Name>) {
        self.view.control(Control::Select(self.id.clone(), Selection::of_actors(actors)));
    }

    /// They scroll if there are more than `most_rows`. A click on the one that is selected lets it go.
    pub fn rows(&self, ui: &mut Ui, most_rows: usize) {
        let (count, selected) = (self.scenario.actors.len(), self.view.playback.selection(self.id).actors());
        let place = selected.last().and_then(|name| self.scenario.actors.position(name));
        let has_moved = widgets::remembering(ui, ui.id().with("followed"), |_, followed: &mut Option<usize>| {
            std::mem::replace(followed, place) != place
        });
        // Half a row shows that there are more.
        let height = if count > most_rows { most_rows as f32 + 0.5 } else { count as f32 } * ROW;
        let colors = self.colors();
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            if count > most_rows {
                let scroll_to = if has_moved { place } else { None };
                return widgets::rows(ui, count, scroll_to, |ui, place| self.row(ui, place, &colors));
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            for place in 0..count {
                self.row(ui, place, &colors);
            }
        });
    }

    /// Of each side in the preview, if that is of this scenario.
    fn colors(&self) -> Vec<Color32> {
        match self.view.outcome_of(self.id) {
            Some(outcome) => side_colors(self.view.palette, &outcome.recording.stage().sides),
            _ => Vec::new(),
        }
    }

    fn row(&self, ui: &mut Ui, place: usize, colors: &[Color32]) {
        let (view, (name, own)) = (self.view, &self.scenario.actors[place]);
        let recording = view.outcome().map(|outcome| &outcome.recording);
        let side = recording.and_then(|recording| Some(recording.stage().side(recording.actor_called(name)?)));
        let color = side.and_then(|side| colors.get(side).copied()).unwrap_or(view.palette.kind(Kind::Actor).1);
        let path = FieldPath::of("actors").join(name);
        let mut problems = view.problems.iter().filter_map(|problem| problem.diagnostic());
        let problem = problems.find(|problem| problem.asset == *self.id && problem.path.starts_with(&path));
        let (parts, is_selected) =
            (summary(&view.project.bundle, own), view.playback.selection(self.id).actors().contains(name));
        // As many of the parts as fit whole, in the row's smaller type.
        let room = ui.available_width() - widgets::text_width(ui, name.as_str()) - 2.0 * ROW;
        let fits = |text: &String| widgets::text_width(ui, text) * SMALL_TEXT / TEXT <= room;
        let detail = (1..=parts.len()).rev().map(|count| parts[..count].join(", ")).find(fits).unwrap_or_default();
        let row = Row {
            name: Some(&format!("Actor {name}")),
            icon: Some((if own.count == Formula::ONE { icon::USER } else { icon::USERS_THREE }, color)),
            marks: problem.map(|problem| view.palette.severity(problem.code.severity())).into_iter().collect(),
            detail: &detail,
            is_selected,
            ..Row::flat(name.as_str())
        };
        let response = row.show(ui).response.on_hover_text(parts.join(", "));
        // A command on a row that is selected is for all that are.
        let meant = || if is_selected { self.selected() } else { vec![name.clone()] };
        if response.clicked() {
            let mut selected = self.selected();
            let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
            if is_selected && (adds || selected.len() == 1) {
                selected.retain(|other| other != name);
            } else {
                selected.retain(|_| adds);
                selected.push(name.clone());
            }
            self.select(selected);
            response.request_focus();
        }
        if response.has_focus() {
            intents::playback::claim_shortcuts(ui.ctx());
            if widgets::is_delete_pressed(ui) {
                self.delete(&meant());
            } else if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::D)) {
                self.duplicate(&meant());
            }
        }
        widgets::context_menu(&response, |ui| {
            if widgets::explained_item(ui, "Duplicate", &widgets::keys(ui.ctx(), "Ctrl+D"), false).clicked() {
                self.duplicate(&meant());
            }
            if widgets::explained_item(ui, "Remove", "Delete", false).clicked() {
                self.delete(&meant());
            }
        });
    }

    pub fn add_button(&self, ui: &mut Ui) {
        let (view, bundle) = (self.view, &self.view.project.bundle);
        let offers = |picking: &widgets::Picking| {
            let offer = |title: &str, detail: &str, value: Option<&Name>| Offer {
                title: title.to_owned(),
                detail: detail.to_owned(),
                icon: view.palette.kind(Kind::Actor),
                value: value.cloned(),
            };
            let assets =
                bundle.all::<Actor>().map(|(name, actor)| offer(name.as_str(), &actor.description, Some(name)));
            let plain = offer("A plain actor", "with default attributes, and no abilities", None);
            widgets::fuzzy(&picking.search, assets.chain([plain]), |offer| &offer.title)
        };
        let button = widgets::quiet_button(ui, icon::PLUS, "Add actor");
        let Some(Offer { value: parent, .. }) = widgets::picker(&button, "Search actors", offers) else { return };
        let ((name, actor), scenario) = (edits::recruit(bundle, self.scenario, parent.as_ref()), self.id.name.clone());
        self.select(vec![name.clone()]);
        view.edit(format!("add {name} to {scenario}"), move |project| {
            edits::add_actor(project, &scenario, name, actor)
        });
    }

    /// For those that are selected, if any are.
    pub fn selection_buttons(&self, ui: &mut Ui) {
        let names = self.selected();
        if names.is_empty() {
            return;
        }
        if widgets::icon_button(ui, icon::COPY, &format!("Duplicate {}", actors_words(&names))).clicked() {
            self.duplicate(&names);
        }
        if widgets::icon_button(ui, icon::TRASH, &format!("Remove {}", actors_words(&names))).clicked() {
            self.delete(&names);
        }
    }

    /// The copies become the selection.
    pub fn duplicate(&self, names: &[Name]) {
        let (name, copies) = (self.id.name.clone(), edits::copies(&self.view.project.bundle, self.scenario, names));
        self.select(copies.iter().map(|(name, _)| name.clone()).collect());
        self.view.edit(format!("duplicate {} in {name}", actors_words(names)), move |project| {
            project.update(name, |scenario: &mut Scenario| scenario.actors.extend(copies))
        });
    }

    pub fn delete(&self, names: &[Name]) {
        let (view, name) = (self.view, self.id.name.clone());
        let (left, losses) = edits::without(&view.project.bundle, self.scenario, names);
        self.select(Vec::new());
        view.edit(format!("delete {} from {name}", actors_words(names)), move |project| {
            project.update(name, |scenario: &mut Scenario| *scenario = left)
        });
        if !losses.is_empty() {
            view.ask(Intent::Notice(format!("Deleted {}, with {}", actors_words(names), listed(losses, "and"))));
        }
    }
}

/// "5 × Rat", "level 2", "team Red", "aims at hero", "walks", "2 rotation rules".
fn summary(bundle: &Bundle, own: &Actor) -> Vec<String> {
    let whole = bundle.whole_actor(own);
    let count = if own.count == Formula::ONE { String::new() } else { format!("{} × ", amount(&own.count)) };
    let mut parts = vec![format!("{count}{}", own.parent.as_ref().map_or("Plain actor", |parent| parent.as_str()))];
    if whole.level != Formula::ONE {
        parts.push(format!("level {}", whole.level));
    }
    parts.extend(whole.team.as_ref().map(|team| format!("team {team}")));
    parts.extend(whole.target.as_ref().map(|target| format!("aims at {target}")));
    if whole.movement.is_some() {
        parts.push("walks".to_owned());
    }
    if !whole.rotation.is_empty() {
        parts.push(counted(whole.rotation.len(), "rotation rule"));
    }
    parts
}
