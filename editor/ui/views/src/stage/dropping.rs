//! An actor asset that is dragged onto the stage becomes one of the scenario's actors.

use egui::{Pos2, Response, Sense, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::stage as edits;
use intents::playback::Control;
use intents::{Command, Panel, View};
use widgets::theme;

use super::{Memory, Stage, bodies, handles, outlines, pickers};

/// The actor asset that is held over `area`, where, and whether it has been let go.
fn held_over(area: &Response) -> Option<(Name, Pos2, bool)> {
    let asset = area.dnd_hover_payload::<AssetId>().filter(|asset| asset.kind == Kind::Actor)?;
    Some((asset.name.clone(), area.ctx.pointer_interact_pos()?, area.dnd_release_payload::<AssetId>().is_some()))
}

/// Returns its name in the scenario.
fn add(view: &View, parent: &Name, place: Vector) -> Option<Name> {
    let (scenario, written) = view.previewed_scenario()?;
    let (scenario, (name, actor)) = (scenario.clone(), edits::newcomer(&view.project.bundle, written, parent, place));
    let added = name.clone();
    view.edit(format!("add {name} to {scenario}"), move |project| edits::add_actor(project, &scenario, name, actor));
    Some(added)
}

pub fn put_down(stage: &Stage, memory: &mut Memory, parent: &Name, place: Vector) {
    let Some(name) = add(stage.view, parent, place) else { return };
    (memory.selected, memory.followed) = ([name].into(), None);
    (memory.has_keyboard, memory.camera.is_by_hand) = (Some(true), true);
    if !stage.scene.is_at_start() {
        stage.view.control(Control::Seek(0.0));
    }
}

/// Until it is let go, it is drawn as what it would become.
pub fn take_drop(ui: &Ui, stage: &Stage, memory: &mut Memory) {
    let Some((parent, pointer, is_let_go)) = held_over(stage.floor) else { return };
    let (view, camera, bundle) = (stage.view, stage.camera, &stage.view.project.bundle);
    if stage.recording.is_replay() {
        return handles::tag(ui, stage, pointer, "A playtest has only the actors that its game had");
    }
    let Some((_, scenario)) = view.previewed_scenario() else {
        return handles::tag(ui, stage, pointer, "Save this preview as a scenario first");
    };
    let place = camera.snap_place(camera.place(pointer));
    if is_let_go {
        return put_down(stage, memory, &parent, place);
    }
    let (name, actor) = edits::newcomer(bundle, scenario, &parent, place);
    let (Actor { team, target, radius, .. }, mut sides) =
        (bundle.whole_actor(&actor), stage.recording.stage().sides.clone());
    let is_its_team = |side: &Option<Name>| side.as_ref().map(Name::key) == team.as_ref().map(Name::key);
    let side = sides.iter().position(is_its_team).unwrap_or(sides.len());
    sides.push(team.clone());
    let (color, centre) = (forms::scenario::side_colors(view.palette, &sides)[side], camera.point(place));
    let aim = target.as_ref().and_then(|target| stage.scene.named(target)).map(|body| body.position);
    if let Some(aim) = aim {
        outlines::dashed_path(ui.painter(), &[centre, camera.point(aim)], 5.0, (1.0, color));
    }
    let (radius, facing) = (camera.points(radius.0).max(10.0), aim.map_or(0.0, |aim| (aim - place).angle()));
    bodies::token(ui.painter(), view.palette, centre, radius, facing, color, &name);
    ui.painter().rect_stroke(stage.floor.rect, 0.0, (1.0, view.palette.accent), egui::StrokeKind::Inside);
    let team = team.map(|team| format!(", on {team}")).unwrap_or_default();
    let target = target.map(|target| format!(", against {target}")).unwrap_or_default();
    handles::tag(ui, stage, centre + egui::vec2(radius, -radius) * 0.6, &format!("{name}{team}{target}"));
}

/// In place of the stage, while there is no run to show.
pub fn empty_stage(ui: &mut Ui, view: &View) {
    let is_empty = view.previewed_scenario().is_some_and(|(_, scenario)| scenario.actors.is_empty());
    if !is_empty && view.preview.is_some() {
        let advice = "An error keeps it from running. Its actors appear here once that is mended.";
        return widgets::empty_state(ui, icon::WARNING, "It does not run", advice, |ui| {
            if ui.button("Show the problems").clicked() {
                view.run(Command::Show(Panel::Problems));
            }
        });
    } else if !is_empty {
        let advice = "Open an ability or a scenario, and its actors appear here from above.";
        return widgets::empty_state(ui, icon::MAP_TRIFOLD, "Nobody on stage", advice, |_| {});
    }
    let area = ui.interact(ui.available_rect_before_wrap(), ui.id().with("empty stage"), Sense::hover());
    area.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The stage"));
    let mut parent = None;
    if let Some((held, _, is_let_go)) = held_over(&area) {
        ui.painter().rect_stroke(area.rect, theme::RADIUS, (1.0, view.palette.accent), egui::StrokeKind::Inside);
        parent = is_let_go.then_some(held);
    }
    widgets::empty_state(ui, icon::USER_PLUS, "Nobody on stage", "Drag an actor here from the asset list.", |ui| {
        let list = |picking: &widgets::Picking| pickers::actor_assets(view, &picking.search);
        if let Some(picked) = widgets::picker(&ui.button("Add an actor…"), "Search actors", list) {
            parent = picked.value;
        }
    });
    if let Some(parent) = parent {
        add(view, &parent, Vector::ZERO);
    }
}
