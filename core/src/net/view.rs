//! What a client has to show, as a trace of its own (N2).

use super::*;
use crate::sim::store::Entry;

/// Numbers from here up are those of the client's own entries.
pub(super) const FIRST_PREDICTED: u64 = 1 << 62;

#[derive(Debug, Default)]
pub(super) struct View {
    pub recorder: Recorder,
    /// For each actor.
    shown: Vec<Shown>,
}

#[derive(Debug, Default)]
struct Shown {
    /// Whether this client is sent its entries (N2).
    has_entries: bool,
    values: Vec<(f64, f64)>,
    tags: Vec<(TagId, u32)>,
    entries: Vec<ShownEntry>,
}

#[derive(Clone, Copy, Debug)]
struct ShownEntry {
    /// It keeps this when the server's entry takes the place of a predicted one.
    number: EntryNumber,
    age: u64,
    effect: EffectId,
    stacks: u32,
    is_on: bool,
}

impl View {
    pub fn new(room: usize) -> Self {
        Self { recorder: Recorder::new(room, None), shown: Vec::new() }
    }

    /// How many actors it knows of.
    pub fn actor_count(&self) -> usize {
        self.shown.len()
    }

    /// Of the next actor.
    pub fn add_actor(&mut self, library: &Library, link: Link, replication: Replication) {
        let is_player = self.shown.len() == link.actor.index();
        self.shown.push(Shown {
            has_entries: replication == Replication::Full || (replication == Replication::Mixed && is_player),
            values: vec![(0.0, 0.0); library.attributes.len()],
            ..Shown::default()
        });
    }

    /// A cost or a cooldown has its commit as its cause, which is how it is known for one.
    pub fn add(&mut self, library: &Library, time: Time, actor: ActorId, happening: Happening) {
        let pays = |event: &Event| match (&event.happening, &happening) {
            (&Happening::Committed { ability }, &Happening::Applied { effect, .. }) => {
                event.actor == actor
                    && [library.abilities[ability].cost, library.abilities[ability].cooldown].contains(&Some(effect))
            }
            _ => false,
        };
        let mut recent =
            self.recorder.trace.events.iter().enumerate().rev().take(64).take_while(|(_, event)| event.time == time);
        let cause = recent.find(|(_, event)| pays(event)).map(|(index, _)| EventId::at(index));
        self.recorder.push(Event { time, actor, cause, action: None, happening });
    }

    pub fn show_value(
        &mut self,
        library: &Library,
        time: Time,
        actor: ActorId,
        attribute: AttributeId,
        (base, current): (f64, f64),
    ) {
        let shown = &mut self.shown[actor.index()].values[attribute.index()];
        if !library.attributes[attribute].meta && std::mem::replace(shown, (base, current)) != (base, current) {
            self.add(library, time, actor, Happening::Changed { attribute, base, current });
        }
    }

    pub fn show_values(&mut self, library: &Library, time: Time, id: ActorId, store: &Store) {
        for attribute in library.attributes.ids() {
            let values = store.values_of(id, attribute);
            if values.is_present {
                self.show_value(library, time, id, attribute, (values.base, values.current));
            }
        }
    }

    pub fn show_tags(&mut self, library: &Library, time: Time, id: ActorId, store: &Store) {
        let held: Vec<(TagId, u32)> = store.tags(library, id).iter().collect();
        let old = std::mem::replace(&mut self.shown[id.index()].tags, held.clone());
        let gone = old.iter().filter(|(tag, _)| held.iter().all(|(kept, _)| kept != tag)).map(|&(tag, _)| (tag, 0));
        for (tag, count) in gone.chain(held.iter().copied().filter(|count| !old.contains(count))) {
            self.add(library, time, id, Happening::TagChanged { tag, count });
        }
    }

    /// The number under which one of the server's entries is shown, if it is.
    pub fn number_of(&self, actor: ActorId, EntryNumber(age): EntryNumber) -> Option<EntryNumber> {
        self.shown[actor.index()].entries.iter().find(|shown| shown.age == age).map(|shown| shown.number)
    }

    /// `expired` are those that the server has said ran out.
    pub fn show_entries(&mut self, library: &Library, time: Time, id: ActorId, store: &Store, expired: &[EntryNumber]) {
        let is_sent = self.shown[id.index()].has_entries;
        let held = store.entries_on(id).map(|entry| &store.entries[entry]);
        let held = held.filter(|entry| is_sent || entry.age >= FIRST_PREDICTED);
        let (mut old, mut changes) = (std::mem::take(&mut self.shown[id.index()].entries), Vec::new());
        for entry in held {
            let is_same = |shown: &ShownEntry| shown.age == entry.age;
            let was_predicted = |shown: &ShownEntry| shown.age >= FIRST_PREDICTED && shown.effect == entry.effect;
            let before = old
                .iter()
                .position(is_same)
                .or_else(|| old.iter().position(was_predicted))
                .map(|place| old.remove(place));
            let (&Entry { effect, stacks, is_on, age, .. }, number) =
                (entry, before.map_or(entry.number(), |shown| shown.number));
            if before.is_none_or(|shown| shown.stacks < stacks) {
                changes.push(Happening::Applied {
                    effect,
                    entry: Some(number),
                    source: entry.spec.source,
                    level: entry.spec.level,
                    stacks,
                });
            } else if before.is_some_and(|shown| shown.stacks > stacks) {
                changes.push(Happening::StacksDropped { effect, entry: number, stacks });
            }
            if before.is_none_or(|shown| shown.is_on) != is_on {
                changes.push(if is_on {
                    Happening::Resumed { effect, entry: number }
                } else {
                    Happening::Inhibited { effect, entry: number }
                });
            }
            self.shown[id.index()].entries.push(ShownEntry { number, age, effect, stacks, is_on });
        }
        let gone =
            old.into_iter().map(|ShownEntry { number, age, effect, .. }| match expired.contains(&EntryNumber(age)) {
                true => Happening::Expired { effect, entry: number },
                false => Happening::Removed { effect, entry: number },
            });
        for happening in gone.chain(changes) {
            self.add(library, time, id, happening);
        }
    }
}
