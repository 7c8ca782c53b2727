//! Unsaved work meets a change on the disk.

use std::fs;

use gasworks_core::authoring::{Asset, AssetId, Effect, Formula, Kind, Numeric, Referent, visit_numbers};
use gasworks_project::disk::merging::merge_items;
use gasworks_project::disk::recovery::{Orphan, Shelter};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Choices, Disk, Document, Folder, Item, Overwrite, Part, Side, problems, starter};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::cli::Sandbox;

fn item(kind: Kind, text: &str) -> Item {
    Item { source: Some(text.into()), ..Item::new("A", Folder::default(), Asset::from_ron(kind, text).unwrap()) }
}

/// The merged asset, and the fields that were asked about.
fn merged(versions: [&Item; 3], side: Side) -> (Item, Vec<String>) {
    let mut choices = Choices::all(side);
    let item = merge_items(versions, &mut choices).expect("the two go together");
    (item, choices.clashes.into_iter().map(|clash| clash.field).collect())
}

/// Each case is the base, mine, theirs and the outcome, between bars, and then the fields at which mine is kept.
#[track_caller]
fn check(kind: Kind, around: &str, cases: &[&str]) {
    for case in cases {
        let parts: Vec<&str> = case.split('|').map(str::trim).collect();
        let [base, mine, theirs, expected] = [0, 1, 2, 3].map(|part| item(kind, &around.replace('…', parts[part])));
        let (outcome, asked) = merged([&base, &mine, &theirs], Side::Mine);
        assert_eq!(outcome.asset.to_ron(), expected.asset.to_ron(), "{case}");
        assert_eq!(asked, parts[4..], "{case}");
    }
}

#[test]
fn fields_merge_at_any_depth() {
    check(
        Kind::Effect,
        "(…)",
        &[
            "chance: 0.1 | chance: 0.2 | chance: 0.1, duration: Infinite | chance: 0.2, duration: Infinite",
            "chance: 0.1 | chance: 0.2 | chance: 0.2 | chance: 0.2",
            "chance: 0.1 | chance: 0.2 | chance: 0.3, duration: Infinite | chance: 0.2, duration: Infinite | Chance",
            "chance: 0.1 | | chance: 0.3 | | Chance",
            "stacking: () | stacking: (limit: 3) | stacking: (by: Source) | stacking: (limit: 3, by: Source)",
            "stacking: () | | stacking: (by: Source) | | Stacking",
            r#"| ui: (name: "a") | ui: (icon: "b") | ui: (name: "a", icon: "b")"#,
            r#"ongoing: (any: ["A"]) | | ongoing: (any: ["A"], ignore: ["B"]) | ongoing: (ignore: ["B"])"#,
            "duration: Seconds(1) | duration: Infinite | duration: Seconds(2) | duration: Infinite | Duration",
        ],
    );
}

#[test]
fn two_overrides_of_an_inherited_list_are_not_added_together() {
    check(
        Kind::Effect,
        r#"(parent: "P", …)"#,
        &[
            r#"| cues: [(tag: "A")] | cues: [(tag: "B")] | cues: [(tag: "A")] | Cues"#,
            r#"| granted_tags: ["A"] | granted_tags: ["B"] | granted_tags: ["A", "B"]"#,
        ],
    );
}

#[test]
fn list_items_merge_wherever_they_have_moved() {
    check(
        Kind::Effect,
        "(granted_tags: […])",
        &[
            r#""A" | "A", "B" | "C", "A", "D" | "C", "A", "B", "D""#,
            r#""A" | "A", "B" | "A", "B", "C" | "A", "B", "C""#,
            r#""A" | "B" | "A", "B" | "B""#,
            r#""A" | | "A", "B" | "B""#,
            r#""A" | "B" | "C" | "B" | Granted tags › 1"#,
            r#""A", "B" | "A", "B", "C" | "B", "A" | "B", "C", "A""#,
            r#""A", "B", "C" | "B", "A", "C" | "A", "C", "B" | "B", "A", "C" | Granted tags › Order"#,
        ],
    );
    check(
        Kind::Effect,
        "(cues: […])",
        &[
            r#"(tag: "A") | (tag: "A", min_level: 1) | (tag: "B"), (tag: "A", max_level: 2)
                | (tag: "B"), (tag: "A", min_level: 1, max_level: 2)"#,
            r#"(tag: "A"), (tag: "B") | (tag: "B") | (tag: "A"), (tag: "B", max_level: 2) | (tag: "B", max_level: 2)"#,
            r#"(tag: "A"), (tag: "B") | (tag: "B") | (tag: "A", max_level: 2), (tag: "B") | (tag: "B") | Cues › 1"#,
            r#"(tag: "A") | (tag: "B") | (tag: "A", max_level: 2) | (tag: "B") | Cues › 1"#,
        ],
    );
}

