//! Turns the nodes that one use ran into clips.

use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{PinId, Removal, TimeField};

use super::shifts::{Lead, trimming};
use super::uses::Visit;
use super::{Clip, ClipKey, ClipKind, MarkKind, SAME_TIME, Timing, Track, Use, Uses};
use crate::report::{Recording, counted, is_held, number};

pub(super) struct Builder<'a> {
    pub recording: &'a Recording,
    pub uses: &'a Uses,
    pub own: &'a Use,
    pub visits: &'a [Visit],
    pub timing: Timing,
    /// For each visit, those that its pins led to.
    children: Vec<Vec<usize>>,
    /// For each clip, the last wait before it.
    leads: Vec<Option<Lead>>,
}

impl Uses {
    /// Of the use at this place.
    pub fn timing(&self, recording: &Recording, index: usize) -> Timing {
        let Some(own) = self.uses.get(index) else { return Timing::default() };
        let mut children = vec![Vec::new(); own.visits.len()];
        for (index, visit) in own.visits.iter().enumerate().skip(1) {
            children[visit.parent].push(index);
        }
        let timing = Timing { start: own.time.seconds(), is_cut_short: own.is_cut_short, ..Timing::default() };
        let mut builder =
            Builder { recording, uses: self, own, visits: &own.visits, timing, children, leads: Vec::new() };
        for visit in 0..own.visits.len() {
            builder.add_visit(visit);
        }
        if let Some(ended) = own.ended.map(|ended| recording.trace.event(ended)) {
            builder.timing.end = Some(builder.since(ended.time));
            builder.timing.is_cancelled = matches!(ended.happening, Happening::Ended { cancelled: true, .. });
        }
        let mut timing = builder.timing;
        timing.arrange();
        for node in timing.clips.iter().filter_map(Clip::timed_by) {
            if timing.shared.find(node).is_none() {
                timing.shared.extend(self.sharing(recording, index, node).map(|sharing| (node.clone(), sharing)));
            }
        }
        timing
    }
}

impl<'a> Builder<'a> {
    pub fn since(&self, time: Time) -> f64 {
        (time - self.own.time).seconds()
    }

    pub fn time(&self, visit: usize) -> f64 {
        self.since(self.visits[visit].time)
    }

