//! The clips of what nodes do: hits, other actions, effects on the owner, the cost and the cooldown.

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{PinId, Shift, TimeField};
use gasworks_project::edit::turns::turn_unit;

use super::clips::Builder;
use super::shifts::SHORTEST;
use super::{Clip, ClipKind, MarkKind, SAME_TIME};
use crate::report::{action_phrase, capitalised, formula_words, listed, rounded};

/// Of one clip. A fan among a horde may hit hundreds.
const MOST_NOTES: usize = 4;

fn is_strike(action: &Action) -> bool {
    matches!(
        action,
        Action::ApplyEffect { .. } | Action::Modify { .. } | Action::Push { .. } | Action::Calculate { .. }
    ) && action.to_and_when().0 != Some(&Role::Source)
}

/// A hit is called after its effects, or else after its node.
fn name_hit<'x>(clip: &mut Clip, actions: impl IntoIterator<Item = &'x Action>) {
    let mut effects = Vec::new();
    for action in actions {
        if let Action::ApplyEffect { effect, .. } = action
            && is_strike(action)
        {
            effects.push(effect);
        }
    }
    clip.effect = effects.first().copied().cloned();
    if !effects.is_empty() {
        clip.label = effects.iter().map(|effect| effect.as_str()).collect::<Vec<_>>().join(", ");
    }
}

