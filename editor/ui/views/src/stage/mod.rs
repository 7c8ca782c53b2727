//! The stage: the run from above, at the playhead.

mod bodies;
mod camera;
mod crowding;
mod reach;
mod shapes;
mod teams;

use egui::{Sense, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::number;
use gasworks_analysis::report::stage::{extent, scene};
use gasworks_core::authoring::*;
use intents::playback::Control;
use intents::{Command, View};
use widgets::theme::PADDING;

use camera::Camera;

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
                let slider = egui::Slider::new(&mut time, 0.0..=end.max(0.001))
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
    show(ui, view);
}

/// In a scenario's own tab.
pub fn of_scenario(ui: &mut Ui, view: &View, scenario: &AssetId) {
    match view.playback.pinned.as_ref().filter(|pinned| *pinned != scenario) {
        None => show(ui, view),
        Some(pinned) => {
            let advice = "The stage shows the run that is in the preview.";
            widgets::empty_state(ui, icon::PUSH_PIN, &format!("{} is pinned", pinned.name), advice, |ui| {
                ui.button("Unpin it").clicked().then(|| view.run(Command::Pin));
            })
        }
    }
}

fn show(ui: &mut Ui, view: &View) {
    let Some(outcome) = view.outcome() else {
        let advice = "Open an ability or a scenario, and its actors appear here from above.";
        return widgets::empty_state(ui, icon::MAP_TRIFOLD, "Nobody on stage", advice, |_| {});
    };
    if view.project.bundle.vitals.health.is_none() {
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(PADDING as i8, 0)).show(ui, |ui| {
            crate::vitals::offer(ui, view, "No health bars: the project does not say which attribute is health.");
        });
    }
    let id = ui.id().with(("stage", view.preview.map(|preview| &preview.subject)));
    widgets::remembering(ui, id, |ui, camera: &mut Camera| draw(ui, view, outcome, camera));
}

fn draw(ui: &mut Ui, view: &View, outcome: &Outcome, camera: &mut Camera) {
    let (recording, time) = (&*outcome.recording, Time::from_seconds(view.playback.time(outcome.timeline.end)));
    let (area, floor) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    floor.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The stage"));
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
    ui.shrink_clip_rect(area);

    let is_summary = view.playback.time.is_none();
    let scene = scene(recording, time, is_summary);
    let reach = reach::of_selected_node(ui, view, outcome, &scene);
    let bounds = reach.iter().flat_map(reach::Reach::corners).fold(extent(recording), |(low, high), Vector(x, y)| {
        (Vector(low.0.min(x), low.1.min(y)), Vector(high.0.max(x), high.1.max(y)))
    });
    camera.follow(ui, &floor, bounds);
    camera.paint_floor(ui, view.palette);
    shapes::paint(ui, view, camera, recording, &scene);
    reach.inspect(|reach| reach.paint(ui, view, camera));
    bodies::show(ui, view, camera, outcome, &scene);
    camera.overlay(ui, view, if is_summary { "The whole run. Move the playhead to watch it." } else { "" });
}
