//! The stage: the run from above, at the playhead, and where a fight is made.

mod bar;
mod bodies;
mod camera;
mod commands;
mod crowding;
mod dropping;
mod floats;
mod gestures;
mod handles;
mod links;
mod looks;
mod outlines;
mod overlay;
mod pickers;
mod plates;
mod play;
mod selection;
mod shapes;

use std::collections::HashSet;

use egui::{Color32, Id, Rect, Response, Sense, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::stage::{Body, Scene, scene};
use gasworks_analysis::report::{Recording, number};
use gasworks_core::authoring::*;
use indexmap::IndexSet;
use intents::playback::{self, Control};
use intents::{Command, View};
use widgets::theme::PADDING;

use camera::Camera;
use crowding::Crowding;
pub(crate) use play::choices;
use selection::Selection;
pub(crate) use selection::lead;

/// What all parts of the stage read in a frame.
struct Stage<'a> {
    view: &'a View<'a>,
    outcome: &'a Outcome,
    recording: &'a Recording,
    scene: &'a Scene<'a>,
    camera: &'a Camera,
    floor: &'a Response,
    /// While one is, nothing is edited here.
    played: Option<ActorId>,
    /// Of each side.
    colors: Vec<Color32>,
}

/// What the stage keeps between frames, for each subject.
#[derive(Clone, Default)]
struct Memory {
    camera: Camera,
    /// The fight's selection, while a frame changes it. A crowd goes by its first member.
    selected: IndexSet<Name>,
    followed: Option<Name>,
    /// The titles of the ranges that are not drawn.
    hidden: HashSet<Name>,
    grip: Option<gestures::Grip>,
    picker: Option<pickers::Open>,
    /// Where the context menu was opened.
    menu: Option<commands::Menu>,
    /// Whether the last press was on the stage. `None` before the first.
    has_keyboard: Option<bool>,
    /// What its controls covered in the last frame.
    covered: Vec<Rect>,
}

impl Stage<'_> {
    fn color(&self, actor: ActorId) -> Color32 {
        self.colors[self.recording.stage().side(actor)]
    }

    /// In points. A crowd's members may shrink to specks, but no other.
    fn radius(&self, body: &Body) -> f32 {
        self.camera.points(body.radius).max(if body.is_in_crowd { 2.5 } else { 10.0 })
    }

    fn outline(&self, body: &Body) -> Rect {
        Rect::from_center_size(self.camera.point(body.position), egui::Vec2::splat(2.0 * self.radius(body)))
    }
}

/// With a transport of its own, for when the timeline is behind it.
pub fn panel(ui: &mut Ui, view: &View) {
    if let Some(outcome) = view.outcome() {
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(PADDING as i8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                crate::timeline::transport(ui, view);
                ui.spacing_mut().item_spacing.x = 8.0;
                ui.add_space(8.0);
                let (end, mut time) = (outcome.timeline.end, view.playback.time(outcome.timeline.end));
                ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
                let slider =
                    egui::Slider::new(&mut time, outcome.timeline.start..=end.max(outcome.timeline.start + 0.001))
                        .show_value(false)
                        .trailing_fill(true)
                        .smart_aim(false);
                if widgets::named(ui.add(slider.clamping(egui::SliderClamping::Edits)), "Time").changed() {
                    view.control(Control::Seek((time * 1000.0).round() / 1000.0));
                }
                widgets::subdued(ui, format!("{} s", number((time * 100.0).round() / 100.0)));
            });
        });
    }
    show(ui, view, false);
}

/// In the own tab of a scenario or a playtest.
pub fn of_scenario(ui: &mut Ui, view: &View, scenario: &AssetId) {
    match view.playback.pinned.as_ref().filter(|pinned| *pinned != scenario) {
        // A long playtest takes a while, and until then the preview is of something else.
        None if !view.project.contains(scenario) && view.preview.is_none_or(|preview| preview.subject != *scenario) => {
            let title = format!("Replaying {}…", scenario.name);
            widgets::empty_state(ui, crate::playtest::ICON, &title, "Its actors appear here when that is done.", |_| {})
        }
        None => show(ui, view, true),
        Some(pinned) => {
            let advice = "The stage shows the run that is in the preview.";
            widgets::empty_state(ui, icon::PUSH_PIN, &format!("{} is pinned", pinned.name), advice, |ui| {
                ui.button("Unpin it").clicked().then(|| view.run(Command::Pin));
            })
        }
    }
}

