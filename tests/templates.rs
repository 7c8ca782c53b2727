//! What each template does, in the starter and in a project that has nothing, by the run that the gallery shows.

use std::sync::Arc;

use gasworks_analysis::gallery::{Request, Trial, TrialRun, try_template};
use gasworks_analysis::preview::{self, preview};
use gasworks_analysis::report::{Lane, MarkKind};
use gasworks_core::authoring::*;
use gasworks_project::{Example, Folder, Picks, Project, Recipe, ScenarioTemplate, Slot, Template, problems, starter};

fn project(fields: &str) -> Project {
    Project::from(Bundle::from_ron(&format!("Bundle(format: 2, {fields})")).unwrap())
}

/// Each with the health of a plain actor.
fn both() -> [(Project, f64); 2] {
    [(Project::default(), 100.0), (starter(), 200.0)]
}

fn all() -> impl Iterator<Item = Template> {
    [Kind::Effect, Kind::Ability, Kind::Calculation, Kind::Scenario].into_iter().flat_map(Template::offered)
}

fn picks(chosen: &[(Slot, &str)]) -> Picks {
    Picks { attributes: chosen.iter().map(|&(slot, name)| (slot, name.into())).collect(), ..Picks::default() }
}

fn trial(project: &Project, template: Template, picks: Picks) -> Trial {
    try_template(&Request { project: Arc::new(project.clone()), template, name: "It".into(), picks, cast: None })
}

struct Shown(TrialRun);

fn shown_with(project: &Project, recipe: Recipe, picks: Picks) -> Shown {
    let run = trial(project, Template::Recipe(recipe), picks).run.unwrap().unwrap();
    assert_eq!(run.faults, [""; 0]);
    Shown(run)
}

fn shown(project: &Project, recipe: Recipe) -> Shown {
    shown_with(project, recipe, Picks::default())
}

impl Shown {
    /// When an attribute changed, and by how much.
    #[track_caller]
    fn changes(&self, actor: &str, attribute: &str) -> Vec<(f64, f64)> {
        let curve = self.0.timeline.curve(&actor.into(), &attribute.into()).expect("it has that curve");
        let change = |from: f64, to: f64| ((to - from) * 1e6).round() / 1e6;
        curve.points.windows(2).map(|pair| (pair[1].time, change(pair[0].current, pair[1].current))).collect()
    }

    #[track_caller]
    fn damage(&self) -> Vec<(f64, f64)> {
        self.changes("target", "Health").into_iter().map(|(time, change)| (time, -change)).collect()
    }

    fn lanes<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Lane> {
        self.0.timeline.lanes.iter().filter(move |lane| lane.topic.name() == name)
    }

    fn spans(&self, name: &str) -> Vec<(f64, f64)> {
        let bars = self.lanes(name).flat_map(|lane| &lane.bars).filter(|bar| !bar.is_inhibited);
        bars.map(|bar| (bar.from, bar.until.unwrap_or(f64::INFINITY))).collect()
    }

    fn marks(&self, name: &str, kind: MarkKind) -> Vec<f64> {
        self.lanes(name).flat_map(|lane| &lane.marks).filter(|mark| mark.kind == kind).map(|mark| mark.time).collect()
    }
}

fn with(mut project: Project, made: &[(Recipe, &str)]) -> Project {
    for (recipe, name) in made {
        Template::Recipe(*recipe).add_to(&mut project, &(*name).into(), Folder::default(), &Picks::default());
    }
    project
}

/// Runs a scenario, whose expectations have to be met.
#[track_caller]
fn passes(project: &Project, scenario: &str) {
    let asset = Asset::from_ron(Kind::Scenario, scenario).unwrap();
    let simulation = Simulation::new(&project.bundle, &"Test".into(), Scenario::of(&asset).unwrap()).unwrap();
    let run = simulation.run(&RunOptions::default());
    assert!(run.passed(), "{:?} {:?}", run.expectations, run.faults);
}

fn messages(project: &Project) -> Vec<String> {
    problems(project).iter().map(|problem| problem.message().to_owned()).collect()
}

