//! Details of a fight: its roster, and under it the selected actor or step, or else how the fight comes out.

pub(crate) mod expecting;
mod results;

use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use forms::scenario::{Roster, details as fields};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Selection;
use widgets::Row;
use widgets::theme::{PADDING, ROW};

use crate::timeline::steps::Script;
pub use results::show as results;

/// Of the panel's height, at the most.
const ROSTER_SHARE: f32 = 0.25;

pub fn details(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some((roster, script)) = Roster::of(view, id).zip(Script::of(view, id)) else { return };
    if view.project.draft_of(id).is_some() {
        ui.disable();
    }
    let (actors, step, summon) = (roster.selected(), script.selected(), selected_summon(view, id));
    let is_whole = actors.is_empty() && step.is_none() && summon.is_none();
    let most_rows = ((ui.available_height() * ROSTER_SHARE / ROW) as usize).max(3);
    let margin = egui::Margin { left: 6, right: 6, top: 4, bottom: 0 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let icon = Some(view.palette.kind(Kind::Scenario));
        let whole = Row { icon, detail: "parameters and results", is_selected: is_whole, ..Row::flat("The fight") };
        if whole.show(ui).is_chosen() {
            roster.select(Vec::new());
        }
        roster.rows(ui, most_rows);
        ui.horizontal(|ui| {
            roster.add_button(ui);
            script.add_button(ui, actors.first());
            ui.add_space((ui.available_width() - 2.0 * ROW).max(0.0));
            roster.selection_buttons(ui);
        });
    });
    ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top(), (1.0, view.palette.line));
    match (&actors[..], step, summon) {
        ([only], ..) => fields::actor(ui, view, id, only),
        ([], Some(step), _) => {
            step_heading(ui, &script, step);
            fields::step(ui, view, id, step);
        }
        ([], _, Some(asset)) => fields::summon(ui, view, asset),
        ([], ..) => results(ui, view, id),
        (several, ..) => {
            let advice = "Move them, or set their team and target, on the stage. Select one for its fields.";
            widgets::empty_state(ui, icon::USERS, &format!("{} actors", several.len()), advice, |_| {});
        }
    }
}

/// The asset that it was spawned from.
pub(crate) fn selected_summon<'a>(view: &View<'a>, id: &AssetId) -> Option<&'a Name> {
    let (Selection::Actors(selected), recording) = (view.playback.selection(id), &view.outcome_of(id)?.recording)
    else {
        return None;
    };
    let [only] = &selected[..] else { return None };
    match &recording.member(recording.actor_called(only)?).origin {
        MemberOrigin::Summoned { asset, .. } | MemberOrigin::Game { asset } => Some(asset),
        MemberOrigin::Scenario { .. } => None,
    }
}

fn step_heading(ui: &mut Ui, script: &Script, step: usize) {
    let margin = egui::Margin { left: PADDING as i8, right: 6, top: 4, bottom: -8 };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            widgets::strong(ui, &format!("Step {} of the script", step + 1));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::icon_button(ui, icon::TRASH, "Delete this step").clicked() {
                    script.delete(step);
                }
                if widgets::icon_button(ui, icon::COPY, "Duplicate this step").clicked() {
                    script.duplicate(step);
                }
            });
        });
    });
}
