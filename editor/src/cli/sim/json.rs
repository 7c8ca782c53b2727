//! A run as JSON.

use gasworks_analysis::report::*;
use gasworks_core::authoring::*;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct RunJson<'a> {
    scenario: &'a Name,
    seed: u64,
    end: f64,
    ending: &'static str,
    passed: bool,
    metrics: IndexMap<&'a Name, Option<f64>>,
    expectations: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    roster: Vec<MemberJson<'a>>,
    #[serde(flatten)]
    server: ViewJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<ClientJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playtest: Option<Value>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    name: &'a Name,
    crowd: Option<&'a Name>,
    team: Option<&'a Name>,
    owner: Option<&'a Name>,
    spawned: f64,
    despawned: Option<f64>,
    standing: bool,
}

#[derive(Serialize)]
struct ViewJson<'a> {
    actors: IndexMap<&'a Name, IndexMap<&'a Name, Value>>,
    events: Events<'a>,
}

#[derive(Serialize)]
struct ClientJson<'a> {
    actor: &'a Name,
    latency: f64,
    #[serde(flatten)]
    view: ViewJson<'a>,
}

/// Written one at a time, because a long run has millions.
struct Events<'a>(&'a Recording, Viewpoint);

impl Serialize for Events<'_> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        let Self(recording, viewpoint) = *self;
        let ids = (0..recording.trace_of(viewpoint).events.len()).map(EventId::from_position);
        writer.collect_seq(ids.map(|id| event_json(recording, viewpoint, id)))
    }
}

#[derive(Serialize)]
struct EventJson<'a> {
    time: f64,
    actor: &'a Name,
    kind: &'static str,
    text: String,
    cause: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'a Name>,
    #[serde(flatten)]
    change: Option<ChangeJson<'a>>,
    #[serde(flatten)]
    figures: Option<FiguresJson<'a>>,
}

/// The numbers that an event's text gives in words.
#[derive(Serialize)]
#[serde(untagged)]
enum FiguresJson<'a> {
    /// A montage that is held has no end.
    Move {
        from: Option<f64>,
        to: Option<f64>,
    },
    PartTick {
        share: f64,
    },
    Countdown {
        left: u32,
    },
    Wait {
        until: f64,
    },
    Growth {
        attribute: &'a Name,
        change: f64,
    },
    Choice {
        target: &'a Name,
        value: Option<f64>,
    },
    Spawn {
        by: &'a Name,
    },
    Push {
        by: &'a Name,
        distance: f64,
        seconds: f64,
    },
    Crossing {
        area: &'a Name,
        holder: &'a Name,
    },
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    attribute: &'a Name,
    base: f64,
    current: f64,
}

fn view_json(recording: &Recording, viewpoint: Viewpoint) -> ViewJson<'_> {
    let trace = recording.trace_of(viewpoint);
    let mut actors: IndexMap<_, _> =
        recording.actors().map(|actor| (recording.actor(actor), IndexMap::new())).collect();
    for ((actor, attribute), point) in starting_values(recording, trace, trace.events.len()) {
        if recording.shows(viewpoint, attribute) {
            let values = json!({ "base": point.base, "current": point.current });
            actors[recording.actor(actor)].insert(recording.names().attribute(attribute), values);
        }
    }
    ViewJson { actors, events: Events(recording, viewpoint) }
}

/// Empty if the run had only the actors that its scenario names, and kept them all.
fn roster_json(recording: &Recording) -> Vec<MemberJson<'_>> {
    let members = recording.trace.roster.members();
    if members.len() == recording.simulation.scenario().actors.len()
        && members.iter().all(|one| one.despawned.is_none())
    {
        return Vec::new();
    }
    let member_json = |actor: ActorId| {
        let (member, party) = (recording.member(actor), &recording.parties()[recording.party_of(actor)]);
        MemberJson {
            name: &member.name,
            crowd: party.is_crowd().then_some(&party.name),
            team: recording.team(actor),
            owner: member.owner.map(|owner| recording.actor(owner)),
            spawned: member.spawned.seconds(),
            despawned: member.despawned.map(Time::seconds),
            standing: member.is_standing(recording.run.end),
        }
    };
    recording.actors().map(member_json).collect()
}

pub fn run_json<'a>(name: &'a Name, recording: &'a Recording, playtest: Option<Value>) -> RunJson<'a> {
    let (scenario, run) = (recording.simulation.scenario(), &recording.run);
    let expectation = |(Expectation { at, that, .. }, Verdict { actual, passed }): (&Expectation, &Verdict)| {
        let at = at.map(|at| at.0);
        json!({ "at": at, "that": that.to_string(), "actual": actual.value(), "passed": passed })
    };
    RunJson {
        scenario: name,
        seed: run.seed,
        end: run.end.seconds(),
        ending: match run.ending {
            Ending::Elapsed => "duration",
            Ending::Stopped => "stop_when",
            Ending::Limit => "limit",
        },
        passed: run.passed(),
        metrics: scenario.metrics.names().zip(run.metrics.iter().copied()).collect(),
        expectations: scenario.expect.iter().zip(&run.expectations).map(expectation).collect(),
        faults: recording.faults().iter().map(FaultReport::json).collect(),
        roster: roster_json(recording),
        server: view_json(recording, Viewpoint::Server),
        client: recording.client().map(|(actor, latency)| ClientJson {
            actor,
            latency: *latency,
            view: view_json(recording, Viewpoint::Client),
        }),
        playtest,
    }
}

fn event_json(recording: &Recording, viewpoint: Viewpoint, id: EventId) -> EventJson<'_> {
    let (names, event) = (recording.names(), recording.trace_of(viewpoint).event(id));
    EventJson {
        time: event.time.seconds(),
        actor: recording.actor(event.actor),
        kind: (&event.happening).into(),
        text: describe_event(recording, viewpoint, id, number),
        cause: event.cause.map(EventId::position),
        effect: effect_of(&event.happening).map(|(effect, _)| names.effect(effect)),
        change: match event.happening {
            Happening::Changed { attribute, base, current } => {
                Some(ChangeJson { attribute: names.attribute(attribute), base, current })
            }
            _ => None,
        },
        figures: match event.happening {
            Happening::Retimed { from, to, .. } | Happening::WaitRetimed { from, to, .. } => {
                let [from, to] = [from, to].map(|time| (!is_held(time)).then(|| time.seconds()));
                Some(FiguresJson::Move { from, to })
            }
            Happening::PartTick { share, .. } => Some(FiguresJson::PartTick { share }),
            Happening::CountedDown { left, .. } => Some(FiguresJson::Countdown { left }),
            Happening::Buffered { until, .. } => Some(FiguresJson::Wait { until: until.seconds() }),
            Happening::Grew { attribute, change, .. } => {
                Some(FiguresJson::Growth { attribute: names.attribute(attribute), change })
            }
            Happening::Retargeted { target, value, .. } | Happening::Picked { target, value, .. } => {
                Some(FiguresJson::Choice { target: recording.actor(target), value: Some(value) })
            }
            Happening::TargetSet { target } => {
                Some(FiguresJson::Choice { target: recording.actor(target), value: None })
            }
            Happening::Summoned { by, .. } => Some(FiguresJson::Spawn { by: recording.actor(by) }),
            Happening::Pushed { by, distance, seconds } => {
                Some(FiguresJson::Push { by: recording.actor(by), distance, seconds })
            }
            Happening::Entered { effect, holder, .. } | Happening::Left { effect, holder, .. } => {
                Some(FiguresJson::Crossing { area: names.effect(effect), holder: recording.actor(holder) })
            }
            _ => None,
        },
    }
}
