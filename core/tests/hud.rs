//! What a hotbar, a bar of buffs and a tooltip ask.

use std::sync::Arc;
use std::time::Duration;

use gasworks_core::*;

const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    tags: {"Tags": (tags: {"Dead": "", "Key": "", "Armed": "", "Turn": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (default: 100, min: 0, after_execute: [AddTag(tag: "Dead", when: "target.Health <= 0")]),
        "Mana": (default: 50), "Power": (default: 42), "Armor": (), "Haste": (default: 1),
    })},
    effects: {
        "Price": (modifiers: [(attribute: "Mana", magnitude: "-15 * level")]),
        "Rest": (duration: Seconds(4), granted_tags: ["Resting"]), "Charge": (duration: Seconds(2)),
        "Turns": (duration: Events(tag: "Turn", count: 4), granted_tags: ["Waiting"]),
        "Stun": (duration: Seconds(1), blocked_ability_tags: ["Spell"], ui: (name: "Stunned")),
        "Hit": (modifiers: [(attribute: "Health", magnitude: "target.Armor - source.Power")]),
        "Crit": (modifiers: [(attribute: "Health", magnitude: "if(chance(0.3), -100, -50)")]),
        "Burn": (duration: Seconds(4), period: (seconds: 1, execute_on_application: false), stacking: (limit: 3),
            modifiers: [(attribute: "Health", magnitude: -2)], ui: (icon: "burn.png", text: "{2 * stacks} a second")),
        "Bleed": (duration: Infinite, period: (seconds: 0.5), modifiers: [(attribute: "Health", magnitude: -1)]),
    },
    abilities: {
        "Fireball": (tags: ["Spell"], cost: "Price", cooldown: "Rest", range: "10 * self.Power", activation: (require: ["Armed"], ignore: ["Dead"]),
            ui: (text: "Deals {2 * self.Power} fire damage"), start: ["pay"], nodes: {
                "pay": Commit(then: ["cast"]), "cast": Montage(seconds: 2, rate: "live(self.Haste)", then: ["throw"]),
                "throw": Projectile(speed: 500, range: 500, actions: [ApplyEffect(effect: "Hit"), ApplyEffect(effect: "Burn")]),
            }),
        "Blink": (cooldown: "Charge", charges: 3, recharge: InTurn),
        "Volley": (cooldown: "Charge", charges: 2),
        "Prayer": (cooldown: "Turns", start: ["pay"], nodes: {"pay": Commit(then: ["n"]), "n": Repeat(times: 5, every: 0.5)}),
    },
    actors: {
        "Mage": (tags: ["Armed"], abilities: [(ability: "Fireball", level: 2, input: "Key"), (ability: "Blink"), (ability: "Volley"), (ability: "Prayer")]),
        "Ogre": (attributes: {"Armor": 12}),
    },
)"#;

fn duel() -> Result<(World, ActorHandle, ActorHandle), Error> {
    let mut world = World::new(Arc::new(Library::from_ron(GAME)?), 0);
    let (mage, ogre) = (world.spawn("Mage", "mage")?, world.spawn_at("Ogre", "ogre", [300.0, 0.0], None)?);
    world.set_target(mage, Some(ogre))?;
    Ok((world, mage, ogre))
}

fn status(world: &mut World, actor: ActorHandle, ability: &str) -> AbilityStatus {
    world.ability_status(actor, world.library().ability(ability).unwrap(), None).unwrap()
}

fn use_then_wait(world: &mut World, actor: ActorHandle, ability: &str, milliseconds: u64) {
    assert!(world.activate(actor, world.library().ability(ability).unwrap(), None).unwrap().is_empty());
    world.advance(Duration::from_millis(milliseconds));
}

fn numbers(countdown: Option<Countdown>) -> Option<(f64, f64)> {
    countdown.map(|countdown| (countdown.left, countdown.progress))
}

#[test]
fn a_button_has_its_cost_its_range_its_cooldown_and_its_cast() -> Result<(), Error> {
    let (mut world, mage, _) = duel()?;
    let (library, ready) = (world.library().clone(), status(&mut world, mage, "Fireball"));
    assert_eq!(
        (ready.level, ready.input, ready.range, ready.charges),
        (2.0, Some(library.tag("Key")?), Some(420.0), 1)
    );
    assert_eq!((ready.costs[0].attribute, ready.costs[0].amount), (library.attribute("Mana")?, 30.0));
    assert!(ready.blockers.is_empty() && ready.recharge.is_none() && ready.cast.is_none());
    assert_eq!(world.ability_text(mage, library.ability("Fireball")?)?, "Deals 84 fire damage");

    use_then_wait(&mut world, mage, "Fireball", 1000);
    world.set_base(mage, library.attribute("Haste")?, 2.0)?;
    let busy = status(&mut world, mage, "Fireball");
    assert_eq!((busy.charges, numbers(busy.recharge), numbers(busy.cast)), (0, Some((3.0, 0.25)), Some((0.5, 0.5))));
    Ok(())
}

#[test]
fn charges_count_down_to_the_next_one() -> Result<(), Error> {
    for (ability, most, first, second) in [("Blink", 3, (1.0, 0.5), (1.5, 0.25)), ("Volley", 2, (1.0, 0.5), (0.0, 1.0))]
    {
        let (mut world, mage, _) = duel()?;
        use_then_wait(&mut world, mage, ability, 500);
        use_then_wait(&mut world, mage, ability, 500);
        let spent = status(&mut world, mage, ability);
        assert_eq!((spent.charges, spent.max_charges, numbers(spent.recharge)), (most - 2, most, Some(first)));
        world.advance(Duration::from_millis(1500));
        assert_eq!(numbers(status(&mut world, mage, ability).recharge).unwrap_or((0.0, 1.0)), second, "{ability}");
    }
    Ok(())
}

