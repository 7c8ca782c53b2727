//! Why an attack missed, and why a prediction was rolled back.

use gasworks_core::authoring::*;

use super::{Explainer, Line, Tone, seconds};
use crate::report::stage::placing;
use crate::report::{number, rounded};

impl Explainer<'_> {
    pub(super) fn miss(&self, event: &Event, node: SiteId, target: ActorId, miss: Miss) -> Vec<Line> {
        let (recording, site) = (self.recording, self.names.site(node));
        let (owner, whom, kept) = (recording.actor(event.actor), recording.actor(target), &recording.trace.spatial);
        let is_own = |by: ActorId, at: SiteId, time: Time| (by, at) == (event.actor, node) && time <= event.time;
        let probe = kept.probes.iter().rfind(|probe| is_own(probe.owner, probe.site, probe.time));
        let size = match probe {
            None => site.field("radius"),
            Some(probe) if probe.is_swung => site.field("reach"),
            Some(_) => site.field("shape"),
        };
        let (text, field) = match miss {
            Miss::By(gap) => (format!("Out of reach: at the nearest, {whom} was {} away from it", rounded(gap)), size),
            Miss::BetweenTests(gap) => (
                format!(
                    "Too few sub-steps: the blade passed {whom} between two tests, the nearer {} away",
                    rounded(gap)
                ),
                site.field("substeps"),
            ),
            Miss::Short(gap) => {
                (format!("Out of range: it fell {} short of {whom}", rounded(gap)), site.field("range"))
            }
            Miss::Limit => (format!("Limit: {whom} was in the shape, but others were nearer"), site.field("limit")),
            Miss::Blocked(by) => {
                (format!("Blocked: it hit {} on its way to {whom}", recording.actor(by)), site.clone())
            }
            Miss::Tags => return Vec::new(),
        };
        let mut lines = vec![Line { tone: Tone::Obstacle, ..Line::new(text) }.at(&field)];
        let place = |actor| placing(recording, actor, event.time).map(|placing| placing.motion.at(event.time));
        if let Some((here, there)) = place(event.actor).zip(place(target)) {
            let text = format!(
                "{whom} stood {} from {owner}, and has a radius of {}",
                rounded((there - here).length()),
                number(recording.simulation.radius(target))
            );
            let field = recording.actor_field(target, |_| Some(FieldPath::of("position")));
            lines.push(Line { depth: 1, field, ..Line::new(text) });
        }
        let shape = probe.map(|probe| match (probe.shape.to - probe.shape.from).length() {
            0.0 => format!("the circle's radius was {}", rounded(probe.shape.radius)),
            length => {
                format!("the shape was {} long, with a radius of {}", rounded(length), rounded(probe.shape.radius))
            }
        });
        lines.extend(shape.map(|text| Line { depth: 1, ..Line::new(text) }.at(&field)));
        lines
    }

    /// Its cause is what the server did instead.
    pub(super) fn rollback(&self, event: &Event, ability: AbilityId) -> Vec<Line> {
        let name = self.names.ability(ability);
        let Some((id, cause)) = event.cause.map(|id| (id, self.recording.trace.event(id))) else {
            return vec![Line {
                tone: Tone::Obstacle,
                ..Line::new(format!("The server did not do what the client predicted of {name}"))
            }];
        };
        let what = match cause.happening {
            Happening::Failed { .. } => format!("refused {name}"),
            Happening::CommitFailed { .. } => format!("could not commit {name}"),
            Happening::Refused { effect, .. } => format!("refused {}", self.names.effect(effect)),
            Happening::Ended { cancelled: true, .. } => format!("cancelled {name}"),
            Happening::Ended { .. } => format!("had ended {name}"),
            _ => format!("did not start {name}"),
        };
        let text =
            format!("The server {what} at {}, which the client learnt at {}", seconds(cause.time), seconds(event.time));
        [Line { tone: Tone::Obstacle, event: Some(id), ..Line::new(text) }]
            .into_iter()
            .chain(self.failed_checks(id))
            .collect()
    }
}