impl Builder<'_> {
    fn sentence(&self, event: EventId) -> String {
        format!("{}.", capitalised(&self.recording.describe(event)))
    }

    /// The weapon trace whose hit ran this visit, and which therefore stands for it.
    fn blade_of(&self, mut visit: usize) -> Option<usize> {
        while visit > 0 {
            let (parent, pin) = (self.visits[visit].parent, &self.visits[visit].wire.from);
            if self.visits[parent].span.is_some() {
                return (pin.is("each") && matches!(self.node(parent), Some(Node::WeaponTrace { .. })))
                    .then_some(parent);
            }
            visit = parent;
        }
        None
    }

    /// Its place among the actions of its node.
    fn action_index(&self, event: &Event) -> Option<usize> {
        match self.recording.names().site(event.action?).path.0[..] {
            [Segment::Field("nodes"), _, _, Segment::Index(index), ..] => Some(index),
            _ => None,
        }
    }

    pub fn add_actions(&mut self, visit: usize, actions: &[Action]) {
        let (name, mut has_own_clip) = (self.name(visit), vec![false; actions.len()]);
        let removal = if actions.len() == 1 { self.removal(visit) } else { None };
        for (id, event) in self.results(visit) {
            let Happening::Applied { entry, level, .. } = event.happening else { continue };
            let Some((index, action)) = self.action_index(event).and_then(|index| Some((index, actions.get(index)?)))
            else {
                continue;
            };
            let mut clip = if entry.is_some() && !is_strike(action) {
                self.lasting_effect(visit, ClipKind::Effect, id)
            } else if event.time > self.visits[visit].time {
                self.deed(visit, &[action])
            } else {
                continue;
            };
            (clip.key.index, clip.from, clip.removal) = (index, self.since(event.time), removal.clone());
            if event.time > self.visits[visit].time {
                let (field, delay) = (TimeField::ActionDelay(name.clone(), index), clip.from - self.time(visit));
                clip.body = self.shift(field, delay, level, 1.0).map(|shift| vec![shift]);
            }
            has_own_clip[index] = true;
            self.push(visit, clip);
        }
        let rest: Vec<&Action> = actions.iter().zip(has_own_clip).filter(|(_, has)| !has).map(|(it, _)| it).collect();
        if rest.is_empty() {
            return;
        }
        let mut clip = self.deed(visit, &rest);
        if rest.len() < actions.len() {
            // Apart from the keys of those that have clips of their own.
            (clip.key.index, clip.removal) = (actions.len(), None);
        }
        let blade = self.blade_of(visit).map(|blade| (self.name(blade), self.time(blade)));
        match self.timing.clips.iter_mut().rfind(|other| Some((&other.key.node, other.from)) == blade) {
            Some(blade) if blade.nodes.contains(name) => {}
            Some(blade) => blade.nodes.push(name.clone()),
            None => self.push(visit, clip),
        }
    }

    fn deed(&self, visit: usize, actions: &[&Action]) -> Clip {
        let kind = if actions.iter().any(|action| is_strike(action)) { ClipKind::Hit } else { ClipKind::Action };
        let mut clip = Clip { removal: self.removal(visit), ..self.clip(visit, kind, self.name(visit).as_str()) };
        name_hit(&mut clip, actions.iter().copied());
        let phrases = actions.iter().map(|action| action_phrase(&self.recording.bundle, action));
        clip.notes.push(format!("“{}” {}.", self.name(visit), listed(phrases, "and")));
        self.tell_of_outcome(visit, &mut clip);
        clip
    }

    /// Marks its hits and misses, and says what became of them.
    fn tell_of_outcome(&self, visit: usize, clip: &mut Clip) {
        for (id, event) in self.results(visit) {
            let mark = match event.happening {
                Happening::Hit { .. } => Some(MarkKind::Hit),
                Happening::Missed { .. } => Some(MarkKind::Miss),
                Happening::Refused { .. } => None,
                _ => continue,
            };
            if clip.kind() != ClipKind::Miss {
                clip.marks.extend(mark.map(|mark| (self.since(event.time), mark)));
            }
            if clip.notes.len() < MOST_NOTES {
                clip.notes.push(self.sentence(id));
            }
        }
    }

    /// Names a clip after what the nodes on a pin would do to a target, whether or not there was one.
    fn name_after(&self, clip: &mut Clip, each: &Pin) {
        let nodes = each.iter().filter_map(|name| self.uses.ability.nodes.find(name));
        name_hit(clip, nodes.flat_map(|node| if let Node::Do { actions, .. } = node { &actions[..] } else { &[] }));
    }

    /// One that found somebody is shown by what it ran for them.
    pub fn add_targets(&mut self, visit: usize, each: &Pin) {
        if !each.is_empty() && !self.took(visit, "each") {
            let mut clip = self.clip(visit, ClipKind::Miss, self.name(visit).as_str());
            self.name_after(&mut clip, each);
            (clip.label, clip.removal) = (format!("{}: nobody", clip.label), self.removal(visit));
            clip.notes.push(format!("“{}” found nobody.", self.name(visit)));
            self.tell_of_outcome(visit, &mut clip);
            self.push(visit, clip);
        }
    }

    pub fn add_weapon_trace(&mut self, visit: usize, each: &Pin) {
        let mut clip = self.lasting(visit, ClipKind::WeaponTrace, self.name(visit).as_str());
        clip.removal = self.removal(visit);
        self.name_after(&mut clip, each);
        self.tell_of_outcome(visit, &mut clip);
        self.add_lasting(visit, clip);
    }

    pub fn add_projectile(&mut self, visit: usize, actions: &[Action]) {
        let mut clip = self.clip(visit, ClipKind::Projectile, self.name(visit).as_str());
        let (launch, flights) =
            (self.recording.trace.event(self.visits[visit].event), &self.recording.trace.spatial.flights);
        let Happening::NodeRan { site, .. } = launch.happening else { return };
        let (mut own, mut until) = (Vec::new(), launch.time);
        // A bounce or a turn begins as the stretch before it ends.
        for flight in &flights[flights.partition_point(|flight| flight.since < launch.time)..] {
            if flight.since > until {
                break;
            } else if (flight.site, flight.owner, flight.since, flight.leg)
                == (site, launch.actor, launch.time, Leg::Launch)
            {
                own.push(flight.projectile);
            }
            if own.contains(&flight.projectile) {
                until = until.max(flight.until.unwrap_or(self.recording.end()));
                clip.is_open |= flight.until.is_none();
            }
        }
        (clip.until, clip.removal) = (Some(self.since(until)), self.removal(visit));
        clip.end = Some(Err("Its flight follows from its speed and how far away the target is.".into()));
        name_hit(&mut clip, actions);
        // A burst is applied to its caster, so the first effect that strikes may be only a part of what it carries.
        if actions.len() > 1 {
            clip.label = self.name(visit).to_string();
        }
        clip.label += " in flight";
        self.tell_of_outcome(visit, &mut clip);
        self.push(visit, clip);
    }

    pub fn add_commit(&mut self, visit: usize) {
        let mut price = [None; 2];
        for (id, event) in self.results(visit) {
            match event.happening {
                Happening::Committed { ability } => {
                    price = self.recording.names().price(ability);
                    if visit > 0 {
                        self.offer_pin(visit, self.time(visit), PinId::then(self.name(visit)));
                    }
                }
                Happening::CommitFailed { .. } => {
                    let clip = self.clip(visit, ClipKind::FailedCommit, "cannot commit");
                    self.push(visit, Clip { notes: vec![self.sentence(id)], ..clip });
                }
                Happening::Applied { effect, .. } if Some(effect) == price[0] => {
                    let mut clip = self.clip(visit, ClipKind::Cost, self.cost_words(id, effect));
                    clip.notes.push(format!(
                        "“{}” applies {}.",
                        self.name(visit),
                        self.recording.names().effect(effect)
                    ));
                    clip.notes.truncate(usize::from(visit > 0));
                    self.push(visit, clip);
                }
                Happening::Applied { effect, entry: Some(_), .. } if Some(effect) == price[1] => {
                    self.push(visit, self.lasting_effect(visit, ClipKind::Cooldown, id));
                }
                _ => {}
            }
        }
    }

    /// "30 Mana".
    fn cost_words(&self, applied: EventId, effect: EffectId) -> String {
        let (trace, names) = (&self.recording.trace, self.recording.names());
        let (cost, mut paid) = (trace.event(applied), Vec::new());
        for event in trace.events[applied.position()..].iter().take_while(|event| event.time == cost.time).take(200) {
            if let Happening::Wrote { attribute, magnitude, .. } = event.happening
                && trace.causes(event).take(2).any(|cause| std::ptr::eq(cause, cost))
            {
                paid.push(format!("{} {}", rounded(-magnitude), names.attribute(attribute)));
            }
        }
        if paid.is_empty() { names.effect(effect).to_string() } else { paid.join(", ") }
    }

    fn lasting_effect(&self, visit: usize, kind: ClipKind, applied: EventId) -> Clip {
        let (trace, names) = (&self.recording.trace, self.recording.names());
        let Happening::Applied { effect, level, .. } = trace.event(applied).happening else {
            return self.clip(visit, kind, "");
        };
        let (name, from) = (names.effect(effect), self.since(trace.event(applied).time));
        let ending = self.uses.effect_ends.get(&applied).map(|ending| trace.event(*ending));
        let until = ending.map_or(self.horizon(), |ending| self.since(ending.time));
        let label = if kind == ClipKind::Cooldown { kind.noun() } else { name.as_str() };
        let mut clip = Clip { until: Some(until), ..self.clip(visit, kind, label) };
        let has_run_out = matches!(ending, Some(Event { happening: Happening::Expired { .. }, .. }));
        clip.notes.push(match ending.map(|ending| &ending.happening) {
            Some(Happening::Applied { .. }) => {
                format!("{name} is on its owner, and is applied again before it runs out.")
            }
            Some(Happening::Removed { .. }) => format!("{name} is on its owner until it is removed."),
            _ => format!("{name} is on its owner."),
        });
        clip.end = Some(match self.recording.effect(effect).duration {
            Duration::Seconds(formula) => {
                let seconds = formula.constant().or_else(|| self.steady_duration(name));
                match seconds.or(has_run_out.then_some(until - from)) {
                    Some(seconds) => {
                        clip.due = (!has_run_out && from + seconds > until + SAME_TIME).then_some(from + seconds);
                        let field = TimeField::Duration(name.clone().into());
                        self.shift(field, seconds, level, 1.0).map(|shift| vec![Shift { least: SHORTEST, ..shift }])
                    }
                    None => Err(format!("The duration of {name} is the formula {formula}. Change it in that effect.")),
                }
            }
            Duration::Events { tag, count } => {
                clip.label += &format!(", {} {}", formula_words(&count), turn_unit(&tag, &count));
                Err(format!("{name} counts {tag}, not seconds. Change the count in its form."))
            }
            Duration::Instant | Duration::Infinite => {
                Err(format!("{name} has no duration, and lasts until it is removed."))
            }
        });
        clip.is_open = ending.is_none() && clip.due.is_none();
        clip
    }

    /// What an effect's duration came to, if that was always the same.
    fn steady_duration(&self, effect: &Name) -> Option<f64> {
        let (_, Samples { least, most }) = self.recording.trace.samples().find(|(site, _)| {
            let Site { asset, path, .. } = self.recording.names().site(*site);
            asset.kind == Kind::Effect && asset.name == *effect && path.starts_with(&FieldPath::of("duration"))
        })?;
        (least == most).then_some(least)
    }
}