#[test]
fn no_template_brings_a_problem_alone_or_with_all_the_others() {
    for (start, _) in both() {
        let mut crowded = start.clone();
        for template in all() {
            let mut alone = start.clone();
            for project in [&mut alone, &mut crowded] {
                template.add_to(project, &template.free_name(project), Folder::default(), &Picks::default());
            }
            assert_eq!(messages(&alone), [""; 0], "{template:?}");
            let Trial { description, run, .. } = trial(&start, template, Picks::default());
            if let Some(run) = run {
                let run = run.unwrap();
                assert!(run.faults.is_empty() && !run.caption.contains('{'), "{template:?}");
                assert!(description.ends_with('.') && !description.contains(['{', '}']), "{template:?}: {description}");
            }
        }
        assert_eq!(messages(&crowded), [""; 0]);
        assert!(!crowded.bundle.to_ron().contains("{This"));
        let is_new = |tag: &Tag| start.declared_tags().all(|(old, ..)| old != tag);
        let bare: Vec<_> =
            crowded.declared_tags().filter(|(tag, comment, _)| comment.is_empty() && is_new(tag)).collect();
        // The pipeline's own.
        assert!(bare.iter().all(|(tag, ..)| tag.as_str() == "State.Dead"), "{bare:?}");
    }
}

#[test]
fn the_starters_scenarios_pass_with_every_template_added() {
    let mut project = starter();
    for template in all() {
        let name = template.free_name(&project);
        template.add_to(&mut project, &name, Folder::default(), &Picks::default());
    }
    for (name, scenario) in starter().bundle.all::<Scenario>() {
        assert!(
            Simulation::new(&project.bundle, name, scenario).unwrap().run(&RunOptions::default()).passed(),
            "{name}"
        );
    }
}

#[test]
fn hits_and_heals_grow_with_their_rank() {
    for (project, health) in both() {
        // Half of 20 Power is added.
        assert_eq!(
            shown(&project, Recipe::Hit).damage(),
            [(1.0, 25.0), (2.0, 35.0), (3.0, 45.0 - f64::max(105.0 - health, 0.0))]
        );
        assert_eq!(shown(&project, Recipe::Heal).changes("target", "Health"), [(1.0, 20.0), (2.0, 30.0)]);
        assert_eq!(
            shown(&project, Recipe::DamageOverTime).damage(),
            [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|time| (time, 5.0))
        );
    }
}

/// Renewed at 10 s, it ends at 10 + 2 + 12 (S3). Haste makes the period 2 s from 12 s to 17 s, when the one second
/// that is left of a tick becomes 1.5 (L1). The end comes five sixths into a period (L2).
const CARRIED_OVER: [(f64, f64); 9] =
    [(3.0, 6.0), (6.0, 6.0), (9.0, 6.0), (12.0, 6.0), (14.0, 6.0), (16.0, 6.0), (18.5, 6.0), (21.5, 6.0), (24.0, 5.0)];

#[test]
fn damage_over_time_carries_over_follows_haste_and_ends_on_a_part_tick() {
    for (project, _) in both() {
        assert_eq!(shown(&project, Recipe::CarryOver).damage(), CARRIED_OVER);
        passes(
            &with(project, &[(Recipe::CarryOver, "Rot")]),
            r#"(actors: {"a": ()}, script: [(every: 1, times: 2, do: [ApplyEffect(effect: "Rot")])],
                expect: [(at: 1, that: "remaining(a, Rot)", is: 15.6)])"#,
        );
    }
}

