//! Failed checks, with the tag or entry responsible and who put it there.

use gasworks_core::authoring::*;

use super::{Explainer, Line, Tone, entry_words, seconds};
use crate::report::arena::range_words;
use crate::report::state::{UNTIL_HOLDS, WHILE_IS_FALSE, rivalry_words};
use crate::report::{number, reason_text, rounded};

const MOST_HOLDERS: usize = 12;

impl Explainer<'_> {
    pub(super) fn failed_checks(&self, id: EventId) -> Vec<Line> {
        let event = self.recording.trace.event(id);
        match event.happening {
            Happening::Missed { site, target, miss } if miss != Miss::Tags => {
                return self.miss(id, site, target, miss);
            }
            Happening::RolledBack { ability } => return self.rollback(event, ability),
            _ => {}
        }
        if let Happening::Failed { reasons, .. } = event.happening
            && reasons.contains(Reason::NotGranted)
        {
            let field = self.recording.actor_field(event.actor, |_| Some(FieldPath::of("abilities")));
            return vec![Line { field, ..obstacle(Some(Reason::NotGranted)) }];
        }
        self.recording
            .trace
            .checks(id)
            .iter()
            .take(MOST_HOLDERS)
            .flat_map(|check| self.check(check, event.time))
            .collect()
    }

    pub(super) fn check(&self, check: &Check, now: Time) -> Vec<Line> {
        let Check { reason, site, evidence } = check;
        let mut head = obstacle(*reason);
        match (evidence, reason) {
            (Evidence::Outranked { by, strength }, _) => {
                let rivalry = rivalry_words(self.recording, self.names.effect_called(&site.asset), *strength, by);
                head.text = format!("{}: {rivalry}", reason.map_or("Inhibited", <&str>::from));
            }
            (Evidence::Formula { .. }, None) => head.text = format!("Inhibited: {WHILE_IS_FALSE}"),
            (Evidence::Formula { .. }, Some(Reason::Removal)) => head.text = format!("Removal: {UNTIL_HOLDS}"),
            (&Evidence::TooFar { distance, range, .. }, _) => {
                head.text = format!("Out of range: {}", range_words(distance, range));
            }
            _ => {}
        }
        let text = format!("{} ({})", head.text, site.asset.name);
        let mut lines = vec![Line { text, ..head }.at(site)];
        let holders = |holders: &[Holder]| {
            holders
                .iter()
                .take(MOST_HOLDERS)
                .map(|holder| Line { depth: 1, ..self.holder(holder, now) })
                .collect::<Vec<_>>()
        };
        let detail = |text: String| Line { depth: 1, ..Line::new(text) }.at(site);
        match evidence {
            Evidence::Held(held) => lines.extend(holders(held)),
            Evidence::Tags { actor, has, lacks } => {
                lines.extend(holders(has));
                lines.extend(
                    lacks
                        .iter()
                        .map(|tag| detail(format!("{} lacks {}", self.recording.actor(*actor), self.names.tag(*tag)))),
                );
            }
            Evidence::Formula { value, inputs } => {
                lines.extend(self.workings(inputs));
                lines.push(detail(format!("it came to {}", number(*value))));
            }
            Evidence::Outranked { by, strength } => {
                lines.extend(holders(&[Holder { tag: None, kind: HolderKind::Entry(*by), event: by.event }]));
                let other = number(by.strength.unwrap_or(*strength));
                lines.push(detail(format!("that has a strength of {other}, and this of {}", number(*strength))));
            }
            Evidence::TooFar { target, distance, range } => {
                let (whom, excess) = (self.recording.actor(*target), rounded(distance - range));
                lines.push(detail(format!("{whom} is {excess} too far, from centre to centre")));
            }
            Evidence::Roll { chance, roll } => {
                lines.push(detail(format!("it rolled {}, and needed under {}", number(*roll), number(*chance))))
            }
            Evidence::Short { attribute, needs, has } => {
                lines.push(detail(format!(
                    "it needs {} {}, and has {} to spend",
                    number(*needs),
                    self.names.attribute(*attribute),
                    number(*has)
                )));
            }
        }
        lines
    }

    pub(super) fn holder(&self, holder: &Holder, now: Time) -> Line {
        let event = holder.event.filter(|id| id.position() < self.recording.trace.events.len());
        let put = event.map(|id| self.recording.trace.event(id));
        let since = put.map(|event| format!(" at {}", seconds(event.time))).unwrap_or_default();
        let within = |kind, name: &Name, field| {
            Some((
                AssetId::new(kind, name.clone()),
                holder.tag.map_or_else(FieldPath::default, |_| FieldPath::of(field)),
            ))
        };
        let (words, field) = match &holder.kind {
            HolderKind::Entry(entry) => {
                let state = if entry.is_on { "" } else { ", inhibited" };
                (
                    format!("{}{state}, applied{since}", entry_words(self.recording, entry, now)),
                    within(Kind::Effect, self.names.effect(entry.effect), "granted_tags"),
                )
            }
            HolderKind::Ability(ability) => {
                let name = self.names.ability(*ability);
                (format!("{name}, which started{since}"), within(Kind::Ability, name, "owned_tags"))
            }
            HolderKind::Window(site) => {
                let site = self.names.site(*site).field("windows");
                (format!("a window of {}'s montage", site.asset.name), Some((site.asset, site.path)))
            }
            HolderKind::Loose => match put.map(|event| (event, event.action.map(|action| self.names.site(action)))) {
                Some((_, Some(site))) => (
                    format!("an Add tag action of {}{since}", site.asset.name),
                    Some((site.asset.clone(), site.path.clone())),
                ),
                start => {
                    let own = |actor: &Actor| {
                        actor
                            .tags
                            .iter()
                            .any(|tag| holder.tag.is_some_and(|held| self.names.tag(held).matches(tag)))
                            .then(|| FieldPath::of("tags"))
                    };
                    (
                        "the actor's own tags".to_owned(),
                        start.and_then(|(event, _)| self.recording.actor_field(event.actor, own)),
                    )
                }
            },
        };
        let text = holder.tag.map_or(words.clone(), |tag| format!("{}: {words}", self.names.tag(tag)));
        Line { field, event, ..Line::new(text) }
    }
}

fn obstacle(reason: Option<Reason>) -> Line {
    let text = reason.map_or("Inhibited: the target's tags do not let it work".to_owned(), |reason| {
        format!("{}: {}", <&str>::from(reason), reason_text(reason))
    });
    Line { reason, tone: Tone::Obstacle, ..Line::new(text) }
}
