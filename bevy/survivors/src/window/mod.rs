//! What the player sees and touches.

mod hotbar;
mod hud;
mod input;
mod scene;

use bevy::prelude::*;
use gasworks_bevy::GasworksSystems;

const LAMP: Color = Color::srgb(1.0, 0.78, 0.35);
const BLOOD: Color = Color::srgb(0.86, 0.29, 0.3);
const INK: Color = Color::srgb(0.92, 0.93, 0.96);
const FAINT: Color = Color::srgb(0.62, 0.66, 0.74);
const PANEL: Color = Color::srgba(0.06, 0.07, 0.1, 0.92);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.03, 0.035, 0.05)))
        .add_systems(Startup, (scene::build, hud::build, hotbar::build))
        .add_systems(RunFixedMainLoop, input::read.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(Update, (scene::fade, scene::show_areas, scene::show_health, hud::status, hud::notices))
        .add_systems(Update, (hotbar::slots, hotbar::buffs, hotbar::tooltip))
        .add_systems(
            PostUpdate,
            (scene::dress_actors, scene::follow).after(GasworksSystems::Publish).before(TransformSystems::Propagate),
        )
        .add_observer(scene::dress_projectile)
        .add_observer(scene::flash);
}

fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color))
}

fn panel(node: Node) -> impl Bundle {
    let node = Node { border: UiRect::all(px(1)), border_radius: BorderRadius::all(px(5)), ..node };
    (node, BackgroundColor(PANEL), BorderColor::all(FAINT.with_alpha(0.25)))
}

/// Laying text out is dear, so it is touched only when it differs.
fn say(text: &mut Mut<Text>, words: impl Into<String>) {
    text.reborrow().map_unchanged(|text| &mut text.0).set_if_neq(words.into());
}
