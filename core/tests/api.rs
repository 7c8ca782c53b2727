//! What a game sees.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

use super::bundle_text;

pub const GAME: &str = r#"Bundle(
    format: 1,
    tags: {"Tags": (tags: {"State.Wet": "", "Input.Fire": "", "Input.Swing": ""})},
    attribute_sets: {"Vitals": (attributes: {
        "Health": (default: 100, min: 0, max: "self.MaxHealth"), "MaxHealth": (default: 100), "Power": (default: 10),
        "Mana": (default: 30), "Speed": (default: 5), "Damage": (meta: true),
    })},
    cues: {"Flames": (tag: "GameplayCue.Fire", data: {"sound": "crackle.ogg"})},
    effects: {
        "Burn": (
            duration: Seconds(4), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: "-source.Power")],
            granted_tags: ["State.Burning"], application: (ignore: ["State.Wet"]), cues: [(tag: "GameplayCue.Fire.Small")],
            stacking: (limit: 3), ui: (name: "On fire", icon: "fire.png", text: "{source.Power * stacks / 3} a {{tick}}"),
        ),
        "Haste": (duration: Infinite, modifiers: [(attribute: "Speed", magnitude: "caller(Data.Bonus)")]),
        "Might": (duration: Seconds(9), modifiers: [(attribute: "Power", magnitude: 10)], on_expiry: (always: [ApplyEffect(effect: "Hit")])),
        "Inspire": (duration: Infinite, modifiers: [(attribute: "Speed", magnitude: "source.Power")]),
        "Ward": (duration: Infinite, variables: {"left": 25}, on_event: [(tag: "Event.Hit", actions: [
            Reply(value: "max(value - left, 0)"), Set(variable: "left", value: "max(left - value, 0)"),
        ])]),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -7)]),
        "Gamble": (chance: 0.5, modifiers: [(attribute: "Mana", magnitude: "random()")]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Rest": (duration: Seconds(3), granted_tags: ["Cooldown.Bolt"]),
    },
    abilities: {
        "Bolt": (cost: "Price", cooldown: "Rest", owned_tags: ["State.Casting"], ui: (text: "Level {level}"), start: ["pay"], nodes: {
            "pay": Commit(then: ["cast"]),
            "cast": Delay(seconds: 1, then: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Nova": (start: ["find"], nodes: {
            "find": Targets(limit: 2, each: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit"), ApplyEffect(effect: "Gamble", delay: 0.3)]),
        }),
        "Swing": (start: ["play"], nodes: {
            "play": Montage(name: "Slash", seconds: 1, rate: 2, windows: [(from: 0.2, until: 0.6, tag: "Window.Parry")],
                notifies: [(at: 0.4, tag: "Event.Contact", then: ["hit"])]),
            "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Aura": (triggers: [Granted], start: ["beat"], nodes: {
            "beat": Repeat(every: 1, each: ["gain"]),
            "gain": Do(actions: [Modify(attribute: "Mana", magnitude: 1, to: Source)]),
        }),
    },
    actors: {
        "Dummy": (),
        "Hero": (abilities: [(ability: "Bolt", input: "Input.Fire"), (ability: "Nova"), (ability: "Swing", input: "Input.Swing")]),
    },
)"#;

/// A hero who aims at a dummy.
pub struct Game {
    pub library: Arc<Library>,
    pub world: World,
    pub hero: ActorHandle,
    pub dummy: ActorHandle,
}

impl Game {
    pub fn new() -> Self {
        let library = Arc::new(Library::from_ron(GAME).unwrap());
        let mut world = World::new(library.clone(), 7);
        let (hero, dummy) = (world.spawn("Hero", "hero").unwrap(), world.spawn("Dummy", "dummy").unwrap());
        world.set_target(hero, Some(dummy)).unwrap();
        world.drain_events().count();
        Self { library, world, hero, dummy }
    }

    pub fn tag(&self, name: &str) -> TagKey {
        self.world.library().tag(name).unwrap()
    }

    pub fn ability(&self, name: &str) -> AbilityKey {
        self.library.ability(name).unwrap()
    }

    pub fn value(&self, actor: ActorHandle, attribute: &str) -> f64 {
        self.world.value(actor, self.world.library().attribute(attribute).unwrap()).unwrap()
    }

    pub fn has(&self, actor: ActorHandle, tag: &str) -> bool {
        self.world.has_tag(actor, self.tag(tag)).unwrap()
    }

    /// From the hero.
    pub fn apply(&mut self, effect: &str, target: ActorHandle) -> Outcome {
        self.world.apply_effect(self.library.effect(effect).unwrap(), self.hero, target).unwrap()
    }

    pub fn wait(&mut self, seconds: f64) {
        self.world.advance(Duration::from_secs_f64(seconds));
    }

    pub fn events(&mut self) -> Vec<EventKind> {
        self.world.drain_events().map(|event| event.kind).collect()
    }
}

fn library(fields: &str) -> Result<Arc<Library>, Error> {
    Library::from_ron(&bundle_text(fields)).map(Arc::new)
}

#[test]
fn a_game_applies_an_effect_and_watches_it_run() -> Result<(), Error> {
    let mut game = Game::new();
    let (entry, dummy) = (game.apply("Burn", game.dummy).entry().unwrap(), game.dummy);
    assert_eq!(game.apply("Burn", dummy), Outcome::Lasting(entry));
    game.wait(1.5);
    let state = game.world.entry(entry)?;
    assert_eq!((state.stacks, state.remaining, state.source), (2, Some(Duration::from_millis(2500)), game.hero));
    assert_eq!(game.world.entries(dummy)?.collect::<Vec<_>>(), [state]);
    assert_eq!(game.world.entry_text(entry)?, "6.67 a {tick}");
    assert_eq!(game.world.effect_text(state.effect, game.hero, dummy)?, "3.33 a {tick}");
    assert_eq!(
        game.library.effect_details(state.effect).map(|burn| (burn.title(), burn.icon()))?,
        ("On fire", "fire.png")
    );
    assert_eq!(
        game.world.tags(dummy)?.map(|tag| game.library.tag_name(tag)).collect::<Vec<_>>(),
        [Ok("State.Burning")]
    );

    game.world.remove_stacks(entry, 1)?;
    game.events();
    game.world.advance(Duration::MAX);
    let last = game
        .world
        .drain_events()
        .find(|event| matches!(event.kind, EventKind::Removed { has_expired: true, .. }))
        .unwrap();
    assert_eq!((last.time, last.actor, game.has(dummy, "State")), (Duration::from_secs(4), dummy, false));
    assert!(matches!(game.world.remove_entry(entry), Err(Error::Stale { kind: "entry", .. })));
    Ok(())
}

#[test]
fn a_refusal_says_why_and_a_cue_finds_its_asset() -> Result<(), Error> {
    let mut game = Game::new();
    game.world.add_tag(game.dummy, game.tag("State.Wet"))?;
    assert!(matches!(game.apply("Burn", game.dummy), Outcome::Refused(why) if why.iter().eq([Obstacle::Application])));
    game.world.remove_tag(game.dummy, game.tag("State.Wet"))?;
    game.apply("Burn", game.dummy);
    let cue = game.events().into_iter().find_map(|event| {
        if let EventKind::Cue { tag, moment: CueMoment::Active, .. } = event { Some(tag) } else { None }
    });
    assert_eq!(game.library.cue_details(cue.unwrap()).unwrap().data("sound"), Some("crackle.ogg"));
    assert_eq!(game.world.remove_effect(game.dummy, game.library.effect("burn")?)?, 1);
    assert!(game.events().iter().any(|event| matches!(event, EventKind::Cue { moment: CueMoment::Removed, .. })));
    Ok(())
}

#[test]
fn a_game_sets_bases_levels_and_an_entrys_values() -> Result<(), Error> {
    let mut game = Game::new();
    let (hero, bonus, health) = (game.hero, game.tag("Data.Bonus"), game.library.attribute("HEALTH")?);
    let haste = Application::new(game.library.effect("Haste")?).set_by_caller(bonus, 2.0);
    let entry = game.world.apply_effect(haste, hero, hero)?.entry().unwrap();
    game.world.set_by_caller(entry, bonus, 4.0)?;
    assert_eq!((game.value(hero, "Speed"), game.world.base(hero, game.library.attribute("Speed")?)?), (9.0, 5.0));
    game.world.set_base(hero, game.library.attribute("MaxHealth")?, 60.0)?;
    game.world.set_base(hero, health, 500.0)?;
    assert_eq!(game.value(hero, "Health"), 60.0);
    assert!(matches!(game.world.set_base(hero, health, f64::NAN), Err(Error::Misuse(_))));
    assert!(matches!(game.world.set_base(hero, game.library.attribute("Damage")?, 1.0), Err(Error::Misuse(_))));

    game.world.set_level(hero, 4.0)?;
    game.world.set_ability_level(hero, game.ability("Bolt"), 2.0)?;
    let entry = game.apply("Burn", game.dummy).entry().unwrap();
    assert_eq!(
        (game.world.entry(entry)?.level, game.world.ability_text(hero, game.ability("Bolt"))?),
        (4.0, "Level 2".into())
    );
    let elder = game.world.spawn_at_level("Dummy", "elder", 9.0)?;
    assert_eq!(game.world.level(elder)?, 9.0);

    game.apply("Haste", game.dummy);
    assert!(game.events().iter().any(|event| matches!(event, EventKind::Fault { message, .. } if message.starts_with("effect `Haste`, modifiers[0].magnitude: "))));
    Ok(())
}

#[test]
fn abilities_are_pressed_asked_about_and_cancelled() -> Result<(), Error> {
    let mut game = Game::new();
    let (hero, dummy, bolt) = (game.hero, game.dummy, game.ability("Bolt"));
    assert!(game.world.obstacles(hero, bolt, None)?.is_empty());
    game.world.press(hero, game.tag("Input.Fire"))?;
    game.world.release(hero, game.tag("Input.Fire"))?;
    game.wait(1.0);
    assert_eq!((game.value(dummy, "Health"), game.world.cooldown(hero, bolt)?), (93.0, Duration::from_secs(2)));
    assert_eq!(format!("{:?}", game.world.obstacles(hero, bolt, None)?), "[Cooldown, Cost]");
    assert!(game.world.activate(dummy, bolt, None)?.contains(Obstacle::NotGranted));

    game.world.grant_ability(dummy, bolt, 3.0, None)?;
    assert_eq!(game.world.abilities(dummy)?.collect::<Vec<_>>(), [(bolt, 3.0)]);
    assert!(game.world.activate(dummy, bolt, Some(hero))?.is_empty() && game.world.is_active(dummy, bolt)?);
    game.world.cancel(dummy, bolt)?;
    game.wait(1.0);
    assert_eq!((game.value(hero, "Health"), game.has(dummy, "State.Casting")), (100.0, false));

    game.world.grant_ability(dummy, game.ability("Aura"), 1.0, None)?;
    game.world.revoke_ability(dummy, game.ability("Aura"))?;
    game.wait(5.0);
    assert_eq!(game.value(dummy, "Mana"), 11.0);
    Ok(())
}

#[test]
fn events_are_drained_even_if_none_is_looked_at() {
    let mut game = Game::new();
    game.apply("Hit", game.dummy);
    drop(game.world.drain_events());
    assert_eq!(game.events(), []);
}

#[test]
fn an_event_comes_back_with_its_reply() -> Result<(), Error> {
    let mut game = Game::new();
    game.apply("Ward", game.dummy);
    let replies =
        [20.0, 20.0].map(|damage| game.world.send_event(game.dummy, game.tag("Event.Hit"), damage, Some(game.hero)));
    assert_eq!(replies, [Ok(0.0), Ok(15.0)]);
    Ok(())
}

#[test]
fn an_entry_outlives_its_source_however_many_come_and_go() -> Result<(), Error> {
    let mut game = Game::new();
    let (hero, dummy) = (game.hero, game.dummy);
    game.apply("Might", hero);
    game.apply("Inspire", dummy);
    game.apply("Burn", dummy);
    game.world.activate(hero, game.ability("Bolt"), None)?;
    game.world.despawn(hero)?;
    let size = |game: &mut Game| {
        for _ in 0..200 {
            let passer = game.world.spawn("Dummy", "passer").unwrap();
            game.world.apply_effect(game.library.effect("Inspire").unwrap(), dummy, passer).unwrap();
            game.world.despawn(passer).unwrap();
            assert!(!game.world.contains(passer) && !game.world.contains(hero));
        }
        game.world.save().len()
    };
    let (first, second) = (size(&mut game), size(&mut game));
    assert!(second < first + first / 10, "despawned actors are freed");
    game.world.set_base(dummy, game.library.attribute("Power")?, 1.0)?;
    game.wait(2.0);
    assert_eq!((game.value(dummy, "Health"), game.value(dummy, "Speed")), (40.0, 25.0));
    assert!(matches!(game.world.level(hero), Err(Error::Stale { kind: "actor", .. })));
    Ok(())
}

#[test]
fn a_game_answers_target_queries() -> Result<(), Error> {
    let mut game = Game::new();
    let [friend, far, extra, gone] =
        ["friend", "far", "extra", "gone"].map(|name| game.world.spawn("Dummy", name).unwrap());
    [game.hero, friend].into_iter().try_for_each(|actor| game.world.set_team(actor, Some("Blue")))?;
    game.world.set_place(far, [900.0, 0.0], 0.0)?;
    game.world.despawn(gone)?;
    let health = |game: &Game| [game.dummy, friend, far, extra].map(|actor| game.value(actor, "Health"));
    game.world.activate(game.hero, game.ability("Nova"), None)?;
    assert_eq!(health(&game), [93.0, 100.0, 100.0, 93.0]);

    game.world.leave_targets_to_game(true);
    game.world.activate(game.hero, game.ability("Nova"), None)?;
    let Some(EventKind::TargetsWanted { task, node, .. }) = game.events().pop() else { panic!("it asks") };
    assert_eq!((&*node, game.world.is_active(game.hero, game.ability("Nova"))?), ("find", true));
    assert!(matches!(game.world.play_montage_to(task, 1.0), Err(Error::Misuse(_))));
    game.world.answer_targets(task, [gone, friend, far, far, game.dummy, extra])?;
    assert_eq!(
        (health(&game), game.world.is_active(game.hero, game.ability("Nova"))?),
        ([86.0, 100.0, 93.0, 93.0], false)
    );
    assert!(matches!(game.world.answer_targets(task, []), Err(Error::Stale { kind: "task", .. })));
    Ok(())
}

#[test]
fn a_notify_past_the_end_of_its_montage_is_not_ahead() -> Result<(), Error> {
    let mut game = Game::new();
    game.world
        .swap_library(Library::from_ron(&GAME.replace("seconds: 1, rate: 2", r#"seconds: "level * 0.3""#))?.into());
    game.world.leave_montages_to_game(true);
    game.world.press(game.hero, game.tag("Input.Swing"))?;
    let Some(EventKind::MontageStarted { task, .. }) = game.events().pop() else { panic!("it plays") };
    assert_eq!(game.world.notify(task, game.tag("Event.Contact")), Ok(false));
    assert!(game.world.is_active(game.hero, game.ability("Swing"))?);
    Ok(())
}

#[test]
fn a_game_drives_a_montage() -> Result<(), Error> {
    let mut game = Game::new();
    game.world.leave_montages_to_game(true);
    game.world.press(game.hero, game.tag("Input.Swing"))?;
    let Some(EventKind::MontageStarted { task, name, seconds, rate, .. }) = game.events().pop() else {
        panic!("it plays")
    };
    assert_eq!((&*name, seconds, rate), ("Slash", 1.0, 2.0));
    let state = |game: &Game| (game.has(game.hero, "Window.Parry"), game.value(game.dummy, "Health"));
    game.wait(60.0);
    assert_eq!(state(&game), (false, 100.0));
    game.world.play_montage_to(task, 0.39)?;
    assert_eq!(state(&game), (true, 100.0));
    assert_eq!([(); 2].map(|()| game.world.notify(task, game.tag("Event.Contact"))), [Ok(true), Ok(false)]);
    assert_eq!(state(&game), (true, 93.0));
    game.world.play_montage_to(task, f64::INFINITY)?;
    assert_eq!(state(&game), (false, 93.0));
    assert!(matches!(
        game.events()[..],
        [.., EventKind::MontageEnded { .. }, EventKind::Ended { was_cancelled: false, .. }]
    ));
    Ok(())
}

#[test]
fn a_bundle_that_cannot_run_says_why() {
    let unreadable = Library::from_ron("Bundle(format: 1,\n efects: {})").unwrap_err();
    assert!(matches!(unreadable, Error::Unreadable { line: 2, column: 2, .. }));
    assert_eq!(unreadable.to_string(), "line 2, column 2: unknown field `efects`; did you mean `effects`?");
    let invalid = library(r#"effects: {"E": (parent: "Gone")}"#).unwrap_err();
    let Error::Invalid { messages, .. } = invalid else { panic!("{invalid:?}") };
    assert_eq!(messages, ["effect `E`, parent: there is no effect `Gone`"]);
}

#[test]
fn unknown_names_and_foreign_keys_are_errors() -> Result<(), Error> {
    let (game, mut bare) = (Game::new(), World::new(library(r#"actors: {"Dummy": ()}"#)?, 0));
    assert_eq!(game.library.effect("Chill").unwrap_err().to_string(), "there is no effect `Chill`");
    assert!(matches!(bare.spawn("Ghost", "ghost"), Err(Error::UnknownName { kind: "actor", .. })));
    let dummy = bare.spawn("Dummy", "dummy")?;
    assert!(matches!(
        bare.apply_effect(game.library.effect("Burn")?, dummy, dummy),
        Err(Error::NotInLibrary { kind: "effect", .. })
    ));
    assert!(matches!(bare.level(game.dummy), Err(Error::Stale { .. })));
    Ok(())
}

#[test]
fn worlds_and_errors_can_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Library, World, Error, Event)>();
}