#[test]
fn map_entries_merge_by_name_and_curve_keys_by_level() {
    check(
        Kind::Actor,
        "(attributes: {…})",
        &[
            r#""A": 1, "B": 1 | "A": 2, "B": 1 | "A": 1, "C": 3 | "A": 2, "C": 3"#,
            r#"| "A": 1 | "a": 2 | "A": 1 | Attributes › A"#,
            r#""A": 1 | "B": 1 | "A": 2 | "B": 1 | Attributes › A"#,
        ],
    );
    check(
        Kind::CurveTable,
        "(curves: {…})",
        &[
            r#""A": [(1, 1), (9, 9)] | "A": [(1, 2), (5, 5), (9, 9)] | "A": [(1, 1), (3, 3), (9, 2)]
                | "A": [(1, 2), (3, 3), (5, 5), (9, 2)]"#,
            r#""A": [(1, 1)] | "A": [(1, 1), (2, 2)] | "A": [(1, 1), (2, 3)] | "A": [(1, 1), (2, 2)] | Curves › A › 2"#,
            r#""A": [(1, 1)] | "B": [(1, 1)] | "A": [(1, 4)] | "B": [(1, 4)]"#,
            r#""A": [(1, 1), (9, 9)] | "A": [(1, 1, (leave: 2)), (9, 9)] | "A": [(1, 4), (3, 3), (9, 9)]
                | "A": [(1, 4, (leave: 2)), (3, 3), (9, 9)]"#,
            r#""A": [(1, 1, (leave: 2))] | "A": [(1, 1)] | "A": [(1, 1, (leave: 3))] | "A": [(1, 1)] | Curves › A › 1"#,
        ],
    );
}

#[test]
fn the_comments_of_both_sides_stay_unless_both_changed_one() {
    let base = "// Top.\n(\n    chance: 0.1,\n    description: \"a\",\n    duration: Infinite,\n)\n";
    let theirs = base.replace("Top", "Theirs").replace("\"a\"", "\"b\"");
    let text = |mine: &str, side| {
        let (outcome, asked) = merged([base, mine, &theirs].map(|text| item(Kind::Effect, text)).each_ref(), side);
        (outcome.text(), asked)
    };
    for (old, new) in [("0.1", "0.2"), ("Infinite,", "Infinite, // Mine.")] {
        assert_eq!(text(&base.replace(old, new), Side::Mine), (theirs.replace(old, new), vec![]));
    }
    let mine = base.replace("Top", "Mine");
    assert_eq!(text(&mine, Side::Mine), (theirs.replace("Theirs", "Mine"), vec!["Comments".into()]));
    assert_eq!(text(&mine, Side::Theirs).0, theirs);
}

/// Sets the numbers at some places, and returns how many places there are.
fn set_numbers(asset: &mut Asset, values: impl Fn(usize) -> Option<f64>) -> usize {
    let mut count = 0;
    visit_numbers(asset, &mut |path, number| {
        // A position or a curve's key is one value.
        if ["layout", "position", "curves", "target"].iter().any(|pair| path.to_string().contains(pair)) {
            return;
        }
        match (values(count), number) {
            (Some(value), Numeric::Plain(number)) => *number = value,
            (Some(value), Numeric::Formula(formula)) => *formula = Formula::Constant(value),
            (None, _) => {}
        }
        count += 1;
    });
    count
}

/// One cue for each tag that is left, with its two levels.
type Cues = Vec<(usize, [u8; 2])>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Keep,
    Remove,
    Set(usize, u8),
    AddBehind,
}

fn cue_edits() -> impl Strategy<Value = Vec<Edit>> {
    let set = (0..2_usize, 1..3_u8).prop_map(|(field, value)| Edit::Set(field, value));
    prop::collection::vec(prop_oneof![Just(Edit::Keep), Just(Edit::Remove), Just(Edit::AddBehind), set], 6)
}

