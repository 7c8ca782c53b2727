//! An ability on a time axis.

use egui::Ui;
use gasworks_core::authoring::AssetId;
use intents::View;

pub fn show(_: &mut Ui, _: &View, _: &AssetId) {}
