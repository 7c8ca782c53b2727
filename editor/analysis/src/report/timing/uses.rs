//! Sorts a trace's events by the use of an ability, and the node of it, that they belong to.

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{PinId, Wire};
use rustc_hash::FxHashMap;

use super::counters::Counters;
use crate::report::{Recording, effect_of};

const MOST_USES: usize = 200;
/// In one use. A loop may run its nodes without end.
const MOST_VISITS: usize = 400;
/// How far back a chain of causes is followed.
const MOST_CAUSES: usize = 64;

/// A node as one flow ran it. A use's first visit is its activation, which has no node.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub event: EventId,
    pub time: Time,
    /// The one by which the flow came.
    pub wire: Wire,
    /// The visit at that wire's other end.
    pub parent: usize,
    /// If the parent was waiting, and a node of the same use woke it.
    pub waker: Option<usize>,
    pub span: Option<WaitSpan>,
    /// What it did itself.
    pub results: Vec<EventId>,
    /// The cause of the nodes that it last ran on being woken.
    last_woken_by: Option<EventId>,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub actor: ActorId,
    pub time: Time,
    /// Its `Ended`.
    pub ended: Option<EventId>,
    pub(super) visits: Vec<Visit>,
    pub(super) is_cut_short: bool,
}

/// Each activation of one ability in a run.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// As it was run.
    pub ability: Ability,
    pub uses: Vec<Use>,
    /// The first attempt that failed.
    pub failure: Option<EventId>,
    /// For each application of a lasting effect, the event that ended or renewed it.
    pub(super) effect_ends: FxHashMap<EventId, EventId>,
    pub(super) counters: Counters,
}

struct Sorter<'r> {
    recording: &'r Recording,
    sorted: Uses,
    /// The use and the visit to which whatever an event causes belongs.
    homes: FxHashMap<EventId, (usize, usize)>,
    running: Vec<usize>,
    /// The applications whose ends are still to come.
    open_entries: FxHashMap<EntryNumber, EventId>,
}

impl Uses {
    pub fn of(recording: &Recording, id: &AssetId) -> Self {
        let (names, ability) = (recording.names(), recording.bundle.get::<Ability>(&id.name).cloned());
        let ability = ability.unwrap_or_default();
        let sorted = Self { counters: Counters::new(recording, &ability), ability, ..Self::default() };
        let (homes, running, open_entries) = Default::default();
        let mut sorter = Sorter { recording, sorted, homes, running, open_entries };
        let is_own = |ability| names.ability(ability).matches(&id.name);
        for (number, event) in recording.numbered(0..recording.trace.events.len()) {
            sorter.sorted.counters.take_in(recording, id, &sorter.sorted.ability, number);
            match event.happening {
                Happening::Activated { ability, .. } if is_own(ability) => sorter.begin(number, event),
                Happening::Ended { ability, .. } if is_own(ability) => sorter.end(number, event),
                Happening::Failed { ability, .. } if is_own(ability) => _ = sorter.sorted.failure.get_or_insert(number),
                Happening::NodeRan { site, wire } if names.site(site).asset == *id => {
                    sorter.visit(number, event, [site, wire].map(|site| &names.site(site).path.0[..]));
                }
                _ => sorter.note_result(number, event),
            }
        }
        sorter.sorted
    }

    /// Whether the nodes are still as they were run.
    pub fn is_of(&self, ability: &Ability) -> bool {
        (&self.ability.start, &self.ability.nodes) == (&ability.start, &ability.nodes)
    }
}