fn with_cues(cues: &Cues) -> Item {
    let cue =
        |(tag, [least, most]): &(usize, [u8; 2])| format!(r#"(tag: "T{tag}", min_level: {least}, max_level: {most})"#);
    item(Kind::Effect, &format!("(cues: [{}])", cues.iter().map(cue).collect::<Vec<_>>().join(", ")))
}

/// What the edits of one side, or of two that agree, make of six cues.
fn edited_cues(sides: &[(usize, &[Edit])]) -> Cues {
    let mut cues = Cues::new();
    for tag in 0..6 {
        let (mut levels, mut added) = (Some([0, 0]), Cues::new());
        for (side, edits) in sides {
            match (edits[tag], &mut levels) {
                (Edit::Remove, _) => levels = None,
                (Edit::Set(field, value), Some(levels)) => levels[field] = value + 10 * tag as u8,
                (Edit::AddBehind, _) => added.push((10 * side + tag, [0, 0])),
                _ => {}
            }
        }
        cues.extend(levels.map(|levels| (tag, levels)).into_iter().chain(added));
    }
    cues
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn changes_to_any_numbers_all_arrive_and_only_a_shared_one_is_asked_about(asset: Index, places: [Index; 2]) {
        static STARTER: std::sync::LazyLock<Vec<Item>> = std::sync::LazyLock::new(|| {
            let project = starter();
            project.ids().filter_map(|id| project.item(id)).collect()
        });
        let base = asset.get(&STARTER);
        let count = set_numbers(&mut base.asset.clone(), |_| None);
        let [mine, theirs] = places.map(|place| place.index(count.max(1)));
        let with = |values: &[(usize, f64)]| {
            let mut item = base.clone();
            set_numbers(&mut item.asset, |at| values.iter().find(|(place, _)| *place == at).map(|(_, value)| *value));
            item
        };
        let (mine, theirs) = ((mine, 1234.0), (theirs, 5678.0));
        for (side, first) in [(Side::Mine, [mine, theirs]), (Side::Theirs, [theirs, mine])] {
            let (outcome, asked) = merged([base, &with(&[mine]), &with(&[theirs])], side);
            prop_assert_eq!(asked.len(), usize::from(count > 0 && mine.0 == theirs.0), "{:?}", asked);
            prop_assert_eq!(outcome.text(), with(&first).text());
        }
    }

    #[test]
    fn edits_of_a_list_all_arrive_and_only_a_shared_item_is_asked_about(mine in cue_edits(), theirs in cue_edits()) {
        // An item that goes where another comes could as well be that one, rewritten.
        let is_plain = |edits: &[Edit]| !edits.contains(&Edit::Remove) || !edits.contains(&Edit::AddBehind);
        let clashes = mine.iter().zip(&theirs).filter(|pair| match pair {
            (Edit::Set(one, value), Edit::Set(other, another)) => one == other && value != another,
            (Edit::Set(..), Edit::Remove) | (Edit::Remove, Edit::Set(..)) => true,
            _ => false,
        });
        let (clashes, sides) = (clashes.count(), [(1, &mine[..]), (2, &theirs[..])]);
        let versions = [&[][..], &sides[..1], &sides[1..]].map(|sides| with_cues(&edited_cues(sides)));
        let (outcome, asked) = merged(versions.each_ref(), Side::Mine);
        if is_plain(&mine) && is_plain(&theirs) {
            prop_assert_eq!(asked.len(), clashes);
        }
        prop_assert!(asked.len() >= clashes);
        if asked.is_empty() {
            let sorted = |item: &Item| {
                let Asset::Effect(effect) = &item.asset else { unreachable!() };
                let mut cues: Vec<String> = effect.cues.iter().map(|cue| format!("{cue:?}")).collect();
                // Those that were there before keep their order.
                cues.sort_by_key(|cue| cue.split('"').nth(1).filter(|tag| tag.len() > 2).map(str::to_owned));
                cues
            };
            prop_assert_eq!(sorted(&outcome), sorted(&with_cues(&edited_cues(&sides))));
        }
    }
}

const BURN: &str = "// Hot.\n(chance: 0.1, description: \"burn\", granted_tags: [\"Hot\"])\n";

struct Desk {
    sandbox: Sandbox,
    document: Document,
}

fn burn() -> AssetId {
    AssetId::new(Kind::Effect, "Burn")
}

impl Desk {
    fn new() -> Self {
        let sandbox = Sandbox::new()
            .with("p/Burn.effect.ron", BURN)
            .with("p/Ember.effect.ron", "(parent: \"Burn\")")
            .with("p/Hit.effect.ron", "()");
        Self { document: Document::open(&sandbox.path("p")).unwrap(), sandbox }
    }

    fn describe(&mut self, name: &str, text: &str) {
        let change = |effect: &mut Effect| effect.description = text.into();
        self.document.step("describe", |project| project.update(name.into(), change));
    }

    fn rename(&mut self, what: Referent, to: &str) {
        let renaming = Renaming::new(what, to);
        self.document.rename(renaming.apply(self.document.project()).unwrap());
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.sandbox.path("p").join(file), text).unwrap();
    }

    fn look(&mut self) {
        self.document.take_in(Disk::open(&self.sandbox.path("p")).unwrap());
    }

    fn pull(&mut self, file: &str, text: &str) {
        self.write(file, text);
        self.look();
    }

    /// `meanwhile` happens while no editor runs.
    fn crash(&mut self, meanwhile: impl FnOnce(&Self)) {
        let recovery = self.sandbox.path("recovery");
        Shelter::new(&recovery).unwrap().keep(self.document.unsaved().as_ref()).unwrap();
        meanwhile(self);
        self.document = Document::open(&self.sandbox.path("p")).unwrap();
        // A process that another test is starting holds a copy of the lock for a moment.
        let orphan = std::iter::repeat_with(|| Orphan::all(&recovery).pop()).flatten().next().unwrap();
        self.document.recover(&orphan.work);
        orphan.discard();
    }

    fn asked(&self) -> Vec<String> {
        let conflicts = self.document.conflicts().map(|(part, conflict)| {
            let fields: Vec<&str> = conflict.clashes.iter().map(|clash| clash.field.as_str()).collect();
            format!("{}: {}", part.name(), fields.join(", "))
        });
        conflicts.collect()
    }

    fn effects(&self) -> Vec<String> {
        let names = fs::read_dir(self.sandbox.path("p")).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> =
            names.filter_map(|name| Some(name.to_str()?.strip_suffix(".effect.ron")?.into())).collect();
        names.sort();
        names
    }

    #[track_caller]
    fn saved(&mut self, file: &str) -> String {
        let errors = self.document.save(Overwrite::Never);
        assert!(errors.is_empty() && !self.document.has_unsaved_work(), "{errors:?}");
        self.sandbox.read(&format!("p/{file}"))
    }
}

