//! Sums up a large crowd second by second, in place of the lines of its members and of all that they do.

use gasworks_analysis::report::*;
use gasworks_core::authoring::*;
use indexmap::IndexMap;

/// A crowd of more than this is summed up.
pub const MOST_UNFOLDED: usize = 12;

/// What a crowd has done since its last line.
#[derive(Default)]
struct Doings {
    casts: IndexMap<AbilityId, usize>,
    /// To actors that are in no large crowd.
    changes: IndexMap<(ActorId, AttributeId), f64>,
}

pub struct Folder<'a> {
    recording: &'a Recording,
    timeline: &'a Timeline,
    credits: Vec<Credit>,
    /// By the places of their parties. Only the crowds that something has happened to are here.
    pending: IndexMap<usize, Doings>,
    /// The values of others that crowds have changed, each with the client's latest change that has had no line yet.
    /// A client is told no causes, so all its changes of these are thinned out.
    touched: IndexMap<(ActorId, AttributeId), Option<EventId>>,
    /// The end of the second that those are of.
    due: Time,
}

pub fn is_large(party: &Party) -> bool {
    party.members.len() > MOST_UNFOLDED
}

impl<'a> Folder<'a> {
    /// `None` if there is no large crowd.
    pub fn new(recording: &'a Recording, timeline: &'a Timeline) -> Option<Self> {
        let (pending, touched, due) = Default::default();
        let new = || Self { recording, timeline, credits: credits(recording), pending, touched, due };
        recording.parties().iter().any(is_large).then(new)
    }

    fn large_party_of(&self, actor: ActorId) -> Option<usize> {
        let place = self.recording.party_of(actor);
        is_large(&self.recording.parties()[place]).then_some(place)
    }

    fn end_of_second(&self, time: Time) -> Time {
        Time::from_seconds(time.seconds().ceil()).min(self.recording.end())
    }

    /// Says whether the event is summed up, and so has no line of its own.
    pub fn takes(&mut self, viewpoint: Viewpoint, id: EventId, event: &Event) -> bool {
        let (on, is_servers) = (self.large_party_of(event.actor), viewpoint == Viewpoint::Server);
        if let (false, Happening::Changed { attribute, .. }) = (is_servers, &event.happening)
            && let Some(latest) = self.touched.get_mut(&(event.actor, *attribute))
        {
            *latest = Some(id);
            self.due = self.end_of_second(event.time);
            return true;
        }
        let (doer, whom) = match event.happening {
            Happening::Fault { .. } => return false,
            // Such as a defeat or a stun, which is the news of a fight.
            Happening::TagChanged { count: 0 | 1, .. } if on.is_none() => return false,
            Happening::Hit { target, .. } | Happening::Missed { target, .. } | Happening::Picked { target, .. } => {
                (None, Some(target))
            }
            Happening::Applied { source, .. } => (Some(source), None),
            _ if is_servers => (self.credits[id.position()].actor, None),
            _ => (None, None),
        };
        let by = doer.or(whom).and_then(|actor| self.large_party_of(actor));
        let Some(party) = on.or(by) else { return false };
        if is_servers {
            self.due = self.end_of_second(event.time);
            let doings = self.pending.entry(party).or_default();
            match event.happening {
                Happening::Activated { ability, .. } if !self.recording.is_restored(id) => {
                    *doings.casts.entry(ability).or_default() += 1
                }
                Happening::Wrote { attribute, change, .. }
                    if on.is_none() && !self.recording.names().is_meta(attribute) =>
                {
                    *doings.changes.entry((event.actor, attribute)).or_default() += change;
                    self.touched.entry((event.actor, attribute)).or_default();
                }
                _ => {}
            }
        }
        true
    }

    /// The lines that are due before `next`, or else all that are left: whose trace, when, who and what.
    pub fn lines_before(&mut self, next: Option<Time>) -> Vec<(Viewpoint, (Time, &'a Name, String))> {
        if next.is_some_and(|next| next <= self.due) {
            return Vec::new();
        }
        let (recording, names, mut lines) = (self.recording, self.recording.names(), Vec::new());
        self.pending.sort_keys();
        for (party, Doings { casts, changes }) in self.pending.drain(..) {
            let Some(crowd) = self.timeline.crowds.iter().find(|crowd| crowd.party == party) else { continue };
            let mut doings: Vec<String> =
                casts.into_iter().map(|(ability, count)| format!("{} ×{count}", names.ability(ability))).collect();
            for ((actor, attribute), change) in changes.into_iter().filter(|(_, change)| *change != 0.0) {
                doings.push(format!("{}.{} {}", recording.actor(actor), names.attribute(attribute), signed(change)));
            }
            let joint = if doings.is_empty() { "" } else { "; " };
            let words = format!("{}{joint}{}", crowd.words(self.due.seconds()), doings.join(", "));
            lines.push((Viewpoint::Server, (self.due, &crowd.name, words)));
        }
        for ((actor, _), latest) in &mut self.touched {
            if let Some(id) = latest.take() {
                let words = describe_event(recording, Viewpoint::Client, id, number);
                lines.push((Viewpoint::Client, (self.due, recording.actor(*actor), words)));
            }
        }
        lines
    }
}
