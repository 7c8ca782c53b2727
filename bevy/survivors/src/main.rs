//! `survivors BUNDLE` plays an export of the `survivors` example, and follows it as it is exported again.

mod window;

use std::path::PathBuf;

use bevy::prelude::*;
use gasworks_survivors::SurvivorsPlugin;

fn main() -> AppExit {
    let bundle = std::env::args_os().nth(1).and_then(|path| PathBuf::from(path).canonicalize().ok());
    let Some((folder, name)) = bundle.as_ref().and_then(|bundle| bundle.parent().zip(bundle.file_name())) else {
        eprintln!("Name a bundle that exists: survivors path/to/game.bundle.ron");
        return AppExit::error();
    };
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
    let window = Window { title: "Survivors".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(assets).set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(SurvivorsPlugin { bundle: name.display().to_string(), folder: folder.into() })
        .add_plugins(window::plugin)
        .run()
}
