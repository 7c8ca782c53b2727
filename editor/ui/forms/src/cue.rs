//! The cue form.

use egui::Ui;
use gasworks_core::authoring::*;

use crate::{Field, Form, Section, values};

pub fn form(form: &mut Form, ui: &mut Ui, cue: &mut Cue) {
    let Cue { description, allow, data, tag, kind } = cue;
    let help = "It plays for this tag, and for any under it that has no cue of its own.";
    form.plain(ui, Section::new(Field("tag", "Plays for", help)), tag, Form::reference);
    form.plain(
        ui,
        Section::new(Field("kind", "Kind", "For the game: whether it plays once, or for as long as its effect is on.")),
        kind,
        Form::choice,
    );
    form.plain(ui, Section::new(values::DESCRIPTION), description, Form::paragraph);
    let section =
        Section::new(Field("data", "Game data", "What the game plays, such as a sound's or a particle system's path."));
    let add = |form: &mut Form, ui: &mut Ui, data: &mut _| form.add_named(ui, data, "entry");
    form.list_part(ui, section, &gasworks_analysis::report::listed(data.names(), "and"), data, add, Form::game_data);
    form.plain(ui, Section::new(values::ALLOW), allow, Form::allowed_warnings);
}
