//! Each actor as it is at the playhead. A click on anything asks why.

use std::collections::HashSet;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Inspection;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{
    Topic, Turn, ability_words, entry_words, events_words, inhibition_words, listed, number, rounded,
};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use widgets::Row;

struct Item {
    icon: (&'static str, Color32),
    topic: Topic,
    detail: String,
    value: String,
    is_dim: bool,
}

enum Entry<'a> {
    Actor(&'a ActorMoment),
    Item(&'a Name, Item),
    /// The attributes that never change in this run.
    Still(&'a Name, usize),
}

#[derive(Clone, Default)]
struct Folds {
    closed: HashSet<Name>,
    shows_still: HashSet<Name>,
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(seen) = view.inspection else {
        return widgets::empty_state(
            ui,
            icon::USERS,
            "Nothing is running",
            "Once there is a preview, this shows each actor at the playhead.",
            |_| {},
        );
    };
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| {
        let when = if view.playback.time.is_some() { "At" } else { "At the end," };
        let time = seen.moment.time.seconds();
        let turn = view.outcome().and_then(|outcome| Turn::at(&outcome.turns, time));
        let turn = turn.map(|turn| format!(" ({})", turn.title())).unwrap_or_default();
        ui.horizontal(|ui| widgets::subdued(ui, format!("  {when} {time:.2} s{turn}")));
        widgets::remembering(ui, ui.id().with("folds"), |ui, folds: &mut Folds| {
            let entries: Vec<Entry> =
                seen.moment.actors.iter().take(200).flat_map(|actor| entries(view, seen, actor, folds)).collect();
            widgets::rows(ui, entries.len(), None, |ui, index| row(ui, view, seen, &entries[index], folds));
        });
    });
}

fn row(ui: &mut Ui, view: &View, seen: &Inspection, entry: &Entry, folds: &mut Folds) {
    match entry {
        Entry::Actor(actor) => {
            let (name, level) = (seen.recording.actor(actor.id), format!("level {}", number(actor.level)));
            let row = Row {
                icon: Some(view.palette.kind(Kind::Actor)),
                detail: &level,
                is_open: Some(!folds.closed.contains(name)),
                ..Row::new(name.as_str())
            };
            if row.show(ui).response.clicked() {
                widgets::toggle_in(&mut folds.closed, name.clone());
            }
        }
        Entry::Still(actor, count) => {
            let text = format!("{count} that never change");
            if (Row { depth: 1, is_dim: true, is_open: Some(folds.shows_still.contains(*actor)), ..Row::new(&text) })
                .show(ui)
                .response
                .clicked()
            {
                widgets::toggle_in(&mut folds.shows_still, (*actor).clone());
            }
        }
        Entry::Item(actor, Item { icon, topic, detail, value, is_dim }) => {
            let (name, marks) =
                (format!("{actor}'s {}: {value} {detail}", topic.name()), vec![(value.as_str(), view.palette.text)]);
            let shown = Row {
                name: Some(name.trim()),
                icon: Some(*icon),
                detail,
                marks,
                is_dim: *is_dim,
                ..Row::new(topic.name())
            }
            .show(ui);
            if shown.is_chosen() {
                view.control(Control::Ask(Question::About((*actor).clone(), topic.clone()), None));
            }
            if !detail.is_empty() {
                shown.response.on_hover_text(detail);
            }
        }
    }
}

fn entries<'a>(view: &View, seen: &'a Inspection, actor: &'a ActorMoment, folds: &Folds) -> Vec<Entry<'a>> {
    let (palette, names, name) = (view.palette, seen.recording.names(), seen.recording.actor(actor.id));
    let mut entries = vec![Entry::Actor(actor)];
    if folds.closed.contains(name) {
        return entries;
    }
    let item = |icon, topic, detail: String, value: String, is_dim| {
        Entry::Item(name, Item { icon, topic, detail, value, is_dim })
    };
    let attribute = |held: &Breakdown| {
        let attribute = names.attribute(held.attribute);
        let base = if held.base == held.current { String::new() } else { format!("base {}", rounded(held.base)) };
        item(
            ("●", palette.attribute(attribute)),
            Topic::Attribute(attribute.clone()),
            base,
            rounded(held.current),
            false,
        )
    };
    let changes = |held: &&Breakdown| {
        view.outcome().is_some_and(|outcome| outcome.timeline.curve(name, names.attribute(held.attribute)).is_some())
    };
    let (changing, still): (Vec<_>, Vec<_>) =
        actor.attributes.iter().filter(|held| !names.is_meta(held.attribute)).partition(changes);
    entries.extend(changing.into_iter().map(attribute));
    entries.extend((!still.is_empty()).then_some(Entry::Still(name, still.len())));
    entries.extend(still.into_iter().filter(|_| folds.shows_still.contains(name)).map(attribute));
    entries.extend(actor.abilities.iter().map(|held| {
        item(
            palette.kind(Kind::Ability),
            Topic::Ability(names.ability(held.ability).clone()),
            ability_words(&seen.recording, actor, held, seen.moment.time),
            String::new(),
            held.runs == 0 && !held.obstacles.is_empty(),
        )
    }));
    entries.extend(actor.entries.iter().take(200).map(|entry| {
        let stacks = if entry.stacks > 1 { format!("×{}, ", entry.stacks) } else { String::new() };
        let inhibition =
            if entry.is_on { String::new() } else { inhibition_words(&seen.recording, actor, entry) + ", " };
        let detail = format!("{stacks}{inhibition}from {}", seen.recording.actor(entry.source));
        let left = match (entry.events_left, entry.end) {
            (Some(left), _) => events_words(&seen.recording, Some(entry.effect), left),
            (None, Some(end)) => format!("{:.2} s", (end - seen.moment.time).seconds()),
            (None, None) => String::new(),
        };
        item(palette.kind(Kind::Effect), Topic::Effect(names.effect(entry.effect).clone()), detail, left, !entry.is_on)
    }));
    let mut tags = indexmap::IndexMap::<TagId, Vec<&Holder>>::new();
    for (tag, holder) in actor.tags.iter().filter_map(|holder| Some((holder.tag?, holder))) {
        tags.entry(tag).or_default().push(holder);
    }
    entries.extend(tags.into_iter().map(|(tag, holders)| {
        let givers = holders.iter().take(4).map(|holder| match &holder.kind {
            HolderKind::Entry(entry) => entry_words(
                &seen.recording,
                &EntryState { end: None, events_left: None, stacks: 1, ..*entry },
                seen.moment.time,
            ),
            HolderKind::Ability(ability) => names.ability(*ability).to_string(),
            HolderKind::Window(site) => format!("a window of {}", names.site(*site).asset.name),
            HolderKind::Loose => "its own".to_owned(),
        });
        item(
            palette.kind(Kind::Tags),
            Topic::Tag(names.tag(tag).clone()),
            listed(givers, "and"),
            format!("×{}", holders.len()),
            false,
        )
    }));
    entries
}