#[test]
fn undo_after_a_merge_takes_back_my_change_and_never_theirs() {
    let (mut desk, theirs) = (Desk::new(), BURN.replace("0.1", "0.5").replace("Hot.", "Hotter."));
    desk.describe("Burn", "mine");
    desk.pull("Burn.effect.ron", &theirs);
    assert_eq!(desk.saved("Burn.effect.ron"), theirs.replace("burn", "mine"));
    desk.document.undo();
    assert_eq!(desk.saved("Burn.effect.ron"), theirs);
    desk.document.redo();
    assert_eq!(desk.saved("Burn.effect.ron"), theirs.replace("burn", "mine"));
}

#[test]
fn an_edit_after_an_unsaved_rename_can_still_be_undone_after_a_merge() {
    let (mut desk, theirs) = (Desk::new(), BURN.replace("0.1", "0.5"));
    desk.rename(Referent::Asset(burn()), "Blaze");
    desk.describe("Blaze", "mine");
    desk.pull("Burn.effect.ron", &theirs);
    desk.document.undo();
    assert_eq!(desk.saved("Blaze.effect.ron"), theirs);
    desk.document.redo();
    assert_eq!(desk.saved("Blaze.effect.ron"), theirs.replace("burn", "mine"));
}

#[test]
fn an_undecided_conflict_outlasts_further_pulls_saves_and_a_crash() {
    let (mut desk, theirs) = (Desk::new(), BURN.replace("burn", "theirs"));
    desk.describe("Burn", "mine");
    desk.describe("Hit", "mine");
    desk.pull("Burn.effect.ron", &theirs);
    desk.pull("Burn.effect.ron", &theirs.replace("0.1", "0.5"));
    assert_eq!(desk.document.save(Overwrite::Never).len(), 1);
    assert!(desk.sandbox.read("p/Hit.effect.ron").contains("mine"));
    desk.crash(|_| {});
    assert_eq!(desk.asked(), ["Burn: Description"]);
    desk.document.resolve(&burn(), Side::Theirs);
    desk.document.undo();
    assert_eq!(desk.saved("Burn.effect.ron"), BURN.replace("burn", "mine").replace("0.1", "0.5"));
}