fn show(ui: &mut Ui, view: &View, is_in_tab: bool) {
    let has_nobody = view.previewed_scenario().is_some_and(|(_, scenario)| scenario.actors.is_empty());
    let outcome = view.outcome().or_else(|| view.last_working?.outcome.as_ref().ok());
    let Some((preview, outcome)) = view.preview.zip(outcome).filter(|_| !has_nobody) else {
        return dropping::empty_stage(ui, view);
    };
    if view.project.bundle.vitals.health.is_none() {
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(PADDING as i8, 0)).show(ui, |ui| {
            crate::vitals::offer(ui, view, "No health bars: the project does not say which attribute is health.");
        });
    }
    widgets::remembering(ui, Id::new(("stage", &preview.subject, is_in_tab)), |ui, memory: &mut Memory| {
        memory.has_keyboard.get_or_insert(is_in_tab);
        let before = view.playback.selection(&preview.subject);
        memory.selected = before.actors().iter().cloned().collect();
        let is_clicked = draw(ui, view, outcome, memory);
        let after = playback::Selection::of_actors(memory.selected.drain(..).collect());
        // A click on the floor also lets go of a script step.
        if after.actors() != before.actors() || (is_clicked && after != *before) {
            view.control(Control::Select(preview.subject.clone(), after));
        }
    });
}

/// Says whether it was clicked.
fn draw(ui: &mut Ui, view: &View, outcome: &Outcome, memory: &mut Memory) -> bool {
    let (recording, time) = (&*outcome.recording, Time::from_seconds(view.playback.time(outcome.timeline.end)));
    let (area, floor) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    floor.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The stage"));
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
    ui.shrink_clip_rect(area);

    // A game's actors come and go, so no picture of their start sums its run up.
    let mut scene = scene(recording, time, view.playback.time.is_none() && !recording.is_replay());
    let played = view.playback.live.as_ref().and_then(|live| scene.named(&live.actor)).map(|body| body.id);
    if view.playback.live.is_some() {
        (memory.selected, memory.grip, memory.picker) = Default::default();
    }
    selection::catch_up(view, outcome, &memory.selected, &mut scene);
    let node = selection::of_selected_node(ui, view, outcome, &scene);
    let extent = node.iter().fold(scene.extent(), |corners, reach| reach.widen(corners));
    let followed = played.and_then(|id| scene.body(id)).or_else(|| scene.named(memory.followed.as_ref()?));
    memory.camera.frame(ui, &floor, extent, followed.map(|body| body.position));

    let (camera, colors) =
        (memory.camera.clone(), forms::scenario::side_colors(view.palette, &recording.stage().sides));
    let stage = Stage { view, outcome, recording, scene: &scene, camera: &camera, floor: &floor, played, colors };
    let selection = Selection::new(&stage, memory, node);
    let pointed = gestures::follow_pointer(ui, &stage, &selection, memory);

    let avoided =
        scene.bodies.iter().filter(|body| !body.is_defeated && (!body.is_in_crowd || links::are_all_drawn(&stage)));
    let taken = avoided.map(|body| stage.outline(body).expand(3.0)).chain(memory.covered.drain(..));
    let mut crowding = Crowding::new(area, taken);
    camera.paint_floor(ui, view.palette);
    let grounds = shapes::paint(ui, &stage);
    handles::paint_outlines(ui, &stage, &selection, &pointed, memory.grip.as_ref());
    links::paint(ui, &stage, &selection, pointed.body());
    bodies::paint(ui, &stage, &selection, pointed.body());
    handles::reserve(&stage, &selection, &mut crowding);
    plates::show(ui, &stage, &selection, pointed.body(), &mut crowding);
    handles::show(ui, &stage, &selection, &pointed, memory.grip.as_ref(), &mut crowding);
    floats::show(ui, &stage, &mut crowding);
    if !selection.is_in_focus(&stage) {
        shapes::name_grounds(ui, &stage, &grounds, &mut crowding);
    }

    let mut asked = overlay::show(ui, &stage, &selection, memory);
    if view.playback.live.is_none() {
        dropping::take_drop(ui, &stage, memory);
        asked = asked.or(bar::show(ui, &stage, &selection, memory));
        asked = asked.or(commands::ask(ui, &stage, &selection, &pointed, memory));
    }
    if let Some(asked) = asked {
        commands::carry_out(ui, &stage, &selection, memory, asked);
    }
    if !recording.is_replay() {
        play::show(ui, &stage, &selection, &mut memory.covered);
    }
    pickers::show(ui, &stage, &selection, memory);
    floor.clicked()
}
