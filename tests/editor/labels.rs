//! What is painted in a small window: no word is cut in two, and no number runs on.

use std::collections::BTreeSet;

use egui::{Galley, Key, Shape};
use gasworks_project::{Document, Example};

use super::window::Window;

const SMALL: [f32; 2] = [1280.0, 720.0];

/// Where egui itself has cut it, between two letters of a word.
fn is_cut_in_a_word(galley: &Galley) -> bool {
    let shown: usize = galley.rows.iter().map(|row| row.char_count_including_newline().0).sum();
    let mut round_the_cut = galley.text().chars().skip(shown.saturating_sub(2));
    let letters = round_the_cut.next().zip(round_the_cut.next());
    galley.elided && letters.is_some_and(|(last, next)| last.is_alphabetic() && next.is_lowercase())
}

/// Five digits that matter or more, of which some are decimals.
fn has_noise(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_digit() && letter != '.').any(|number| {
        let Some((_, decimals)) = number.split_once('.') else { return false };
        decimals.trim_end_matches('.').len() >= 3 && number.replace('.', "").trim_start_matches('0').len() >= 5
    })
}

fn gather(shape: &Shape, blemishes: &mut Vec<String>) {
    match shape {
        Shape::Vec(shapes) => {
            for shape in shapes {
                gather(shape, blemishes);
            }
        }
        Shape::Text(text) if is_cut_in_a_word(&text.galley) => blemishes.push(format!("cut: {}", text.galley.text())),
        Shape::Text(text) if has_noise(text.galley.text()) => blemishes.push(format!("digits: {}", text.galley.text())),
        _ => {}
    }
}

/// Opens each asset, and each of the panels with it.
fn blemishes(document: Option<Document>, assets: &[&str]) -> BTreeSet<String> {
    let (mut window, mut found) = (Window::sized(SMALL, document), BTreeSet::new());
    let mut look = |window: &Window, place: &str| {
        let mut here = Vec::new();
        for clipped in &window.harness.output().shapes {
            gather(&clipped.shape, &mut here);
        }
        found.extend(here.into_iter().map(|blemish| format!("{place}, {blemish}")));
    };
    for asset in assets {
        window.open(asset);
        look(&window, asset);
        for panels in [["Preview", "State"], ["Log", "Setup"]] {
            for panel in panels {
                window.command(panel);
            }
            look(&window, asset);
        }
        window.command("Show as a form");
        window.command("Reset this workspace");
        look(&window, asset);
    }
    window.ctrl(Key::B);
    for page in ["Odds", "Breakdown", "Matchups", "Builds"] {
        window.click(page);
        look(&window, page);
    }
    for tool in ["Tables", "Relationships"] {
        window.command(tool);
        look(&window, tool);
    }
    found
}

#[test]
fn the_starter_reads_whole() {
    let found =
        blemishes(None, &["Poison", "Slash", "Meteor", "WeaponHit", "Mitigation", "Ogre", "SwordCombo", "Duel"]);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_example_game_reads_whole() {
    let found =
        blemishes(Some(Document::of_example(Example::Moba)), &[Example::Moba.main_fight().name.as_str(), "Shopping"]);
    assert!(found.is_empty(), "{found:#?}");
}
