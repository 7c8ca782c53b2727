//! Each export format, and a project's list of exports.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use gasworks_core::Library;
use gasworks_core::authoring::*;
use gasworks_exchange::Exporter;
use gasworks_project::{ExportFormat, Folder, Item, Project, starter};
use serde_json::{Value, json};
use strum::VariantArray;
use tempfile::TempDir;

use crate::cli::{Sandbox, assert_has};

#[track_caller]
fn export(project: &Project, format: ExportFormat) -> String {
    Exporter::of(project).unwrap().text(format, false, None)
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn from_ron(fields: &str) -> Project {
    Bundle::from_ron(&format!("Bundle(format: 1, {fields})")).unwrap().into()
}

fn starter_and_conformance() -> Vec<Project> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")).unwrap();
    let files = files.map(|file| file.unwrap().path()).filter(|file| ExportFormat::Ron.suits(file));
    let bundles = files.map(|file| Bundle::from_ron(&fs::read_to_string(file).unwrap()).unwrap().into());
    [starter()].into_iter().chain(bundles).collect()
}

/// Knows the keywords that the schema uses, and panics at any other.
fn satisfies(value: &Value, schema: &Value, root: &Value) -> bool {
    let fits = |value, schema| satisfies(value, schema, root);
    let (mut keywords, fields) = (schema.as_object().unwrap().iter(), || value.as_object().into_iter().flatten());
    let items = || value.as_array().into_iter().flatten();
    keywords.all(|(keyword, rule)| match keyword.as_str() {
        "$schema" | "$defs" | "title" | "description" | "default" => true,
        "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
        "const" => value == rule,
        "enum" => rule.as_array().unwrap().contains(value),
        "oneOf" => rule.as_array().unwrap().iter().filter(|option| fits(value, option)).count() == 1,
        "type" => match value {
            Value::Null => rule == "null",
            Value::Bool(_) => rule == "boolean",
            Value::Number(number) => rule == "number" || (rule == "integer" && !number.is_f64()),
            Value::String(_) => rule == "string",
            Value::Array(_) => rule == "array",
            Value::Object(_) => rule == "object",
        },
        "minimum" => value.as_f64() >= rule.as_f64(),
        "maximum" => value.as_f64() <= rule.as_f64(),
        "minItems" => value.as_array().map(|items| items.len() as u64) >= rule.as_u64(),
        "maxItems" => value.as_array().map(|items| items.len() as u64) <= rule.as_u64(),
        "prefixItems" => items().zip(rule.as_array().unwrap()).all(|(item, schema)| fits(item, schema)),
        "items" => items().skip(schema["prefixItems"].as_array().map_or(0, Vec::len)).all(|item| fits(item, rule)),
        "required" => rule.as_array().unwrap().iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => fields().all(|(key, field)| rule.get(key).is_none_or(|schema| fits(field, schema))),
        "additionalProperties" => fields()
            .filter(|(key, _)| schema["properties"].get(key).is_none())
            .all(|(_, field)| rule != false && fits(field, rule)),
        unknown => panic!("the test's validator lacks `{unknown}`"),
    })
}

#[test]
fn every_json_export_satisfies_the_schema() {
    for project in starter_and_conformance() {
        let schema = parsed(&export(&project, ExportFormat::Schema));
        for with_scenarios in [false, true] {
            let bundle = parsed(&Exporter::of(&project).unwrap().text(ExportFormat::Json, with_scenarios, None));
            assert_eq!(bundle.get("scenarios").is_some(), with_scenarios);
            assert!(satisfies(&bundle, &schema, &schema), "{}", project.bundle.name);
        }
    }
}