#[test]
fn haste_may_be_a_factor_a_bonus_or_a_percentage() {
    for usual in [1, 0, 100] {
        let project =
            project(&format!(r#"attribute_sets: {{"Stats": (attributes: {{"Spell Haste": (default: {usual})}})}}"#));
        assert_eq!(shown(&project, Recipe::CarryOver).damage(), CARRIED_OVER, "{usual}");
        assert_eq!(shown(&project, Recipe::CastTime).damage(), [(2.0, 25.0), (7.0, 25.0)], "{usual}");
    }
}

#[test]
fn haste_speeds_up_what_is_already_running() {
    for (project, _) in both() {
        let shown = shown(&project, Recipe::Haste);
        assert_eq!(shown.changes("target", "Haste"), [(3.0, 0.5), (9.0, -0.5)]);
        assert_eq!(shown.marks("Ticking", MarkKind::Tick), [0.0, 1.5, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.5, 12.0]);
    }
}

#[test]
fn dice_are_rolled_for_three_turns() {
    for (project, _) in both() {
        let damage = shown(&project, Recipe::DamageInTurns).damage();
        assert_eq!(damage.iter().map(|(time, _)| *time).collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
        assert!(damage.iter().all(|(_, rolled)| (2.0..=8.0).contains(rolled) && rolled.fract() == 0.0));
    }
}

#[test]
fn an_execute_waits_for_low_health_and_takes_a_fifth_of_what_is_missing() {
    for (project, health) in both() {
        let shown = shown(&project, Recipe::Execute);
        assert_eq!(shown.marks("It", MarkKind::Refusal), [1.0]);
        assert_eq!(shown.damage(), [(2.0, 0.75 * health), (3.0, 0.15 * health)]);
    }
}

#[test]
fn a_save_halves_the_dice_and_a_failure_leaves_its_mark() {
    for (project, _) in both() {
        let mut project = with(project, &[(Recipe::SavingThrow, "Clap")]);
        // A d20 + 2 reaches 13 half the time.
        passes(
            &project,
            r#"(actors: {"a": (attributes: {"MaxHealth": 100000})}, script: [(every: 0.001, times: 2000, do: [ApplyEffect(effect: "Clap")])],
                expect: [(that: "count(Applied, a, ClapFailed)", at_least: 920, at_most: 1080), (that: "taken(a) / 2000", is: 7.75, within: 0.3)])"#,
        );
        project.update("Clap".into(), |clap: &mut Effect| clap.variables.set("dice".into(), 11.0.into()));
        passes(
            &project,
            r#"(actors: {"nimble": (attributes: {"SavingThrow": 12}), "slow": (attributes: {"SavingThrow": -8})},
                script: [(source: "nimble", do: [ApplyEffect(effect: "Clap")]), (source: "slow", do: [ApplyEffect(effect: "Clap")])],
                expect: [(that: "taken(nimble)", is: 5), (that: "taken(slow)", is: 11),
                    (at: 1, that: "has_tag(slow, State.Debuff.Clap) && !has_tag(nimble, State.Debuff.Clap)")])"#,
        );
    }
}

#[test]
fn a_proc_rests_for_its_own_cooldown_and_never_sets_itself_off() {
    for (project, _) in both() {
        assert!(!shown(&project, Recipe::Proc).marks("ItHit", MarkKind::Hit).is_empty(), "the preview's seed shows it");
        let mut project = with(project, &[(Recipe::Proc, "Spark")]);
        project.update("Spark".into(), |spark: &mut Effect| spark.variables.set("odds".into(), 1.0.into()));
        // Ten attacks of 1, and 15 more at 0, 4 and 8 s.
        passes(
            &project,
            r#"(actors: {"a": (effects: ["Spark"], target: "b"), "b": ()}, script: [(every: 1, times: 10, do: [Modify(attribute: "Damage", magnitude: 1)])],
                expect: [(at: 0, that: "taken(b)", is: 16), (at: 3, that: "taken(b)", is: 19), (at: 4, that: "taken(b)", is: 35), (that: "dealt(a)", is: 55)])"#,
        );
    }
}

#[test]
fn a_shield_absorbs_until_it_breaks() {
    for (project, _) in both() {
        let shown = shown(&project, Recipe::Shield);
        assert_eq!(shown.changes("target", "Shield"), [(0.5, 50.0), (1.0, -20.0), (2.0, -20.0), (3.0, -10.0)]);
        assert_eq!(shown.damage(), [(3.0, 10.0), (4.0, 20.0)]);
        assert_eq!(shown.spans("It"), [(0.5, 3.0)]);
    }
}

#[test]
fn shields_keep_their_own_counts_beside_the_starters() {
    // The older ward goes first, and the second takes only its own 30 along at 9 s. Fortify's 50 are never touched.
    passes(
        &with(starter(), &[(Recipe::Shield, "Ward")]),
        r#"(duration: 11, actors: {"a": ()}, script: [
                (do: [ApplyEffect(effect: "Fortify")]), (every: 1, times: 2, do: [ApplyEffect(effect: "Ward")]),
                (at: 2, every: 8, times: 2, do: [Modify(attribute: "Damage", magnitude: 70)])],
            expect: [(at: 1, that: "a.Shield", is: 150), (at: 2, that: "a.Shield", is: 80), (at: 9, that: "a.Shield", is: 50),
                (at: 9, that: "a.Health", is: 200), (that: "a.Health", is: 180)])"#,
    );
}

/// Its effects take HP directly.
const NO_PIPELINE: &str = r#"
    vitals: (health: "HP"),
    attribute_sets: {"Stats": (attributes: {"HP": (default: 80, min: 0), "Might": (default: 15)})},
    effects: {
        "Jab": (modifiers: [(attribute: "HP", magnitude: "-2 * source.Might")]),
        "Bandage": (modifiers: [(attribute: "HP", magnitude: 10)]),
        "Blood": (modifiers: [(attribute: "HP", magnitude: -5)]),
    },
    abilities: {"Rite": (cost: "Blood")},
"#;

