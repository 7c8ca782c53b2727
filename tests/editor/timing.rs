//! An ability on a time axis: its clips, and what each gesture writes.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use gasworks_analysis::preview::{Request, preview};
use gasworks_analysis::report::Recording;
use gasworks_analysis::report::timing::{Clip, ClipKind, Handle, MarkKind, Timing, Uses};
use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{Retiming, TimeField, WrittenTime};
use gasworks_project::{Document, Example, Folder, Picks, Project, Recipe, Template, starter};

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 2,
    tags: {"Tags": (tags: {"State.Guard": "", "State.Dodge": "", "Cooldown.Jab": "", "Input.Go": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 500), "Mana": (default: 100), "Haste": (default: 2)})},
    effects: {
        "Cut": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Stab": (modifiers: [(attribute: "Health", magnitude: -20)]),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -30)]),
        "Rest": (duration: Seconds("by_level(2, 1.5)"), granted_tags: ["Cooldown.Jab"]),
    },
    abilities: {
        "Flurry": (cost: "Price", cooldown: "Rest", start: ["pay"], nodes: {
            "pay": Commit(then: ["swing"]),
            "swing": Montage(name: "Swing", seconds: 1.5, windows: [(from: 0.2, until: 0.6, tag: "State.Guard")],
                notifies: [(at: 0.3, then: ["hit"]), (at: 0.8, then: ["hit"])]),
            "hit": Do(actions: [ApplyEffect(effect: "Cut")]),
        }),
        "Chain": (start: ["first"], nodes: {
            "first": Montage(seconds: 0.4, then: ["cut", "more"]),
            "cut": Do(actions: [ApplyEffect(effect: "Cut")]),
            "more": WaitInput(timeout: 0.5, then: ["second"]),
            "second": Montage(seconds: 1.2, rate: "live(self.Haste)", notifies: [(at: 0.6, then: ["stab"])]),
            "stab": Do(actions: [ApplyEffect(effect: "Stab")]),
        }),
        "Jab": (start: ["pay"], nodes: {"pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Cut")])}),
        "Pulse": (start: ["wind"], nodes: {
            "wind": Delay(seconds: 0.5, then: ["pulse"]),
            "pulse": Repeat(times: 4, every: 0.25, each: ["hit"], then: ["stop"]),
            "hit": Do(actions: [ApplyEffect(effect: "Cut")]),
            "stop": End,
        }),
        "Odd": (start: ["wind"], nodes: {
            "wind": Delay(seconds: "sqrt(self.Haste)", then: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Cut", delay: 0.5)]),
        }),
        "Never": (condition: "0 > 1", start: ["hit"], nodes: {"hit": Do(actions: [ApplyEffect(effect: "Cut")])}),
        "Bare": (cooldown: "Rest"),
        "Drone": (start: ["pulse"], nodes: {
            "pulse": Repeat(every: 0.25, each: ["hit"]),
            "hit": Do(actions: [ApplyEffect(effect: "Cut")]),
        }),
    },
)"#;

fn ability_id(name: &str) -> AssetId {
    AssetId::new(Kind::Ability, name)
}

fn timings_in(recording: &Recording, id: &AssetId) -> Vec<Timing> {
    let uses = Uses::of(recording, id);
    (0..uses.uses.len()).map(|place| uses.timing(recording, place)).collect()
}

fn recording(project: &Project, id: &AssetId) -> Arc<Recording> {
    preview(&Request::new(Arc::new(project.clone()), id.clone())).outcome.expect("it runs").recording
}

fn with_every_template() -> Project {
    let mut project = starter();
    for template in Template::offered(Kind::Ability) {
        let name = template.free_name(&project);
        template.add_to(&mut project, &name, Folder::default(), &Picks::default());
    }
    project
}

fn every_project() -> Vec<Project> {
    let own = Project::from(Bundle::from_ron(PROJECT).unwrap());
    Example::ALL.into_iter().map(Example::project).chain([with_every_template(), own]).collect()
}

fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-3
}

