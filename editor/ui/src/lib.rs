//! The window. Views read and queue [`Intent`]s; only `app` changes anything.

mod app;
mod canvas;
mod command;
mod crashes;
mod dialogs;
mod dock;
mod fonts;
mod forms;
mod intent;
mod lab;
mod launch;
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
pub use launch::run;