#[test]
fn a_shield_takes_in_the_hits_of_a_project_with_no_pipeline_unless_told_not_to() {
    let (project, shield) = (project(NO_PIPELINE), Template::Recipe(Recipe::Shield));
    assert_eq!(Picks::default().direct_hits(&project, shield), ["Jab".into()]);
    assert_eq!(trial(&project, shield, Picks::default()).changes, ["the effect Jab"]);
    let after_a_hit = with(project.clone(), &[(Recipe::Hit, "Hit")]);
    assert_eq!(trial(&after_a_hit, shield, Picks::default()).changes, ["the effect Jab"]);
    for (keeps_direct_hits, left) in [(false, 70), (true, 20)] {
        let mut project = project.clone();
        shield.add_to(
            &mut project,
            &"Ward".into(),
            Folder::default(),
            &Picks { keeps_direct_hits, ..Picks::default() },
        );
        assert_eq!(messages(&project), [""; 0]);
        passes(
            &project,
            &format!(
                r#"(actors: {{"a": (effects: ["Ward"])}}, script: [(every: 1, times: 2, do: [ApplyEffect(effect: "Jab")])], expect: [(that: "a.HP", is: {left})])"#
            ),
        );
    }
}

#[test]
fn a_shield_comes_before_a_pipeline_that_sends_no_event() {
    let project = project(
        r#"vitals: (health: "HP"),
        attribute_sets: {"Stats": (attributes: {
            "HP": (default: 80),
            "Mending": (meta: true, after_execute: [Modify(attribute: "HP", magnitude: "value")]),
            "Harm": (meta: true, after_execute: [Calculate(calculation: "Halve")]),
        })},
        calculations: {"Halve": (actions: [Modify(attribute: "HP", magnitude: "-value / 2")])}"#,
    );
    assert_eq!(Picks::default().attribute(&project, Slot::Damage), "Harm".into());
    assert_eq!(shown(&project, Recipe::Shield).changes("target", "HP"), [(3.0, -5.0), (4.0, -10.0)]);
    let twice = with(project, &[(Recipe::Shield, "One"), (Recipe::Shield, "Two")]);
    let attributes: Vec<&str> = twice.bundle.attributes().map(|(name, _)| name.as_str()).collect();
    assert_eq!(attributes, ["HP", "Mending", "Harm", "Shield", "HarmTaken"]);
}

#[test]
fn the_pipeline_takes_from_the_projects_own_health() {
    let mut project = project(
        r#"vitals: (health: "Hit Points", defeated: "Down"), attribute_sets: {"Stats": (attributes: {"Hit Points": (default: 80)})}"#,
    );
    Template::DamagePipeline.add_to(&mut project, &"It".into(), Folder::default(), &Picks::default());
    assert!(project.bundle.attributes().all(|(name, _)| name.key() != "health"));
    passes(
        &project,
        r#"(actors: {"a": (attributes: {"Armor": 100})},
            script: [(every: 1, times: 2, do: [Modify(attribute: "Damage", magnitude: 100)])],
            expect: [(at: 0, that: "a.'Hit Points'", is: 30), (that: "has_tag(a, Down)")])"#,
    );
}

#[test]
fn what_hears_its_holders_hits_previews_with_a_holder_that_hits() {
    for (recipe, actor) in [(Recipe::Lifesteal, "target"), (Recipe::Proc, "source")] {
        let project = Arc::new(with(starter(), &[(recipe, "It")]));
        let outcome = preview(&preview::Request::new(project, AssetId::new(Kind::Effect, "It"))).outcome.unwrap();
        let health = outcome.timeline.curve(&actor.into(), &"Health".into()).unwrap();
        assert_eq!(health.last().current > health.points[0].current, recipe == Recipe::Lifesteal);
        assert!(health.points.len() > 2, "{recipe:?}");
    }
}

#[test]
fn lifesteal_and_thorns_take_their_share_of_what_was_lost() {
    for (project, _) in both() {
        assert_eq!(
            shown(&project, Recipe::Lifesteal).changes("source", "Health"),
            [1.0, 2.0, 3.0].map(|time| (time, 5.0))
        );
        assert_eq!(
            shown(&project, Recipe::Thorns).changes("source", "Health"),
            [1.0, 2.0, 3.0].map(|time| (time, -6.0))
        );
    }
    let both = [(Recipe::Lifesteal, "Leech"), (Recipe::Thorns, "Spikes"), (Recipe::Thorns, "Barbs")];
    // A Strike of 40 is halved by armour. Thorns answer neither thorns nor a blow to oneself.
    passes(
        &with(starter(), &both),
        r#"(actors: {"a": (attributes: {"Health": 100}, effects: ["Leech", "Barbs"], target: "b"), "b": (attributes: {"Armor": 100}, effects: ["Spikes"])},
            script: [(do: [ApplyEffect(effect: "Strike")]), (at: 1, do: [Modify(attribute: "Damage", magnitude: 9, to: Source)])],
            expect: [(at: 0, that: "a.Health", is: 99), (that: "a.Health", is: 90), (that: "b.Health", is: 180)])"#,
    );
    // They hear a direct hit too: 30 lost, 7.5 regained and 9 sent back.
    passes(
        &with(project(NO_PIPELINE), &both),
        r#"(actors: {"a": (effects: ["Leech"], target: "b"), "b": (effects: ["Spikes"])}, script: [(do: [ApplyEffect(effect: "Jab")])],
            expect: [(that: "a.HP", is: 78.5), (that: "b.HP", is: 50)])"#,
    );
}

