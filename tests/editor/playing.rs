//! Taking over an actor: walking, aiming, casting, editing meanwhile, and keeping what was played.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use gasworks_analysis::preview::*;
use gasworks_analysis::report::stage::scene;
use gasworks_core::authoring::*;
use gasworks_project::Project;

use super::window::{Window, name, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health", defeated: "State.Dead"),
    tags: {"Tags": (tags: {"State.Dead": "", "State.Stun": "", "Input.Bolt": "", "Input.Draw": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (default: 100, min: 0, after_execute: [
            AddTag(tag: "State.Dead", when: "target.Health <= 0 && !has_tag(target, State.Dead)"),
        ]),
        "Mana": (default: 50),
        "MoveSpeed": (default: 200),
    })},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Nip": (modifiers: [(attribute: "Health", magnitude: "-1 - random()")]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -30)]),
        "Rest": (duration: Seconds(1)),
        "Breather": (duration: Seconds(5)),
        "Stun": (duration: Seconds(1), granted_tags: ["State.Stun"]),
        "Fire": (duration: Seconds(2), area: (effect: "Rest", radius: 60, at: Point)),
    },
    abilities: {
        "Bolt": (cooldown: "Rest", activation: (ignore: ["State.Stun"]), start: ["pay"], nodes: {
            "pay": Commit(then: ["shoot"]),
            "shoot": Projectile(speed: 2000, range: 900, actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Smite": (cost: "Price", range: 450, start: ["pay"], nodes: {
            "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Kindle": (cooldown: "Breather", charges: 2, recharge: InTurn, start: ["pay"], nodes: {
            "pay": Commit(then: ["light"]), "light": Do(actions: [ApplyEffect(effect: "Fire", to: Source)]),
        }),
        "Draw": (start: ["hold"], nodes: {
            "hold": WaitInput(edge: Release, then: ["shoot"]),
            "shoot": Projectile(speed: 2000, range: 900, homing: true, actions: [ApplyEffect(effect: "Hit")]),
        }),
        "Passive": (triggers: [Granted]),
        "Bite": (cooldown: "Rest", range: 100, start: ["pay"], nodes: {
            "pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Nip")]),
        }),
    },
    actors: {
        "Hero": (rotation: [(ability: "Bolt")], abilities: [
            (ability: "Bolt", input: "Input.Bolt"), (ability: "Smite"), (ability: "Passive"), (ability: "Kindle"),
            (ability: "Draw", input: "Input.Draw"),
        ]),
        "Rat": (team: "Vermin", abilities: [(ability: "Bite")], rotation: [(ability: "Bite")], movement: (speed: 100)),
    },
    scenarios: {
        "Arena": (
            duration: 20,
            actors: {
                "rats": (parent: "Rat", count: 3, spread: 60, position: (-350, 0), target: "hero"),
                "hero": (parent: "Hero", target: "east"),
                "east": (position: (300, 0), target: "hero"),
                "north": (position: (250, 150)),
            },
            script: [(at: 4, source: "east", do: [ApplyEffect(effect: "Stun")])],
            expect: [(that: "east.Health", at_most: 90)],
        ),
        "Brief": (duration: 1, actors: {"hero": (parent: "Hero", target: "foe"), "foe": (position: (300, 0))}),
    },
)"#;

fn playing(scenario: &str) -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open(scenario);
    window.tap(Modifiers::NONE, Key::F5);
    window.pass(0.2);
    window
}

impl Window {
    fn pass(&mut self, seconds: f64) {
        self.harness.run_steps((seconds / 0.05).round() as usize);
    }

