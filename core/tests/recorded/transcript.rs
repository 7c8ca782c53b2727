//! Runs and worlds as text that holds names and no indices, so that it outlasts the engine's insides.

use std::fmt::Debug;
use std::time::Duration;

use gasworks_core::authoring::*;
use gasworks_core::{ActorHandle, Library, World};

/// A few scenarios loop until a limit stops them. Their later events count only by their number.
const MOST_EVENTS: usize = 10_000;

/// Replaces each `Marker(number)` by what `name` makes of the number.
fn replace(text: &str, marker: &str, name: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split(marker);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (number, rest) = piece.split_once(')').unwrap();
        replaced += &(name(number) + rest);
    }
    replaced
}

fn with_names(simulation: &Simulation, value: &dyn Debug) -> String {
    fn id<T: serde::de::DeserializeOwned>(number: &str) -> T {
        serde_json::from_str(number).unwrap()
    }
    let names = simulation.names();
    // Fields that a later format added show only where they are used.
    let text = format!("{value:?}").replace(" events_left: None,", "").replace(" strength: None, rank: None,", "");
    let text = replace(&text, "ActorId(", |number| simulation.actor_name(id(number)).to_string());
    let text = replace(&text, "EffectId(", |number| names.effect(id(number)).to_string());
    let text = replace(&text, "AbilityId(", |number| names.ability(id(number)).to_string());
    let text = replace(&text, "AttributeId(", |number| names.attribute(id(number)).to_string());
    let text = replace(&text, "TagId(", |number| names.tag(id(number)).to_string());
    let text = replace(&text, "CalculationId(", |number| names.calculation(id(number)).to_string());
    replace(&text, "SiteId(", |number| format!("<{}>", names.site(id(number))))
}

/// The rules give no order to lines that are `simultaneous` and stand together, so those are sorted.
fn in_order(mut lines: Vec<String>, simultaneous: fn(&str) -> bool) -> String {
    for together in lines.chunk_by_mut(|one, next| simultaneous(one) && simultaneous(next)) {
        together.sort();
    }
    lines.join("\n")
}

/// Every event with its cause, inputs and failed checks, and then every final value.
pub fn of_run(simulation: &Simulation, options: &RunOptions) -> String {
    let run = simulation.run(&RunOptions { trace: true, ..options.clone() });
    let mut lines = Vec::new();
    let mut line = |value: &dyn Debug| lines.push(with_names(simulation, value));
    for trace in run.trace.iter().chain(&run.client) {
        line(&trace.events.len());
        for (position, event) in trace.events.iter().enumerate().take(MOST_EVENTS) {
            line(event);
            if let Happening::Wrote { inputs, .. } | Happening::Calculated { inputs, .. } = &event.happening {
                line(&&trace.inputs[inputs.clone()]);
            }
            for Check { reason, site, evidence } in trace.checks(EventId::from_position(position)) {
                line(&(reason, site.to_string(), evidence));
            }
        }
    }
    line(&(run.end, run.ending, run.is_random, &run.expectations, &run.metrics, &run.faults));
    for actor in simulation.moment(options, Pause::At(run.end)).actors {
        for attribute in &actor.attributes {
            line(&(actor.id, attribute.attribute, attribute.base, attribute.current));
        }
        line(&(&actor.entries, &actor.tags, &actor.waiting));
    }
    // What a client is sent comes all at once, and so has no cause.
    in_order(lines, |line| line.contains("cause: None") && line.contains("TagChanged"))
}

/// Every event of a world's next 20 seconds, and then its actors' values.
pub fn of_world(world: &mut World, bundle: &Bundle) -> String {
    let library: &Library = &world.library().clone();
    world.advance(Duration::from_secs(20));
    let events: Vec<gasworks_core::Event> = world.drain_events().collect();
    let mut actors: Vec<ActorHandle> = events.iter().map(|event| event.actor).collect();
    actors.sort();
    actors.dedup();

    let mut lines: Vec<String> =
        events.iter().map(|event| format!("{:?} {:?} {:?}", event.time, event.actor, event.kind)).collect();
    for actor in actors {
        for (name, _) in bundle.attributes() {
            let attribute = library.attribute(name.as_str()).unwrap();
            let values = (world.base(actor, attribute), world.value(actor, attribute));
            lines.push(format!("{actor:?} {name} {values:?}"));
        }
    }
    // The values that one step changes settle together (T4).
    in_order(lines, |line| line.contains("AttributeChanged"))
}