#[test]
fn the_starters_dead_are_neither_hurt_nor_healed() {
    passes(
        &with(starter(), &[(Recipe::Heal, "Restore"), (Recipe::DamageOverTime, "Decay")]),
        r#"(actors: {"a": (attributes: {"Health": 8})}, script: [(do: [ApplyEffect(effect: "Decay")]), (at: 2, do: [ApplyEffect(effect: "Restore")])],
            expect: [(at: 1, that: "stacks_of(a, Decay)", is: 0), (that: "a.Health", is: 0)])"#,
    );
}

#[test]
fn each_stun_is_half_the_last_until_the_fatigue_is_forgotten() {
    for (project, _) in both() {
        let shown = shown(&project, Recipe::Stun);
        assert_eq!(shown.spans("It"), [(0.0, 4.0), (5.0, 7.0), (10.0, 11.0), (25.0, 29.0)]);
        assert_eq!(shown.marks("It", MarkKind::Refusal), [15.0, 20.0]);
        // The second, of 2 s, leaves the first's 3 s alone.
        passes(
            &with(project, &[(Recipe::Stun, "Daze"), (Recipe::Channel, "Beam")]),
            r#"(actors: {"a": (abilities: [(ability: "Beam", input: "Key")])},
                script: [(do: [Press(input: "Key")]), (at: 1, every: 1, times: 2, do: [ApplyEffect(effect: "Daze")]), (at: 4.5, do: [Activate(ability: "Beam")])],
                expect: [(at: 2, that: "remaining(a, Daze)", is: 3), (that: "count(Cancelled, a, Beam)", is: 1), (that: "count(Failed, a, Beam, Blocked)", is: 1)])"#,
        );
    }
}

#[test]
fn only_the_strongest_slow_counts_among_the_starters_too() {
    for (project, _) in both() {
        // 20%, then 50%, which leaves 35% when it ends.
        assert_eq!(
            shown(&project, Recipe::Slow).changes("target", "MoveSpeed"),
            [(1.0, -120.0), (2.0, -180.0), (6.0, 90.0), (8.0, 210.0)]
        );
    }
    passes(
        &with(starter(), &[(Recipe::Slow, "Hobble")]),
        r#"(actors: {"a": (effects: ["Slow", "Hobble"])}, expect: [(at: 0, that: "a.MoveSpeed", is: 300)])"#,
    );
}

#[test]
fn buffs_and_debuffs_come_and_go_by_their_rules() {
    for (project, _) in both() {
        let ranked = shown(&project, Recipe::RankedBuff);
        assert_eq!(ranked.changes("target", "Power"), [(1.0, 10.0), (3.0, 15.0), (9.0, -25.0)]);
        assert_eq!(ranked.marks("It", MarkKind::Refusal), [5.0]);
        assert_eq!(shown(&project, Recipe::LowHealth).changes("target", "Power"), [(2.0, 10.0), (4.0, -10.0)]);
        assert_eq!(
            shown(&project, Recipe::StackingDebuff).changes("target", "MoveSpeed"),
            [(1.0, -60.0), (2.0, -60.0), (3.0, -60.0), (5.0, 60.0), (6.0, 60.0), (7.0, 60.0)]
        );
        assert_eq!(shown(&project, Recipe::Immunity).marks("Curse", MarkKind::Refusal), [3.0, 5.0]);
        assert_eq!(shown(&project, Recipe::Cleanse).spans("Curse"), [(1.0, 3.0)]);
    }
}

#[test]
fn abilities_hit_when_and_as_hard_as_they_say() {
    for (project, _) in both() {
        let damage = |recipe| shown(&project, recipe).damage();
        assert_eq!(damage(Recipe::Instant), [(1.0, 25.0), (5.0, 25.0)]);
        // The press at 5.8 s waits for the cooldown to end at 6 s (L5), and haste makes the cast 1 s.
        assert_eq!(damage(Recipe::CastTime), [(2.0, 25.0), (7.0, 25.0)]);
        // The first charge is back at 5 s, so the third press fails and the fourth does not (L4).
        assert_eq!(damage(Recipe::Charges), [(1.0, 15.0), (2.0, 15.0), (6.0, 15.0)]);
        assert_eq!(damage(Recipe::Channel), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 5.0, 5.5, 6.0].map(|time| (time, 8.0)));
        assert_eq!(damage(Recipe::HoldToCharge), [(1.0, 20.0), (7.5, 50.0)]);
        // Swings start 0.6 s apart, and land 0.2 s in. The finisher and the pause each start it over.
        assert_eq!(damage(Recipe::Combo), [(0.7, 10.0), (1.3, 15.0), (1.9, 25.0), (2.5, 10.0), (4.7, 10.0)]);
        assert_eq!(damage(Recipe::Reaction), [(1.0, 8.0), (5.0, 8.0)]);
        assert_eq!(shown(&project, Recipe::OnOneself).changes("source", "Health"), [(1.0, 30.0)]);
        assert_eq!(
            shown(&project, Recipe::Passive).changes("source", "Health"),
            [2.0, 4.0, 6.0].map(|time| (time, 5.0))
        );
    }
}

