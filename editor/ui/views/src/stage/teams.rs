//! The colour of an actor's team.

use gasworks_analysis::report::Recording;
use gasworks_core::authoring::ActorId;
use widgets::theme::Palette;

/// Allies share one.
pub fn team_color(palette: &Palette, recording: &Recording, actor: ActorId) -> egui::Color32 {
    let (simulation, leader) = (&recording.simulation, recording.simulation.leader(actor));
    let earlier = simulation
        .actors()
        .take_while(|other| *other != leader)
        .take(64)
        .filter(|&other| simulation.leader(other) == other);
    palette.hues[[5, 1, 3, 6, 2, 4, 7, 0][earlier.count() % 8]]
}