    pub fn name(&self, visit: usize) -> &'a Name {
        &self.visits[visit].wire.to
    }

    /// `None` for the activation itself.
    pub fn node(&self, visit: usize) -> Option<&'a Node> {
        if visit == 0 { None } else { self.uses.ability.nodes.find(self.name(visit)) }
    }

    pub fn children(&self, visit: usize) -> impl Iterator<Item = &'a Visit> {
        let visits = self.visits;
        self.children[visit].iter().map(move |child| &visits[*child])
    }

    pub fn took(&self, visit: usize, pin: &'static str) -> bool {
        self.children(visit).any(|child| child.wire.from.is(pin))
    }

    pub fn results(&self, visit: usize) -> impl Iterator<Item = (EventId, &'a Event)> + use<'a> {
        let trace = &self.recording.trace;
        self.visits[visit].results.iter().map(move |id| (*id, trace.event(*id)))
    }

    /// Where the run ends.
    pub fn horizon(&self) -> f64 {
        self.since(self.recording.end())
    }

    /// When a wait was last set to be over. `None` if it has no end, or is a montage that is held.
    pub fn due(&self, visit: usize) -> Option<f64> {
        let (&Visit { event, span, .. }, trace) = (&self.visits[visit], &self.recording.trace);
        let (span, mut due) = (span?, span?.due?);
        let Happening::NodeRan { site, .. } = trace.event(event).happening else { return None };
        let later = &self.recording.retimings[self.recording.retimings.partition_point(|other| *other < event)..];
        for other in later.iter().map(|other| trace.event(*other)) {
            if span.until.is_some_and(|until| other.time > until) {
                break;
            } else if let Happening::WaitRetimed { node, from, to, .. } = other.happening
                && (node, from, other.actor) == (site, due, self.own.actor)
            {
                due = to;
            }
        }
        (!is_held(due)).then(|| self.since(due))
    }

    /// How many of a field's own seconds passed in one of the world's, on average. A rate or a live length makes it so.
    pub fn rate(&self, visit: usize) -> f64 {
        let seconds = self.visits[visit].span.and_then(|span| span.seconds).unwrap_or(0.0);
        let taken = match self.node(visit) {
            Some(Node::Repeat { .. }) => match &self.laps(visit)[..] {
                [first, rest @ ..] if let Some(last) = rest.last() => (last - first) / rest.len() as f64,
                _ => 0.0,
            },
            _ => self.due(visit).map_or(0.0, |due| due - self.time(visit)),
        };
        if seconds > 0.0 && taken > 0.0 { seconds / taken } else { 1.0 }
    }

    /// When a repeat ran each of its laps.
    pub fn laps(&self, visit: usize) -> Vec<f64> {
        let each = self.children(visit).filter(|child| child.wire.from.is("each"));
        let mut laps: Vec<f64> = each.map(|child| self.since(child.time)).collect();
        laps.dedup();
        // With nothing on that pin, only its length tells of them.
        if laps.is_empty()
            && let Some(WaitSpan { seconds: Some(every), until: Some(until), .. }) = self.visits[visit].span
        {
            let count = ((self.since(until) - self.time(visit)) / every + 1e-3) as usize;
            laps.extend((0..=count.min(1_000)).map(|lap| self.time(visit) + lap as f64 * every));
        }
        laps
    }

    /// One that takes no time, at the visit.
    pub fn clip(&self, visit: usize, kind: ClipKind, label: impl Into<String>) -> Clip {
        let mut nodes = Vec::from_iter((visit > 0).then(|| self.name(visit).clone()));
        if self.is_run_for_targets(visit) {
            nodes.push(self.name(self.visits[visit].parent).clone());
        }
        Clip {
            key: ClipKey { kind, node: self.name(visit).clone(), index: 0, lap: 0 },
            label: label.into(),
            notes: Vec::new(),
            nodes,
            row: 0,
            from: self.time(visit),
            until: None,
            due: None,
            is_open: false,
            is_reached: true,
            marks: Vec::new(),
            effect: None,
            removal: None,
            body: self.moving(visit),
            start: None,
            end: None,
        }
    }

    /// One for as long as the visit waited.
    fn waiting(&self, visit: usize, kind: ClipKind, label: impl Into<String>) -> Clip {
        let clip = self.clip(visit, kind, label);
        let Some(span) = self.visits[visit].span else { return Clip { until: Some(clip.from), ..clip } };
        let until = span.until.map_or(self.horizon(), |until| self.since(until));
        let due = self.due(visit).filter(|due| *due > until + SAME_TIME && kind != ClipKind::Repeat);
        Clip { until: Some(until), due, is_open: span.until.is_none() && due.is_none(), ..clip }
    }

    /// One whose node has `seconds`.
    pub fn lasting(&self, visit: usize, kind: ClipKind, label: impl Into<String>) -> Clip {
        let mut clip = self.waiting(visit, kind, label);
        let end = if self.due(visit).is_some() {
            self.changing(visit, TimeField::Length(self.name(visit).clone()), 1.0)
        } else {
            Err("Its rate holds it still here, so it has no end.".into())
        };
        (clip.start, clip.end) = (trimming(&clip.body, &end), Some(end));
        if clip.due.is_some() && self.visits[visit].span.is_some_and(|span| span.until.is_some()) {
            clip.notes.push("It was cut short.".into());
        }
        clip
    }

    pub fn removal(&self, visit: usize) -> Option<Removal> {
        Some(Removal::Node(self.entrance(visit).clone()))
    }

    /// What one node does to several targets is one clip, and so is a row of nodes that take no time.
    pub fn push(&mut self, visit: usize, clip: Clip) {
        let lead = self.leads(visit).into_iter().next();
        let is_one = |(other, its_lead): &(&mut Clip, &Option<Lead>)| {
            let is_row = clip.until.is_none()
                && (clip.kind().track() == Track::Actions && other.kind().track() == Track::Actions
                    || (clip.kind(), other.kind()) == (ClipKind::Hit, ClipKind::Hit));
            other.from == clip.from && (other.key == clip.key || (is_row && **its_lead == lead))
        };
        let Some((other, _)) = self.timing.clips.iter_mut().zip(&self.leads).rev().find(is_one) else {
            self.timing.clips.push(clip);
            return self.leads.push(lead);
        };
        if other.key != clip.key {
            // Which way a branch went is the first thing to tell.
            if (clip.kind(), other.kind()) == (ClipKind::Branch, ClipKind::Action) {
                (other.key, other.label) = (clip.key, format!("{}, {}", clip.label, other.label));
                other.nodes.splice(..0, clip.nodes);
            } else if !other.nodes.contains(&clip.key.node) {
                other.label = format!("{}, {}", other.label, clip.label);
                other.nodes.extend(clip.nodes);
            }
            if other.kind() != ClipKind::Hit {
                other.removal = None;
            }
        }
        for note in clip.notes {
            if !other.notes.contains(&note) {
                other.notes.push(note);
            }
        }
        other.marks.extend(clip.marks);
    }

    /// Whether a `Repeat`, `Targets` or `WeaponTrace` may run it many times.
    fn is_in_a_lap(&self, mut visit: usize) -> bool {
        while visit > 0 && !self.visits[visit].wire.from.is("each") {
            visit = self.visits[visit].parent;
        }
        visit > 0
    }

    /// Notes a pin from which a new hit or window can hang.
    pub fn offer_pin(&mut self, visit: usize, time: f64, pin: PinId) {
        if !self.is_in_a_lap(visit) && !self.timing.pins.iter().any(|(_, held)| *held == pin) {
            self.timing.pins.push((time, pin));
        }
    }

    pub fn add_lasting(&mut self, visit: usize, clip: Clip) {
        if clip.due.is_none() && !clip.is_open {
            self.offer_pin(visit, clip.end(), PinId::then(self.name(visit)));
        }
        self.push(visit, clip);
    }

    fn add_visit(&mut self, visit: usize) {
        let name = self.name(visit);
        let Some(node) = self.node(visit) else { return self.add_commit(visit) };
        match node {
            Node::End => self.timing.stopper = Some(name.clone()),
            Node::Commit { .. } => self.add_commit(visit),
            Node::Do { actions, .. } => self.add_actions(visit, actions),
            Node::Branch { condition, then, otherwise } => {
                // A pin that leads nowhere leaves no event.
                let holds = self.took(visit, "then") || (then.is_empty() && !self.took(visit, "otherwise"));
                if !(then.is_empty() && otherwise.is_empty()) {
                    let mut clip = self.clip(visit, ClipKind::Branch, format!("{name}: {holds}"));
                    clip.notes.push(format!("{condition} was {holds}, so only that path is shown."));
                    self.push(visit, clip);
                }
            }
            Node::Delay { .. } => {
                let clip = self.lasting(visit, ClipKind::Delay, name.as_str());
                self.add_lasting(visit, Clip { removal: Some(Removal::Node(self.visits[visit].wire.clone())), ..clip });
            }
            Node::Dash { .. } => self.add_lasting(visit, self.lasting(visit, ClipKind::Dash, name.as_str())),
            Node::Repeat { times, then, .. } => self.add_repeat(visit, times.as_ref(), then),
            Node::Montage { name: animation, notifies, windows, .. } => {
                self.add_montage(
                    visit,
                    if animation.is_empty() { name.as_str() } else { animation },
                    notifies,
                    windows,
                );
            }
            Node::WaitInput { edge, input, .. } => {
                let edge = if *edge == Edge::Press { "press" } else { "release" };
                let label = match input {
                    Some(input) => format!("until {} {edge}", input.leaf()),
                    None => format!("until {edge}"),
                };
                self.add_wait(visit, label, &format!("the player's {edge}. The preview's presses are under Setup"));
            }
            Node::WaitEvent { tag, .. } => self.add_wait(visit, format!("until {}", tag.leaf()), tag.as_str()),
            Node::WaitUntil { condition, .. } => {
                self.add_wait(visit, format!("until {condition}"), &format!("{condition} holds"));
            }
            Node::WaitAttribute { attribute, .. } => {
                self.add_wait(visit, format!("until {attribute} changes"), &format!("{attribute} changes"));
            }
            Node::Targets { each, .. } => self.add_targets(visit, each),
            Node::WeaponTrace { each, .. } => self.add_weapon_trace(visit, each),
            Node::Projectile { actions, .. } => self.add_projectile(visit, actions),
        }
    }

    fn add_repeat(&mut self, visit: usize, times: Option<&Formula>, then: &Pin) {
        let (name, laps) = (self.name(visit), self.laps(visit));
        let planned = times.and_then(Formula::constant).map(|times| times as usize);
        let count = match planned {
            _ if times.is_none() => "for ever".to_owned(),
            Some(planned) if planned > laps.len() => format!("{} of {}", laps.len(), counted(planned, "lap")),
            _ => counted(laps.len(), "lap"),
        };
        let mut clip = self.waiting(visit, ClipKind::Repeat, format!("{name}, {count}"));
        let is_complete = self.took(visit, "then") || (then.is_empty() && planned == Some(laps.len()));
        clip.end = Some(if is_complete && laps.len() > 1 {
            self.changing(visit, TimeField::Interval(name.clone()), (laps.len() - 1) as f64)
        } else {
            Err("It has no last lap here. To change its interval, drag what a later lap does.".into())
        });
        let every = self.visits[visit].span.and_then(|span| span.seconds);
        clip.notes.extend(every.map(|every| format!("A lap every {} s.", number(every))));
        clip.marks = laps.into_iter().map(|lap| (lap, MarkKind::Lap)).collect();
        self.push(visit, clip);
    }

    fn add_wait(&mut self, visit: usize, label: String, awaited: &str) {
        let mut clip = self.waiting(visit, ClipKind::Wait, label);
        let has_timeout = self.due(visit).is_some();
        clip.end = Some(if has_timeout {
            self.changing(visit, TimeField::Timeout(self.name(visit).clone()), 1.0)
        } else {
            Err(format!("It has no timeout, and lasts until {awaited}."))
        });
        let note = match (self.took(visit, "then"), has_timeout) {
            (true, true) => "It went on before its timeout, which is where the dashes end.",
            (false, true) if clip.due.is_none() => "It timed out.",
            _ if clip.is_open => "It is still waiting when the preview ends.",
            _ => "",
        };
        clip.notes.extend((!note.is_empty()).then(|| note.to_owned()));
        let first = self.children(visit).next();
        if let Some(child) = first {
            self.offer_pin(visit, self.since(child.time), child.wire.from.clone());
        }
        self.push(visit, clip);
    }
}
