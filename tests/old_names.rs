//! B4 in the editor: what a rename records, and what follows that record.

use std::fs;
use std::sync::Arc;

use gasworks_analysis::balance::Reach;
use gasworks_core::authoring::{AssetId, Bundle, Duration, Effect, Kind, Redirects, Referent, RenameKind, Tags};
use gasworks_core::{Library, World};
use gasworks_project::disk::recovery::{Orphan, Shelter};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Disk, Document, Fix, Folder, Overwrite, Side, problems};
use serde_json::{Value, json};

use crate::cli::Sandbox;

const SETTINGS: &str = "// Ours.\nProject(\n    format: 1, // For now.\n    name: \"Game\",\n)\n";
const FILES: [(&str, &str); 10] = [
    ("gasworks.ron", SETTINGS),
    ("Tags.tags.ron", r#"(tags: {"State.Hot": "", "State.Blessed": "", "Cooldown.Cast": ""})"#),
    ("Stats.attributes.ron", r#"(attributes: {"Health": (default: 100), "Gold": ()})"#),
    ("Fire.curves.ron", r#"(curves: {"Tick": [(1, -10)]})"#),
    (
        "Burn.effect.ron",
        r#"(duration: Seconds(5), period: (seconds: 1), granted_tags: ["State.Hot"],
            modifiers: [(attribute: "Health", magnitude: "curve(Fire.Tick)")])"#,
    ),
    ("Idle.effect.ron", "()"),
    ("CastCooldown.effect.ron", r#"(duration: Seconds(9), granted_tags: ["Cooldown.Cast"])"#),
    (
        "Cast.ability.ron",
        r#"(cooldown: "CastCooldown", start: ["commit"], nodes: {"commit": Commit(then: ["wait"]),
            "wait": Delay(seconds: 1, then: ["pay"]), "pay": Do(actions: [Modify(attribute: "Gold", magnitude: 1)])})"#,
    ),
    ("Mage.actor.ron", r#"(abilities: [(ability: "Cast")])"#),
    (
        "Duel.scenario.ron",
        r#"(duration: 3.5, actors: {"mage": (parent: "Mage")}, script: [(do: [ApplyEffect(effect: "Burn")])],
            expect: [(that: "mage.Health > 50")], metrics: {"left": "mage.Health"})"#,
    ),
];

/// The game in `p`, and again in `old`.
fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    for (file, text) in FILES {
        sandbox = sandbox.with(&format!("p/{file}"), text).with(&format!("old/{file}"), text);
    }
    sandbox
}

fn rename_everything(sandbox: &Sandbox) {
    for line in [
        "effect Burn Scorch",
        "effect scorch Inferno",
        "attribute Health Life",
        "ability Cast Conjure --with-own",
        "actor Mage Wizard",
        "curve Fire.Tick Fire.Pulse",
        "curve-table Fire Flame",
        "scenario Duel Trial",
        "attribute-set Stats Numbers",
        "tag State Mood",
        "tag Mood.Blessed Mood.Holy",
    ] {
        sandbox.run(&format!("rename p {line}"), 0);
    }
}

struct Desk {
    sandbox: Sandbox,
    document: Document,
}

impl Desk {
    fn new() -> Self {
        let sandbox = sandbox();
        Self { document: Document::open(&sandbox.path("p")).unwrap(), sandbox }
    }

    /// `line` is a kind and two names.
    #[track_caller]
    fn rename(&mut self, line: &str) {
        let [kind, old, new, ref flags @ ..] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let what =
            RenameKind::try_from(kind.to_owned()).map_or(Referent::Tag(old.into()), |kind| kind.called(old.into()));
        let (merges, with_own) = (flags.contains(&"--merge"), flags.contains(&"--with-own"));
        let renaming = Renaming { merges, with_own, ..Renaming::new(what, new) };
        self.document.rename(renaming.apply(self.document.project()).unwrap());
    }

    fn create(&mut self, effect: &str, tags: &[&str]) {
        let grant = |new: &mut Effect| new.granted_tags = tags.iter().map(|&tag| tag.into()).collect();
        self.document.step("create", |project| project.update(effect.into(), grant));
    }

