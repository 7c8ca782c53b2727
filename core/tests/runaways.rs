//! T8: an asset that runs away cannot hold a game up.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

use super::bundle_text;

const FRAME: Duration = Duration::from_micros(16_667);

const PLAGUE: &str = r#"
    effects: {
        "Plague": (duration: Infinite, period: (seconds: 0.02, execute_on_application: false),
            executions: [ApplyEffect(effect: "Plague", when: "!has_tag(target, Hardy)"), Modify(attribute: "Score", magnitude: 1)],
            on_expiry: (always: [ApplyEffect(effect: "Plague")])),
        "Regen": (duration: Infinite, period: (seconds: 0.1, execute_on_application: false),
            modifiers: [(attribute: "Health", magnitude: 1)]),
    },
    actors: {"Villager": (effects: ["Plague", "Regen"]), "Carrier": (tags: ["Hardy"], effects: ["Plague"])}"#;

fn world_of(fields: &str) -> World {
    World::new(Arc::new(Library::from_ron(&bundle_text(fields)).unwrap()), 0)
}

fn value(world: &World, actor: ActorHandle, attribute: &str) -> f64 {
    world.value(actor, world.library().attribute(attribute).unwrap()).unwrap()
}

fn runaways(world: &mut World) -> Vec<String> {
    let name =
        |event: Event| if let EventKind::RanAway { name, .. } = event.kind { Some(name.to_string()) } else { None };
    world.drain_events().filter_map(name).collect()
}

#[test]
fn a_plague_is_named_and_stopped_on_those_that_spread_it_and_all_else_goes_on() -> Result<(), Error> {
    let mut world = world_of(PLAGUE);
    let villagers: Vec<_> = (0..10).map(|number| world.spawn("Villager", &number.to_string()).unwrap()).collect();
    let carrier = world.spawn("Carrier", "carrier")?;
    world.advance(Duration::from_secs(1));
    assert_eq!(runaways(&mut world), ["Plague"]);
    for villager in villagers {
        assert_eq!((world.entries(villager)?.count(), value(&world, villager, "Health")), (1, 110.0));
    }
    assert_eq!(value(&world, carrier, "Score"), 50.0);
    Ok(())
}

#[test]
fn it_is_stopped_alike_however_time_is_sliced_and_wherever_it_is_saved() -> Result<(), Error> {
    let saves = [(1, false), (24, false), (24, true)].map(|(frames, is_restored)| {
        let mut world = world_of(PLAGUE);
        world.limit_work(Some(5_000));
        world.keep_events(false);
        world.spawn("Villager", "one").unwrap();
        for _ in 0..frames {
            world.advance(FRAME * 24 / frames);
            if is_restored {
                world = World::restore(world.library().clone(), &world.save()).unwrap();
            }
        }
        assert_eq!(world.entries(world.actors().next().unwrap()).unwrap().count(), 1);
        world.save()
    });
    assert!(saves[0] == saves[1] && saves[1] == saves[2]);
    Ok(())
}

#[test]
fn each_way_of_running_away_is_stopped() -> Result<(), Error> {
    let split = r#"Spawn(actor: "Cell", count: 2)"#;
    let cases = [
        ("Split", format!(r#"abilities: {{"Split": (triggers: [Granted], start: ["n"], nodes: {{
            "n": Repeat(every: 0.01, each: ["wait"]), "wait": Delay(seconds: 0.01, then: ["split"]), "split": Do(actions: [{split}])}})}},
            actors: {{"Cell": (abilities: [(ability: "Split")])}}"#)),
        ("Cell", format!(r#"abilities: {{"Split": (start: ["n"], nodes: {{"n": Do(actions: [{split}])}})}},
            actors: {{"Cell": (abilities: [(ability: "Split")], rotation: [(ability: "Split", when: "chance(0.3)")])}}"#)),
        ("Cell", r#"abilities: {"Live": (triggers: [Granted], start: ["n"], nodes: {"n": WaitUntil(condition: 0)},
                on_end: [Spawn(actor: "Cell", count: 2, seconds: 0.01)]),
            "Begin": (triggers: [Granted], start: ["n"], nodes: {"n": Do(actions: [Spawn(actor: "Cell", seconds: 0.01)])})},
            actors: {"Cell": (abilities: [(ability: "Live")]), "First": (abilities: [(ability: "Begin")])}"#.to_owned()),
        ("Echo", r#"effects: {"Echo": (executions: [ApplyEffect(effect: "Echo", delay: 0.01), ApplyEffect(effect: "Echo", delay: 0.013)])},
            actors: {"Cell": (effects: ["Echo"])}"#.to_owned()),
    ];
    for (culprit, fields) in cases {
        let mut world = world_of(&fields);
        world.limit_work(Some(10_000));
        let first = world.spawn("First", "first").or_else(|_| world.spawn("Cell", "cell"))?;
        world.set_ai(first, Ai::ALL)?;
        world.advance(Duration::from_secs(3));
        assert_eq!(runaways(&mut world).first().map(String::as_str), Some(culprit), "{fields}");
        world.advance(Duration::from_secs(1));
        assert_eq!(world.drain_events().count(), 0, "{fields}");
    }
    Ok(())
}