#[test]
fn charges_come_back_in_turn() {
    for (project, _) in both() {
        passes(
            &with(project, &[(Recipe::Charges, "Throw")]),
            r#"(actors: {"a": (abilities: [(ability: "Throw")])}, script: [(every: 1, times: 2, do: [Activate(ability: "Throw")])],
                expect: [(at: 3, that: "cooldown(a, Throw)", is: 1), (at: 7.9, that: "stacks_of(a, ThrowCooldown)", is: 1), (at: 8, that: "stacks_of(a, ThrowCooldown)", is: 0)])"#,
        );
    }
}

#[test]
fn a_toggle_is_off_at_the_next_press_or_when_it_cannot_be_paid() {
    for (project, _) in both() {
        let shown = shown(&project, Recipe::Toggle);
        assert_eq!(shown.changes("source", "MoveSpeed"), [(1.0, 150.0), (4.5, -150.0)]);
        assert_eq!(shown.changes("source", "Mana"), [1.0, 2.0, 3.0, 4.0].map(|time| (time, -5.0)));
        passes(
            &with(project, &[(Recipe::Toggle, "Stance")]),
            r#"(actors: {"a": (attributes: {"Mana": 12}, abilities: [(ability: "Stance", input: "Key")])}, script: [(do: [Press(input: "Key")])],
                expect: [(at: 1.9, that: "a.MoveSpeed", is: 750), (at: 2, that: "a.MoveSpeed", is: 600), (that: "a.Mana", is: 2)])"#,
        );
    }
}

#[test]
fn companions_and_tags_take_no_name_that_is_in_use() {
    // The starter has FireballCost, FireballCooldown, Cooldown.Fireball and Ability.Cast.
    let mut project = starter();
    project.remove(&AssetId::new(Kind::Ability, "Fireball"));
    let before = project.clone();
    let project = with(project, &[(Recipe::Instant, "Fireball"), (Recipe::Instant, "Cast")]);
    let fireball: &Ability = project.bundle.get(&"Fireball".into()).unwrap();
    assert_eq!(
        (&fireball.cost, &fireball.cooldown),
        (&Some("FireballCost2".into()), &Some("FireballCooldown2".into()))
    );
    assert_eq!(
        project.bundle.get::<Effect>(&"FireballCooldown2".into()).unwrap().granted_tags,
        ["Cooldown.Fireball2".into()]
    );
    assert_eq!(project.bundle.get::<Ability>(&"Cast".into()).unwrap().tags, ["Ability.Cast2".into()]);
    assert!(before.ids().all(|id| id.kind == Kind::Tags || before.item(id) == project.item(id)));
}

#[test]
fn odd_names_work_everywhere() {
    let odd = picks(&[
        (Slot::Health, "Vie d'été"),
        (Slot::Haste, "速さ"),
        (Slot::Damage, "Bad news"),
        (Slot::Resource, "2-mana"),
    ]);
    for name in ["Hunter's Mark, II", "'", "{This}", &"é".repeat(100)] {
        for template in all().filter(|template| matches!(template, Template::Recipe(_))) {
            let mut project = Project::default();
            template.add_to(&mut project, &name.into(), Folder::default(), &odd);
            assert_eq!(messages(&project), [""; 0], "{template:?} as {name}");
        }
    }
    assert_eq!(shown_with(&Project::default(), Recipe::CarryOver, odd).changes("target", "Vie d'été").len(), 9);
}

#[test]
fn damage_can_be_taken_from_health_directly() {
    let (project, direct) = (project(NO_PIPELINE), picks(&[(Slot::Damage, "HP")]));
    // 15, 25 and 35, plus half of 15 Might.
    assert_eq!(
        shown_with(&project, Recipe::Hit, direct.clone()).changes("target", "HP"),
        [(1.0, -22.5), (2.0, -32.5), (3.0, -25.0)]
    );
    let Trial { adds, changes, .. } = trial(&project, Template::Recipe(Recipe::Hit), direct.clone());
    assert!(adds.is_empty() && changes.is_empty());
    assert!(direct.obstacle(&project, Template::Recipe(Recipe::Shield)).is_some());
}

