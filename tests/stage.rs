//! What the stage has to draw, as plain data.

use gasworks_analysis::report::Recording;
use gasworks_analysis::report::stage::{FloatKind, Health, Scene, Surveyor, scene};
use gasworks_core::authoring::*;

const ARENA: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "Dead"),
    attribute_sets: {"Vitals": (attributes: {
        "Most": (default: 200),
        "Health": (default: 100, max: "self.Most", after_execute: [AddTag(tag: "Dead", when: "target.Health <= 0")]),
    })},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Rest": (duration: Seconds(5)),
        "Sleet": (duration: Infinite),
        "Storm": (duration: Seconds(2), area: (effect: "Sleet", radius: 100, at: Point)),
    },
    abilities: {
        "Ricochet": (start: ["shoot"], nodes: {
            "shoot": Projectile(speed: 1000, range: 500, bounces: 1, actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Call": (tags: ["Spell"], cooldown: "Rest", start: ["pay"], nodes: {
            "pay": Commit(then: ["wait"]),
            "wait": Delay(seconds: 2, then: ["call"]),
            "call": Do(actions: [ApplyEffect(effect: "Storm", to: Source)]),
        }),
        "Shot": (range: "by_level(300, 400, 500)"),
        "Nova": (start: ["find"], nodes: {
            "find": Targets(shape: Circle(radius: 900), each: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
    },
    actors: {
        "Wolf": (movement: (speed: 100)),
        "Archer": (movement: (speed: 0, approach: "90% * self.Most"), abilities: [(ability: "Shot", level: "level - 1")]),
    },
    scenarios: {
        "Bounce": (actors: {"a": (abilities: [(ability: "Ricochet")], target: "b"), "b": (position: (450, 0)), "c": (position: (400, 400))},
            script: [(do: [Activate(ability: "Ricochet")])]),
        "Casts": (duration: 12, actors: {"a": (abilities: [(ability: "Call")], target: "b"), "b": (position: (500, 0))},
            script: [(every: 6, do: [Activate(ability: "Call")]), (at: 7, do: [Cancel(tags: ["Spell"])])]),
        "Pet": (actors: {"a": (team: "Blue", target: "b"), "b": (position: (900, 0))},
            script: [(at: 1, do: [Spawn(actor: "Wolf", seconds: 4), Push(distance: 100, seconds: 1)])]),
        "Archers": (parameters: {"rank": 3}, actors: {"a": (parent: "Archer", level: "rank", target: "b"), "b": (parent: "Archer", attributes: {"Most": 500}, target: "a")},
            script: [(at: 1, do: [Modify(attribute: "Most", magnitude: 100, to: Source), SetLevel(level: 3, ability: "Shot", to: Source)])]),
        "Far": (duration: 60, actors: {"a": (movement: (speed: 100), target: "b"), "b": (position: (4000, 0))}),
        "Horde": (actors: {"a": (abilities: [(ability: "Nova")]), "rats": (team: "Vermin", count: 200, spread: 300, attributes: {"Health": 20})},
            script: [(at: 1, every: 2, times: 2, do: [Activate(ability: "Nova")])]),
    },
)"#;

fn record_of(bundle: &str, name: &str) -> Recording {
    let (bundle, name) = (Bundle::from_ron(bundle).unwrap(), Name::from(name));
    Recording::new(&bundle, Simulation::new(&bundle, &name, bundle.get(&name).unwrap()).unwrap(), RunOptions::default())
}

fn record(name: &str) -> Recording {
    record_of(ARENA, name)
}

fn at(recording: &Recording, seconds: f64) -> Scene<'_> {
    scene(recording, Time::from_seconds(seconds), false)
}

fn id(recording: &Recording, name: &str) -> ActorId {
    recording.actor_called(&name.into()).unwrap()
}

fn whole(Vector(x, y): Vector) -> (f64, f64) {
    (x.round(), y.round())
}

#[test]
fn a_bounce_is_one_shot_with_a_corner() {
    let recording = record("Bounce");
    let [shot] = &at(&recording, 0.5).shots()[..] else { panic!() };
    assert_eq!(Vec::from_iter(shot.path.iter().copied().map(whole)), [(0.0, 0.0), (400.0, 0.0), (400.0, 100.0)]);
    assert_eq!((shot.bounces.len(), shot.ended), (1, None));
    assert!(at(&recording, 1.0).shots()[0].ended.is_some() && at(&recording, 2.0).shots().is_empty());
    let health = |seconds| at(&recording, seconds).named(&"b".into()).unwrap().health;
    assert_eq!([health(0.3), health(0.5)], [100.0, 90.0].map(|current| Some(Health { current, full: 200.0 })));
}

#[test]
fn a_cast_that_is_cancelled_fills_at_the_pace_of_one_that_is_not() {
    let recording = record("Casts");
    let progress = |seconds| at(&recording, seconds).casting(id(&recording, "a")).map(|casting| casting.progress);
    assert_eq!([0.5, 2.5, 6.5, 7.5].map(progress), [Some(Some(0.25)), None, Some(Some(0.25)), None]);
}

#[test]
fn an_area_lies_at_its_point_and_its_gift_is_news_but_a_cooldown_is_not() {
    let recording = record("Casts");
    let scene = at(&recording, 3.0);
    assert_eq!(Vec::from_iter(scene.grounds().iter().map(|ground| whole(ground.centre))), [(500.0, 0.0)]);
    let words = |name| Vec::from_iter(scene.statuses(id(&recording, name)).iter().map(|own| scene.status_words(own)));
    assert_eq!([words("a"), words("b")], [["Storm from a, for 1 s more"], ["Sleet from a, for 1 s more"]]);
    assert!(at(&recording, 4.0).grounds().is_empty());
}

#[test]
fn a_summon_walks_on_its_owners_side_until_its_time_is_up() {
    let recording = record("Pet");
    let (scene, wolf) = (at(&recording, 2.0), id(&recording, "Wolf#1"));
    let body = scene.body(wolf).unwrap();
    assert_eq!((whole(body.position), whole(body.velocity)), ((100.0, 0.0), (100.0, 0.0)));
    assert_eq!((body.target, scene.time_left(wolf)), (Some(id(&recording, "b")), Some((3.0, 0.75))));
    assert_eq!(scene.teams(), [(&"Blue".into(), recording.stage().side(wolf), 2)]);
    let [push] = &scene.tracks()[..] else { panic!() };
    assert_eq!((push.gait, whole(push.from), whole(push.to)), (Gait::Push, (900.0, 0.0), (1000.0, 0.0)));
    assert_eq!([0.5, 4.9, 5.0].map(|seconds| at(&recording, seconds).bodies.len()), [2, 3, 2]);
}

#[test]
fn a_crowds_numbers_are_summed_and_none_is_lost() {
    let recording = record("Horde");
    let floats = at(&recording, 1.5).floats(400.0);
    assert!(floats.len() == 4 && floats.iter().all(|float| float.kind == FloatKind::Damage), "{floats:?}");
    assert_eq!(floats.iter().map(|float| float.amount).sum::<f64>(), 2000.0);
    let standing =
        |scene: Scene| (scene.crowds[0].standing, scene.bodies.iter().filter(|body| body.is_defeated).count());
    assert_eq!([2.0, 3.0].map(|seconds| standing(at(&recording, seconds))), [(200, 0), (0, 200)]);
    // A summary has them as they start, and counts them as they end.
    assert_eq!(standing(scene(&recording, recording.end(), true)), (0, 0));
}

#[test]
fn a_formula_that_two_share_reaches_as_far_as_it_does_for_each() {
    let (bundle, recording, values) = (Bundle::from_ron(ARENA).unwrap(), record("Archers"), Default::default());
    let lengths = |name: &str, seconds| {
        let (scene, subject) = (at(&recording, seconds), recording.simulation.id());
        let surveyor = Surveyor::new(&bundle, &scene, (&subject, recording.simulation.scenario()), &values);
        Vec::from_iter(surveyor.of_actor(scene.named(&name.into()).unwrap()).iter().map(|reach| reach.length))
    };
    assert_eq!([lengths("a", 0.0), lengths("b", 0.0)], [[180.0, 0.0, 400.0], [450.0, 0.0, 300.0]]);
    assert_eq!(lengths("a", 1.0), [270.0, 0.0, 500.0]);
}

#[test]
fn the_frame_closes_in_with_the_fight_and_loses_nobody() {
    let recording = record("Far");
    for scene in (0..=240).map(|quarter| at(&recording, f64::from(quarter) / 4.0)) {
        let (low, high) = scene.extent();
        assert!(scene.bodies.iter().all(|body| (low.0..high.0).contains(&body.position.0)), "{:?}", scene.time);
    }
    assert_eq!(whole(at(&recording, 60.0).extent().0), (3880.0, -40.0));
    assert_eq!(whole(scene(&recording, recording.end(), true).extent().0), (-40.0, -40.0));
}

#[test]
fn a_summon_that_outlasts_the_run_still_shows_its_time() {
    for seconds in ["40", "\"40 * level\""] {
        let recording = record_of(&ARENA.replace("seconds: 4)", &format!("seconds: {seconds})")), "Pet");
        assert_eq!(at(&recording, 5.0).time_left(id(&recording, "Wolf#1")), Some((36.0, 0.9)), "{seconds}");
    }
}

#[test]
fn a_full_bar_is_each_actors_own_maximum_where_that_is_a_formula() {
    let recording = record_of(&ARENA.replace(r#"max: "self.Most""#, r#"max: "2 * self.Most""#), "Archers");
    let full = |name: &str, seconds| at(&recording, seconds).named(&name.into()).unwrap().health.unwrap().full;
    assert_eq!([full("a", 0.0), full("b", 0.0), full("a", 1.0)], [400.0, 1000.0, 600.0]);
}