#[test]
fn a_checkout_that_only_changes_line_ends_asks_nothing() {
    let mut desk = Desk::new();
    desk.describe("Burn", "mine");
    desk.pull("Burn.effect.ron", &BURN.replace('\n', "\r\n"));
    assert_eq!(desk.saved("Burn.effect.ron"), BURN.replace("burn", "mine").replace('\n', "\r\n"));
}

#[test]
fn a_save_during_a_conflict_writes_no_half_of_a_rename() {
    for (file, side) in [("Burn", Side::Mine), ("Burn", Side::Theirs), ("Ember", Side::Mine), ("Ember", Side::Theirs)] {
        let (mut desk, path) = (Desk::new(), format!("{file}.effect.ron"));
        desk.describe(file, "mine");
        desk.rename(Referent::Asset(burn()), "Blaze");
        desk.pull(&path, r#"(description: "theirs", removes: [(effect: "Burn")])"#);
        let before = Disk::open(&desk.sandbox.path("p")).unwrap().saved;
        assert!(!desk.document.save(Overwrite::Never).is_empty());
        assert_eq!(Disk::open(&desk.sandbox.path("p")).unwrap().saved, before);

        desk.document.resolve(&AssetId::new(Kind::Effect, file), side);
        let description = if side == Side::Mine { "mine" } else { "theirs" };
        let expected = format!(r#"(description: "{description}", removes: [(effect: "Blaze")])"#);
        assert_eq!(desk.saved(&path.replace("Burn", "Blaze")), expected);
        assert_eq!(desk.effects(), ["Blaze", "Ember", "Hit"]);
    }
}

#[test]
fn what_arrives_during_an_unsaved_rename_takes_the_new_names_and_follows_undo() {
    let arrival = r#"(parent: "Burn", granted_tags: ["Hot.Very"])"#;
    for has_crashed in [false, true] {
        let mut desk = Desk::new();
        desk.rename(Referent::Asset(burn()), "Blaze");
        desk.rename(Referent::Tag("Hot".into()), "Warm");
        let arrive = |desk: &Desk| ["Hit", "New"].map(|name| desk.write(&format!("{name}.effect.ron"), arrival));
        if has_crashed {
            desk.crash(|desk| _ = arrive(desk));
        } else {
            arrive(&desk);
            desk.look();
        }
        for file in ["Hit.effect.ron", "New.effect.ron"] {
            assert_eq!(desk.saved(file), arrival.replace("Burn", "Blaze").replace("Hot", "Warm"));
        }
        while desk.document.undo_label().is_some() {
            desk.document.undo();
        }
        assert_eq!([desk.saved("New.effect.ron"), desk.saved("Burn.effect.ron")], [arrival, BURN]);
    }
}

#[test]
fn my_work_follows_an_asset_that_is_renamed_or_moved_on_disk() {
    for renames_too in [false, true] {
        let mut desk = Desk::new();
        desk.describe("Burn", "mine");
        desk.document.step("inherit", |project| {
            project.update("Hit".into(), |hit: &mut Effect| hit.parent = Some("Burn".into()))
        });
        if renames_too {
            desk.rename(Referent::Asset(burn()), "Blaze");
        }
        desk.sandbox.run("rename p effect Burn Blaze", 0);
        desk.look();
        assert_eq!(desk.saved("Blaze.effect.ron"), BURN.replace("burn", "mine"));
        assert_eq!(desk.effects(), ["Blaze", "Ember", "Hit"]);
        assert!(problems(desk.document.project()).iter().all(|problem| !problem.message().contains("Burn")));

        desk.describe("Blaze", "again");
        fs::create_dir(desk.sandbox.path("p/fire")).unwrap();
        fs::rename(desk.sandbox.path("p/Blaze.effect.ron"), desk.sandbox.path("p/fire/Blaze.effect.ron")).unwrap();
        desk.look();
        assert_eq!(desk.saved("fire/Blaze.effect.ron"), BURN.replace("burn", "again"));
    }
}

#[test]
fn settings_merge_too_in_a_folder_and_after_a_crash() {
    for has_crashed in [false, true] {
        for (theirs, asked) in [("", &[][..]), ("name: \"Theirs\", ", &["project settings: Name"])] {
            let (mut desk, theirs) = (Desk::new(), format!("(format: 1, {theirs}rules: Unreal) // Theirs."));
            desk.document.step("name", |project| project.bundle.name = "Mine".into());
            if has_crashed {
                desk.crash(|desk| desk.write("gasworks.ron", &theirs));
            } else {
                desk.pull("gasworks.ron", &theirs);
            }
            assert_eq!(desk.asked(), asked);
            desk.document.resolve(Part::Settings, Side::Mine);
            assert_eq!(desk.saved("gasworks.ron"), "(format: 1, name: \"Mine\", rules: Unreal) // Theirs.");
        }
    }
}

#[test]
fn one_asset_of_a_bundle_and_its_settings_merge() {
    let text = r#"(format: 1, name: "Old", effects: {"A": (chance: 0.1, description: "a")})"#;
    let sandbox = Sandbox::new().with("b.ron", text);
    let mut document = Document::open(&sandbox.path("b.ron")).unwrap();
    document.step("edit", |project| {
        project.bundle.name = "Mine".into();
        project.update("A".into(), |effect: &mut Effect| effect.description = "mine".into());
    });
    let theirs = text.replace("0.1", "/* Theirs. */ 0.5").replace("effects", "rules: Unreal, effects");
    // A second asset of one name is an error, and is still their text.
    let theirs = theirs.replace("})", r#", "a": ()})"#);
    let sandbox = sandbox.with("b.ron", &theirs);
    document.take_in(Disk::open(&sandbox.path("b.ron")).unwrap());
    assert!(document.save(Overwrite::Never).is_empty());
    assert_eq!(sandbox.read("b.ron"), theirs.replace("Old", "Mine").replace("\"a\")", "\"mine\")"));
}

#[test]
fn restored_work_merges_with_what_changed_meanwhile_if_only_a_comment() {
    for theirs in [BURN.replace("Hot.", "Hotter."), BURN.replace("0.1", "0.5")] {
        let mut desk = Desk::new();
        desk.describe("Burn", "mine");
        desk.crash(|desk| desk.write("Burn.effect.ron", &theirs));
        assert_eq!(desk.saved("Burn.effect.ron"), theirs.replace("burn", "mine"));
    }
}

#[test]
fn typing_that_does_not_read_outlasts_a_crash_and_merges_once_it_is_mended() {
    let (mut desk, typed) = (Desk::new(), BURN.replace("\"burn\"", "\"mine"));
    desk.document.step("type", |project| project.retype(&burn(), &typed));
    desk.crash(|desk| desk.write("Burn.effect.ron", &BURN.replace("0.1", "0.5")));
    assert_eq!((desk.document.project().draft_of(&burn()), desk.asked()), (Some(&*typed), vec!["Burn: ".into()]));
    desk.document.step("mend", |project| project.retype(&burn(), &BURN.replace("burn", "mine")));
    assert_eq!(desk.saved("Burn.effect.ron"), BURN.replace("burn", "mine").replace("0.1", "0.5"));
}

#[test]
fn restored_typing_in_a_broken_file_does_not_replace_what_changed_meanwhile() {
    let mut desk = Desk::new();
    desk.pull("Bad.effect.ron", "(");
    desk.document.step("type", |project| _ = project.drafts.insert("Bad.effect.ron".into(), "(mine".into()));
    desk.crash(|desk| desk.write("Bad.effect.ron", "(theirs"));
    assert!(!desk.document.save(Overwrite::Never).is_empty());
    assert_eq!(desk.sandbox.read("p/Bad.effect.ron"), "(theirs");
}

#[test]
fn work_that_the_first_release_kept_is_restored() {
    let mut desk = Desk::new();
    let work = serde_json::json!({
        "place": null,
        "settings": ["Mine", "Unreal", []],
        "assets": [
            {"id": {"kind": "Effect", "name": "Punch"}, "now": ["Punch.effect.ron", "(chance: 0.5)"], "seen": null},
            {"id": {"kind": "Effect", "name": "Hit"}, "now": null, "seen": "Effect()\n"},
        ],
        "drafts": [],
        "new_names": [[{"kind": "Effect", "name": "Hit"}, {"kind": "Effect", "name": "Punch"}]],
    });
    desk.document.recover(&serde_json::from_value(work).unwrap());
    assert!(desk.saved("Punch.effect.ron").contains("chance: 0.5"));
    assert_eq!(desk.effects(), ["Burn", "Ember", "Punch"]);
    assert_eq!(desk.document.project().bundle.name, "Mine");
}
