//! The menu that every row of the timeline has.

use egui::{Pos2, Response, Ui};
use gasworks_analysis::report::number;
use gasworks_core::authoring::{Expectation, Name, Time};
use intents::View;

use super::PICTURE;
use super::axis::Axis;
use super::steps::Script;
use crate::fight::expecting;

/// What the row shows at a time, if it shows a value.
pub type Expected<'a> = Option<&'a dyn Fn(Time) -> Option<Expectation>>;

/// `actor` is whose row it is.
pub fn show(ui: &Ui, view: &View, axis: &Axis, row: &Response, actor: Option<&Name>, expected: Expected) {
    let id = row.id.with("menu");
    if row.secondary_clicked()
        && let Some(pointer) = row.interact_pointer_pos()
    {
        let time = axis.pointed_time(view, pointer.x);
        let expected = expected.and_then(|expected| expected(Time::from_seconds(time)));
        ui.data_mut(|data| data.insert_temp(id, (pointer, time, expected)));
    }
    widgets::context_menu(row, |ui| {
        let Some((pointer, time, offered)) = ui.data(|data| data.get_temp::<(Pos2, f64, Option<Expectation>)>(id))
        else {
            return ui.close();
        };
        if expected.is_some() {
            expecting::item(ui, view, expecting::LABEL, offered);
        }
        if let Some((script, actor)) = Script::on_timeline(view).zip(actor)
            && script.scenario.actors.find(actor).is_some()
            && widgets::explained_item(ui, "Add a step…", &format!("for {actor}, at {} s", number(time)), false)
                .clicked()
        {
            Script::ask_for_step(ui, actor, time, pointer);
        }
        PICTURE.item(ui);
    });
}
