//! An export, a report or a plot replaces only an earlier one of its kind.

use std::fs;

use gasworks_project::ExportFormat;
use strum::VariantArray;

use crate::cli::{Sandbox, assert_has};

const CURVES: &str = r#"(curves: {"Bolt": [(1, 10), (5, 30)], "Wall": [(1, 4), (3, 9)]})"#;

fn project() -> Sandbox {
    Sandbox::new().with("p/A.effect.ron", "()").with("p/Fire.curves.ron", CURVES).with(
        "p/Tags.tags.ron",
        r#"(tags: {"State.Stun": "Cannot act", "State.Wet": ""}, redirects: {"Old": "State.Wet"})"#,
    )
}

#[track_caller]
fn assert_needs_force(sandbox: &Sandbox, line: &str, file: &str, reason: &str) {
    let before = fs::read(sandbox.path(file)).unwrap();
    let refusal = sandbox.run(line, 2).err;
    assert_has(&refusal, reason);
    assert_has(&refusal, "--force replaces it");
    assert_eq!(fs::read(sandbox.path(file)).unwrap(), before, "{line}");
    sandbox.run(&format!("{line} --force"), 0);
    assert_ne!(fs::read(sandbox.path(file)).unwrap(), before, "{line}");
}

#[test]
fn each_export_replaces_an_earlier_one_however_it_was_checked_out() {
    for format in ExportFormat::VARIANTS.iter().filter(|format| format.is_text()) {
        for line_end in ["\n", "\r\n"] {
            let (sandbox, file) = (project(), format!("out{}", format.about().suffix));
            sandbox.run(&format!("export p -o {file}"), 0);
            let earlier = sandbox.read(&file).replace("format 1", "format 0").replace('\n', line_end);
            let sandbox = sandbox
                .with(&file, earlier)
                .with("p/Fire.curves.ron", CURVES.replace("30", "31").replace("Wall", "Fence"))
                .with("p/Tags.tags.ron", r#"(tags: {"New": ""})"#);
            sandbox.run(&format!("export p -o {file}"), 0);
            let fresh = sandbox.run(&format!("export p --format {}", format.about().name), 0).out;
            assert_eq!(sandbox.read(&file).replace("\r\n", "\n"), fresh, "{format:?}");
        }
    }
}

#[test]
fn what_the_first_release_exported_is_an_earlier_export() {
    let sandbox = project()
        .with("a.ron", include_str!("released/1/game.bundle.ron"))
        .with("a.rs", include_str!("released/1/names.rs"))
        .with("a.tags.json", "[\n  {\n    \"tag_name\": \"Gone\",\n    \"description\": \"\"\n  }\n]\n")
        .with("Fire.csv", "Name,1,3\nBolt,1,2\n")
        .with("empty.json", "");
    for file in ["a.ron", "a.rs", "a.tags.json", "Fire.csv", "empty.json"] {
        let before = sandbox.read(file);
        sandbox.run(&format!("export p -o {file}"), 0);
        assert_ne!(sandbox.read(file), before);
    }
}

#[test]
fn anything_else_is_replaced_only_by_force() {
    let exported = |format: &str| project().run(&format!("export p --format {format}"), 0).out.into_bytes();
    let unsorted = "[\n  {\n    \"tag_name\": \"B\",\n    \"description\": \"\"\n  },\n  {\n    \"tag_name\": \"A\",\n    \"description\": \"\"\n  }\n]\n";
    let files: [(&str, Vec<u8>, &str); 15] = [
        ("main.rs", "fn main() {}\n".into(), "not an earlier `rust` export"),
        ("package.json", "{\"name\": \"game\"}\n".into(), "not an earlier `json` export"),
        ("typed.json", "{\"format\": 1, \"effects\": {\"Mine\": {}}}\n".into(), "not an earlier"),
        ("was-schema.json", exported("schema"), "not an earlier"),
        ("a.schema.json", exported("json"), "not an earlier `schema` export"),
        ("a.tags.json", unsorted.into(), "not an earlier `bevy-tags` export"),
        ("level.ron", "(tiles: [1, 2])".into(), "not an earlier `ron` export"),
        ("noted.ron", [b"// Mine.\n".to_vec(), exported("ron")].concat(), "not an earlier"),
        ("saved.ron", include_bytes!("released/1/saved.bundle.ron").into(), "not an earlier"),
        ("saved.json", include_bytes!("released/1/saved.bundle.json").into(), "not an earlier"),
        ("Units.csv", "Name,Health,Armor\nWolf,80,5\n".into(), "not an earlier `unreal-curves` export"),
        ("Fire.csv", "Name,1,2,Notes\nBolt,10,14,too strong\n".into(), "not an earlier"),
        ("Fire.csv", "Name,1,2\nBolt,10,14\nNova,1,2\n".into(), "it holds the curve `Nova`"),
        ("latin.ini", b"; caf\xe9\n".into(), "not UTF-8"),
        ("notes.txt", "Buy milk".into(), "not an earlier"),
    ];
    for (file, contents, reason) in files {
        assert_needs_force(&project().with(file, contents), &format!("export p -o {file}"), file, reason);
    }
}

#[test]
fn scenarios_and_a_sheet_that_was_imported_are_not_lost() {
    let sandbox = project().with("in/Xp.csv", "Name,1,2\nXp,0,50\n");
    sandbox.run("export duel.bundle.ron -o a.json --with-scenarios", 0);
    let edited = sandbox.read("duel.bundle.ron").replace("-10", "-11");
    let sandbox = sandbox.with("duel.bundle.ron", edited);
    sandbox.run("export duel.bundle.ron -o a.json --with-scenarios", 0);
    assert_has(&sandbox.run("export p -o a.json --with-scenarios", 2).err, "it holds scenarios");
    assert_needs_force(&sandbox, "export duel.bundle.ron -o a.json", "a.json", "it holds scenarios");

    sandbox.run("import p in/Xp.csv", 0);
    let sandbox = sandbox.with("in/Xp.csv", "Name,1,2\nXp,0,60\n");
    assert_needs_force(&sandbox, "export p -o in/Xp.csv", "in/Xp.csv", "was imported from");
}

#[test]
fn a_project_s_list_never_forces() {
    let list = r#"(format: 1, exports: [(format: "rust", path: "../main.rs"), (format: "rust", path: "../names.rs")])"#;
    let sandbox = project().with("p/gasworks.ron", list).with("main.rs", "fn main() {}");
    let output = sandbox.run("export p --all", 2);
    assert_has(&output.err, "main.rs was left as it is");
    assert_eq!(output.out, "wrote ../names.rs\n");
    assert_has(&sandbox.run("export p --all --force", 2).err, "cannot be used with");
    assert_has(&sandbox.run("export p -o p/A.effect.ron --force", 2).err, "part of the project");
    assert_eq!(sandbox.read("main.rs"), "fn main() {}");
}

#[test]
fn reports_and_plots_replace_only_their_like() {
    let sandbox = Sandbox::new();
    let stronger = sandbox.read("duel.bundle.ron").replace("-10", "-12");
    let mut sandbox = sandbox.with("b.ron", stronger);
    for (file, own) in [
        ("r.md", "## Balance changes\n\nBurn is stronger. Two scenarios moved.\n"),
        ("r.html", "<!DOCTYPE html><title>Balance changes</title>"),
        ("r.json", "{\"assets\": []}"),
        ("r.txt", "Buy milk"),
    ] {
        sandbox = sandbox.with(file, own);
        assert_needs_force(&sandbox, &format!("diff duel.bundle.ron b.ron -o {file}"), file, "not an earlier report");
        for versions in ["p p", "b.ron b.ron", "b.ron duel.bundle.ron"] {
            let before = sandbox.read(file);
            sandbox.run(&format!("diff {versions} -o {file}"), 0);
            assert_ne!(sandbox.read(file), before);
        }
    }
    let sandbox = sandbox.with("logo.svg", "<svg width=\"900\" height=\"230\"></svg>");
    assert_needs_force(&sandbox, "sim duel.bundle.ron Duel --plot logo.svg", "logo.svg", "not an earlier plot");
    let before = sandbox.read("logo.svg");
    sandbox.run("sim duel.bundle.ron Duel --set Delay=0.5 --plot logo.svg", 0);
    assert_ne!(sandbox.read("logo.svg"), before);
}

const INI: &str = r#";METADATA=(Diff=true)
[/Script/GameplayTags.GameplayTagsSettings]
ImportTagsFromConfig=False
; 상태
+GameplayTagList=(Tag="State.Stun", DevComment="Old (words)") ; see the wiki
+GameplayTagList=(Tag="Old",DevComment="")
+GameplayTagList=(DevComment="Made in Unreal",Tag="Theirs")
NumBitsForContainerSize=6

[/Script/Other]
Key=Value"#;

const MERGED: &str = r#";METADATA=(Diff=true)
[/Script/GameplayTags.GameplayTagsSettings]
; Added by Gasworks: the redirect of 'Old', State.Wet
ImportTagsFromConfig=False
; 상태
+GameplayTagList=(Tag="State.Stun",DevComment="Cannot act") ; see the wiki
+GameplayTagList=(DevComment="Made in Unreal",Tag="Theirs")
+GameplayTagList=(Tag="State.Wet",DevComment="")
NumBitsForContainerSize=6
+GameplayTagRedirects=(OldTagName="Old",NewTagName="State.Wet")

[/Script/Other]
Key=Value"#;

#[test]
fn tags_go_into_an_ini_that_keeps_its_other_lines_and_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encoded in encodings {
        let sandbox = project().with("a.ini", encoded(INI));
        for force in ["", "", " --force"] {
            sandbox.run(&format!("export p -o a.ini{force}"), 0);
            assert!(fs::read(sandbox.path("a.ini")).unwrap() == encoded(MERGED), "{}", sandbox.read("a.ini"));
        }
    }
}

