//! Our side, through the public API only.

use std::hint::black_box;
use std::sync::Arc;

use gasworks_core::{ActorHandle, Error, Library, World};

use crate::work::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Events {
    /// After each frame or round, as a game would.
    Drained,
    Off,
}

fn world(fields: &str, events: Events) -> Result<World, Error> {
    let mut world = World::new(Arc::new(Library::from_ron(&format!("Bundle(format: 1, {fields})"))?), 0);
    world.keep_events(events == Events::Drained);
    Ok(world)
}

fn drain(world: &mut World) -> usize {
    world.drain_events().map(|event| _ = black_box(&event)).count()
}

pub struct Poisoned {
    world: World,
    actors: Vec<ActorHandle>,
}

impl Poisoned {
    pub fn new(crowd: Crowd, events: Events) -> Result<Self, Error> {
        let duration = crowd.duration.map_or("Infinite".into(), |seconds| format!("Seconds({seconds})"));
        let cues = if crowd.has_cue { r#"(tag: "GameplayCue.Poison")"# } else { "" };
        let effects = poisons().enumerate().map(|(index, (period, damage))| {
            format!(
                r#""Poison{index}": (
                    duration: {duration},
                    period: (seconds: {}, execute_on_application: false),
                    modifiers: [(attribute: "Health", magnitude: -{damage})],
                    cues: [{cues}],
                ),"#,
                period.as_secs_f64()
            )
        });
        let fields = format!(
            r#"attribute_sets: {{"Vitals": (attributes: {{"Health": (default: {HEALTH})}})}},
            effects: {{{}}},
            actors: {{"Victim": ()}}"#,
            effects.collect::<String>()
        );
        let (mut world, mut actors) = (world(&fields, events)?, Vec::new());
        for wave in 0..crowd.waves {
            world.advance(FRAME);
            for number in crowd.wave(wave) {
                let actor = world.spawn("Victim", &number.to_string())?;
                for (index, _) in poisons().enumerate() {
                    world.apply_effect(world.library().effect(&format!("Poison{index}"))?, actor, actor)?;
                }
                actors.push(actor);
                drain(&mut world);
            }
        }
        Ok(Self { world, actors })
    }

    pub fn run(&mut self) -> Result<Measured, Error> {
        let (Self { world, actors }, mut measured) = (self, Measured::default());
        for _ in 0..FRAMES {
            measured.events += measured.time(|| {
                world.advance(FRAME);
                drain(world)
            });
        }
        let health = world.library().attribute("Health")?;
        measured.values = actors.iter().map(|&actor| world.value(actor, health)).collect::<Result<_, _>>()?;
        Ok(measured)
    }
}

pub fn chain(formula: Formula, events: Events) -> Result<Measured, Error> {
    let attributes: String = (0..=LINKS).map(|index| format!(r#""{}": (),"#, link(index))).collect();
    let modifiers: String = (1..=LINKS)
        .map(|index| (link(index), formula(&format!("target.{}", link(index - 1)))))
        .map(|(link, magnitude)| format!(r#"(attribute: "{link}", magnitude: "{magnitude}"),"#))
        .collect();
    let fields = format!(
        r#"attribute_sets: {{"Links": (attributes: {{{attributes}}})}},
        effects: {{"Derive": (duration: Infinite, modifiers: [{modifiers}])}},
        actors: {{"Chain": (effects: ["Derive"])}}"#
    );
    let mut world = world(&fields, events)?;
    let actors: Vec<_> =
        (0..CHAIN_ACTORS).map(|number| world.spawn("Chain", &number.to_string())).collect::<Result<_, _>>()?;
    let (first, last) = (world.library().attribute(&link(0))?, world.library().attribute(&link(LINKS))?);
    drain(&mut world);

    let mut measured = Measured::default();
    for round in 0..ROUNDS {
        measured.events += measured.time(|| {
            for (number, &actor) in actors.iter().enumerate() {
                world.set_base(actor, first, new_base(round, number))?;
            }
            Ok::<_, Error>(drain(&mut world))
        })?;
        for &actor in &actors {
            measured.values.push(world.value(actor, last)?);
        }
    }
    Ok(measured)
}