#[test]
fn two_parts_cannot_share_an_attribute() {
    let obstacle = |recipe, chosen| picks(chosen).obstacle(&starter(), Template::Recipe(recipe));
    assert_eq!(
        obstacle(Recipe::Shield, &[(Slot::Shield, "Health")]).unwrap(),
        "Health and Shield cannot both be Health."
    );
    assert_eq!(obstacle(Recipe::Instant, &[(Slot::Resource, "Health"), (Slot::Damage, "Health")]), None);
}

#[test]
fn a_trial_says_all_that_would_be_added_and_changed() {
    let Trial { adds, changes, .. } = trial(&starter(), Template::Recipe(Recipe::Thorns), Picks::default());
    assert_eq!(adds, ["the effect ItSting", "the tags Damage.Thorns, Event.HealthLost and State.Buff.It"]);
    assert_eq!(changes, ["what follows each write to Health"]);
}

#[test]
fn a_pool_that_only_actors_fill_is_filled_for_the_preview() {
    let project = project(
        r#"vitals: (health: "HP"), attribute_sets: {"Stats": (attributes: {"Top": (), "HP": (min: 0, max: "self.Top", starts_full: true)})}"#,
    );
    assert_eq!(shown(&project, Recipe::Execute).changes("target", "HP"), [(2.0, -75.0), (3.0, -15.0)]);
}

/// The quick preview that the tab of `It` opens with.
fn opened(project: Project, kind: Kind) -> Shown {
    let outcome = preview(&preview::Request::new(Arc::new(project), AssetId::new(kind, "It"))).outcome.unwrap();
    let (caption, timeline, turns) = (outcome.totals.join(", "), outcome.timeline, outcome.turns);
    Shown(TrialRun { caption, timeline, turns, is_random: false, faults: Vec::new() })
}

#[test]
fn what_counts_its_own_stacks_builds_them_up_in_its_tab() {
    for (project, _) in both() {
        let stun = opened(with(project.clone(), &[(Recipe::Stun, "It")]), Kind::Effect);
        assert_eq!(stun.spans("It"), [(0.0, 4.0), (5.0, 7.0), (10.0, 11.0)]);
        assert_eq!(stun.marks("It", MarkKind::Refusal), [15.0]);
        let combo = opened(with(project, &[(Recipe::Combo, "It")]), Kind::Ability);
        assert_eq!(combo.damage(), [(0.2, 10.0), (0.8, 15.0), (1.4, 25.0)]);
        assert!(!combo.0.caption.contains("failed"), "{}", combo.0.caption);
    }
}

#[test]
fn stacks_that_it_cannot_build_up_are_given() {
    let mut project = with(Project::default(), &[(Recipe::Combo, "It")]);
    project.update("ItCooldown".into(), |wait: &mut Effect| wait.duration = Duration::Seconds(9.0.into()));
    let setup = preview(&preview::Request::new(Arc::new(project), AssetId::new(Kind::Ability, "It"))).setup.unwrap();
    assert_eq!(setup.target_effects, vec![EffectName::from("ItChain"); 3]);
}

#[test]
fn a_cast_is_pressed_again_just_before_the_cooldown_that_follows_it_ends() {
    for (project, _) in both() {
        // Haste doubles at 0.5 s, so the first cast ends at 1 s, its cooldown at 5 s, and the second takes 0.75 s.
        let cast = opened(with(project, &[(Recipe::CastTime, "It")]), Kind::Ability);
        assert_eq!(cast.damage(), [(1.0, 25.0), (5.75, 25.0)]);
        let waits: Vec<_> = cast.lanes("It").flat_map(|lane| &lane.waits).map(|wait| (wait.from, wait.until)).collect();
        assert_eq!(waits, [(4.7, Some(5.0))]);
    }
}

#[test]
fn a_buffer_with_no_cooldown_is_pressed_during_the_run() {
    let swing = r#"abilities: {"It": (buffer: 0.4, start: ["swing"], nodes: {"swing": Delay(seconds: 2)})}"#;
    assert_eq!(opened(project(swing), Kind::Ability).spans("It"), [(0.0, 2.0), (2.0, 4.0)]);
}