#[test]
fn the_schema_accepts_and_rejects_what_the_reader_does() {
    let schema = parsed(&Bundle::json_schema());
    let effect = |effect| json!({ "format": 1, "effects": { "A": effect } });
    let node = |node| json!({ "format": 1, "abilities": { "A": { "nodes": { "n": node } } } });
    let key = |key| json!({ "format": 1, "curve_tables": { "A": { "curves": { "row": [key] } } } });
    for (is_valid, bundle) in [
        (
            true,
            effect(json!({ "parent": "B", "period": null, "without": ["cues"], "duration": { "Seconds": "level" } })),
        ),
        (true, node(json!("End"))),
        (true, node(json!({ "Delay": { "seconds": 1 } }))),
        (true, key(json!([1, 2.5]))),
        (true, key(json!([1, 2.5, { "interpolation": "Cubic", "leave": 0 }]))),
        (false, key(json!([1]))),
        (false, key(json!([1, 2.5, { "slope": 0 }]))),
        (false, json!({})),
        (false, json!({ "format": FORMAT + 1 })),
        (false, json!({ "format": 1, "efects": {} })),
        (false, json!({ "format": 1, "rules": "House" })),
        (false, effect(json!({ "colour": "red" }))),
        (false, effect(json!({ "without": ["colour"] }))),
        (false, effect(json!({ "duration": "Forever" }))),
        (false, effect(json!({ "duration": "Seconds" }))),
        (false, effect(json!({ "chance": true }))),
        (false, effect(json!({ "modifiers": [{ "attribute": "A" }] }))),
        (false, effect(json!({ "modifiers": [{ "attribute": "A", "magnitude": 1, "channel": -1 }] }))),
        (false, node(json!({ "Dance": {} }))),
        (false, node(json!({ "Delay": { "seconds": 1, "minutes": 1 } }))),
        (false, key(json!([1, 2, 3]))),
    ] {
        assert_eq!(satisfies(&bundle, &schema, &schema), is_valid, "{bundle}");
        assert_eq!(Bundle::from_json(&bundle.to_string()).is_ok(), is_valid, "{bundle}");
    }
    assert_eq!(schema["$defs"]["Period"]["properties"]["execute_on_application"]["default"], true);
}

fn with_effects(names: &[&str], description: &str) -> Project {
    let mut project = Project::default();
    for name in names {
        let effect = Effect { description: description.into(), ..Effect::default() };
        project.put(Item::new(*name, Folder::default(), effect));
    }
    project
}

/// From each constant of a module to its literal.
fn constants(project: &Project, module: &str) -> HashMap<String, String> {
    let text = export(project, ExportFormat::Rust);
    let lines = text.lines().skip_while(|line| *line != format!("pub mod {module} {{")).take_while(|line| *line != "}");
    let pairs =
        lines.filter_map(|line| line.strip_prefix("    pub const ")?.strip_suffix("\";")?.split_once(": &str = \""));
    pairs.map(|(constant, name)| (constant.to_owned(), name.to_owned())).collect()
}

#[test]
fn constants_are_named_as_the_manual_says() {
    let expected = [
        ("MAX_HEALTH", "MaxHealth"),
        ("HP_REGEN", "HPRegen"),
        ("GE_TIER2_BONUS", "GE_Tier2Bonus"),
        ("_2ND_WIND", "2nd Wind"),
        ("U706B_U7403", "火球"),
        ("H_U00E9_ROS", "héros"),
        ("SELF", "self"),
        ("___2B_", "+"),
        ("FIRE_BOLT__FIREBOLT", "FireBolt"),
        ("FIRE_BOLT__FIRE_20_BOLT", "Fire Bolt"),
    ];
    let found = constants(&with_effects(&expected.map(|(_, name)| name), ""), "effects");
    assert_eq!(found, expected.map(|(constant, name)| (constant.to_owned(), name.to_owned())).into());
}

#[test]
fn adding_or_removing_an_asset_never_moves_a_constant_to_another() {
    let names = ["FireBolt", "Fire Bolt", "fire-bolt", "Fire_Bolt", "FIRE_BOLT__FIREBOLT", "Fire_20_Bolt"];
    let of_subset = |bits: usize| {
        let kept: Vec<_> = (0..names.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| names[bit]).collect();
        let found = constants(&with_effects(&kept, ""), "effects");
        assert_eq!(found.len(), kept.len());
        found
    };
    let all: Vec<_> = (0..1 << names.len()).map(of_subset).collect();
    for (bits, before) in all.iter().enumerate() {
        for after in (0..names.len()).map(|bit| &all[bits ^ (1 << bit)]) {
            assert!(before.iter().all(|(constant, name)| after.get(constant).is_none_or(|now| now == name)));
        }
    }
}

const AWKWARD_TEXT: &str = "*/ \"q\" \\ <b>[link]\r#[x]\u{202e}\0\n\n        panic!()\n```\n1. http://a.b\n//! x";