/// Each of these does few actions, but each action has more to look through than the one before.
#[test]
fn work_that_grows_with_the_world_counts_as_it_grows() -> Result<(), Error> {
    let piling = |piled: &str, action: &str| {
        format!(
            r#"effects: {{"Piled": (duration: Infinite, {piled}),
                "Pile": (duration: Infinite, period: (seconds: 0.01), executions: [ApplyEffect(effect: "Piled"), {action}])}},
            actors: {{"Cell": (effects: ["Pile"])}}"#
        )
    };
    let heal = r#"Modify(attribute: "Health", magnitude: 1)"#;
    let cases = [
        piling(r#"modifiers: [(attribute: "Score", magnitude: "target.Health / 7")]"#, heal),
        piling(r#"until: "target.Health < 0""#, heal),
        piling("", r#"RemoveEffects(matching: (asset_tags: (require: ["Curse"])))"#),
        piling(r#"area: (effect: "Piled", radius: 9, tags: (require: ["Curse"]))"#, r#"Spawn(actor: "Dust")"#)
            .replace("actors: {", r#"actors: {"Dust": (), "#),
    ];
    for fields in cases {
        let saves = [false, true].map(|is_restored| {
            let mut world = world_of(&fields);
            world.limit_work(Some(1_000));
            world.spawn("Cell", "cell").unwrap();
            let mut names = Vec::new();
            for _ in 0..6 {
                world.advance(Duration::from_millis(500));
                names.extend(runaways(&mut world));
                if is_restored {
                    world = World::restore(world.library().clone(), &world.save()).unwrap();
                }
            }
            assert_eq!(names, ["Pile"], "{fields}");
            world.save()
        });
        assert!(saves[0] == saves[1], "{fields}");
    }
    Ok(())
}

#[test]
fn what_was_stopped_may_run_again_after_ten_seconds_or_with_mended_assets() -> Result<(), Error> {
    let mut world = world_of(PLAGUE);
    world.limit_work(Some(5_000));
    let (villager, plague, hardy) =
        (world.spawn("Villager", "one")?, world.library().effect("Plague")?, world.library().tag("Hardy")?);
    world.advance(Duration::from_secs(1));
    world.add_tag(villager, hardy)?;
    let lasts = |mut world: World| {
        world.apply_effect(plague, villager, villager).unwrap();
        world.advance(Duration::from_millis(100));
        world.entries(villager).unwrap().any(|entry| entry.effect == plague)
    };
    let (mut later, mut mended) = (world.clone(), world.clone());
    later.advance(Duration::from_secs(10));
    mended.swap_library(world_of(&PLAGUE.replace("0.02", "0.03")).library().clone());
    assert_eq!([world, later, mended].map(lasts), [false, true, true]);
    Ok(())
}

#[test]
fn a_long_step_and_a_large_crowd_are_no_runaway_and_the_limit_can_be_lifted() -> Result<(), Error> {
    let mut world = world_of(&PLAGUE.replace("0.02", "0.002"));
    world.limit_work(Some(1_000));
    let carriers: Vec<_> = (0..20).map(|number| world.spawn("Carrier", &number.to_string()).unwrap()).collect();
    world.advance(Duration::from_secs(5));
    assert_eq!((runaways(&mut world).len(), value(&world, carriers[19], "Score")), (0, 2500.0));

    let mut world = world_of(PLAGUE);
    world.limit_work(Some(100));
    world.limit_work(None);
    let villager = world.spawn("Villager", "one")?;
    world.advance(Duration::from_millis(200));
    assert_eq!(world.entries(villager)?.count(), 1 + 1024);
    Ok(())
}