#[test]
fn a_shield_breaks_in_its_tab_and_its_holder_lives() {
    // Rot is too slow to break it, and Smash would kill.
    let made = [(Recipe::CarryOver, "Rot"), (Recipe::Hit, "Smash"), (Recipe::Charges, "Throw"), (Recipe::Shield, "It")];
    let mut project = with(Project::default(), &made);
    project.update("Smash".into(), |smash: &mut Effect| smash.modifiers[0].magnitude = 160.0.into());
    let shield = opened(project, Kind::Effect);
    assert_eq!((shield.spans("It"), shield.damage()), (vec![(0.0, 6.0)], vec![(6.0, 10.0)]));
    assert_eq!(shield.0.timeline.curve(&"target".into(), &"Health".into()).unwrap().last().current, 90.0);
}

#[test]
fn a_new_power_says_what_it_takes_to_count() {
    let mut project = Project::default();
    let (buff, might) = (Template::Recipe(Recipe::RankedBuff), picks(&[(Slot::Power, "Might")]));
    buff.add_to(&mut project, &"It".into(), Folder::default(), &might);
    let (_, might) = project.bundle.attributes().find(|(name, _)| name.as_str() == "Might").unwrap();
    assert_eq!(might.description, "Strengthens only the hits whose formulas read source.Might.");
}

#[test]
fn both_kinds_of_scenario_use_an_actor_that_has_no_rotation() {
    let hero = project(r#"actors: {"Hero": (abilities: [(ability: "Strike")])}"#);
    let project = with(hero, &[(Recipe::Instant, "Strike")]);
    let run = |start| Shown(trial(&project, Template::Scenario(start), Picks::default()).run.unwrap().unwrap());
    let real_time = run(ScenarioTemplate::RealTime);
    assert_eq!(real_time.changes("foe", "Health"), [0.0, 4.0, 8.0, 12.0].map(|time| (time, -25.0)));
    assert!(real_time.0.caption.starts_with("Hero against Hero: time_to_kill 12") && real_time.0.turns.is_empty());
    let second = &run(ScenarioTemplate::TakeTurns).0.turns[1];
    assert_eq!((second.from, second.until, second.title()), (2.0, 4.0, "Turn 2".to_owned()));
}

/// Who loses health, in the order of the actors, and how much in all.
fn losses(shown: &Shown) -> Vec<(&str, f64)> {
    let curves = shown.0.timeline.curves.iter().filter(|curve| curve.attribute.as_str() == "Health");
    curves.map(|curve| (curve.actor.as_str(), curve.points[0].current - curve.last().current)).collect()
}

#[test]
fn a_cone_a_fan_and_a_bouncing_shot_each_hit_several() {
    for (project, _) in both() {
        assert_eq!(losses(&shown(&project, Recipe::Cone)), [("target", 20.0), ("beside", 20.0)]);
        assert_eq!(losses(&shown(&project, Recipe::Fan)), [("target", 10.0), ("left", 10.0), ("right", 10.0)]);
        assert_eq!(
            losses(&shown(&project, Recipe::BouncingShot)),
            [("target", 15.0), ("second", 15.0), ("third", 15.0)]
        );
    }
}

#[test]
fn an_area_works_until_the_target_has_walked_out_of_it() {
    for (project, _) in both() {
        // 190 to go at 300 a second from 3 s, and 220 at 150.
        assert_eq!(shown(&project, Recipe::GroundFire).damage(), [(2.0, 8.0), (3.0, 8.0)]);
        assert_eq!(shown(&project, Recipe::Burst).damage(), [(1.0, 20.0)]);
        let healed = shown(&project, Recipe::Aura).changes("target", "Health");
        assert_eq!(healed, [1.0, 2.0, 3.0, 4.0].map(|time| (time, 5.0)));
    }
}

#[test]
fn a_summon_brings_its_actor_which_walks_up_and_attacks_until_its_time_is_over() {
    for (project, _) in both() {
        // It comes at 1 s, 500 away, and has 400 to walk.
        assert_eq!(shown(&project, Recipe::Summon).damage(), [2.0, 3.0, 4.0, 5.0, 6.0].map(|time| (time, 8.0)));
        let adds = trial(&project, Template::Recipe(Recipe::Summon), Picks::default()).adds;
        assert_eq!(adds[..2], ["the actor ItPet", "the ability ItAttack"]);
    }
}

#[test]
fn teams_and_a_horde_close_in_and_fight_to_the_end() {
    for project in [starter(), Example::Survivors.project()] {
        for start in [ScenarioTemplate::TwoTeams, ScenarioTemplate::Horde] {
            let run = trial(&project, Template::Scenario(start), Picks::default()).run.unwrap().unwrap();
            let teams: Vec<&str> = run.timeline.curves.iter().map(|curve| curve.actor.as_str()).collect();
            assert_eq!(teams, ["Blue", "Red"]);
            assert!(run.timeline.curves.iter().any(|team| team.last().current == 0.0), "{}", run.caption);
        }
    }
}