#[test]
fn every_ability_gives_clips_that_agree_with_its_trace() {
    // One never fires, and the other's hit lands after its node has run.
    let is_apart = |id: &AssetId| matches!(id.name.as_str(), "Never" | "Odd");
    let mut checked = 0;
    for project in every_project() {
        for id in project.ids().filter(|id| id.kind == Kind::Ability && !is_apart(id)) {
            let recording = recording(&project, id);
            let (timings, names) = (timings_in(&recording, id), recording.names());
            assert!(!timings.is_empty(), "{id:?} did not fire");
            type IsThen<'a> = &'a dyn Fn(f64) -> bool;
            let at = |time: Time, fits: &dyn Fn(&Clip, IsThen) -> bool| {
                timings.iter().any(|timing| {
                    let is_then = |own: f64| is_near(timing.start + own, time.seconds());
                    timing.clips.iter().any(|clip| fits(clip, &is_then))
                })
            };
            let is_own = |site: SiteId| names.site(site).asset == *id;
            let last_shown = if timings.iter().any(|timing| timing.is_cut_short) { 5.0 } else { f64::INFINITY };
            for (number, event) in recording.numbered(0..recording.count_until(Time::from_seconds(last_shown))) {
                let is_shown = match event.happening {
                    Happening::NodeRan { site, .. } if is_own(site) => {
                        let Segment::Key(name) = &names.site(site).path.0[1] else { panic!("a node has a name") };
                        let span = recording.trace.wait_spans.iter().find(|span| span.node == number);
                        let until = span.map(|span| span.until.unwrap_or(recording.end()));
                        matches!(recording.node(site), Some(Node::End | Node::Commit { .. } | Node::Targets { .. }))
                            || at(event.time, &|clip, is_then| {
                                let lasts = |until: Time| {
                                    is_near(clip.until.unwrap_or(-1.0) - clip.from, (until - event.time).seconds())
                                };
                                let is_hit_then = clip.marks.iter().any(|(time, _)| is_then(*time));
                                clip.nodes.contains(name)
                                    && (is_then(clip.from) || is_hit_then)
                                    && until.is_none_or(lasts)
                            })
                    }
                    Happening::Hit { site, .. } if is_own(site) => at(event.time, &|clip, is_then| {
                        clip.marks.iter().any(|(time, kind)| *kind == MarkKind::Hit && is_then(*time))
                    }),
                    Happening::Window { site, is_open, .. } if is_own(site) => at(event.time, &|clip, is_then| {
                        clip.kind() == ClipKind::Window
                            && is_then(if is_open { clip.from } else { clip.until.unwrap() })
                    }),
                    Happening::Applied { effect, .. }
                        if let Some(cause) = event.cause
                            && let Happening::Committed { ability } = recording.trace.event(cause).happening
                            && *names.ability(ability) == id.name =>
                    {
                        let kind =
                            if Some(effect) == names.price(ability)[0] { ClipKind::Cost } else { ClipKind::Cooldown };
                        at(event.time, &|clip, is_then| clip.kind() == kind && is_then(clip.from))
                    }
                    Happening::Ended { ability, .. } if *names.ability(ability) == id.name => timings
                        .iter()
                        .any(|timing| timing.end.is_some_and(|end| is_near(timing.start + end, event.time.seconds()))),
                    _ => continue,
                };
                assert!(is_shown, "{id:?} has no clip for {event:?}: {}", recording.describe(number));
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn every_handle_of_every_ability_takes_its_clip_where_it_is_dragged() {
    let (mut dragged, mut astray) = (0, Vec::new());
    for project in every_project() {
        for id in project.ids().filter(|id| id.kind == Kind::Ability) {
            let before = recording(&project, id);
            let Some(timing) = timings_in(&before, id).into_iter().next() else { continue };
            // Where the preview changes a live length in mid-course, a drag is only near.
            let is_retiming = |event: &gasworks_core::authoring::Event| {
                matches!(event.happening, Happening::WaitRetimed { .. } | Happening::Retimed { .. })
            };
            let slack = if before.trace.events.iter().any(is_retiming) { 0.025 } else { 1e-3 };
            for clip in timing.clips.iter().filter(|clip| clip.key.lap < 3 && !clip.is_open) {
                for handle in [Handle::Body, Handle::Start, Handle::End] {
                    let Some(Ok(shifts)) = clip.grip(handle) else { continue };
                    let (retiming, mut edited) = (Retiming::new(&project.bundle, id, shifts).unwrap(), project.clone());
                    let seconds = retiming.limits().1.min(0.03);
                    retiming.apply(&mut edited, seconds);
                    let after = timings_in(&recording(&edited, id), id).remove(0);
                    let moved = after.clip(&clip.key).unwrap_or_else(|| panic!("{id:?} lost {:?}", clip.key));
                    let (from, to) = (clip.time_of(handle), moved.time_of(handle));
                    // A repeat that is made longer may lose its last lap to the player's release.
                    let is_cut = moved.kind() == ClipKind::Repeat && moved.marks.len() < clip.marks.len();
                    if (to - from - seconds).abs() > slack && !is_cut {
                        astray.push(format!("{} {:?} {handle:?}: {from} to {to}", id.name, clip.key));
                    }
                    retiming.apply(&mut edited, 0.0);
                    assert!(edited.bundle == project.bundle, "{id:?} {:?} does not come back", clip.key);
                    dragged += 1;
                }
            }
        }
    }
    assert_eq!(astray, [""; 0]);
    assert!(dragged > 300, "{dragged}");
}

#[test]
fn a_formula_keeps_its_shape_or_is_refused() {
    for (formula, (value, level), wanted, expected) in [
        ("by_level(1, 2, 3)", (2.0, 2.0), 2.5, Some("by_level(1, 2.5, 3)")),
        ("by_level(1, 2)", (2.0, 9.0), 2.5, Some("by_level(1, 2.5)")),
        ("live(0.5 / self.Haste)", (0.25, 1.0), 0.3, Some("live(0.6 / self.Haste)")),
        ("2 * by_level(1, 3) / self.Haste", (3.0, 2.0), 4.0, Some("2 * by_level(1, 4) / self.Haste")),
        ("0.2 + 0.1 * level", (0.5, 3.0), 0.2, Some("-0.1 + 0.1 * level")),
        ("-0.1 + 0.1 * level", (0.2, 3.0), 0.5, Some("0.2 + 0.1 * level")),
        ("pick(step, 0.3, 0.4, 0.6)", (0.4, 1.0), 0.45, Some("pick(step, 0.3, 0.45, 0.6)")),
        ("pick(step, 0.3, 0.3)", (0.3, 1.0), 0.45, None),
        ("self.Haste / 2", (1.0, 1.0), 2.0, None),
        ("curve(Fire.Time)", (1.0, 1.0), 2.0, None),
        ("max(1, ", (1.0, 1.0), 2.0, None),
    ] {
        let changed = WrittenTime::of(formula.into(), value, level).map(|time| time.changed_to(wanted).to_string());
        assert_eq!(changed.as_deref(), expected, "{formula}");
    }
}

#[test]
fn a_node_that_an_event_of_its_own_montage_wakes_moves_with_that_notify() {
    let (project, id) = (starter(), ability_id("FireGun"));
    let timing = timings_in(&recording(&project, &id), &id).remove(0);
    let bullet = timing.clip_of(&"bullet".into()).unwrap();
    let Some(Ok(shifts)) = bullet.grip(Handle::Body) else { panic!("it can be dragged") };
    assert_eq!((bullet.from, &shifts[0].field), (0.1, &TimeField::Notify("shoot".into(), 0)));
}

#[test]
fn an_endless_repeat_is_fitted_by_its_first_laps() {
    let (project, id) = (Project::from(Bundle::from_ron(PROJECT).unwrap()), ability_id("Drone"));
    let timing = timings_in(&recording(&project, &id), &id).remove(0);
    assert_eq!((timing.end, timing.telling_length()), (None, 1.75));
    assert!(timing.whole_length() > 5.0);
}

fn opened_in(document: Document, ability: &str) -> Window {
    let mut window = Window::sized([1600.0, 1000.0], Some(document));
    window.open(ability);
    window.command("Timing");
    window
}

fn opened(ability: &str) -> Window {
    opened_in(unplaced(PROJECT), ability)
}

impl Window {
    fn timings(&self, ability: &str) -> Vec<Timing> {
        timings_in(&self.outcome().recording, &ability_id(ability))
    }

    /// Of each use, to the millisecond.
    fn hit_times(&self, ability: &str) -> Vec<Vec<f64>> {
        let rounded = |timing: &Timing| timing.hits().iter().map(|hit| (hit * 1000.0).round() / 1000.0).collect();
        self.timings(ability).iter().map(rounded).collect()
    }

    /// As the file has it, on one line.
    fn node_text(&self, ability: &str, node: &str) -> String {
        let text = Asset::from(self.asset::<Ability>(ability).clone()).to_ron();
        let line = text.lines().find_map(|line| line.trim().strip_prefix(&format!("\"{node}\": ")));
        line.unwrap_or_else(|| panic!("no {node} in {text}")).trim_end_matches(',').to_owned()
    }

    /// Points for a second, by the two ends of a clip of this length.
    fn points_a_second(&self, clip: &str, seconds: f32) -> f32 {
        self.rect_of(clip).width() / seconds
    }

    fn drag_clip(&mut self, handle: &str, points: f32) {
        let from = self.place_of(handle);
        self.drag_between(from, from + vec2(points, 0.0));
    }

    fn hold_button(&mut self, pos: Pos2, pressed: bool) {
        let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.frame([Event::PointerMoved(pos), button]);
    }
}

#[test]
fn the_second_hit_of_a_montage_is_dragged_with_the_preview_following_in_one_undo_step() {
    let mut window = opened("Flurry");
    window.see("Hits at 0.3 s and 0.8 s, and ends at 1.5 s");
    window.see("Cost 30 Mana");
    let (second, first) = (window.points_a_second("Montage Swing", 1.5), window.place_of("Hit Cut"));
    let from = window.place_of("Hit Cut 2");
    window.frame([Event::PointerMoved(from)]);
    window.hold_button(from, true);
    for (seconds, expected) in [(0.1, 0.9), (5.0, 1.5), (0.3, 1.1)] {
        window.frame([Event::PointerMoved(from + vec2(seconds * second + 0.6, 0.0))]);
        window.frame([]);
        assert_eq!(window.hit_times("Flurry"), [[0.3, expected]], "it stays within its montage");
        assert_eq!(window.place_of("Hit Cut"), first, "the axis stands still");
    }
    window.hold_button(from + vec2(0.3 * second, 0.0), false);
    window.harness.run();
    assert!(window.node_text("Flurry", "swing").contains(r#"(at: 0.3, then: ["hit"]), (at: 1.1, then: ["hit"])"#));
    assert_eq!(window.undo_all(), ["move Cut in Flurry"]);
}

#[test]
fn a_mark_is_grabbed_even_if_the_pointer_has_left_it_by_the_next_frame() {
    let mut window = opened("Flurry");
    let from = window.place_of("Hit Cut 2");
    let to = from + vec2(0.4 * window.points_a_second("Montage Swing", 1.5), 0.0);
    let press =
        Event::PointerButton { pos: from, button: PointerButton::Primary, pressed: true, modifiers: Modifiers::NONE };
    window.frame([Event::PointerMoved(from), press, Event::PointerMoved(to)]);
    window.frame([Event::PointerMoved(to)]);
    window.frame([]);
    window.hold_button(to, false);
    window.harness.run();
    assert_eq!(window.hit_times("Flurry"), [[0.3, 1.2]]);
}

#[test]
fn a_double_click_adds_a_hit_or_types_a_time_and_the_playhead_picks_the_use() {
    let mut window = opened("Flurry");
    let second = window.points_a_second("Montage Swing", 1.5);
    window.double_click_at(window.place_of("Hit Cut 2") + vec2(0.5 * second, 0.0));
    window.enter("Stab");
    assert_eq!(window.hit_times("Flurry"), [[0.3, 0.8, 1.3]]);
    window.double_click_at(window.place_of("Hit Stab"));
    window.write("1.1");
    window.press(Key::Enter);
    assert_eq!(window.hit_times("Flurry"), [[0.3, 0.8, 1.1]]);

    let mut window = opened_in(Document::unplaced(starter()), "Slash");
    window.click("Use 3");
    window.see("Retime use 3 alone");
    window.press(Key::Home);
    window.see("Retime use 1 alone");
}

#[test]
fn escape_puts_a_dragged_clip_back() {
    let mut window = opened("Jab");
    let from = window.place_of("Hit Cut");
    window.frame([Event::PointerMoved(from)]);
    window.hold_button(from, true);
    for points in [40.0, 80.0, 80.0] {
        window.frame([Event::PointerMoved(from + vec2(points, 0.0))]);
    }
    assert_eq!(window.asset::<Ability>("Jab").nodes.len(), 3);
    window.tap(Modifiers::NONE, Key::Escape);
    window.hold_button(from + vec2(80.0, 0.0), false);
    window.harness.run();
    assert_eq!(window.asset::<Ability>("Jab").nodes.len(), 2);
    assert_eq!(window.undo_all(), [""; 0]);
}

#[test]
fn a_window_moves_and_either_end_does_and_an_edge_snaps_to_another_clip() {
    let mut window = opened("Flurry");
    let second = window.points_a_second("Montage Swing", 1.5);
    let span = |window: &Window| window.node_text("Flurry", "swing").split("windows: ").nth(1).unwrap().to_owned();
    window.drag_clip("Window State.Guard", 0.3 * second);
    assert!(span(&window).starts_with("[(from: 0.5, until: 0.9,"), "{}", span(&window));
    window.drag_clip("End of Window State.Guard", 0.2 * second);
    window.drag_clip("Start of Window State.Guard", -0.1 * second);
    assert!(span(&window).starts_with("[(from: 0.4, until: 1.1,"), "{}", span(&window));

    window.click("Hit Cut 2");
    window.fill("Clip time", "777 ms");
    window.drag_clip("End of Window State.Guard", (0.777 - 1.1) * second + 3.0);
    assert!(span(&window).starts_with("[(from: 0.4, until: 0.777,"), "{}", span(&window));
    assert_eq!(window.undo_all().len(), 5);
}

#[test]
fn frames_are_shown_snapped_to_typed_and_nudged() {
    let mut window = opened("Flurry");
    window.choose("Time unit", "30 fps");
    window.see("Hits at 9 f and 24 f");
    let second = window.points_a_second("Montage Swing", 1.5);
    window.drag_clip("Hit Cut 2", 0.14 * second);
    assert_eq!(window.value("Clip time"), "28 f");
    assert!(window.node_text("Flurry", "swing").contains("at: 0.9333,"));
    window.press(Key::ArrowRight);
    assert_eq!(window.value("Clip time"), "29 f");
    window.tap(Modifiers::SHIFT, Key::ArrowLeft);
    window.harness.run();
    assert_eq!(window.value("Clip time"), "19 f");
    window.press(Key::Enter);
    window.write("15");
    window.press(Key::Enter);
    assert_eq!(window.hit_times("Flurry"), [[0.3, 0.5]]);

    for (typed, message) in [("soon", "Type a time"), ("99", "It has to be 45 f or less"), ("-1", "0 f or more")] {
        window.fill("Clip time", typed);
        window.see(message);
    }
    assert_eq!(window.undo_all().len(), 4);

    window.click("Snap");
    window.drag_clip("Hit Cut 2", 0.11 * second);
    assert_eq!(window.hit_times("Flurry"), [[0.3, 0.91]]);
}

#[test]
fn the_keyboard_reaches_every_clip_and_its_end() {
    let mut window = opened("Flurry");
    window.click("Montage Swing");
    window.ctrl(Key::ArrowRight);
    assert_eq!(window.value("Clip length"), "1.51 s");
    let mut times = Vec::new();
    for _ in 0..7 {
        window.press(Key::ArrowDown);
        times.push(window.value("Clip time"));
    }
    assert_eq!(times, ["0.3 s", "0.8 s", "0.3 s", "0.8 s", "0.2 s", "0 s", "0 s"]);
    assert_eq!(window.value("Clip length"), "2 s");
}

#[test]
fn a_cooldown_by_level_changes_at_the_previewed_rank_alone() {
    let mut window = opened("Flurry");
    let second = window.points_a_second("Montage Swing", 1.5);
    window.drag_clip("End of Cooldown", -0.2 * second);
    assert_eq!(window.effect("Rest").duration, Duration::Seconds("by_level(1.8, 1.5)".into()));
    assert_eq!(window.undo_all(), ["resize Cooldown in Flurry"]);
}

#[test]
fn a_chain_of_montages_is_pressed_through_and_a_rate_is_allowed_for() {
    let mut window = opened("Chain");
    window.see("Wait until press");
    let before = window.hit_times("Chain")[0].clone();
    assert_eq!(before.len(), 2, "the preview presses again in time");
    let second = window.points_a_second("Montage first", 0.4);
    window.drag_clip("Hit Stab", 0.1 * second);
    assert!(window.node_text("Chain", "second").contains("at: 0.8,"), "{}", window.node_text("Chain", "second"));
    assert!(is_near(window.hit_times("Chain")[0][1], before[1] + 0.1));
}

#[test]
fn a_later_lap_changes_the_interval_and_a_start_trims_what_came_before() {
    let mut window = opened("Pulse");
    let second = window.points_a_second("Delay wind", 0.5);
    window.drag_clip("Hit Cut 3", 0.1 * second);
    assert_eq!(window.hit_times("Pulse"), [[0.5, 0.8, 1.1, 1.4]]);
    window.drag_clip("Repeat pulse, 4 laps", -0.2 * second);
    assert_eq!(window.hit_times("Pulse"), [[0.3, 0.6, 0.9, 1.2]]);
    window.drag_clip("Start of Delay wind", 0.1 * second);
    assert_eq!(window.node_text("Pulse", "delay"), r#"Delay(seconds: 0.1, then: ["wind"])"#);
    assert_eq!(window.hit_times("Pulse"), [[0.3, 0.6, 0.9, 1.2]]);
}

#[test]
fn a_time_that_is_a_formula_says_why_it_stays() {
    let mut window = opened("Odd");
    window.drag_clip("End of Delay wind", 30.0);
    window.see("The length of “wind” is the");
    assert_eq!(window.undo_all(), [""; 0]);
    window.click("Hit Cut");
    window.fill("Clip time", "2.414");
    assert!(window.node_text("Odd", "hit").contains("delay: 0.9997"), "{}", window.node_text("Odd", "hit"));
}

#[test]
fn hits_and_windows_are_added_where_they_are_asked_for_and_removed() {
    let mut window = opened("Flurry");
    let original = window.asset::<Ability>("Flurry").clone();
    let second = window.points_a_second("Montage Swing", 1.5);
    let place = window.place_of("Hit Cut 2") + vec2(0.4 * second, 0.0);
    window.right_click(place);
    window.click("Add a hit here…");
    window.enter("Stab");
    assert_eq!(window.hit_times("Flurry"), [[0.3, 0.8, 1.2]]);
    assert_eq!(window.value("Clip time"), "1.2 s");
    window.press(Key::Delete);
    assert_eq!(*window.asset::<Ability>("Flurry"), original);

    window.click_at(Pos2::new(place.x, window.place_of("Clip ruler").y));
    window.press(Key::W);
    window.enter("State.Dodge");
    assert!(window.node_text("Flurry", "swing").contains(r#"(from: 1.2, until: 1.4, tag: "State.Dodge")"#));
    window.click("Remove the clip");
    assert_eq!(*window.asset::<Ability>("Flurry"), original);

    window.right_click(window.place_of("Hit Cut"));
    window.click("Remove Hit Cut");
    assert_eq!(window.hit_times("Flurry"), [[0.8]], "the other notify keeps the node that both ran");
    let steps = ["remove Cut", "remove State.Dodge", "add State.Dodge", "remove Stab", "add Stab"];
    assert_eq!(window.undo_all(), steps.map(|step| format!("{step} in Flurry")));
}

#[test]
fn an_ability_without_nodes_gains_a_hit_and_a_window_and_still_commits() {
    let mut window = opened("Bare");
    window.pick("Add hit", "Cut");
    window.pick("Add window", "State.Guard");
    for clip in ["Hit Cut", "Window State.Guard", "Cooldown"] {
        window.place_of(clip);
    }
    assert_eq!(window.hit_times("Bare"), [[0.0]]);
}

#[test]
fn nothing_is_added_after_an_end_node() {
    let mut window = opened("Pulse");
    window.right_click(window.place_of("Hit Cut 4") + vec2(30.0, 0.0));
    window.click("Add another Cut here");
    window.see("By then “stop” has ended the ability");
    assert_eq!(window.undo_all(), [""; 0]);
}

#[test]
fn another_hit_of_a_sword_has_its_own_blade() {
    let mut window = opened_in(Document::unplaced(starter()), "Slash");
    let second = window.points_a_second("Montage Slash", 0.8);
    window.right_click(window.place_of("Weapon trace SlashHit") + vec2(0.2 * second, 0.0));
    window.click("Add another SlashHit here");
    assert_eq!(window.hit_times("Slash")[0].len(), 2);
    assert_eq!(window.node_text("Slash", "hit2"), window.node_text("Slash", "hit"));
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn the_second_swing_of_a_combo_is_retimed_alone() {
    let mut project = starter();
    Template::Recipe(Recipe::Combo).add_to(&mut project, &"Flurry".into(), Folder::default(), &Picks::default());
    for (ability, montage, length, hit, condition) in [
        ("Slash", "Montage Slash", 0.8, "Weapon trace SlashHit", "step == 1"),
        ("Flurry", "Montage Swing", 0.2, "Hit FlurryHit", "stacks_of(self, FlurryChain) == 1"),
    ] {
        let mut window = opened_in(Document::unplaced(project.clone()), ability);
        window.see("uses share “swing”");
        let mut expected = window.hit_times(ability)[..3].to_vec();
        window.click("Use 2");
        window.click("Retime use 2 alone");
        assert!(window.node_text(ability, "is_use_2").contains(condition));
        window.see("Branch is_use_2: true");
        window.drag_clip(hit, 0.1 * window.points_a_second(montage, length));
        expected[1][0] = ((expected[1][0] + 0.1) * 1000.0).round() / 1000.0;
        assert_eq!(window.hit_times(ability)[..3], expected);
        assert_eq!(window.problems(), [""; 0]);
        window.press(Key::PageDown);
        window.see("is_use_2: false");
        assert_eq!(window.undo_all().len(), 2);
    }
}

#[test]
fn a_clip_and_its_node_are_selected_together() {
    let mut window = opened("Pulse");
    window.click("Hit Cut 2");
    assert_eq!((window.value("Name"), window.value("Clip time")), ("hit".into(), "0.75 s".into()));
    window.click_at(window.place_of("Node pulse"));
    assert_eq!((window.value("Clip time"), window.value("Clip length")), ("0.5 s".into(), "0.75 s".into()));
}

#[test]
fn the_axis_zooms_and_fits_again() {
    let mut window = opened_in(Document::unplaced(starter()), "Blight");
    let width = |window: &Window| window.points_a_second("Montage Cast", 0.5);
    let fitted = width(&window);
    window.click("Fit the clips");
    assert!(width(&window) < fitted / 2.0, "now the whole cooldown is in sight");
    window.click("Fit the clips");
    assert_eq!(width(&window), fitted);
    window.click("Montage Cast");
    window.press(Key::Minus);
    assert!(is_near(f64::from(fitted / width(&window)), 1.5));
}

#[test]
fn an_ability_that_did_not_fire_says_why() {
    let window = opened("Never");
    window.see("Never did not fire in the preview");
    window.see("condition");
}
