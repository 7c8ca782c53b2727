//! A finished run with its trace, and all that it takes to run it again.

use std::sync::{Arc, OnceLock};

use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::parties::Parties;
use super::whereabouts::Whereabouts;
use super::{FaultReport, describe_event, effect_of, listed, rounded};

/// In seconds, one way.
pub const USUAL_LATENCY: f64 = 0.1;
pub const LONGEST_LATENCY: f64 = 10.0;

#[derive(Debug)]
pub struct Recording {
    pub simulation: Arc<Simulation>,
    pub options: RunOptions,
    pub run: Run,
    pub trace: Trace,
    /// What it was compiled from. Only the assets that the run reaches are sure to be up to date.
    pub(crate) bundle: Bundle,
    /// Each `Retimed` and `WaitRetimed` of the trace.
    pub(super) retimings: Vec<EventId>,
    /// The abilities that were used and whose charges come back in turn, each after its cooldown.
    recharges: Vec<(EffectId, AbilityId)>,
    pub(super) parties: Parties,
    pub(super) whereabouts: OnceLock<Whereabouts>,
    pub(super) stage: OnceLock<super::stage::StageIndex>,
}

/// Which of a run's traces. A run with no client has only the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewpoint {
    Server,
    Client,
}

/// What a lane, a question or an event is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Attribute(Name),
    Effect(Name),
    Ability(Name),
    Tag(Name),
    Cue(Name),
    /// Being in the area of this effect.
    Area(Name),
    Presence,
    Target,
    Pushes,
    Faults,
}

impl Topic {
    pub fn name(&self) -> &str {
        match self {
            Self::Attribute(name)
            | Self::Effect(name)
            | Self::Ability(name)
            | Self::Tag(name)
            | Self::Cue(name)
            | Self::Area(name) => name.as_str(),
            Self::Presence => "Presence",
            Self::Target => "Target",
            Self::Pushes => "Pushes",
            Self::Faults => "Faults",
        }
    }

    /// Its name, or "In Banner" for an area, which shares that with its effect.
    pub fn title(&self) -> String {
        if let Self::Area(name) = self { format!("In {name}") } else { self.name().to_owned() }
    }

    pub fn asset(&self) -> Option<AssetId> {
        match self {
            Self::Effect(name) | Self::Area(name) => Some(AssetId::new(Kind::Effect, name.clone())),
            Self::Ability(name) => Some(AssetId::new(Kind::Ability, name.clone())),
            _ => None,
        }
    }
}

/// Finds an event again in another run, where an edit has changed its number.
#[derive(Clone, Debug, PartialEq)]
pub struct EventKey {
    pub time: Time,
    actor: Name,
    kind: &'static str,
    topic: Option<Topic>,
    /// Among those that are otherwise alike.
    place: usize,
}

impl Recording {
    pub fn new(bundle: &Bundle, simulation: impl Into<Arc<Simulation>>, options: RunOptions) -> Self {
        let (simulation, options) = (simulation.into(), RunOptions { trace: true, ..options });
        let run = simulation.run(&options);
        Self::of_run(bundle, simulation, options, run)
    }

    /// `run` is the simulation's with these options, or its start.
    pub fn of_run(bundle: &Bundle, simulation: Arc<Simulation>, options: RunOptions, mut run: Run) -> Self {
        let (trace, names) = (run.trace.take().unwrap_or_default(), simulation.names());
        let (mut retimings, mut committed) = (Vec::new(), IndexSet::new());
        for (index, event) in trace.events.iter().enumerate() {
            match event.happening {
                Happening::Retimed { .. } | Happening::WaitRetimed { .. } => {
                    retimings.push(EventId::from_position(index))
                }
                Happening::Committed { ability } => _ = committed.insert(ability),
                _ => {}
            }
        }
        let mut recharges = Vec::new();
        for ability in committed {
            if bundle.get::<Ability>(names.ability(ability)).is_some_and(|own| own.recharge == Recharge::InTurn) {
                recharges.extend(names.price(ability)[1].map(|cooldown| (cooldown, ability)));
            }
        }
        let (parties, whereabouts, stage) = (Parties::new(&trace.roster, bundle), OnceLock::new(), OnceLock::new());
        Self {
            trace,
            simulation,
            options,
            run,
            bundle: bundle.clone(),
            retimings,
            recharges,
            parties,
            whereabouts,
            stage,
        }
    }

    /// One of the server's events in words, without when or to whom.
    pub fn describe(&self, id: EventId) -> String {
        describe_event(self, Viewpoint::Server, id, rounded)
    }

    /// Whether the project's vitals name this attribute.
    pub fn is_health(&self, attribute: &Name) -> bool {
        self.bundle.vitals.health.as_ref().is_some_and(|health| health.matches(attribute))
    }

    /// With its inheritance done.
    pub fn effect(&self, id: EffectId) -> Effect {
        self.bundle.get(self.names().effect(id)).map(|effect| self.bundle.whole_effect(effect)).unwrap_or_default()
    }

