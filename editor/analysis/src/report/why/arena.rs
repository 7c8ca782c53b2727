//! Why an actor came or went, chose a target, was pushed, or crossed into or out of an area.

use gasworks_core::authoring::*;

use super::{Explainer, Line, seconds};
use crate::report::arena::{area_words, choice_words, despawning_action, doer_words};
use crate::report::events::maker_of;
use crate::report::{capitalised, counted, number, requirement_phrase, rounded, side_noun};

fn detail(text: String) -> Line {
    Line { depth: 1, ..Line::new(text) }
}

impl Explainer<'_> {
    pub(super) fn arena_rule(&self, id: EventId) -> Vec<Line> {
        let event = self.recording.trace.event(id);
        match event.happening {
            Happening::Retargeted { target, among, value, site, ref inputs } => {
                let mut lines = self.choice(target, among, (site, 0, value), inputs);
                lines.extend(self.occasion(id));
                lines
            }
            Happening::Picked { target, place, among, value, site, ref inputs } => {
                self.choice(target, among, (site, place, value), inputs)
            }
            Happening::TargetSet { target } => self.set_target(event, target),
            Happening::Summoned { .. } => self.summoning(event.actor),
            Happening::Despawned { has_expired } => self.despawning(event, has_expired),
            Happening::Pushed { by, distance, seconds } => self.push(event, by, distance, seconds),
            Happening::Entered { effect, entry, holder } => self.crossing(event, (effect, entry, holder), None),
            Happening::Left { effect, entry, holder, why } => self.crossing(event, (effect, entry, holder), Some(why)),
            _ => Vec::new(),
        }
    }

    fn choice(
        &self,
        target: ActorId,
        among: u32,
        (site, place, value): (SiteId, u32, f64),
        inputs: &std::ops::Range<u32>,
    ) -> Vec<Line> {
        let (whom, ranking) =
            (self.recording.actor(target), choice_words(self.recording, (site, place, value), inputs));
        let text = match among {
            0 => format!("{whom}: {ranking}"),
            1 => format!("{whom}, the only candidate: {ranking}"),
            _ => format!("{whom}, of {}: {ranking}", counted(among as usize, "candidate")),
        };
        let mut lines = vec![Line::new(text).at(self.names.site(site))];
        let inputs = self.recording.trace.inputs.get(inputs.start as usize..inputs.end as usize);
        lines.extend(self.workings(inputs.unwrap_or_default()));
        lines
    }

    /// Why it chose just then, and among whom.
    fn occasion(&self, id: EventId) -> Vec<Line> {
        let (recording, event) = (self.recording, self.recording.trace.event(id));
        let writer = recording.writer_of(event.actor, ActorField::Retarget);
        let Some(Retarget { side, tags, always, .. }) = writer.and_then(|actor| actor.retarget.as_ref()) else {
            return Vec::new();
        };
        let at = |field: &'static str, text: String| {
            let find = |actor: &Actor| actor.retarget.as_ref().map(|_| FieldPath::of("retarget").join(field));
            Line { field: recording.actor_field(event.actor, find), ..Line::new(text) }
        };
        let earlier = self.latest_targeting(event.actor, id.position());
        let before = earlier.map(|(_, target)| target).or(recording.member(event.actor).target);
        let text = match before.map(|before| recording.member(before)) {
            None => "It had no target".to_owned(),
            Some(before) if !before.is_present(event.time) => format!("Its target, {}, had despawned", before.name),
            Some(before) if !before.is_standing(event.time) => format!("Its target, {}, was defeated", before.name),
            Some(before) if *always => format!("It always chooses anew, so it let go of {}", before.name),
            Some(before) => format!("Its target, {}, no longer qualified", before.name),
        };
        let among = format!("It chooses among {} {}", side_noun(*side), requirement_phrase(tags));
        vec![
            Line { event: earlier.map(|(id, _)| id), ..at("always", text) },
            at(if tags.is_empty() { "side" } else { "tags" }, among.trim_end().to_owned()),
        ]
    }

    /// The latest of the first `count` events to have given an actor its target, with that target.
    pub(super) fn latest_targeting(&self, actor: ActorId, count: usize) -> Option<(EventId, ActorId)> {
        let so_far = self.recording.numbered(0..count.min(self.recording.trace.events.len()));
        so_far.rev().find_map(|(id, event)| match event.happening {
            Happening::Retargeted { target, .. } | Happening::TargetSet { target } if event.actor == actor => {
                Some((id, target))
            }
            _ => None,
        })
    }

    fn set_target(&self, event: &Event, target: ActorId) -> Vec<Line> {
        let whom = self.recording.actor(target);
        let mut lines = vec![match event.action.map(|action| self.names.site(action)) {
            Some(site) => Line::new(format!("A Set target action of {} gave it {whom}", site.asset.name)).at(site),
            None => Line::new(format!("The game set {whom} as its target")),
        }];
        let writer = self.recording.writer_of(event.actor, ActorField::Retarget);
        if let Some(retarget) = writer.and_then(|actor| actor.retarget.as_ref()) {
            let text = if retarget.always {
                "It always chooses anew, so that holds only until it next thinks".to_owned()
            } else {
                format!("It keeps {whom} for as long as {whom} qualifies")
            };
            let find = |actor: &Actor| actor.retarget.as_ref().map(|_| FieldPath::of("retarget").join("always"));
            lines.push(Line { field: self.recording.actor_field(event.actor, find), ..Line::new(text) });
        }
        lines
    }

    fn summoning(&self, actor: ActorId) -> Vec<Line> {
        let (recording, member) = (self.recording, self.recording.member(actor));
        let MemberOrigin::Summoned { by, action, asset } = &member.origin else { return Vec::new() };
        let (site, doer) = (self.names.site(*action), doer_words(recording, *by, *action));
        let side = match (member.owner, &member.team) {
            (Some(owner), _) => format!("Its owner is {}, whose side it is on", recording.actor(owner)),
            (None, Some(team)) => format!("It is on the team {team}, and has no owner"),
            (None, None) => "It has no owner".to_owned(),
        };
        let field = Some((AssetId::new(Kind::Actor, asset.clone()), FieldPath::default()));
        vec![
            Line::new(format!("A Spawn action of {doer} made it")).at(site),
            Line { field, ..Line::new(format!("It is set up as {asset}")) },
            Line::new(side).at(&site.field("team")),
        ]
    }

    fn despawning(&self, event: &Event, has_expired: bool) -> Vec<Line> {
        let (recording, member) = (self.recording, self.recording.member(event.actor));
        if !has_expired && let Some(action) = despawning_action(&recording.trace, event) {
            let site = self.names.site(action);
            return vec![Line::new(format!("A Despawn action of {} removed it", site.asset.name)).at(site)];
        }
        let MemberOrigin::Summoned { action, .. } = member.origin else { return Vec::new() };
        let (text, field) = if has_expired {
            let lifetime = seconds(event.time - member.spawned);
            (format!("Its {lifetime} ran out: it was spawned at {}", seconds(member.spawned)), "seconds")
        } else {
            let maker = maker_of(recording, &recording.trace, event);
            (format!("It went with {maker}, whose action linked it"), "linked")
        };
        vec![Line { event: event.cause, ..Line::new(text).at(&self.names.site(action).field(field)) }]
    }

    fn push(&self, event: &Event, by: ActorId, distance: f64, length: f64) -> Vec<Line> {
        let (way, by) = (if distance < 0.0 { "towards" } else { "away from" }, self.recording.actor(by));
        let text = format!("It goes {} straight {way} {by}, in {} s", rounded(distance.abs()), number(length));
        let mut line = Line::new(text);
        if let Some(action) = event.action {
            line = line.at(&self.names.site(action).field("distance"));
        }
        vec![line]
    }

    /// `why` is `None` for one that came in.
    fn crossing(
        &self,
        event: &Event,
        (effect, entry, holder): (EffectId, EntryNumber, ActorId),
        why: Option<Exclusion>,
    ) -> Vec<Line> {
        let recording = self.recording;
        let Some(area) = recording.effect(effect).area else { return Vec::new() };
        let (name, zone) = (area_words(recording, event.actor, effect, holder), recording.zone(entry, event.time));
        let at = |field: &'static str, line: Line| {
            let asset = AssetId::new(Kind::Effect, self.names.effect(effect).clone());
            Line { field: Some((asset, FieldPath::of("area").join(field))), ..line }
        };
        let source = recording.actor(zone.map_or(holder, |zone| zone.source));
        let takes = match area.side {
            Side::All => "all actors".to_owned(),
            side => format!("{source}'s {}", side_noun(side)),
        };
        let takes = format!("{takes} {}", requirement_phrase(&area.tags));
        let takes = takes.trim_end();
        let (field, text) = match why {
            None => ("side", format!("It touches {name}, which takes {takes}")),
            Some(Exclusion::Distance) => ("radius", format!("It no longer touches {name}")),
            Some(Exclusion::Side) => ("side", format!("{} takes only {takes}", capitalised_area(&name))),
            Some(Exclusion::Tags) => ("tags", format!("{} takes only {takes}", capitalised_area(&name))),
            Some(Exclusion::Defeated) => ("tags", "An area passes over the defeated".to_owned()),
            Some(Exclusion::Closed) if !recording.member(holder).is_standing(event.time) => {
                ("at", format!("{} no longer stands, and so holds no area", recording.actor(holder)))
            }
            Some(Exclusion::Closed) => ("at", format!("{} has ended or is inhibited", capitalised_area(&name))),
        };
        let mut lines = vec![at(field, Line::new(text))];
        if let (None | Some(Exclusion::Distance), Some(zone)) = (why, zone)
            && let Some(centre) = zone.centre.or_else(|| recording.position(holder, event.time))
            && let Some(place) = recording.position(event.actor, event.time)
        {
            let [distance, radius, own] =
                [(place - centre).length(), zone.radius, recording.member(event.actor).radius].map(rounded);
            let text = format!("it is {distance} from the centre; the area's radius is {radius}, and its own {own}");
            lines.push(at("radius", detail(text)));
        }
        let gift = if why.is_none() { "is given" } else { "loses" };
        lines.push(at("effect", Line::new(format!("So it {gift} {}", area.effect))));
        lines
    }
}

/// An actor's name keeps its spelling at the start of a line.
fn capitalised_area(name: &str) -> String {
    if name.starts_with("its own ") { capitalised(name) } else { name.to_owned() }
}