impl Sorter<'_> {
    fn begin(&mut self, id: EventId, event: &Event) {
        let (index, &Event { time, actor, .. }) = (self.sorted.uses.len(), event);
        if index < MOST_USES {
            let wire = Wire { from: PinId::default(), to: Name::default() };
            let (parent, waker, span, results, last_woken_by) = Default::default();
            let visits = vec![Visit { event: id, time, wire, parent, waker, span, results, last_woken_by }];
            self.sorted.uses.push(Use { actor, time, ended: None, visits, is_cut_short: false });
            self.homes.insert(id, (index, 0));
            self.running.push(index);
        }
    }

    /// That of the nearest of its causes that has one.
    fn nearest_home(&self, event: &Event) -> Option<(usize, usize)> {
        let causes = std::iter::successors(event.cause, |cause| self.recording.trace.event(*cause).cause);
        causes.take(MOST_CAUSES).find_map(|cause| self.homes.get(&cause).copied())
    }

    /// A run that is cancelled from outside is the actor's oldest.
    fn end(&mut self, id: EventId, event: &Event) {
        let caused = self.nearest_home(event).map(|(index, _)| index);
        let own = self.running.iter().copied().filter(|index| self.sorted.uses[*index].actor == event.actor);
        if let Some(index) = own.min_by_key(|index| Some(*index) != caused) {
            self.sorted.uses[index].ended = Some(id);
            self.running.retain(|running| *running != index);
        }
    }

    fn visit(&mut self, id: EventId, event: &Event, [node, wire]: [&[Segment]; 2]) {
        let [_, Segment::Key(name), ..] = node else { return };
        let (from, is_first) = match wire {
            [_, Segment::Key(from), path @ .., Segment::Index(place)] => {
                (PinId { node: Some(from.clone()), path: FieldPath(path.to_vec()) }, *place == 0)
            }
            _ => (PinId::default(), true),
        };
        let Some((index, parent)) = self.parent(event, &from, is_first) else { return };
        let waker = self.nearest_home(event).filter(|home| home.0 == index && home.1 != parent).map(|home| home.1);
        let (spans, own) = (&self.recording.trace.wait_spans, &mut self.sorted.uses[index]);
        if own.visits.len() >= MOST_VISITS {
            own.is_cut_short = true;
            return;
        }
        let span = spans.binary_search_by_key(&id, |span| span.node).ok().map(|place| spans[place]);
        let (time, wire) = (event.time, Wire { from, to: name.clone() });
        self.homes.insert(id, (index, own.visits.len()));
        own.visits.push(Visit { event: id, time, wire, parent, waker, span, results: Vec::new(), last_woken_by: None });
    }

    /// A timer's cause is the node that set it. What an input or an event wakes has that as its cause, and has to be
    /// looked for among the nodes that were waiting.
    fn parent(&mut self, event: &Event, pin: &PinId, is_first_wire: bool) -> Option<(usize, usize)> {
        let is_source = |visit: &Visit| visit.wire.to == pin.node.clone().unwrap_or_default();
        let direct = event.cause.and_then(|cause| self.homes.get(&cause).copied());
        if let Some((index, visit)) = direct
            && is_source(&self.sorted.uses[index].visits[visit])
            && !pin.is("interrupted")
        {
            return direct;
        }
        let mut waiting = Vec::new();
        for &index in self.running.iter().filter(|index| self.sorted.uses[**index].actor == event.actor) {
            for (place, visit) in self.sorted.uses[index].visits.iter().enumerate() {
                let was_waiting = visit.span.is_some_and(|span| span.until.is_none_or(|until| until >= event.time));
                if was_waiting && is_source(visit) && (visit.last_woken_by == event.cause) != is_first_wire {
                    waiting.push((index, place));
                }
            }
        }
        let (index, place) = *if is_first_wire { waiting.first() } else { waiting.last() }?;
        self.sorted.uses[index].visits[place].last_woken_by = event.cause;
        Some((index, place))
    }

    fn note_result(&mut self, id: EventId, event: &Event) {
        let entry = effect_of(&event.happening).and_then(|(_, entry)| entry);
        if let Happening::Applied { .. } | Happening::Expired { .. } | Happening::Removed { .. } = event.happening
            && let Some(applied) = entry.and_then(|entry| self.open_entries.remove(&entry))
        {
            self.sorted.effect_ends.insert(applied, id);
        }
        let Some(&(index, visit)) = event.cause.and_then(|cause| self.homes.get(&cause)) else { return };
        match event.happening {
            Happening::Hit { .. } | Happening::Picked { .. } | Happening::Committed { .. } => {
                self.homes.insert(id, (index, visit));
            }
            Happening::Applied { entry: Some(entry), .. } => _ = self.open_entries.insert(entry, id),
            _ => {}
        }
        self.sorted.uses[index].visits[visit].results.push(id);
    }
}
