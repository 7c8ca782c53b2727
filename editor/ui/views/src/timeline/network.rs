//! The network view: choosing a client, and its lanes under the server's.

use egui::{Align2, Rect, RichText, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{LONGEST_LATENCY, Lane, USUAL_LATENCY, number};
use intents::View;
use intents::playback::Control;
use widgets::theme::{self, ROW};

use super::axis::Axis;
use super::lanes;

const MOST_CLIENTS: usize = 32;

pub fn button(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let shown = view.playback.client.as_ref().filter(|(name, _)| outcome.scenario.actors.find(name).is_some());
    let text = shown.map_or(RichText::new(icon::WIFI_HIGH).weak(), |(name, latency)| {
        format!("{}  {}, {} ms", icon::WIFI_HIGH, widgets::shortened(name.as_str(), 16), number(latency * 1000.0))
            .into()
    });
    let button = widgets::named(ui.add(egui::Button::selectable(shown.is_some(), text)), "Network view");
    widgets::stays_open(&button.on_hover_text("Network view: what a lagging player sees"), |ui| {
        widgets::menu_style(ui);
        ui.set_width(220.0);
        let latency = view.playback.client.as_ref().map_or(USUAL_LATENCY, |(_, latency)| *latency);
        if ui.selectable_label(shown.is_none(), "Only the server").clicked() {
            view.control(Control::Client(None));
        }
        for name in outcome.scenario.actors.names().take(MOST_CLIENTS) {
            if ui
                .selectable_label(shown.is_some_and(|(player, _)| player.matches(name)), format!("{name}'s client"))
                .clicked()
            {
                view.control(Control::Client(Some((name.clone(), latency))));
            }
        }
        let Some((player, _)) = shown else { return };
        ui.separator();
        ui.horizontal(|ui| {
            widgets::subdued(ui, "Latency, one way");
            let mut milliseconds = (latency * 1000.0).round();
            let field = egui::DragValue::new(&mut milliseconds)
                .range(0.0..=LONGEST_LATENCY * 1000.0)
                .clamp_existing_to_range(false)
                .max_decimals(0)
                .suffix(" ms");
            if widgets::named(ui.add(field), "Latency").changed() {
                view.control(Control::Client(Some((player.clone(), milliseconds / 1000.0))));
            }
        });
    });
}

/// The client's lane for one of the server's. Entries that overlap have several, which pair up in order.
fn twin<'o>(outcome: &'o Outcome, lane: &Lane) -> Option<&'o Lane> {
    let client = outcome.client.as_ref()?;
    let own = outcome.timeline.lanes_of(&outcome.recording, &lane.actor);
    let place = own.iter().filter(|own| own.is_like(lane)).position(|own| std::ptr::eq(own, lane))?;
    client.lanes_of(&outcome.recording, &lane.actor).iter().filter(|twin| twin.is_like(lane)).nth(place)
}

pub fn height(outcome: &Outcome, lanes: &[&Lane]) -> f32 {
    (lanes.len() + lanes.iter().filter(|lane| twin(outcome, lane).is_some()).count()) as f32 * ROW
}

pub fn label(ui: &Ui, view: &View, axis: &Axis, row: Rect, indent: f32) {
    let (left, text) = (axis.gutter_left + indent + 18.0, format!("{}  on the client", icon::ARROW_ELBOW_DOWN_RIGHT));
    widgets::paint_line(
        ui,
        pos2(left, row.center().y),
        axis.screen.min - left - 8.0,
        &text,
        theme::small(),
        view.palette.label,
    );
    ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, view.palette.line));
}

pub fn twin_row(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, lane: &Lane, indent: f32) {
    let Some(twin) = twin(outcome, lane) else { return };
    let name = || format!("Client's lane of {} on {}", lane.topic.title(), lane.actor);
    let Some((row, response)) = axis.row(ui, view, ROW, name) else { return };
    label(ui, view, axis, row, indent);
    lanes::paint(ui, view, axis, &outcome.recording, twin, lanes::color(view.palette, lane, outcome), row);
    lanes::point_at(view, axis, &outcome.recording, twin, &response);
}

pub fn mark_if_unseen(ui: &Ui, view: &View, axis: &Axis, outcome: &Outcome, lane: &Lane, row: Rect) {
    if outcome.client.is_some() && twin(outcome, lane).is_none() {
        let spot = Rect::from_center_size(pos2(axis.screen.min - 16.0, row.center().y), vec2(18.0, ROW));
        ui.painter().rect_filled(spot, 0.0, view.palette.panel);
        ui.painter().text(spot.center(), Align2::CENTER_CENTER, icon::EYE_SLASH, theme::body(), view.palette.label);
        let hint = ui.interact(spot, ui.id().with(("unseen", row.top() as i32)), egui::Sense::hover());
        widgets::named(hint, &format!("{} on {} is hidden from the client", lane.topic.title(), lane.actor))
            .on_hover_text("The client is not told of this, only of the values, tags and cues that come of it");
    }
}