#[test]
fn a_channel_is_a_cast_and_a_cooldown_may_count_turns() -> Result<(), Error> {
    let (mut world, mage, _) = duel()?;
    use_then_wait(&mut world, mage, "Prayer", 500);
    world.send_event(mage, world.library().tag("Turn")?, 0.0, None)?;
    let praying = status(&mut world, mage, "Prayer");
    assert_eq!((numbers(praying.cast), numbers(praying.recharge)), (Some((1.5, 0.25)), Some((3.0, 0.25))));
    assert!(praying.is_active && praying.recharge.unwrap().counts_events);
    Ok(())
}

#[test]
fn all_that_blocks_an_ability_is_named() -> Result<(), Error> {
    let (mut world, mage, ogre) = duel()?;
    let library = world.library().clone();
    use_then_wait(&mut world, mage, "Fireball", 100);
    world.apply_effect(library.effect("Stun")?, ogre, mage)?;
    world.remove_tag(mage, library.tag("Armed")?)?;
    world.add_tag(mage, library.tag("Dead")?)?;
    world.set_place(ogre, [500.0, 0.0], 0.0)?;
    let blockers = status(&mut world, mage, "Fireball").blockers;
    assert_eq!(
        blockers.iter().map(|blocker| &blocker.text[..]).collect::<Vec<_>>(),
        [
            "On cooldown",
            "Needs 30 Mana",
            "Blocked by Stunned",
            "Blocked by Dead",
            "Needs Armed",
            "Already in use",
            "Out of range"
        ]
    );
    assert_eq!((blockers[2].obstacle, blockers[2].effect), (Obstacle::Blocked, Some(library.effect("Stun")?)));
    Ok(())
}

#[test]
fn buffs_are_the_entries_that_have_a_ui() -> Result<(), Error> {
    let (mut world, mage, ogre) = duel()?;
    let library = world.library().clone();
    world.apply_effect(library.effect("Rest")?, mage, ogre)?;
    world.apply_effect(Application::new(library.effect("Burn")?).stacks(2), mage, ogre)?;
    world.advance(Duration::from_secs(1));
    let [burn] = &world.buffs(ogre)?[..] else { panic!() };
    assert_eq!((&burn.title[..], &burn.icon[..], &burn.text[..]), ("Burn", "burn.png", "4 a second"));
    assert_eq!((burn.entry.stacks, burn.entry.source, numbers(burn.countdown)), (2, mage, Some((3.0, 0.25))));
    Ok(())
}

#[test]
fn a_forecast_follows_all_that_an_ability_sets_off_and_nothing_else() -> Result<(), Error> {
    let (mut world, mage, ogre) = duel()?;
    let library = world.library().clone();
    world.apply_effect(library.effect("Bleed")?, mage, ogre)?;
    world.apply_effect(library.effect("Rest")?, mage, mage)?;
    world.leave_projectiles_to_game(true);
    let before = (world.save(), world.clone().drain_events().count());
    for (seconds, lost) in [(1, None), (3, Some(-30.0)), (10, Some(-38.0))] {
        let forecast =
            world.forecast_ability(mage, library.ability("Fireball")?, ogre, Duration::from_secs(seconds))?;
        let change = forecast.change(library.attribute("Health")?);
        assert_eq!((forecast.tries, change.map(|change| change.mean)), (1, lost));
        assert_eq!(forecast.effects.contains(&(library.effect("Burn")?, 1.0)), lost.is_some());
    }
    assert!((world.save(), world.drain_events().count()) == before);
    Ok(())
}

#[test]
fn a_forecast_of_dice_has_their_range_and_gives_none_away() -> Result<(), Error> {
    let (mut world, mage, ogre) = duel()?;
    let (crit, health) = (world.library().effect("Crit")?, world.library().attribute("Health")?);
    let forecast = world.forecast_effect(crit, mage, ogre, Duration::ZERO)?;
    let change = forecast.change(health).unwrap();
    assert_eq!((forecast.tries, change.least, change.most), (100, -100.0, -50.0));
    assert!(
        (forecast.defeat_chance - 0.3).abs() < 0.12
            && (change.mean + 50.0 + 50.0 * forecast.defeat_chance).abs() < 1e-9
    );
    world.apply_effect(crit, mage, mage)?;
    assert_eq!(world.forecast_effect(crit, mage, ogre, Duration::ZERO)?, forecast);
    Ok(())
}

#[test]
fn a_cast_follows_the_montage_that_the_game_plays() -> Result<(), Error> {
    let (mut world, mage, _) = duel()?;
    world.leave_montages_to_game(true);
    use_then_wait(&mut world, mage, "Fireball", 5000);
    let EventKind::MontageStarted { task, .. } = world.pending()[0].kind else { panic!("it is the game's to play") };
    world.play_montage_to(task, 0.5)?;
    assert_eq!(numbers(status(&mut world, mage, "Fireball").cast), Some((1.5, 0.25)));
    Ok(())
}

#[test]
fn a_forecast_says_when_it_has_not_reached_its_end() -> Result<(), Error> {
    let (world, mage, _) = duel()?;
    let library = world.library();
    let is_cut_short = |seconds| {
        let bleed = library.effect("Bleed").unwrap();
        world.forecast_effect(bleed, mage, mage, Duration::from_secs(seconds)).unwrap().is_cut_short
    };
    assert_eq!([10, 1_000_000].map(is_cut_short), [false, true]);
    Ok(())
}
