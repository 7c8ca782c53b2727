//! Work that is kept from one edit to the next comes out as it does from nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use gasworks_analysis::preview::{Preview, Previewer, Request, SuiteRunner, preview};
use gasworks_core::authoring::*;
use gasworks_project::{Checker, Folder, Item, Problem, Project, Unreadable, problems, starter};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use strum::VariantArray;

/// Each `<word>` in a text becomes one of that word's options, which are parted by `|`. There are few names, so
/// assets often meet.
const WORDS: &[(&str, &str)] = &[
    ("n", "0|1|2"),
    ("tags", "Tags0|Tags1"),
    ("set", "Set0|Set1"),
    ("effect", "Hex<n>|Hex<n>|Jinx<n>"),
    ("ability", "Cast<n>"),
    ("actor", "Orc<n>"),
    ("tag", "State.On<n>|State.On<n>|State|Cue.Pop"),
    ("attribute", "Life|Mana|Speed"),
    ("op", "Add|Add|MultiplyAdditive|MultiplyAdditive|Override"),
    ("number", "0.5|0.6|0|20|-1"),
    (
        "formula",
        r#"<number>|<number>|<number>|"curve(Table.Row<n>)"|"calc(Sum<n>)"|"target.<attribute>"|"caller(<tag>)"|"time"|"dealt(a)""#,
    ),
    ("requirement", r#"(require: ["<tag>"])|(ignore: ["<tag>"])|(require: ["<tag>"], ignore: ["<tag>"])"#),
    ("modifier", r#"(attribute: "<attribute>", op: <op>, magnitude: <formula>)"#),
    (
        "action",
        r#"ApplyEffect(effect: "<effect>")|ApplyEffect(effect: "<effect>", set_by_caller: {"<tag>": 1})
        |RemoveEffects(matching: (effect: "<effect>", owning_tags: <requirement>))|Calculate(calculation: "Sum<n>")
        |Modify(attribute: "<attribute>", magnitude: <formula>)|SendEvent(tag: "<tag>")|AddTag(tag: "<tag>")
        |PlayCue(tag: "<tag>", when: "chance(<number>)")|Activate(ability: "<ability>")|RemoveSelf()
        |Spawn(actor: "<actor>")|Spawn(actor: "<actor>", team: "Side<n>")"#,
    ),
    ("allow", r#"||||||allow: ["undeclared-tag", "live-loop"],|allow: ["cost_gives"],"#),
    ("role", r#"<has parent> <has abilities> <has rotation> <has more> <has place>"#),
    (
        "has place",
        r#"|team: "Side<n>",|movement: (speed: 9, approach: <number>, retreat: <number>),|movement: (speed: 9),"#,
    ),
    ("has parent", r#"||parent: "<actor>","#),
    ("has abilities", r#"|abilities: [(ability: "<ability>")],"#),
    ("has rotation", r#"|rotation: [(ability: "<ability>")],"#),
    (
        "has more",
        r#"|tags: ["<tag>"],|effects: ["<effect>"],|attribute_sets: ["<set>"], attributes: {"Mana": <formula>},"#,
    ),
    ("inherits", r#"||parent: "<effect>","#),
    (
        "lasts",
        r#"|duration: Infinite,|duration: Seconds(<formula>),|duration: Seconds(3), period: (seconds: 1),
        |duration: Events(tag: "<tag>", count: <formula>), period: (on: "<tag>", partial: true),"#,
    ),
    ("modifies", "|modifiers: [<modifier>],|modifiers: [<modifier>, <modifier>],"),
    (
        "grants",
        r#"|granted_tags: ["<tag>"],|asset_tags: ["<tag>"],|granted_abilities: [(ability: "<ability>")],
        |area: (effect: "<effect>", radius: 9),|area: (effect: "<effect>", radius: 9, tags: <requirement>),
        |granted_tags: ["State.On<n>"], area: (effect: "<effect>", radius: 9, tags: (ignore: ["State"])),"#,
    ),
    (
        "tests",
        "|||while: <formula>,|ongoing: <requirement>,|removal: <requirement>,|chance: <formula>,|removes: [(asset_tags: <requirement>)],",
    ),
    (
        "acts",
        r#"|on_application: [<action>],|executions: [<action>],|on_event: [(tag: "<tag>", actions: [<action>])],"#,
    ),
    ("stacks", r#"|||stacking: (limit: <formula>, max_duration: 1),|cues: [(tag: "<tag>")],"#),
    ("price", r#"|cost: "<effect>",|cost: "<effect>", cooldown: "<effect>","#),
    (
        "gate",
        r#"|activation: <requirement>,|triggers: [TagAdded("<tag>")],|owned_tags: ["<tag>"],|tags: ["<tag>"],|range: <number>,"#,
    ),
    (
        "bounds",
        r#"|min: 0|max: 9|max: "self.<attribute>"|max: "calc(Sum<n>)"|starts_full: true|meta: true, after_execute: [<action>]"#,
    ),
    ("redirects", r#"|||redirects: {"State.On<n>": "<tag>"}"#),
    ("more", "||placeholder: true|actions: [<action>]"),
];

const EFFECT: (Kind, &str, &str) =
    (Kind::Effect, "<effect>", "<allow><inherits><lasts><modifies><grants><tests><acts><stacks>");
const ABILITY: (Kind, &str, &str) = (
    Kind::Ability,
    "<ability>",
    r#"<allow><price><gate> start: ["n<n>"], nodes: {"n0": Commit(then: ["n<n>"]), "n1": Do(actions: [<action>])}"#,
);

/// Each with its name and its fields.
const ASSETS: &[(Kind, &str, &str)] = &[
    (Kind::Tags, "<tags>", r#"tags: {"<tag>": ""}, <redirects>"#),
    (Kind::AttributeSet, "Set0", r#"attributes: {"Life": (<bounds>), "Mana": (<bounds>)}"#),
    (Kind::AttributeSet, "Set1", r#"attributes: {"<attribute>": (<bounds>)}"#),
    (Kind::CurveTable, "Table", r#"curves: {"Row<n>": [(1, <number>), (<number>, 1)]}"#),
    (Kind::CurveTable, "Table", r#"curves: {"Row0": [(1, <number>)], "Row1": [(1, <number>)]}"#),
    (Kind::Calculation, "Sum<n>", "result: <formula>, <more>"),
    EFFECT,
    EFFECT,
    EFFECT,
    EFFECT,
    EFFECT,
    ABILITY,
    ABILITY,
    (Kind::Cue, "Pop", r#"tag: "<tag>""#),
    (Kind::Actor, "<actor>", "<allow><role>"),
    (
        Kind::Scenario,
        "Fight<n>",
        r#"duration: 2, actors: {"a": (<role>)}, script: [(at: <formula>, do: [<action>])], metrics: {"left": "standing(Side<n>)"}"#,
    ),
];

/// Makes one edit, as its choices say.
fn edit(project: &mut Project, choices: &[Index]) {
    let mut choices = choices.iter().cycle();
    let mut choose = |among: usize| choices.next().unwrap().index(among);
    let (action, (kind, name, fields)) = (choose(40), ASSETS[choose(ASSETS.len())]);
    let [name, fields] = [name, fields].map(|text| {
        let mut text = text.to_owned();
        while let Some((before, (word, after))) = text.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?)))
        {
            let (_, options) = WORDS.iter().find(|(known, _)| *known == word).unwrap();
            let options = Vec::from_iter(options.split('|'));
            text = format!("{before}{}{after}", options[choose(options.len())]);
        }
        text
    });
    let asset = Asset::from_ron(kind, &format!("({fields})")).unwrap_or_else(|error| panic!("{fields}: {error}"));
    match action {
        0..5 => project.remove(&AssetId::new(kind, name.as_str())),
        5 => project.put(Item::new(name.to_uppercase().as_str(), Folder::default(), asset)),
        6 if choose(2) == 0 => project.bundle.vitals.health = [None, Some("Life".into())][choose(2)].clone(),
        6 => project.bundle.rules = [Rules::Standard, Rules::Unreal][choose(2)],
        7 if choose(2) == 0 => project.unreadable.push(Unreadable {
            file: "Lost.effect.ron".into(),
            code: DiagnosticCode::UnreadableFile,
            error: ReadError::at_start("it is broken"),
            text: None,
        }),
        7..12 if project.is_partial() => project.unreadable.clear(),
        _ => project.put(Item::new(name.as_str(), Folder::default(), asset)),
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// With the spelling of names, which `==` passes over.
fn shown(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(|problem| format!("{problem:?}")).collect()
}

#[test]
fn checking_again_finds_what_checking_from_nothing_does() {
    let met = std::cell::RefCell::new(BTreeSet::new());
    // The worker takes only the newest project, so it may see several edits at once.
    let steps = vec(vec(vec(any::<Index>(), 48), 1..3), 80);
    let play = |steps: Vec<Vec<Vec<Index>>>| {
        let (mut project, mut checker) = (Arc::new(Project::default()), Checker::default());
        for edits in steps {
            for choices in edits {
                edit(Arc::make_mut(&mut project), &choices);
            }
            let found = problems(&project);
            assert_eq!(shown(&checker.check(&project)), shown(&found), "{}", project.bundle.to_ron());
            met.borrow_mut().extend(found.iter().map(Problem::code));
        }
        Ok(())
    };
    // A failure has printed its project, which says more than the choices would.
    assert!(TestRunner::new(seeded(16)).run(&steps.no_shrink(), play).is_ok());
    let warnings = DiagnosticCode::VARIANTS.iter().filter(|code| code.severity() == Severity::Warning);
    let untried = Vec::from_iter(warnings.filter(|code| !met.borrow().contains(code)));
    assert!(untried.is_empty(), "the random assets should set off every lint, but miss {untried:?}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_long_list_suggests_the_name_that_a_search_of_every_name_does(
        names in vec(word(), 17..80),
        wanted in vec(word(), 20),
    ) {
        let list: NameList = names.iter().cloned().collect();
        for wanted in &wanted {
            prop_assert_eq!(list.nearest(wanted), nearest(wanted.as_str(), names.iter().map(Name::as_str)));
            prop_assert_eq!(list.position(wanted), names.iter().position(|name| name.matches(wanted)));
        }
    }
}

fn word() -> impl Strategy<Value = Name> {
    vec(proptest::sample::select(&['a', 'A', 'b', 'é'][..]), 0..14)
        .prop_map(|word| String::from_iter(word).as_str().into())
}

/// Doubles a number of the asset, if it has any.
fn with_a_number_changed(project: &Project, id: &AssetId) -> Arc<Project> {
    let (mut project, mut is_done) = (project.clone(), false);
    visit_numbers(project.bundle.assets.get_mut(id).unwrap(), &mut |_, number| {
        if let Numeric::Formula(Formula::Constant(value)) | Numeric::Plain(value) = number
            && *value != 0.0
            && !is_done
        {
            (*value, is_done) = (*value * 2.0, true);
        }
    });
    Arc::new(project)
}

fn drawn(preview: &Preview) -> impl PartialEq {
    let curves = preview.outcome.as_ref().map(|outcome| (&outcome.timeline.curves, &outcome.totals));
    (&preview.setup, curves, preview.ghost.as_ref().map(|ghost| &ghost.curves))
}

#[test]
fn a_preview_is_run_again_only_for_an_edit_that_it_reaches() {
    let starter = Arc::new(starter());
    for (kind, name) in [(Kind::Scenario, "Duel"), (Kind::Effect, "Burn"), (Kind::Calculation, "WeaponHit")] {
        let (mut previewer, mut request) =
            (Previewer::default(), Request::new(starter.clone(), AssetId::new(kind, name)));
        let recording = |preview: &Preview| preview.outcome.as_ref().unwrap().recording.clone();
        let mut last = previewer.preview(&request);
        for (kind, name, is_reached) in [
            (Kind::Effect, "MeteorCost", false),
            (Kind::AttributeSet, "Combat", true),
            (Kind::Ability, "Sprint", false),
            (request.subject.kind, name, true),
        ] {
            // As when a number is dragged, the ghost stays the same for several edits.
            request.before = Some(request.project.clone());
            for _ in 0..2 {
                request.project = with_a_number_changed(&request.project, &AssetId::new(kind, name));
                let (kept, fresh) = (previewer.preview(&request), preview(&request));
                assert!(drawn(&kept) == drawn(&fresh), "{name} in {}", request.subject);
                assert_eq!(
                    Arc::ptr_eq(&recording(&kept), &recording(&last)),
                    !is_reached,
                    "{name} in {}",
                    request.subject
                );
                last = kept;
            }
        }
    }
}

#[test]
fn scenarios_that_are_run_again_come_out_as_from_nothing() {
    let (mut project, mut runner) = (Arc::new(starter()), SuiteRunner::default());
    let passing = runner.run(&project);
    for (kind, name) in [(Kind::Effect, "Burn"), (Kind::CurveTable, "Knight"), (Kind::Actor, "Ogre")] {
        project = with_a_number_changed(&project, &AssetId::new(kind, name));
        assert_eq!(runner.run(&project), SuiteRunner::default().run(&project), "{name}");
    }
    Arc::make_mut(&mut project).remove(&AssetId::new(Kind::Effect, "Stun"));
    assert_eq!(runner.run(&project), SuiteRunner::default().run(&project));
    assert_ne!(runner.run(&project), passing);
    assert_eq!(runner.run(&Arc::new(starter())), passing);
}