#[test]
fn the_constants_compile_without_warnings_for_any_names() {
    let names = [
        "type",
        "Self",
        "crate",
        "_",
        "__",
        "1",
        "2nd Wind",
        "a-b",
        "a b",
        "a_b",
        "aB",
        "火球",
        "화염",
        "🔥",
        "🔥🔥",
        "U1F525",
        "a\u{202e}b",
        "\u{2066}x",
        "a\u{200b}b",
        "e\u{301}",
        "Ѕ",
        "S",
        "ß",
        "{x}",
        "it's",
        "#",
        "None",
        "str",
    ];
    let mut project = with_effects(&names, AWKWARD_TEXT);
    for tag in ["A.B", "A_B", "a.\\", "fn.火.1", "*/"] {
        project.describe_tag(&tag.into(), AWKWARD_TEXT);
    }
    project.declare_attribute(&"Move \"Speed\"".into(), Attribute::default());
    let printed: String =
        constants(&project, "effects").keys().map(|name| format!("names::effects::{name},")).collect();
    let main = format!(
        r#"//! A game.
        mod names;
        mod unused {{ include!("starter.rs"); }}
        /// Public.
        pub mod included {{ include!("names.rs"); }}
        fn main() {{
            assert_eq!(included::attributes::MOVE_SPEED, "Move \"Speed\"");
            print!("{{}}", [{printed}].join("\n"));
        }}"#
    );
    let folder = TempDir::new().unwrap();
    let [awkward, starter] = [&project, &starter()].map(|project| export(project, ExportFormat::Rust));
    for (file, text) in [("main.rs", main), ("names.rs", awkward), ("starter.rs", starter)] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-Dwarnings", "-Dmissing-docs", "-Dnon-ascii-idents", "--out-dir"]);
    let built = rustc.arg(folder.path()).arg(folder.path().join("main.rs")).output().unwrap();
    assert_eq!((String::from_utf8_lossy(&built.stderr).as_ref(), built.status.success()), ("", true));

    let output = String::from_utf8(Command::new(folder.path().join("main")).output().unwrap().stdout).unwrap();
    let (mut values, mut names): (Vec<_>, _) = (output.lines().collect(), names);
    values.sort_unstable();
    names.sort_unstable();
    assert_eq!(values, names);
}

#[test]
fn a_description_stays_text_in_its_doc_comment() {
    let text = export(&with_effects(&["A"], AWKWARD_TEXT), ExportFormat::Rust);
    let paragraphs: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("    /// ")).collect();
    let first = r#"\*/ "q" \\ \<b\>\[link\]&#13;\#\[x\]&#8238;&#0;"#;
    assert_eq!(paragraphs, [first, "panic!()", r"\`\`\`", r"1\. http\://a.b", "//! x"]);
}

#[test]
fn every_constant_names_something_in_the_exported_bundle() {
    for project in starter_and_conformance() {
        let library = Library::from_ron(&export(&project, ExportFormat::Ron)).unwrap();
        constants(&project, "tags").values().for_each(|name| _ = library.tag(name).unwrap());
        constants(&project, "attributes").values().for_each(|name| _ = library.attribute(name).unwrap());
        constants(&project, "effects").values().for_each(|name| _ = library.effect(name).unwrap());
        for (module, kind) in [("effects", Kind::Effect), ("abilities", Kind::Ability), ("actors", Kind::Actor)] {
            assert_eq!(constants(&project, module).len(), project.bundle.names(kind).count());
        }
    }
}

#[test]
fn tags_are_listed_once_in_one_spelling_and_under_their_new_names() {
    let project = from_ron(
        r#"tags: {"A": (tags: {"State.Stun": "", "Old": "gone"}, redirects: {"Old": "New"}), "B": (tags: {"state.STUN": "\"Dazed\""})},
        effects: {"E": (asset_tags: ["STATE.Wet", "Old.Leaf"], chance: "has_tag(target, Lucky)")},
        scenarios: {"S": (actors: {"a": (tags: ["OnlyHere"])})}"#,
    );
    let rows = [("Lucky", ""), ("New", ""), ("New.Leaf", ""), ("State.Stun", "\"Dazed\""), ("State.Wet", "")];
    let rows = rows.map(|(tag, comment)| json!({ "tag_name": tag, "description": comment }));
    assert_eq!(parsed(&export(&project, ExportFormat::BevyTags)), json!(rows));
    let tags = constants(&project, "tags");
    assert_eq!((tags.len(), tags["STATE"].as_str(), tags["STATE_WET"].as_str()), (6, "State", "State.Wet"));
}

#[test]
fn no_export_depends_on_folders_layouts_or_the_order_of_files() {
    let (project, mut moved) = (starter(), Project::default());
    moved.set_settings(project.settings());
    for (index, id) in project.bundle.assets.keys().rev().enumerate() {
        let mut item = Item { folder: Folder(vec![(index % 7).to_string()]), ..project.item(id).unwrap() };
        if let Asset::Ability(ability) = &mut item.asset {
            std::sync::Arc::make_mut(ability).layout.iter_mut().for_each(|(_, (x, _))| x.0 += 8.0);
        }
        moved.put(item);
    }
    let folder = TempDir::new().unwrap();
    gasworks_project::Disk::create(folder.path(), &moved).unwrap();
    for &format in ExportFormat::VARIANTS {
        let mut command = Sandbox::new().command(&format!("export --format {}", format.about().name));
        let output = command.current_dir(&folder).arg(".").output().unwrap();
        assert!(output.stdout == Exporter::of(&project).unwrap().bytes(format, false, None).unwrap(), "{format:?}");
    }
}

