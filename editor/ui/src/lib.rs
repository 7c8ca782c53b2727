//! The window's shell: menus, dialogs and the dock around the views, and the app, which alone changes anything.

mod app;
mod crashes;
mod dialogs;
mod dock;
mod launch;
mod menu;

pub use app::App;
pub use launch::run;