    fn set_key(&mut self, key: Key, pressed: bool) {
        self.frame([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }]);
    }

    fn hold(&mut self, keys: &[Key], seconds: f64) {
        let event =
            |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.frame(keys.iter().map(|key| event(*key, true)));
        self.pass(seconds - 0.05);
        self.frame(keys.iter().map(|key| event(*key, false)));
        self.pass(0.1);
    }

    fn cast(&mut self, key: Key) {
        self.tap(Modifiers::NONE, key);
        self.pass(0.3);
    }

    #[track_caller]
    fn on_stage(&self, actor: &str) -> Pos2 {
        let body = self.nodes().find(|node| name(node).starts_with(&format!("{actor} at ")));
        body.expect("it is on the stage").rect().center()
    }

    fn point_at(&mut self, actor: &str) {
        self.frame([Event::PointerMoved(self.on_stage(actor))]);
    }

    #[track_caller]
    fn click_slot(&mut self, ability: &str) {
        let slot = self.nodes().map(|node| name(&node)).find(|name| name.starts_with(&format!("{ability}, key")));
        self.click_without_rest(&slot.expect("it is on the hotbar"));
        self.pass(0.3);
    }

    /// Those of the run that do something.
    fn played_steps(&self) -> Vec<&ScriptStep> {
        let steps = self.outcome().scenario.script.iter();
        steps.filter(|step| step.source == Some("hero".into()) && step.at != Formula::default()).collect()
    }

    /// At the end of what has been simulated, which is a little past the playhead.
    fn last_health(&self, actor: &str) -> f64 {
        let recording = &self.outcome().recording;
        scene(recording, recording.end(), false).named(&actor.into()).unwrap().health.unwrap().current
    }

    fn last_place(&self) -> (f64, f64) {
        let recording = &self.outcome().recording;
        let Vector(x, y) = scene(recording, recording.end(), false).named(&"hero".into()).unwrap().position;
        (x.round(), y.round())
    }
}

#[test]
fn the_first_actor_that_is_no_crowd_is_taken_over_and_the_rest_fight_on() {
    let mut window = playing("Arena");
    window.see("You are hero");
    for slot in ["Bolt, key 1: ready", "Smite, key 2: ready", "Kindle, key 3: ready, 2 of 2 charges", "Draw, key 4"] {
        window.see(slot);
    }
    assert!(!window.shows("Passive, key"));
    assert!(window.outcome().recording.end().seconds() < 5.0, "it runs only a little past the playhead");
    window.pass(4.0);
    window.see("Bolt, key 1: has Stun");
    assert!(window.last_health("hero") < 100.0, "the rats bite");
    assert_eq!(window.last_health("east"), 100.0, "its rotation has stopped");
    assert!(window.document().undo_label().is_none());
}

#[test]
fn the_keys_walk_at_the_actors_own_speed() {
    let mut window = playing("Arena");
    window.hold(&[Key::W], 0.5);
    assert_eq!(window.last_place(), (0.0, 100.0));
    window.hold(&[Key::ArrowLeft], 0.25);
    assert_eq!(window.last_place(), (-50.0, 100.0));
    window.hold(&[Key::S, Key::D], 0.5);
    assert_eq!(window.last_place(), (21.0, 29.0), "no faster along a diagonal");
}

