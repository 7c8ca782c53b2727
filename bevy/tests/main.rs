//! The plugin in an app that depends on `bevy` itself, with its files in memory.

mod actors;
mod commands;
mod components;
mod game;
mod loading;
mod places;
mod time;

#[test]
fn the_manual_shows_the_bundle_that_its_code_runs_on() {
    assert!(include_str!("../../docs/runtime.md").contains(include_str!("../assets/game.bundle.ron")));
}
