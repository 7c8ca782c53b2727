//! The run's events as a table that follows the playhead.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Category, Filter, Recording, Viewpoint, capitalised, counted, describe_event, number};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use strum::VariantArray;
use widgets::table::{Cell, Column, Table};

/// In a narrower panel, only a copy has each event's cause.
const ROOM_FOR_CAUSES: f32 = 820.0;

/// Returns the filter if it was changed.
pub fn filter(ui: &mut Ui, shown: &Filter, hint: &str, categories: &[Category]) -> Option<Filter> {
    let mut filter = shown.clone();
    widgets::search_field(ui, &mut filter.search, hint, 170.0, egui::Id::new(hint));
    for &category in categories {
        let mut shows = filter.shows(category);
        if widgets::checkbox(ui, &mut shows, &format!("{category:?}")).changed() {
            filter.hidden.retain(|hidden| *hidden != category);
            filter.hidden.extend((!shows).then_some(category));
        }
    }
    (filter != *shown).then_some(filter)
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(log) = view.log else {
        return widgets::empty_state(
            ui,
            icon::LIST,
            "Nothing is running",
            "Once there is a preview, its events are listed here.",
            |_| {},
        );
    };
    let (recording, playback) = (&log.recording, view.playback);
    let now = Time::from_seconds(playback.time(recording.end().seconds()));
    let past = log.events.partition_point(|event| recording.trace.event(*event).time <= now);
    let count = if playback.live.is_some() { past } else { log.events.len() };
    let asked = if let Some(Question::Event(key)) = playback.questions.last() { recording.find(key) } else { None };
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if let Some(filter) = filter(ui, &playback.log, "Search the log", Category::VARIANTS) {
                view.control(Control::FilterLog(filter));
            }
            widgets::subdued(ui, counted(count, "event"));
        });
        if count == 0 {
            return widgets::empty_state(
                ui,
                icon::MAGNIFYING_GLASS,
                "No event matches",
                "Try fewer words, or tick more kinds.",
                |_| {},
            );
        }
        let is_at_asked = asked.is_some_and(|asked| recording.trace.event(asked).time == now);
        let asked_row = if is_at_asked { asked.and_then(|asked| log.events.binary_search(&asked).ok()) } else { None };
        let marked = asked_row.or(playback.time.and(past.checked_sub(1)));
        let cause_width = if ui.available_width() > ROOM_FOR_CAUSES { ui.available_width() / 3.0 } else { 0.0 };
        let columns = [
            Column::number("Time").width(76.0),
            Column::text("Actor").width(116.0),
            Column::text("Event").filling(),
            Column::text("After").width(cause_width),
        ];
        let table = Table::new("events", columns, count, |row, column| {
            cell(view, recording, log.events[row], column, row >= past)
        });
        if let Some(row) = table.fill().marked(marked).show(ui).chosen() {
            view.ask_about(recording, log.events[row]);
        }
    });
}

fn cell(view: &View, recording: &Recording, id: EventId, column: usize, is_to_come: bool) -> Cell {
    let (palette, event) = (view.palette, recording.trace.event(id));
    let (actor, seconds, text) =
        (recording.actor(event.actor), event.time.seconds(), || capitalised(&recording.describe(id)));
    let ink = if is_to_come { palette.label } else { palette.text };
    match column {
        0 => {
            let cell = Cell::number(seconds, format!("{seconds:.3}")).color(palette.label);
            cell.named(format!("{seconds:.3} s {actor}: {}", text()))
        }
        1 => Cell::text(actor.as_str()).color(ink),
        2 => {
            let (text, exact) = (text(), capitalised(&describe_event(recording, Viewpoint::Server, id, number)));
            let exact = (exact != text).then_some(exact);
            Cell { copied: exact.clone(), help: exact, ..Cell::text(text) }
                .color(ink)
                .icon(look(view, recording, event))
        }
        _ => Cell::text(event.cause.map(|cause| recording.describe(cause)).unwrap_or_default()).color(palette.label),
    }
}

fn look(view: &View, recording: &Recording, event: &Event) -> (&'static str, egui::Color32) {
    let palette = view.palette;
    match Category::of(&event.happening, recording.names()) {
        Category::Values => (
            "●",
            recording.topic(&event.happening).map_or(palette.label, |topic| palette.attribute(&topic.name().into())),
        ),
        Category::Abilities => palette.kind(Kind::Ability),
        Category::Effects => palette.kind(Kind::Effect),
        Category::Tags => palette.kind(Kind::Tags),
        Category::Cues => palette.kind(Kind::Cue),
        Category::Actors => palette.kind(Kind::Actor),
        Category::Refusals => (icon::PROHIBIT, palette.error),
        Category::Steps => (icon::ARROW_ELBOW_DOWN_RIGHT, palette.label),
    }
}