#[test]
fn an_ini_loses_only_the_tags_that_an_export_added() {
    let sandbox = project().with("a.ini", MERGED).with("p/Tags.tags.ron", r#"(tags: {"Theirs": ""})"#);
    sandbox.run("export p -o a.ini", 0);
    let kept: Vec<&str> = MERGED.lines().filter(|line| !line.contains("State.Wet")).collect();
    assert_eq!(sandbox.read("a.ini"), kept.join("\n"));
}

#[test]
fn an_ini_that_is_laid_out_as_an_export_keeps_its_own_tags_and_comments() {
    let ini = r#"[/Script/GameplayTags.GameplayTagsSettings]
ImportTagsFromConfig=True
+GameplayTagList=(Tag="Input.Jump",DevComment="Space")
+GameplayTagList=(Tag="Old.Through",DevComment="To the skin")
+GameplayTagList=(Tag="State.Wet",DevComment="Dripping")
"#;
    let sandbox = project().with("a.ini", ini);
    sandbox.run("export p -o a.ini", 0);
    let once = sandbox.read("a.ini");
    for line in ini.replace("Old.Through", "State.Wet.Through").lines() {
        assert_has(&once, line);
    }
    let own = "+GameplayTagList=(Tag=\"Zone\",DevComment=\"Mine\")\n";
    sandbox.run("export p -o b.ini", 0);
    let added_to = sandbox.read("b.ini") + own;
    let sandbox = sandbox.with("b.ini", &added_to);
    for (file, before) in [("a.ini", once), ("b.ini", added_to)] {
        sandbox.run(&format!("export p -o {file}"), 0);
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_project_s_list_puts_no_tags_in_an_ini_about_something_else() {
    let list = r#"(format: 1, exports: [(format: "unreal-tags", path: "../tox.ini")])"#;
    let sandbox = project().with("p/gasworks.ron", list).with("tox.ini", "[pytest]\n");
    assert_has(&sandbox.run("export p --all", 2).err, "it has no section of tags");
    assert_eq!(sandbox.read("tox.ini"), "[pytest]\n");
}

#[test]
fn tags_go_in_the_section_that_an_ini_has_for_them_or_a_new_one() {
    let list = "[/Script/GameplayTags.GameplayTagsList]\n";
    let settings = "[/Script/GameplayTags.GameplayTagsSettings]\n";
    let (comment, tag) = ("; Added by Gasworks: A\n", "GameplayTagList=(Tag=\"A\",DevComment=\"\")\n");
    for (old, new) in [
        (list.to_owned(), format!("{list}{comment}{tag}")),
        ("[Core]\nA=1".into(), format!("[Core]\nA=1\n\n{settings}{comment}ImportTagsFromConfig=True\n+{tag}")),
    ] {
        let sandbox = project().with("a.ini", old).with("p/Tags.tags.ron", r#"(tags: {"A": ""})"#);
        for _ in 0..2 {
            sandbox.run("export p -o a.ini", 0);
            assert_eq!(sandbox.read("a.ini"), new);
        }
    }
}