#[test]
fn a_file_s_name_chooses_the_format_and_may_not_contradict_it() {
    let sandbox = Sandbox::new();
    for (arguments, file, part) in [
        ("", "names.rs", "pub const BURN"),
        ("", "a.schema.json", "$schema"),
        ("", "a.tags.json", "[]"),
        (" --format bevy-tags", "a.json", "[]"),
    ] {
        sandbox.run(&format!("export duel.bundle.ron -o {file}{arguments}"), 0);
        assert_has(&sandbox.read(file), part);
    }
    assert_has(&sandbox.run("export p --format rust -o b.json", 2).err, "end it in .rs");
    assert_has(&sandbox.run("export p --format schema -o b.bundle.json", 2).err, "end it in .schema.json");
    assert_has(&sandbox.run("export p --format rust --with-scenarios", 2).err, "only a bundle");
    assert_has(&sandbox.run("export p --all -o b.json", 2).err, "cannot be used with");
    assert_has(&sandbox.run("export p --all", 2).err, "lists no exports");
}

fn listing(entries: &[(&str, &str)]) -> Sandbox {
    let entries: String =
        entries.iter().map(|(format, path)| format!("(format: {format:?}, path: {path:?}),\n")).collect();
    Sandbox::new().with("p/gasworks.ron", format!("(format: 1, exports: [\n{entries}])")).with("p/A.effect.ron", "()")
}

#[test]
fn the_listed_exports_start_from_the_project_and_write_only_what_changed() {
    let sandbox = listing(&[("rust", "..\\game\\names.rs"), ("json", "out/a.json")]);
    assert_eq!(sandbox.run("export p --all", 0).out, "wrote ..\\game\\names.rs\nwrote out/a.json\n");
    let modified = |sandbox: &Sandbox| fs::metadata(sandbox.path("game/names.rs")).unwrap().modified().unwrap();
    let (first, sandbox) = (modified(&sandbox), sandbox.with("p/A.effect.ron", "(chance: 0.5)"));
    assert_eq!(sandbox.run("export p/gasworks.ron --all", 0).out, "unchanged ..\\game\\names.rs\nwrote out/a.json\n");
    assert_eq!(modified(&sandbox), first);
    assert_has(&sandbox.read("p/out/a.json"), "0.5");

    let sandbox = sandbox.with("p/B.effect.ron", r#"(parent: "Nobody")"#);
    assert_has(&sandbox.run("export p --all", 1).err, "nothing was exported");
    assert_eq!(modified(&sandbox), first);
}

#[test]
fn a_bad_entry_is_a_diagnostic_that_stops_only_itself() {
    let sandbox = listing(&[
        ("rsut", "a.rs"),
        ("ron", "A.effect.ron"),
        ("rust", "notes.txt"),
        ("rust", "names.rs"),
        ("rust", "./Names.rs"),
    ]);
    let diagnostics = sandbox.json("check p", 1)["diagnostics"].take();
    let found: Vec<_> =
        diagnostics.as_array().unwrap().iter().map(|found| json!([found["code"], found["line"]])).collect();
    assert_eq!(
        json!(found),
        json!([["unknown-name", 2], ["invalid-name", 3], ["invalid-name", 4], ["repeated-name", 6]])
    );
    assert_eq!(diagnostics[0]["help"], "did you mean `rust`?");

    let output = sandbox.run("export p --all", 1);
    assert_eq!((output.out.as_str(), sandbox.read("p/A.effect.ron").as_str()), ("wrote names.rs\n", "()"));
    assert_has(&output.err, "4 of 5 exports failed");
    sandbox.run("export p", 0);
}

#[test]
fn a_file_that_cannot_be_written_does_not_stop_the_others() {
    let sandbox = listing(&[("rust", "notes/a.rs"), ("rust", "b.rs")]).with("p/notes", "");
    let output = sandbox.run("export p --all", 2);
    assert_has(&output.err, "cannot write");
    assert_eq!(output.out, "wrote b.rs\n");
}

#[test]
fn no_detour_leads_an_export_to_the_project_s_own_files() {
    let sandbox = listing(&[("ron", "../shared.ron")]).with("shared.ron", "()");
    for file in ["new/../p/gasworks.ron", "new/../p/A.effect.ron", "new/../p/sub/New.effect.ron"] {
        assert_has(&sandbox.run(&format!("export p -o {file}"), 2).err, "part of the project");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../shared.ron", sandbox.path("p/Linked.effect.ron")).unwrap();
        for arguments in ["--all", "-o p/Linked.effect.ron"] {
            assert_has(&sandbox.run(&format!("export p {arguments}"), 2).err, "part of the project");
        }
    }
    assert_eq!(sandbox.read("shared.ron"), "()");
}