    pub fn node(&self, site: SiteId) -> Option<&Node> {
        let Site { asset, path, .. } = self.names().site(site);
        let Some(Segment::Key(name)) = path.0.get(1) else { return None };
        self.bundle.get::<Ability>(&asset.name)?.nodes.find(name)
    }

    /// The ability whose charges this effect brings back in turn (L4).
    pub fn recharged_by(&self, effect: EffectId) -> Option<AbilityId> {
        self.recharges.iter().find(|(cooldown, _)| *cooldown == effect).map(|(_, ability)| *ability)
    }

    pub fn names(&self) -> Names<'_> {
        self.simulation.names()
    }

    pub fn trace_of(&self, viewpoint: Viewpoint) -> &Trace {
        self.run.client.as_ref().filter(|_| viewpoint == Viewpoint::Client).unwrap_or(&self.trace)
    }

    /// A client is not sent meta attributes.
    pub fn shows(&self, viewpoint: Viewpoint, attribute: AttributeId) -> bool {
        viewpoint == Viewpoint::Server || self.run.client.is_none() || !self.names().is_meta(attribute)
    }

    /// The actor whose client was simulated, and its latency.
    pub fn client(&self) -> Option<&(Name, f64)> {
        self.options.client.as_ref().filter(|_| self.run.client.is_some())
    }

    /// The server's record of a rollback that the client's trace has.
    pub fn rollback(&self, on_client: EventId) -> Option<EventId> {
        let shown = self.trace_of(Viewpoint::Client).event(on_client);
        self.instant(shown.time).find(|(_, event)| event.happening == shown.happening).map(|(id, _)| id)
    }

    /// Running it again from its start takes longer than a frame. Steps are added only to a run that does.
    pub fn is_large(&self) -> bool {
        !self.options.added.is_empty() || self.trace.events.len() + self.trace.spatial.placings.len() > 20_000
    }

    /// More happened than a trace has room for.
    pub fn is_cut_short(&self) -> bool {
        self.trace.is_cut_short || self.trace_of(Viewpoint::Client).is_cut_short
    }

    pub fn faults(&self) -> Vec<FaultReport> {
        FaultReport::all(&self.simulation, &self.run)
    }

    /// Whether it is of a game's recording.
    pub fn is_replay(&self) -> bool {
        self.simulation.playtest().is_some()
    }

    /// Whether an event only stands for what was already there when a game's recording began.
    pub fn is_restored(&self, id: EventId) -> bool {
        self.is_replay() && id.position() < self.trace.setup_length
    }

    /// A game may begin to record at any time.
    pub fn start(&self) -> Time {
        self.simulation.playtest().map_or(Time::ZERO, |playtest| playtest.start)
    }

    /// As far as the traces go.
    pub fn end(&self) -> Time {
        let cut = [&self.trace, self.trace_of(Viewpoint::Client)].into_iter().filter(|trace| trace.is_cut_short);
        cut.filter_map(|trace| Some(trace.events.last()?.time)).min().unwrap_or(self.run.end)
    }

    pub fn moment(&self, pause: Pause) -> Moment {
        self.simulation.moment(&self.options, pause)
    }

    /// How many events have happened by the end of an instant.
    pub fn count_until(&self, time: Time) -> usize {
        self.trace.events.partition_point(|event| event.time <= time)
    }

    pub fn numbered(
        &self,
        range: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (EventId, &Event)> + Clone {
        range.map(|index| (EventId::from_position(index), &self.trace.events[index]))
    }

    pub fn instant(&self, time: Time) -> impl DoubleEndedIterator<Item = (EventId, &Event)> + Clone {
        self.numbered(self.trace.events.partition_point(|event| event.time < time)..self.count_until(time))
    }

    pub fn topic(&self, happening: &Happening) -> Option<Topic> {
        let names = self.names();
        Some(match *happening {
            Happening::Wrote { attribute, .. }
            | Happening::Grew { attribute, .. }
            | Happening::Changed { attribute, .. } => Topic::Attribute(names.attribute(attribute).clone()),
            Happening::TagChanged { tag, .. } => Topic::Tag(names.tag(tag).clone()),
            Happening::Cue { tag, .. } => Topic::Cue(names.tag(tag).clone()),
            Happening::Fault { .. } => Topic::Faults,
            Happening::Summoned { .. } | Happening::Despawned { .. } => Topic::Presence,
            Happening::TargetSet { .. } | Happening::Retargeted { .. } => Topic::Target,
            Happening::Pushed { .. } => Topic::Pushes,
            Happening::Entered { effect, .. } | Happening::Left { effect, .. } => {
                Topic::Area(names.effect(effect).clone())
            }
            Happening::Rotated { ability, .. }
            | Happening::Granted { ability }
            | Happening::Revoked { ability }
            | Happening::Activated { ability, .. }
            | Happening::Failed { ability, .. }
            | Happening::Buffered { ability, .. }
            | Happening::Committed { ability }
            | Happening::Predicted { ability }
            | Happening::RolledBack { ability }
            | Happening::CommitFailed { ability, .. }
            | Happening::Ended { ability, .. } => Topic::Ability(names.ability(ability).clone()),
            Happening::NodeRan { site, .. }
            | Happening::WaitRetimed { node: site, .. }
            | Happening::Window { site, .. }
            | Happening::Hit { site, .. }
            | Happening::Picked { site, .. }
            | Happening::Missed { site, .. } => Topic::Ability(names.site(site).asset.name.clone()),
            _ => Topic::Effect(names.effect(effect_of(happening)?.0).clone()),
        })
    }

    fn alike<'a>(&'a self, key: &'a EventKey) -> impl Iterator<Item = EventId> {
        let is_alike = |event: &Event| {
            <&str>::from(&event.happening) == key.kind
                && *self.actor(event.actor) == key.actor
                && self.topic(&event.happening) == key.topic
        };
        self.instant(key.time).filter(move |(_, event)| is_alike(event)).map(|(id, _)| id)
    }

    pub fn key(&self, id: EventId) -> EventKey {
        let Event { time, actor, happening, .. } = self.trace.event(id);
        let key = EventKey {
            time: *time,
            actor: self.actor(*actor).clone(),
            kind: happening.into(),
            topic: self.topic(happening),
            place: 0,
        };
        EventKey { place: self.alike(&key).take_while(|other| *other != id).count(), ..key }
    }

    pub fn find(&self, key: &EventKey) -> Option<EventId> {
        self.alike(key).nth(key.place)
    }

    /// Whether it outgrew its trace only by having so many actors. The limit of work, which grows with them, held.
    pub fn is_only_large(&self) -> bool {
        const A_CROWD: usize = 20;
        /// An actor that attacks twice a second makes about so many events in a second.
        const BUSY: f64 = 50.0;
        let actors = self.trace.roster.members().iter().filter(|member| member.spawned <= self.end()).count();
        let honest = actors as f64 * BUSY * (1.0 + (self.end() - self.start()).seconds());
        self.run.ending != Ending::Limit && actors >= A_CROWD && self.trace.events.len() as f64 <= honest
    }

    /// If the run ran away: what kept it going, in words, and an event that is part of that.
    pub fn runaway(&self) -> Option<(String, EventId)> {
        let all = self.numbered(0..self.trace.events.len());
        let is_cut = |event: &Event| {
            matches!(event.happening, Happening::Fault { fault: Fault::TooDeep | Fault::TooMuchWork, .. })
        };
        let has_stopped = self.run.ending == Ending::Limit || self.is_cut_short();
        let cut = all.clone().find(|(_, event)| is_cut(event));
        let (id, last) = cut.or(all.clone().next_back().filter(|_| has_stopped))?;
        if cut.is_none() && self.is_only_large() {
            return None;
        }
        let party = |event: &Event| &self.parties()[self.party_of(event.actor)].name;
        let link = |event: &Event| match event.happening {
            Happening::Applied { effect, .. } | Happening::Executed { effect, .. } => {
                Some(self.names().effect(effect).to_string())
            }
            Happening::Activated { ability, .. } => Some(self.names().ability(ability).to_string()),
            Happening::Event { tag, .. } => Some(self.names().tag(tag).to_string()),
            Happening::Retargeted { .. } => Some(format!("{} changing its target", party(event))),
            Happening::Entered { effect, .. } => Some(format!("entering {}", self.names().effect(effect))),
            Happening::Summoned { template, .. } => Some(format!("spawning {}", self.names().template(template))),
            Happening::Wrote { attribute, .. } => Some(self.names().attribute(attribute).to_string()),
            Happening::NodeRan { site, .. } => Some(format!(
                "{}'s {}",
                self.names().site(site).asset.name,
                super::last_key(&self.names().site(site).path)
            )),
            _ => None,
        };
        let is_repeat = |event: &&Event| !matches!(event.happening, Happening::Executed { .. });
        let chain: Vec<String> = self.trace.causes(last).take(400).filter(is_repeat).filter_map(link).collect();
        let lap = (0..chain.len()).find_map(|start| {
            Some(&chain[start..=start + 1 + chain[start + 1..].iter().position(|name| *name == chain[start])?])
        });
        if let Some(lap) = lap {
            return Some((format!("the loop is {}", lap.iter().rev().cloned().collect::<Vec<_>>().join(" → ")), id));
        }
        let mut counts: IndexMap<String, usize> = IndexMap::new();
        all.rev()
            .take(5_000)
            .filter_map(|(_, event)| link(event))
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let most = counts.values().max().copied()?;
        let busiest = counts.iter().rev().filter(|(_, count)| **count * 2 >= most).map(|(name, _)| name).take(3);
        Some((format!("most of it is {}", listed(busiest, "and")), id))
    }
}
