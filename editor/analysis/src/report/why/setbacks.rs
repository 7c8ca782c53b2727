//! Why an attack missed, and why a prediction was rolled back.

use gasworks_core::authoring::*;

use super::{Explainer, Line, Tone, seconds};
use crate::report::{number, rounded};

impl Explainer<'_> {
    pub(super) fn miss(&self, id: EventId, node: SiteId, target: ActorId, miss: Miss) -> Vec<Line> {
        let (recording, site, event) = (self.recording, self.names.site(node), self.recording.trace.event(id));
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
            Miss::Aside(degrees) => {
                (format!("Outside the cone: {whom} stood {}° too far to the side", rounded(degrees)), size)
            }
            Miss::Defeated => {
                (format!("Defeated: it passes over {whom}, unless its tags ask for that"), site.field("tags"))
            }
            Miss::Where => (format!("Passed over: its “where” is false of {whom}"), site.field("where")),
            Miss::NotFresh => (format!("Not fresh: {whom} is or has been this flow's target"), site.field("fresh")),
            Miss::Limit => {
                let is_ordered = matches!(recording.node(node), Some(Node::Targets { order_by: Some(_), .. }));
                let others = if is_ordered { "came first by its order" } else { "were nearer" };
                (format!("Limit: {whom} was in the shape, but others {others}"), site.field("limit"))
            }
            Miss::Blocked(by) => {
                (format!("Blocked: it hit {} on its way to {whom}", recording.actor(by)), site.clone())
            }
            Miss::Tags => return Vec::new(),
        };
        let mut lines = vec![Line { tone: Tone::Obstacle, ..Line::new(text) }.at(&field)];
        for check in recording.trace.checks(id) {
            if let Evidence::Formula { inputs, .. } = &check.evidence {
                lines.extend(self.workings(inputs));
            }
        }
        // Where it stood has no bearing on these.
        if matches!(miss, Miss::Defeated | Miss::Where | Miss::NotFresh) {
            return lines;
        }
        let place = |actor| recording.position(actor, event.time);
        if let Some((here, there)) = place(event.actor).zip(place(target)) {
            let text = format!(
                "{whom} stood {} from {owner}, and has a radius of {}",
                rounded((there - here).length()),
                number(recording.member(target).radius)
            );
            let field = if recording.is_spawned(target) { "radius" } else { "position" };
            let field = recording.actor_field(target, |_| Some(FieldPath::of(field)));
            lines.push(Line { depth: 1, field, ..Line::new(text) });
        }
        let shape = probe.map(|probe| match (probe.shape.to - probe.shape.from).length() {
            0.0 => match probe.sector {
                Some(sector) => {
                    let [radius, degrees] = [probe.shape.radius, sector.width.to_degrees()].map(rounded);
                    format!("the cone's radius was {radius}, and it was {degrees}° wide")
                }
                None => format!("the circle's radius was {}", rounded(probe.shape.radius)),
            },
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