#[test]
fn a_shot_goes_to_the_pointer_and_a_spell_to_the_actor_there() {
    let mut window = playing("Arena");
    window.point_at("north");
    window.cast(Key::Num1);
    window.cast(Key::Num2);
    assert_eq!((window.last_health("north"), window.last_health("east")), (80.0, 100.0));
    let [press, release, smite] = window.played_steps()[..] else { panic!("{:?}", window.played_steps()) };
    let (x, y) = press.aim.expect("a projectile is aimed");
    assert!((x.0 - 250.0).abs() < 10.0 && (y.0 - 150.0).abs() < 10.0, "{x:?} {y:?}");
    assert!(matches!((&press.r#do[..], &release.r#do[..]), ([Action::Press { .. }], [Action::Release { .. }])));
    assert!(matches!(smite.r#do[..], [Action::Activate { .. }]));
    assert_eq!((smite.aim, smite.target.clone()), (None, Some("north".into())));
    // Thirteen frames, less the hundredth by which a step follows its key, leave 0.36 s.
    window.see("Bolt, key 1: 0.4 s");
    window.see("Smite, key 2: needs 30 Mana");

    window.cast(Key::Num3);
    window.see("Kindle, key 3: ready, 1 of 2 charges");
    let fire = window.outcome().recording.trace.spatial.zones[0].centre.unwrap();
    assert!((fire - Vector(250.0, 150.0)).length() < 10.0);
}

#[test]
fn one_of_a_crowd_can_be_picked() {
    let mut window = playing("Arena");
    // A crowd's members have no names on the stage. The second of three starts at (-380, 52).
    let (hero, east) = (window.on_stage("hero"), window.on_stage("east"));
    window.frame([Event::PointerMoved(hero + egui::vec2(-360.0, -70.0) * (east.x - hero.x) / 300.0)]);
    window.cast(Key::Num2);
    assert_eq!((window.last_health("rats#2"), window.last_health("rats")), (90.0, 100.0));
}

#[test]
fn a_held_key_is_released_when_it_comes_up() {
    let mut window = playing("Arena");
    window.set_key(Key::Num4, true);
    window.pass(0.5);
    window.see("Draw, key 4: running");
    assert_eq!(window.last_health("east"), 100.0);
    window.set_key(Key::Num4, false);
    window.pass(0.1);
    assert_eq!(window.last_health("east"), 90.0);
}

#[test]
fn clicks_cast_from_the_hotbar_and_on_the_floor() {
    let mut window = playing("Arena");
    window.click_slot("Smite");
    assert_eq!(window.last_health("east"), 90.0, "at its own target");
    let pos = window.on_stage("north");
    for pressed in [true, false] {
        let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        window.frame([Event::PointerMoved(pos), button]);
    }
    window.pass(0.1);
    assert_eq!(window.last_health("north"), 90.0);
    assert_eq!(window.played_steps().len(), 3);
}

#[test]
fn what_is_kept_has_the_trace_that_was_played() {
    let mut window = playing("Arena");
    window.point_at("north");
    window.hold(&[Key::A], 0.6);
    window.cast(Key::Num1);
    window.hold(&[Key::W, Key::D], 1.5);
    window.cast(Key::Num3);
    window.hold(&[Key::Num4], 0.4);
    window.cast(Key::Num2);
    window.pass(2.0);
    window.press(Key::Escape);
    let played = window.outcome().recording.clone();
    window.click("Keep as script steps");
    assert!(!window.shows("You are hero"));

    let bundle = Bundle::from_ron(&window.document().project().bundle.to_ron()).unwrap();
    let name = Name::from("ArenaPlayed");
    let replay = Simulation::new(&bundle, &name, bundle.get(&name).unwrap()).unwrap();
    let replay = replay.run(&RunOptions { trace: true, ..RunOptions::default() });
    let (end, replayed) = (replay.end.min(played.end()), replay.trace.unwrap());
    let so_far = |trace: &Trace| {
        let events = trace.events.iter().filter(|event| event.time <= end);
        let placings = trace.spatial.placings.iter().filter(|placing| placing.time <= end);
        (events.cloned().collect::<Vec<_>>(), placings.copied().collect::<Vec<_>>())
    };
    assert!(end.seconds() > 6.0 && so_far(&replayed).0.len() > 100);
    assert_eq!(so_far(&replayed), so_far(&played.trace));
    assert_eq!(window.problems(), [""; 0]);
    assert_eq!(window.undo_all(), ["keep what was played in ArenaPlayed"]);
}

#[test]
fn a_copy_that_ends_early_leaves_out_the_steps_that_it_would_never_take() {
    let mut window = Window::new(Some(unplaced(&PROJECT.replace("(at: 4, source", "(at: 15, source"))));
    window.open("Arena");
    window.tap(Modifiers::NONE, Key::F5);
    window.pass(0.2);
    window.cast(Key::Num1);
    window.press(Key::Escape);
    window.click("Keep as script steps");

    let bundle = &window.document().project().bundle;
    let stuns = |name: &str| {
        let scenario: &Scenario = bundle.get(&Name::from(name)).unwrap();
        scenario.script.iter().filter(|step| step.source == Some("east".into())).count()
    };
    assert_eq!([stuns("Arena"), stuns("ArenaPlayed")], [1, 0]);
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn an_edit_takes_effect_and_typing_is_not_playing() {
    let mut window = playing("Arena");
    window.cast(Key::Num1);
    assert_eq!(window.last_health("east"), 90.0);
    window.press(Key::Space);
    window.open("Hit");
    window.see("Stopped at");
    window.click_without_rest("Go on");
    let pos = window.field("Magnitude").rect().center();
    for pressed in [true, false] {
        let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        window.frame([Event::PointerMoved(pos), button]);
    }
    window.pass(0.1);
    window.tap(Modifiers::COMMAND, Key::A);
    window.pass(0.1);
    for (key, letter) in [(Key::Minus, "-"), (Key::Num2, "2"), (Key::Num1, "1")] {
        window.frame(super::window::keystroke(Modifiers::NONE, key).into_iter().chain([Event::Text(letter.into())]));
    }
    window.tap(Modifiers::NONE, Key::Enter);
    window.pass(0.2);
    assert_eq!(window.last_health("east"), 79.0);
    assert_eq!(window.played_steps().len(), 2, "the digits went into the field");

    window.tap(Modifiers::COMMAND, Key::Z);
    window.tap(Modifiers::COMMAND, Key::Num1);
    window.pass(0.2);
    assert_eq!((window.last_health("east"), window.played_steps().len()), (90.0, 2));
}

#[test]
fn escape_stops_and_only_then_discards() {
    let mut window = playing("Arena");
    window.set_key(Key::W, true);
    window.pass(0.45);
    window.press(Key::Escape);
    window.see("Stopped at");
    assert_eq!(window.last_place(), (0.0, 100.0), "a key that is still down no longer counts");
    window.press(Key::Escape);
    assert!(!window.shows("You are hero") && !window.document().has_unsaved_work());
    assert_eq!(window.last_health("east"), 0.0, "the rotation is back");
}

#[test]
fn the_selected_actor_is_the_one_that_is_played() {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.open("Arena");
    window.click("Watch on the stage");
    window.click_at(window.on_stage("north"));
    window.tap(Modifiers::NONE, Key::F5);
    window.pass(0.2);
    window.see("You are north");
}

#[test]
fn a_rename_is_followed_and_an_error_holds_time() {
    let mut window = playing("Arena");
    window.cast(Key::Num2);
    window.press(Key::Space);
    window.open("Smite");
    window.command("Rename…");
    window.enter("Zap");
    window.see("Zap, key 2: needs 30 Mana");
    assert_eq!(window.last_health("east"), 90.0);

    window.open("Hit");
    window.fill("Magnitude", "source.Nothing");
    window.click_without_rest("Go on");
    window.pass(2.0);
    window.see("This is the last run that worked");
    window.tap(Modifiers::COMMAND, Key::Z);
    window.pass(0.1);
    window.press(Key::Escape);
    window.see("Stopped at 0.");
}

#[test]
fn time_is_up_until_more_is_asked_for() {
    let mut window = playing("Brief");
    window.pass(1.0);
    window.see("Time is up at 1.0 s");
    window.click_without_rest("Play longer");
    window.pass(4.0);
    window.cast(Key::Num2);
    assert_eq!(window.last_health("foe"), 90.0);
}

fn run(project: &Arc<Project>, scenario: &str, live: Option<&Live>) -> Outcome {
    let request = Request::new(project.clone(), AssetId::new(Kind::Scenario, scenario));
    preview(&Request { live: live.cloned(), ..request }).outcome.unwrap()
}

/// As the window does it, with runs that take so many frames each.
#[test]
fn slow_runs_never_rewind_the_picture() {
    const FRAME: f64 = 0.02;
    let project = Arc::new(Project::from(Bundle::from_ron(PROJECT).unwrap()));
    for (frames_a_run, may_stall) in [(4, false), (40, true)] {
        let mut live = Live::new("hero".into());
        let (mut shown, mut under_way) = (run(&project, "Arena", Some(&live)), None);
        let (mut pictures, mut stalls) = (Vec::new(), 0);
        let picture = |outcome: &Outcome, now| {
            let scene = scene(&outcome.recording, Time::from_seconds(now), false);
            scene.bodies.iter().map(|body| body.position).collect::<Vec<_>>()
        };
        for frame in 1..500 {
            let before = live.now;
            let played = shown.played.as_ref().unwrap();
            live.advance(FRAME, f64::from(frames_a_run) * FRAME, 1.0, played);
            assert!(before <= live.now && live.now <= played.end);
            stalls += usize::from(live.now < before + FRAME / 2.0);
            pictures.push((live.now, picture(&shown, live.now)));
            if frame % 30 == 0 {
                live.walk(Vector(1.0, f64::from(frame / 30 % 3) - 1.0));
            }
            if !live.is_in(played) || live.horizon() > played.end {
                under_way.get_or_insert((frame + frames_a_run - 1, live.clone()));
            }
            if let Some((_, asked)) = under_way.take_if(|(due, _)| *due == frame) {
                shown = run(&project, "Arena", Some(&asked));
            }
        }
        assert_eq!(stalls > 0, may_stall);
        let last = run(&project, "Arena", Some(&live));
        for (now, seen) in pictures {
            assert_eq!(seen, picture(&last, now), "at {now} s");
        }
    }
}

fn horde(script: &str) -> Arc<Project> {
    let fight = format!(
        r#""Horde": (duration: 60, script: [{script}], expect: [(that: "taken(hero)", at_least: 25000)], actors: {{
            "hero": (attributes: {{"Health": 1e6}}), "rats": (parent: "Rat", count: 500, spread: 500, target: "hero"),
        }}), "Brief""#
    );
    let echo = r#""Echo": (on_application: [ApplyEffect(effect: "Echo", delay: 0.001), ApplyEffect(effect: "Echo", delay: 0.001)]), "Nip":"#;
    Arc::new(Project::from(
        Bundle::from_ron(&PROJECT.replace(r#""Brief""#, &fight).replace(r#""Nip":"#, echo)).unwrap(),
    ))
}

#[test]
fn a_horde_previews_whole_and_passes() {
    let project = horde("");
    let outcome = run(&project, "Horde", None);
    assert!(!outcome.was_cut_short && outcome.runaway.is_none());
    assert!(outcome.timeline.end == 60.0 && outcome.recording.trace.events.len() > 300_000);
    let results = SuiteRunner::default().run(&project);
    let checked = results.iter().find(|checked| checked.scenario.name.as_str() == "Horde").unwrap();
    assert_eq!((checked.expectations, &checked.failures[..]), (1, &[][..]));
}

#[test]
fn a_runaway_in_a_horde_stops_at_once() {
    let outcome = run(&horde(r#"(at: 1, do: [ApplyEffect(effect: "Echo")])"#), "Horde", None);
    assert!(outcome.was_cut_short && outcome.timeline.end < 1.5, "{}", outcome.timeline.end);
    assert!(outcome.runaway.unwrap().0.contains("Echo"));
}

/// The steps that are added to a compiled script have sites of their own, which is all that may differ. Walks that
/// are long past are dropped.
fn without_sites(trace: &Trace, now: f64) -> (Vec<String>, &[Placing]) {
    let words = |event: &gasworks_core::authoring::Event| {
        let text = format!("{event:?}");
        let mut parts = text.split("SiteId(");
        let first = parts.next().unwrap_or_default();
        parts.fold(first.to_owned(), |words, part| words + part.trim_start_matches(|c: char| c.is_ascii_digit()))
    };
    let past = trace.spatial.placings.partition_point(|placing| placing.time.seconds() < now - 2.0);
    (trace.events.iter().map(words).collect(), &trace.spatial.placings[past..])
}

#[test]
fn a_large_fight_goes_on_from_the_playhead_and_comes_out_the_same() {
    let (mut project, mut previewer, mut inspector) = (horde(""), Previewer::default(), Inspector::default());
    Arc::make_mut(&mut project).update("Horde".into(), |horde: &mut Scenario| {
        (horde.actors[0].1.parent, horde.actors[1].1.count) = (Some("Hero".into()), 200.0.into());
    });
    let (mut live, mut resumed) = (Live::new("hero".into()), Vec::new());
    for turn in 0..40_u8 {
        if turn == 33 {
            Arc::make_mut(&mut project)
                .update("Hit".into(), |hit: &mut Effect| hit.modifiers[0].magnitude = (-60.0).into());
        }
        let request = Request::new(project.clone(), AssetId::new(Kind::Scenario, "Horde"));
        let shown = previewer.preview(&Request { live: Some(live.clone()), ..request });
        let Outcome { recording, played: Some(played), .. } = shown.outcome.as_ref().unwrap() else { panic!() };
        // Some of these times are multiples of `think`, and some not.
        live.advance(0.25, 0.0, 1.0, played);
        let inquiry = Inquiry { recording: recording.clone(), time: Time::from_seconds(live.now), question: None };
        let seen = inspector.inspect(&inquiry);
        if !recording.options.added.is_empty() {
            resumed.push(Arc::as_ptr(&recording.simulation));
            if turn % 8 == 7 {
                let mut whole = live.clone();
                whole.is_running = false;
                let whole = run(&project, "Horde", Some(&whole)).recording;
                assert!(whole.options.added.is_empty() && whole.end() == recording.end());
                let now = live.now;
                assert!(without_sites(&whole.trace, now) == without_sites(&recording.trace, now), "at {now} s");
                let time = inquiry.time;
                assert!(whole.actors().all(|actor| whole.position(actor, time) == recording.position(actor, time)));
                assert!(seen.moment == inspect(&inquiry).moment, "at {} s", live.now);
            }
        }
        let slot = &played.hotbar[usize::from(turn) % 4];
        let point = slot.is_aimed.then_some(Vector(400.0, 9.0 * f64::from(turn)));
        let aim = Aim { point, target: Some(format!("rats#{}", turn + 2).as_str().into()) };
        live.walk(Vector(f64::from(turn % 3) - 1.0, 1.0 - f64::from(turn % 2) * 2.0));
        live.press(slot, &aim);
        live.release(slot, &aim);
    }
    assert!(resumed.len() > 16, "{}", resumed.len());
    resumed.dedup();
    assert_eq!(resumed.len(), 2, "it is compiled again only for the edit");
}
