//! The pieces that an answer's one sentence is made of: what stood in the way, and where something came from.

use gasworks_core::authoring::*;

use super::{Explainer, Line};
use crate::report::arena::range_words;
use crate::report::state::{UNTIL_HOLDS, WHILE_IS_FALSE, rivalry_words};
use crate::report::{events_words, reason_text, rounded, share_words};

/// More would bury the answer. The working has them all.
const MOST_CLAUSES: usize = 2;
/// A longer formula is left to the working.
const LONGEST_QUOTE: usize = 64;

/// "1.5 s".
pub(super) fn brief(time: Time) -> String {
    format!("{} s", rounded(time.seconds()))
}

/// " (self.Health < 50)", if it is short.
pub(super) fn quotation(site: &Site) -> String {
    let text = site.text.as_deref().filter(|text| text.chars().count() <= LONGEST_QUOTE);
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

/// The first few as one, which links where the first does.
pub(super) fn joined(mut clauses: Vec<Line>) -> Option<Line> {
    clauses.dedup_by(|one, other| one.text == other.text);
    let texts: Vec<&str> = clauses.iter().take(MOST_CLAUSES).map(|clause| clause.text.as_str()).collect();
    Some(Line { text: texts.join(", and "), ..clauses.first()?.clone() })
}

impl Explainer<'_> {
    /// What follows "because", for a check that failed on `actor`.
    pub(super) fn clause(&self, actor: ActorId, check: &Check, now: Time) -> Line {
        let Check { reason, site, evidence } = check;
        let plainly = || reason.map_or("its tags do not let it work", reason_text).to_owned();
        let mut event = None;
        let text = match evidence {
            Evidence::Held(holders) => {
                event = holders.first().and_then(|holder| holder.event);
                self.held_clause(actor, *reason, holders, now).unwrap_or_else(plainly)
            }
            Evidence::Tags { actor, has, lacks } => {
                event = has.first().and_then(|holder| holder.event);
                let lack = |tag: &TagId| format!("{} lacks {}", self.recording.actor(*actor), self.names.tag(*tag));
                let held = has.first().map(|holder| self.tag_clause(*actor, holder));
                held.or(lacks.first().map(lack)).unwrap_or_else(plainly)
            }
            Evidence::Formula { .. } => match reason {
                None => format!("{WHILE_IS_FALSE}{}", quotation(site)),
                Some(Reason::Removal) => format!("{UNTIL_HOLDS}{}", quotation(site)),
                Some(_) => format!("{}{}", plainly(), quotation(site)),
            },
            Evidence::Roll { chance, .. } => format!("it lost its roll, with a chance of {}", share_words(*chance)),
            Evidence::Short { attribute, needs, has } => {
                let (who, attribute) = (self.recording.actor(actor), self.names.attribute(*attribute));
                format!("it costs {} {attribute} and {who} has {}", rounded(*needs), rounded(*has))
            }
            Evidence::TooFar { target, distance, range } => {
                let how_far = range_words(*distance, *range).replace(", and reaches", " and it reaches");
                format!("{} is {how_far}", self.recording.actor(*target))
            }
            Evidence::Outranked { by, strength } => {
                rivalry_words(self.recording, self.names.effect_called(&site.asset), *strength, by)
            }
        };
        Line { event, ..Line::new(text).at(site) }
    }

    fn held_clause(&self, actor: ActorId, reason: Option<Reason>, holders: &[Holder], now: Time) -> Option<String> {
        let who = self.recording.actor(actor);
        Some(match (reason?, &holders.first()?.kind) {
            (Reason::Cooldown, HolderKind::Entry(entry)) if entry.stacks == 1 => {
                format!("it is on cooldown for {} more", self.time_left(entry, now)?)
            }
            (Reason::Immune, HolderKind::Entry(entry)) => {
                format!("{} makes {who} immune", self.entry_name(entry, actor))
            }
            (Reason::Blocked, HolderKind::Entry(entry)) => format!("{} blocks it", self.entry_name(entry, actor)),
            (Reason::Blocked, &HolderKind::Ability(ability)) => {
                format!("{who} is busy with {}", self.names.ability(ability))
            }
            _ => return None,
        })
    }

    /// "mage has State.Stunned from knight's Stun".
    pub(super) fn tag_clause(&self, actor: ActorId, holder: &Holder) -> String {
        let tag = holder.tag.map_or("a tag", |tag| self.names.tag(tag).as_str());
        format!("{} has {tag}{}", self.recording.actor(actor), self.giver(actor, holder))
    }

    /// " from knight's Stun".
    pub(super) fn giver(&self, actor: ActorId, holder: &Holder) -> String {
        match &holder.kind {
            HolderKind::Entry(entry) => format!(" from {}", self.entry_name(entry, actor)),
            HolderKind::Ability(ability) => format!(" while it uses {}", self.names.ability(*ability)),
            HolderKind::Window(site) => format!(" in a window of {}", self.names.site(*site).asset.name),
            HolderKind::Loose => String::new(),
        }
    }

    /// "knight's Stun", or "its own Ward" on the one who applied it.
    pub(super) fn entry_name(&self, entry: &EntryState, holder: ActorId) -> String {
        self.owned(entry.source, holder, self.names.effect(entry.effect))
    }

    fn owned(&self, owner: ActorId, about: ActorId, name: &Name) -> String {
        if owner == about { format!("its own {name}") } else { format!("{}'s {name}", self.recording.actor(owner)) }
    }

    pub(super) fn time_left(&self, entry: &EntryState, now: Time) -> Option<String> {
        match entry.events_left {
            Some(left) => Some(events_words(self.recording, Some(entry.effect), left)),
            None => Some(brief(entry.end.filter(|end| *end >= now)? - now)),
        }
    }

    /// "from mage's Fireball", "by rule 2 of its rotation": the nearest cause that a designer has a name for.
    pub(super) fn origin(&self, event: &Event) -> Option<Line> {
        let (recording, own) = (self.recording, self.recording.topic(&event.happening));
        let mut instant_effect = None;
        for (id, cause) in std::iter::successors(event.cause, |id| recording.trace.event(*id).cause)
            .map(|id| (id, recording.trace.event(id)))
        {
            let is_own = cause.actor == event.actor && recording.topic(&cause.happening) == own;
            let text = match cause.happening {
                Happening::Spawned if recording.is_restored(id) => "from before the recording began".to_owned(),
                Happening::Applied { entry: None, .. } | Happening::Input { .. }
                    if let Some(call) = self.game_call(id) =>
                {
                    format!("as {call}")
                }
                Happening::Applied { .. } | Happening::Activated { .. } if is_own => continue,
                // The ability behind an instant effect says more, if there is one.
                Happening::Applied { effect, source, entry: None, .. } => {
                    let text = format!("from {}", self.owned(source, event.actor, self.names.effect(effect)));
                    instant_effect = Some(Line { text, ..self.event_line(id, cause) });
                    continue;
                }
                Happening::Applied { effect, source, .. } => {
                    format!("from {}", self.owned(source, event.actor, self.names.effect(effect)))
                }
                Happening::Expired { effect, .. } | Happening::Removed { effect, .. } if !is_own => {
                    format!("as {} ended", self.names.effect(effect))
                }
                Happening::Activated { ability, .. } => {
                    format!("from {}", self.owned(cause.actor, event.actor, self.names.ability(ability)))
                }
                Happening::Event { .. } if instant_effect.is_some() => break,
                Happening::Rotated { rule, .. } => format!("by rule {} of its rotation", rule + 1),
                Happening::Input { input, .. } => format!("on {}", self.names.tag(input)),
                Happening::Scripted { step } => match self.names.site(step).path.0.last() {
                    Some(Segment::Index(index)) => format!("by step {} of the script", index + 1),
                    _ => "by the script".to_owned(),
                },
                Happening::Spawned | Happening::Summoned { .. } => "as it was set up".to_owned(),
                _ => continue,
            };
            let is_named = text.starts_with("from ");
            let line = Line { text, ..self.event_line(id, cause) };
            return if is_named { Some(line) } else { instant_effect.or(Some(line)) };
        }
        instant_effect.or_else(|| self.origin_in_game(event))
    }
}
