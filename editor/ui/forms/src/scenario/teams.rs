//! The colours that teams have in the roster, on the stage and on the timeline.

use egui::Color32;
use gasworks_core::authoring::Name;
use widgets::theme::Palette;

/// A team that is called after a colour has that hue.
const TEAM_HUES: [(&str, usize); 9] = [
    ("blue", 5),
    ("orange", 1),
    ("green", 3),
    ("purple", 6),
    ("yellow", 2),
    ("teal", 4),
    ("pink", 7),
    ("red", 0),
    ("violet", 6),
];

/// For each side, by its team. Those that name no colour take what is left, in turn.
pub fn side_colors(palette: &Palette, teams: &[Option<Name>]) -> Vec<Color32> {
    let named = |team: &Option<Name>| {
        let key = team.as_ref()?.key();
        TEAM_HUES.iter().find(|(word, _)| key.starts_with(word)).map(|(_, hue)| *hue)
    };
    let taken: Vec<usize> = teams.iter().filter_map(named).collect();
    let mut left = TEAM_HUES[..8].iter().map(|(_, hue)| *hue).filter(|hue| !taken.contains(hue)).cycle();
    teams.iter().map(|team| palette.hues[named(team).or_else(|| left.next()).unwrap_or(0)]).collect()
}
