//! A write happens wholly or not at all, and keeps what a file is besides its text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use gasworks_core::authoring::{AssetId, Bundle, Effect, Kind, Name, Referent, errors};
use gasworks_project::disk::transaction::Transaction;
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Disk, Document, Folder, Item, Overwrite, SaveError, problems};
use tempfile::TempDir;

use crate::cli::{Sandbox, assert_has};

/// Every folder and file, hidden ones too.
fn tree(folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Option<String>> {
    let paths = walkdir::WalkDir::new(&folder).min_depth(1).into_iter().map(|entry| entry.unwrap().into_path());
    let text = |path: &Path| fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    paths.map(|path| (path.strip_prefix(&folder).unwrap().to_owned(), text(&path))).collect()
}

fn files(folder: impl AsRef<Path>) -> Vec<String> {
    let files = tree(folder).into_iter().filter(|(_, text)| text.is_some());
    files.map(|(path, _)| path.to_str().unwrap().replace('\\', "/")).collect()
}

fn effect(name: &str) -> AssetId {
    AssetId::new(Kind::Effect, name)
}

fn rename(document: &mut Document, old: &str, new: &str) {
    let renaming = Renaming::new(Referent::Asset(effect(old)), new);
    document.rename(renaming.apply(document.project()).unwrap());
}

fn move_to(document: &mut Document, name: &str, folder: &str) {
    let item = Item { folder: Folder::parse(folder).unwrap(), ..document.project().item(&effect(name)).unwrap() };
    document.step("move", |project| project.put(item));
}

#[track_caller]
fn save(document: &mut Document) {
    let errors = document.save(Overwrite::Never);
    assert!(errors.is_empty() && !document.has_unsaved_work(), "{errors:?}");
    assert_eq!(&Disk::open(&document.disk().unwrap().path).unwrap().saved, &**document.project());
}

fn make_read_only(path: &Path) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

/// Burn, and two effects that use it.
fn family() -> Sandbox {
    Sandbox::new()
        .with("p/Burn.effect.ron", "// Hot.\n(removes: [(effect: \"Burn\")])\n")
        .with("p/Ember.effect.ron", "(parent: \"Burn\")\n")
        .with("p/fire/Spark.effect.ron", "(parent: \"Burn\")\n")
}

/// One change of each sort.
fn every_change() -> (TempDir, Transaction, BTreeMap<PathBuf, Option<String>>) {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["edited", "moved", "removed", "left", "right", "respelt"] {
        fs::write(path(name), name).unwrap();
    }
    let (before, mut transaction) = (tree(&folder), Transaction::default());
    transaction.write(&path("edited"), b"edited anew").unwrap();
    transaction.write(&path("moved"), b"moved anew").unwrap();
    transaction.rename(&path("moved"), &path("a/b/there")).unwrap();
    transaction.remove(&path("removed")).unwrap();
    transaction.create(&path("moved"), b"another").unwrap();
    transaction.create(&path("c/made"), b"made").unwrap();
    transaction.rename(&path("left"), &path("right")).unwrap();
    transaction.rename(&path("right"), &path("left")).unwrap();
    transaction.rename(&path("respelt"), &path("RESPELT")).unwrap();
    (folder, transaction, before)
}

/// Renames files, but fails the calls that `fails` picks by their number.
fn failing(fails: impl Fn(usize) -> bool) -> impl FnMut(&Path, &Path) -> io::Result<()> {
    let mut calls = 0..;
    move |from, to| if fails(calls.next().unwrap()) { Err(io::Error::other("it broke")) } else { fs::rename(from, to) }
}

#[test]
fn a_failure_at_any_step_leaves_everything_as_it_was() {
    for step in 0.. {
        let (folder, transaction, before) = every_change();
        if let Err(failure) = transaction.commit_with(failing(|call| call == step)) {
            assert_eq!((failure.error.to_string().as_str(), tree(&folder)), ("it broke", before), "step {step}");
            continue;
        }
        assert!(step >= 11, "only {step} steps were failed");
        assert_eq!(files(&folder), ["RESPELT", "a/b/there", "c/made", "edited", "left", "moved", "right"]);
        let texts = Vec::from_iter(tree(&folder).into_values().flatten());
        assert_eq!(texts, ["respelt", "moved anew", "made", "edited anew", "right", "another", "left"]);
        break;
    }
}

#[test]
fn what_is_never_committed_leaves_nothing() {
    let (folder, transaction, before) = every_change();
    drop(transaction);
    assert_eq!(tree(&folder), before);
}

#[test]
fn a_drive_that_stops_for_good_loses_no_text_and_says_so() {
    for step in 1..11 {
        let (folder, transaction, before) = every_change();
        let failure = transaction.commit_with(failing(|call| call >= step)).unwrap_err();
        assert_has(&failure.error.to_string(), "could not be put back");
        let left = Vec::from_iter(tree(&folder).into_values());
        assert!(before.values().all(|text| left.contains(text)), "step {step}: {left:?}");
    }
}

#[test]
fn a_file_that_turns_up_before_the_commit_is_not_replaced() {
    let (folder, transaction, mut before) = every_change();
    fs::write(folder.path().join("c/made"), "theirs").unwrap();
    assert_eq!(transaction.commit().unwrap_err().path, folder.path().join("c/made"));
    before.extend([("c".into(), None), ("c/made".into(), Some("theirs".into()))]);
    assert_eq!(tree(&folder), before);
}

#[test]
fn any_read_only_file_stops_the_whole_rename() {
    for file in ["Burn.effect.ron", "Ember.effect.ron", "fire/Spark.effect.ron"] {
        let sandbox = family();
        make_read_only(&sandbox.path("p").join(file));
        let before = tree(sandbox.path("p"));
        let said = sandbox.run("rename p effect Burn Blaze", 2);
        assert_has(&said.err, "effect.ron: the file is read-only");
        assert_has(&said.err, "nothing was renamed");
        assert_eq!((said.out.as_str(), tree(sandbox.path("p"))), ("", before));
    }
}

#[test]
fn a_read_only_file_or_a_missing_source_stops_the_whole_import() {
    let sandbox = Sandbox::new().with("Fire.csv", "Name,1,2\nBolt,1,2\n");
    sandbox.run("import p Fire.csv", 0);
    let sandbox = sandbox.with("Fire.csv", "Name,1,2\nBolt,1,3\n").with("Ice.csv", "Name,1,2\nShard,4,5\n");
    let before = tree(sandbox.path("p"));
    assert_has(&sandbox.run("import p Ice.csv Nowhere.csv", 2).err, "nothing was imported");
    let table = before.keys().find(|path| path.ends_with("Fire.curves.ron")).unwrap();
    make_read_only(&sandbox.path("p").join(table));
    let said = sandbox.run("import p Ice.csv Fire.csv", 2);
    assert_has(&said.err, "the file is read-only");
    assert_eq!((said.out.as_str(), tree(sandbox.path("p"))), ("", before));
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_stops_the_whole_of_each_command() {
    let long = "x".repeat(3000);
    let rows: String = (0..200).map(|row| format!("Row{row},1,2\n")).collect();
    let sandbox = family()
        .with("p/Long.effect.ron", format!("// {long}\n(parent: \"Burn\")"))
        .with("A.csv", "Name,1,2\nBolt,1,2\n")
        .with("B.csv", format!("Name,1,2\n{rows}"));
    let before = tree(sandbox.path(""));
    for line in ["rename p effect Burn Blaze", "import p A.csv B.csv", "new deep/game"] {
        // A write past the first block of a file fails, as on a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        let done = shell.args(["-c", &script, env!("CARGO_BIN_EXE_gasworks")]).current_dir(sandbox.path("")).output();
        let done = done.unwrap();
        assert_eq!(done.status.code(), Some(2), "{line}");
        assert_has(&String::from_utf8_lossy(&done.stderr), "too large");
        assert_eq!(tree(sandbox.path("")), before, "{line}");
    }
}

#[test]
fn new_leaves_nothing_if_one_file_is_in_the_way() {
    let sandbox = Sandbox::new();
    sandbox.run("new model", 0);
    for file in files(sandbox.path("model")).iter().filter(|file| *file != "gasworks.ron").step_by(9) {
        let sandbox = Sandbox::new().with(&format!("game/{file}"), "mine");
        let before = tree(sandbox.path("game"));
        assert_has(&sandbox.run("new game", 2).err, "is already there");
        assert_eq!(tree(sandbox.path("game")), before);
    }
}

#[test]
#[cfg(unix)]
fn permissions_follow_a_file_through_edits_renames_moves_and_swaps() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = family();
    let mode = |file: &str| fs::metadata(sandbox.path("p").join(file)).unwrap().permissions().mode() & 0o777;
    for (file, mode) in [("p/Burn.effect.ron", 0o600), ("p/Ember.effect.ron", 0o764)] {
        fs::set_permissions(sandbox.path(file), fs::Permissions::from_mode(mode)).unwrap();
    }
    sandbox.run("rename p effect Burn Blaze", 0);
    assert_eq!([mode("Blaze.effect.ron"), mode("Ember.effect.ron")], [0o600, 0o764]);

    let mut document = Document::open(&sandbox.path("p")).unwrap();
    for (old, new) in [("Blaze", "Other"), ("Ember", "Blaze"), ("Other", "Ember")] {
        rename(&mut document, old, new);
    }
    save(&mut document);
    assert_eq!([mode("Blaze.effect.ron"), mode("Ember.effect.ron")], [0o764, 0o600]);
    move_to(&mut document, "Ember", "ice");
    save(&mut document);
    assert_eq!(mode("ice/Ember.effect.ron"), 0o600);
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link_to_the_same_file() {
    for is_relative in [true, false] {
        let sandbox = family().with("shared/burn.txt", "(removes: [(effect: \"Burn\")])");
        let target = if is_relative { "../shared/burn.txt".into() } else { sandbox.path("shared/burn.txt") };
        fs::remove_file(sandbox.path("p/Burn.effect.ron")).unwrap();
        std::os::unix::fs::symlink(target, sandbox.path("p/Burn.effect.ron")).unwrap();
        sandbox.run("rename p effect Burn Blaze", 0);
        assert_eq!(sandbox.read("shared/burn.txt"), "(removes: [(effect: \"Blaze\")])");

        let mut document = Document::open(&sandbox.path("p")).unwrap();
        rename(&mut document, "Blaze", "Flame");
        move_to(&mut document, "Flame", "a/b");
        document.step("add", |project| project.update("Blaze".into(), |_: &mut Effect| {}));
        save(&mut document);
        assert_eq!(fs::read_link(sandbox.path("p/a/b/Flame.effect.ron")).unwrap().is_relative(), is_relative);
        assert!(!sandbox.path("p/Blaze.effect.ron").is_symlink());

        document.step("delete", |project| project.remove(&effect("Flame")));
        save(&mut document);
        assert_eq!(sandbox.read("shared/burn.txt"), "(removes: [(effect: \"Flame\")])");
    }
}

#[test]
#[cfg(unix)]
fn a_link_to_a_file_that_is_yet_to_be_made_stays_a_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("game/out.json", sandbox.path("out.json")).unwrap();
    gasworks_project::write_atomically(&sandbox.path("out.json"), "{}").unwrap();
    assert_eq!((sandbox.path("out.json").is_symlink(), sandbox.read("game/out.json").as_str()), (true, "{}"));
}

#[test]
fn a_renamed_file_keeps_its_byte_order_mark_and_line_ends() {
    let text = "\u{feff}// Hot.\r\n(\r\n    removes: [(effect: \"Burn\")],\r\n)\r\n";
    let sandbox = family().with("p/Burn.effect.ron", text);
    sandbox.run("rename p effect Burn Blaze", 0);
    assert_eq!(sandbox.read("p/Blaze.effect.ron"), text.replace("Burn", "Blaze"));
}

#[test]
fn a_checkout_with_crlf_behaves_as_one_with_lf() {
    let outcomes = ["\n", "\r\n"].map(|line_end| {
        let mut sandbox = Sandbox::new().with("in/Xp.csv", "Name,1,2\nRow,1,2\n");
        sandbox.run("new game", 0);
        sandbox.run("import game in/Xp.csv", 0);
        for (file, text) in tree(sandbox.path("")) {
            if let Some(text) = text {
                sandbox = sandbox.with(file.to_str().unwrap(), text.replace('\n', line_end));
            }
        }
        let lines = ["import game in/Xp.csv", "rename game effect Burn Blaze", "test game"];
        let said = lines.map(|line| sandbox.run(line, 0).out);
        assert_has(&said[0], "unchanged");
        (said, tree(sandbox.path("game")))
    });
    let [(said, mut expected), with_crlf] = outcomes;
    for text in expected.values_mut().flatten() {
        *text = text.replace('\n', "\r\n");
    }
    assert_eq!(with_crlf, (said, expected));
}

#[test]
fn no_two_folders_differ_only_in_case() {
    let sandbox = family();
    let mut document = Document::open(&sandbox.path("p")).unwrap();
    move_to(&mut document, "Burn", "FIRE/hot");
    save(&mut document);
    assert_eq!(document.project().folder(&effect("Burn")).to_string(), "fire/hot");

    move_to(&mut document, "Burn", "Fire/Hot");
    move_to(&mut document, "Spark", "Fire");
    save(&mut document);
    let expected = ["Ember.effect.ron", "Fire/Hot/Burn.effect.ron", "Fire/Spark.effect.ron", "gasworks.ron"];
    assert_eq!(files(sandbox.path("p")), expected);
    assert!(!tree(sandbox.path("p")).contains_key(Path::new("fire")));
}

#[test]
fn a_name_can_change_only_its_case_or_its_normal_form() {
    let sandbox = family();
    for (old, new) in [("Burn", "Caf\u{e9}"), ("Caf\u{e9}", "CAF\u{c9}"), ("CAF\u{c9}", "CAFE\u{301}")] {
        sandbox.run(&format!("rename p effect {old} {new}"), 0);
        assert_eq!(files(sandbox.path("p"))[..2], [format!("{new}.effect.ron"), "Ember.effect.ron".into()]);
    }
}

#[test]
fn no_new_name_is_one_that_windows_keeps() {
    let sandbox = family();
    let before = tree(sandbox.path(""));
    for name in ["nul", "COM1", "com¹", "LPT³", "LPT0", "CONIN$", "conout$", "end.", "a?b"] {
        assert!(Folder::parse(&format!("a/{name}")).is_err(), "{name}");
        sandbox.run(&format!("rename p effect Burn {name}"), 2);
        assert_has(&sandbox.run(&format!("new {name}/game"), 2).err, "cannot name a folder");
    }
    assert_eq!(tree(sandbox.path("")), before);
    assert!(Folder::parse("NUL .old").is_err() && Folder::parse("aux.a.b").is_err());
    assert!(Disk::create(&sandbox.path("game "), &Default::default()).is_err());
    for name in ["COM10", "Console", "Null", "Conin"] {
        assert_eq!(Name::from(name).asset_flaw(), None);
    }
    sandbox.run("new .hidden/game --empty", 0);
}

#[test]
fn a_rare_device_name_that_is_already_stored_still_runs() {
    let bundle = Bundle::from_ron(r#"(format: 1, effects: {"COM¹": (), "CONIN$": (), "LPT0": ()})"#).unwrap();
    assert!(errors(&bundle).is_empty());
}

#[test]
fn a_save_does_not_bring_back_a_file_that_was_deleted_unseen() {
    let sandbox = family();
    let mut document = Document::open(&sandbox.path("p")).unwrap();
    document.step("edit", |project| project.update("Burn".into(), |burn: &mut Effect| burn.description = "x".into()));
    fs::remove_file(sandbox.path("p/Burn.effect.ron")).unwrap();
    assert!(matches!(document.save(Overwrite::Never)[..], [SaveError::ChangedOutside(_)]));
    assert!(!sandbox.path("p/Burn.effect.ron").exists());
}

#[test]
fn save_as_takes_along_the_files_that_did_not_load() {
    let sandbox = family().with("p/fire/Bad.effect.ron", b"(description: \"caf\xe9\")");
    let mut document = Document::open(&sandbox.path("p")).unwrap();
    document.save_as(&sandbox.path("q")).unwrap();
    assert_eq!(fs::read(sandbox.path("q/fire/Bad.effect.ron")).unwrap(), b"(description: \"caf\xe9\")");
    assert!(problems(document.project()).iter().any(|problem| problem.message().contains("UTF-8")));
}
