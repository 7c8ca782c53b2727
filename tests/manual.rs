//! The manual's commands run, its RON reads, and its links lead somewhere.
//! The programs in `docs/runtime.md` are doctests of `gasworks-bevy`.

use std::fs;
use std::path::{Path, PathBuf};

use gasworks_core::authoring::*;

use crate::cli::Sandbox;
use crate::import::uasset;

struct Page {
    file: PathBuf,
    text: String,
}

impl Page {
    fn at(file: PathBuf) -> Self {
        Self { text: fs::read_to_string(&file).unwrap(), file }
    }

    fn blocks<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a str> {
        self.text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
    }

    fn links(&self) -> impl Iterator<Item = &str> {
        let prose = self.text.split('`').step_by(2);
        prose.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
    }

    /// As GitHub makes anchors of headings.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.text.lines().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "") == anchor
        })
    }
}

fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
        .map(Page::at)
        .collect()
}

/// What a block of commands takes for granted.
fn setting(block: &str) -> Sandbox {
    let sandbox = Sandbox::new()
        .with("MyGame/Content/GE_Hit.uasset", uasset::effect("/Game/GE_Hit", Vec::new()))
        .with("MyGame/Config/DefaultGameplayTags.ini", include_bytes!("import/typed/Tags.ini"));
    for project in ["my-game", "base/my-game"] {
        if block.contains(project) && !block.contains(&format!("gasworks new {project}")) {
            sandbox.run(&format!("new {project}"), 0);
        }
    }
    sandbox
}

#[test]
fn every_command_in_the_manual_succeeds() {
    let mut count = 0;
    for page in pages() {
        for block in page.blocks("sh") {
            let sandbox = setting(block);
            for line in block.lines().filter_map(|line| line.strip_prefix("gasworks ")) {
                let words = shlex::split(line).unwrap();
                let done = sandbox.command(&words[0]).args(&words[1..]).output().unwrap();
                let error = String::from_utf8_lossy(&done.stderr);
                assert!(done.status.success(), "{}: gasworks {line}\n{error}", page.file.display());
                count += 1;
            }
        }
    }
    assert!(count > 20, "only {count} commands were found");
}

#[test]
fn every_piece_of_ron_in_the_manual_reads() {
    for page in pages() {
        for block in page.blocks("ron") {
            let error = match block.split(['(', ':']).next().unwrap() {
                "Project" => Project::from_ron(block).err(),
                "Bundle" => Bundle::from_ron(block).inspect(|bundle| assert_eq!(errors(bundle), [])).err(),
                "sweeps" | "searches" | "matchups" => Asset::from_ron(Kind::Scenario, &format!("({block})")).err(),
                other => panic!("{}: what kind of file starts with {other}?", page.file.display()),
            };
            assert_eq!(error, None, "{}", page.file.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_lists_every_page() {
    let pages = pages();
    let (readme, docs) = pages.split_last().unwrap();
    for page in &pages {
        for link in page.links().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.file.clone() } else { page.file.with_file_name(file) };
            assert!(
                file.exists() && (anchor.is_empty() || Page::at(file).has_anchor(anchor)),
                "{}: {link}",
                page.file.display()
            );
        }
    }
    for page in docs {
        assert!(readme.links().any(|link| page.file.ends_with(link)), "{}", page.file.display());
    }
}
