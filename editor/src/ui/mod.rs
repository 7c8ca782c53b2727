//! The window. Views read and queue [`Intent`]s; only `app` changes anything.

mod app;
mod canvas;
mod command;
mod dialogs;
mod dock;
mod fonts;
mod forms;
mod intent;
mod lab;
mod menu;
mod plan;
mod playback;
mod selection;
mod tag_actions;
mod tag_tree;
mod theme;
mod views;
mod widgets;

pub use app::App;
use command::Command;
use intent::{Intent, View};

use crate::project::Document;

const APP_ID: &str = "gasworks";

/// Opens `document`, or else the last project, or else the starter.
pub fn run(document: Option<Document>) -> eframe::Result {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([900.0, 560.0]);
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../icon.png")).expect("the icon is a PNG");
    let options =
        eframe::NativeOptions { viewport: viewport.with_app_id(APP_ID).with_icon(icon), ..Default::default() };
    eframe::run_native(
        "Gasworks",
        options,
        Box::new(|creation| {
            let recovery =
                eframe::storage_dir(APP_ID).unwrap_or_else(|| std::env::temp_dir().join(APP_ID)).join("recovery");
            let app = App::new(&creation.egui_ctx, creation.storage, document).recovering_in(&recovery);
            fonts::add_system_fallbacks(creation.egui_ctx.clone());
            Ok(Box::new(app))
        }),
    )
}
