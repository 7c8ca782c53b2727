//! A calculation as text, beside its graph.

use egui::Ui;
use gasworks_core::authoring::AssetId;
use intents::View;

pub fn show(_: &mut Ui, _: &View, _: &AssetId) {}