    #[track_caller]
    fn save(&mut self) {
        let errors = self.document.save(Overwrite::Never);
        assert!(errors.is_empty() && !self.document.has_unsaved_work(), "{errors:?}");
    }

    fn teammate(&mut self, line: &str) {
        self.sandbox.run(&format!("rename p {line}"), 0);
        self.document.take_in(Disk::open(&self.sandbox.path("p")).unwrap());
    }

    fn records(&self) -> Vec<String> {
        records(&self.document.project().bundle)
    }

    fn redirects(&self) -> Vec<String> {
        self.document.project().redirects().map(|(old, new, _)| format!("{old} {new}")).collect()
    }
}

fn records(bundle: &Bundle) -> Vec<String> {
    bundle.renamed.iter().map(|entry| format!("{} {} {}", entry.kind.word(), entry.from, entry.to)).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn a_save_from_before_the_renames_is_restored_whole() {
    let sandbox = sandbox();
    let exported = |file: &str| {
        sandbox.run(&format!("export p -o {file}"), 0);
        let read = if file.ends_with("json") { Library::from_json } else { Library::from_ron };
        Arc::new(read(&sandbox.read(file)).unwrap())
    };
    let old = exported("game.bundle.ron");
    let mut world = World::new(old.clone(), 0);
    let mage = world.spawn("Mage", "mage").unwrap();
    world.apply_effect(old.effect("Burn").unwrap(), mage, mage).unwrap();
    world.add_tag(mage, old.tag("State.Blessed").unwrap()).unwrap();
    assert!(world.activate(mage, old.ability("Cast").unwrap(), None).unwrap().is_empty());
    let save = world.save();

    rename_everything(&sandbox);
    for file in ["game.bundle.ron", "game.bundle.json"] {
        let new = exported(file);
        assert!(!sandbox.read(file).contains("Duel"), "a game has no scenarios");
        let mut world = World::restore(new.clone(), &save).unwrap();
        assert_eq!(world.dropped(), []);
        world.advance(std::time::Duration::from_millis(2500));
        let values =
            [old.attribute("Health"), new.attribute("Gold")].map(|key| world.value(mage, key.unwrap()).unwrap());
        assert_eq!(values, [70.0, 1.0]);
        for tag in ["Mood.Holy", "Mood.Hot", "Cooldown.Conjure"] {
            assert!(world.has_tag(mage, new.tag(tag).unwrap()).unwrap(), "{tag}");
        }
    }
}

#[test]
fn the_record_is_part_of_the_step_and_raises_the_format_until_it_is_undone() {
    let mut desk = Desk::new();
    desk.rename("ability cast Conjure --with-own");
    assert_eq!(desk.records(), ["ability Cast Conjure", "effect CastCooldown ConjureCooldown"]);
    assert_eq!(desk.redirects(), ["Cooldown.Cast Cooldown.Conjure"]);
    desk.save();
    let text = desk.sandbox.read("p/gasworks.ron");
    assert!(text.starts_with("// Ours.\nProject(\n    format: 2, // For now.\n"), "{text}");
    assert_eq!(records(&Disk::open(&desk.sandbox.path("p")).unwrap().saved.bundle), desk.records());

    desk.document.undo();
    desk.save();
    assert_eq!((desk.sandbox.read("p/gasworks.ron").as_str(), desk.redirects().len()), (SETTINGS, 0));
    desk.document.redo();
    desk.document.save_as(&desk.sandbox.path("copy")).unwrap();
    assert_eq!(records(&Disk::open(&desk.sandbox.path("copy")).unwrap().saved.bundle).len(), 2);
}

#[test]
fn only_a_name_that_was_saved_or_exported_is_recorded() {
    let mut desk = Desk::new();
    desk.create("NewEffect", &["New.Tag"]);
    for line in ["effect NewEffect Chill", "tag New.Tag State.Cold", "effect Burn BURN", "tag State.Hot State.HOT"] {
        desk.rename(line);
    }
    for line in ["attribute Gold Coin", "attribute Coin Gold", "tag State Mood", "tag Mood State"] {
        desk.rename(line);
    }
    assert_eq!([desk.records(), desk.redirects()], [NONE; 2]);

    desk.document.note_published();
    for line in ["effect Chill Frost", "effect Frost Ice", "tag State.Cold State.Cool", "tag State.Cool State.Icy"] {
        desk.rename(line);
    }
    assert_eq!([desk.records(), desk.redirects()], [["effect Chill Ice"], ["State.Cold State.Icy"]]);
}

#[test]
fn a_name_that_was_saved_once_counts_even_if_the_last_save_lacks_it() {
    let mut desk = Desk::new();
    desk.document.step("delete", |project| project.remove(&AssetId::new(Kind::Effect, "Idle")));
    desk.save();
    desk.document.undo();
    desk.rename("effect Idle Rest");
    assert_eq!(desk.records(), ["effect Idle Rest"]);
}

#[test]
fn every_saved_name_leads_straight_to_the_present_one_even_after_renaming_back() {
    let mut desk = Desk::new();
    for (effects, tags) in
        [("Burn A", "State.Hot State.A"), ("A B", "State.A State.B"), ("B Burn", "State.B State.Hot")]
    {
        desk.rename(&format!("effect {effects}"));
        desk.rename(&format!("tag {tags}"));
        desk.save();
    }
    assert_eq!(desk.records(), ["effect A Burn", "effect B Burn"]);
    assert_eq!(desk.redirects(), ["State.A State.Hot", "State.B State.Hot"]);
}

#[test]
fn a_reused_name_takes_over_the_record_only_once_it_has_been_saved() {
    for saves_between in [false, true] {
        let mut desk = Desk::new();
        desk.rename("effect Burn Blaze");
        if saves_between {
            desk.save();
        }
        desk.create("Burn", &[]);
        desk.rename("effect Burn Singe");
        assert_eq!(desk.records(), ["effect Burn Blaze"]);

        desk.create("Burn", &[]);
        desk.save();
        desk.rename("effect Blaze Inferno");
        desk.rename("effect Burn Char");
        assert_eq!(desk.records(), ["effect Blaze Inferno", "effect Burn Char"]);
    }
}

#[test]
fn the_command_warns_of_taking_anothers_old_name_but_not_of_taking_ones_own_back() {
    let sandbox = sandbox();
    sandbox.run("rename p effect Burn Blaze", 0);
    assert!(sandbox.run("rename p effect Idle Burn --dry-run", 0).out.contains("`Burn` is the old name of `Blaze`"));
    assert!(!sandbox.run("rename p effect Blaze Burn", 0).out.contains("old name"));
}

#[test]
fn a_curve_and_its_table_are_recorded_alike_in_either_order() {
    for lines in [
        ["curve Fire.Tick Fire.Pulse", "curve-table Fire Flame"],
        ["curve-table Fire Flame", "curve Flame.Tick Flame.Pulse"],
    ] {
        let mut desk = Desk::new();
        for line in lines {
            desk.rename(line);
        }
        assert_eq!(desk.records(), ["curve Flame.Tick Flame.Pulse", "curve-table Fire Flame"]);
    }
}

#[test]
fn a_saved_tag_is_followed_through_moves_and_merges() {
    for (lines, hot, count) in [
        (&["State Mood"][..], "Mood.Hot", 1),
        (&["State Mood", "Mood.Hot Heat"], "Heat", 2),
        (&["State.Hot State.Blessed --merge"], "State.Blessed", 1),
        (&["State State.Bad"], "State.Bad.Hot", 2),
        (&["State State.Bad", "State.Bad State"], "State.Hot", 0),
        (&["State.Hot Heat", "State Mood"], "Heat", 2),
    ] {
        let mut desk = Desk::new();
        for line in lines {
            desk.rename(&format!("tag {line}"));
        }
        let bundle = &desk.document.project().bundle;
        assert_eq!(Redirects::of(bundle).resolve(&"State.Hot".into()), Some(hot.into()), "{lines:?}");
        assert_eq!((desk.redirects().len(), bundle.format()), (count, 1), "{lines:?}: {:?}", desk.redirects());
        assert!(problems(desk.document.project()).iter().all(|problem| !problem.blocks_export()));
    }
}

#[test]
fn a_new_ability_with_an_old_name_does_not_share_the_renamed_ones_cooldown() {
    let mut desk = Desk::new();
    desk.rename("ability Cast Conjure --with-own");
    let mut project = (**desk.document.project()).clone();
    project.set_cooldown(&"CastCooldown".into(), &Folder::default(), &"Cast".into(), Duration::Infinite);
    assert_eq!(project.bundle.get::<Effect>(&"CastCooldown".into()).unwrap().granted_tags, ["Cooldown.Cast2".into()]);
    project.declare_tag(&"Cooldown.Cast".into());
    assert!(project.bundle.get::<Tags>(&"Tags".into()).unwrap().tags.find(&"Cooldown.Cast".into()).is_none());
}

#[test]
fn two_teammates_renames_merge_with_no_question_even_after_a_crash() {
    for has_crashed in [false, true] {
        let mut desk = Desk::new();
        desk.teammate("effect Idle Rest");
        desk.rename("effect Rest Sleep");
        desk.rename("tag State.Hot State.Warm");
        desk.rename("attribute Gold Coin");
        let recovery = desk.sandbox.path("recovery");
        Shelter::new(&recovery).unwrap().keep(desk.document.unsaved().as_ref()).unwrap();
        for line in ["effect CastCooldown Wait", "tag State.Blessed State.Holy", "scenario Duel Trial"] {
            desk.teammate(line);
        }
        if has_crashed {
            desk.document = Document::open(&desk.sandbox.path("p")).unwrap();
            // A process that another test is starting holds a copy of the lock for a moment.
            let orphan = std::iter::repeat_with(|| Orphan::all(&recovery).pop()).flatten().next().unwrap();
            desk.document.recover(&orphan.work);
        }
        assert_eq!(desk.document.conflicts().len(), 0);
        desk.save();
        assert_eq!(
            desk.records(),
            [
                "attribute Gold Coin",
                "effect CastCooldown Wait",
                "effect Idle Sleep",
                "effect Rest Sleep",
                "scenario Duel Trial"
            ]
        );
        assert_eq!(desk.redirects(), ["State.Hot State.Warm", "State.Blessed State.Holy"]);
    }
}

#[test]
fn the_same_rename_on_both_sides_is_one_and_two_new_names_are_a_question() {
    let mut desk = Desk::new();
    desk.rename("tag State.Hot State.Warm");
    desk.teammate("tag State.Hot State.Warm");
    assert_eq!(desk.redirects(), ["State.Hot State.Warm"]);

    desk.rename("scenario Duel Trial");
    desk.teammate("scenario Duel Match");
    let conflicts: Vec<_> =
        desk.document.conflicts().map(|(part, found)| (part.clone(), found.clashes.clone())).collect();
    assert!(conflicts.iter().flat_map(|(_, clashes)| clashes).any(|clash| clash.field == "Renamed › Duel"));
    for (part, _) in conflicts {
        desk.document.resolve(part, Side::Theirs);
    }
    desk.save();
    assert_eq!(desk.records(), ["scenario Duel Match"]);
}

#[test]
fn my_work_follows_an_asset_that_a_teammate_has_renamed_and_edited() {
    let mut desk = Desk::new();
    desk.create("Idle", &["State.Hot"]);
    fs::write(desk.sandbox.path("p/Idle.effect.ron"), "(chance: 0.5)").unwrap();
    desk.teammate("effect Idle Rest");
    desk.save();
    let text = desk.sandbox.read("p/Rest.effect.ron");
    assert!(text.contains("0.5") && text.contains("State.Hot"), "{text}");
}

#[test]
fn a_use_of_an_old_name_is_an_error_that_offers_the_new_one() {
    let sandbox = sandbox();
    rename_everything(&sandbox);
    let late = r#"(parent: "Burn", chance: "target.Health + curve(Fire.Tick)", modifiers: [(attribute: "Health", magnitude: 1)])"#;
    let sandbox = sandbox.with("p/Late.effect.ron", late);
    let said = sandbox.run("check p", 1);
    let said = said.out + &said.err;
    assert!(said.contains("there is no effect `Burn`, since it was renamed") && said.contains("`Inferno`?"), "{said}");

    let (mut project, mut labels) = (Disk::open(&sandbox.path("p")).unwrap().saved, Vec::new());
    while let Some(error) = problems(&project).into_iter().find(|problem| problem.blocks_export()) {
        let fix = Fix::of(&project, error.diagnostic().unwrap()).unwrap_or_else(|| panic!("{error:?}"));
        assert!(!labels.contains(&fix.label), "{error:?}");
        labels.push(fix.label.clone());
        fix.apply(&mut project);
    }
    labels.sort();
    assert_eq!(labels, ["Change to Flame.Pulse", "Change to Inferno", "Change to Life"]);
}

#[test]
fn a_redirect_leaves_the_labs_answers_alone_unless_the_scenario_names_its_tag() {
    let mut desk = Desk::new();
    let reach = Reach::new(&desk.document.project().bundle, &"Duel".into(), []);
    desk.rename("tag State.Blessed State.Holy");
    desk.rename("effect Idle Rest");
    assert!(reach.is_same_in(&desk.document.project().bundle));
    let redirect = |file: &mut Tags| file.redirects.set("State.Hot".into(), "State.Holy".into());
    desk.document.step("redirect", |project| project.update("Tags".into(), redirect));
    assert!(!reach.is_same_in(&desk.document.project().bundle));
}

#[test]
fn diff_shows_renames_and_compares_what_was_renamed() {
    let sandbox = sandbox();
    rename_everything(&sandbox);
    let report: Value = serde_json::from_str(&sandbox.run("diff old p --format json", 0).out).unwrap();
    let assets = report["assets"].as_array().unwrap();
    assert!(assets.iter().all(|asset| asset["status"] == "renamed" && asset["fields"] == json!([])), "{assets:#?}");
    assert_eq!((assets.len(), &report["unchanged"]), (7, &json!(["Trial"])));
    assert!(
        report["renamed"].as_array().unwrap().contains(&json!({"kind": "attribute", "from": "Health", "to": "Life"}))
    );
    assert!(sandbox.run("diff p old", 0).out.contains("renamed effect Inferno -> Burn\n"));

    let stronger = sandbox.read("p/Flame.curves.ron").replace("-10", "-20");
    let sandbox = sandbox.with("p/Flame.curves.ron", stronger);
    let text = sandbox.run("diff old p", 0).out;
    for line in [
        "renamed attribute Health -> Life\n",
        "renamed tag Mood.Blessed -> Mood.Holy\n",
        "renamed curve table Fire -> Flame\n  curves[\"Pulse\"]",
        "mage.Life > 50 is true` no longer holds",
        "7 assets renamed. 1 attribute, 1 curve and 3 tags renamed. 1 of 1 scenario moved.",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    // Twice, since a report replaces only an earlier report.
    for (file, part) in
        [("a.md", "| effect `Inferno` | *renamed* | `Burn` | `Inferno` |"), ("a.html", "renamed from Burn")].repeat(2)
    {
        sandbox.run(&format!("diff old p -o {file}"), 0);
        assert!(sandbox.read(file).contains(part), "{file}");
    }
    assert!(sandbox.read("a.html").contains("</span>Life</figcaption>"));
}

#[test]
fn diff_follows_neither_a_reused_name_nor_a_tag_that_has_changed_its_meaning() {
    let sandbox = sandbox();
    sandbox.run("rename p effect Idle Rest", 0);
    sandbox.run("rename p tag State.Hot Heat", 0);
    let text = sandbox.with("p/Idle.effect.ron", "()").run("diff old p", 0).out;
    assert!(text.contains("added effect Rest") && text.contains(r#""State.Hot" -> "Heat""#), "{text}");
    assert!(!text.contains("renamed"), "{text}");
}
