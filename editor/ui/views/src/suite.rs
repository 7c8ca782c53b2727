//! Every scenario's expectations, checked again after each edit.

use egui::{Align, Layout, Response, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Checked;
use gasworks_analysis::report::{capitalised, counted};
use gasworks_core::authoring::Kind;
use intents::{Command, Intent, View};
use widgets::Row;

pub fn show(ui: &mut Ui, view: &View) {
    let (palette, suite) = (view.palette, view.suite);
    if suite.results.is_empty() {
        let advice = "Right-click a curve to expect its value. Every scenario is then run after each edit.";
        return widgets::empty_state(ui, icon::CHECKS, "No scenarios yet", advice, |ui| {
            if widgets::primary_button(ui, "New scenario", true).clicked() {
                view.run(Command::New(Kind::Scenario));
            }
        });
    }
    let is_broken = |checked: &Checked| !checked.failures.is_empty() && suite.have_passed.contains(&checked.scenario);
    let mut results: Vec<&Checked> = suite.results.iter().collect();
    results.sort_by_key(|checked| (checked.failures.is_empty(), !is_broken(checked)));
    let rows: Vec<_> = results
        .iter()
        .flat_map(|checked| {
            [None].into_iter().chain(checked.failures.iter().take(20).map(Some)).map(move |failure| (*checked, failure))
        })
        .collect();
    let failed = results.iter().filter(|checked| !checked.failures.is_empty()).count();
    egui::Frame::NONE.inner_margin(6.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            widgets::strong(ui, &format!("  {} passed, {failed} failed", results.len() - failed));
            let count = results.iter().map(|checked| checked.new_values.len()).sum();
            if count > 0 && accept_button(ui, &format!("Accept {}", counted(count, "new value"))).clicked() {
                view.run(Command::AcceptResults);
            }
        });
        widgets::rows(ui, rows.len(), None, |ui, index| match rows[index] {
            (checked, None) => {
                let (icon, state) = match checked.failures.len() {
                    0 => ((icon::CHECK_CIRCLE, palette.good), counted(checked.expectations, "expectation")),
                    _ if is_broken(checked) => ((icon::X_CIRCLE, palette.error), "broken by an edit".into()),
                    _ => ((icon::X_CIRCLE, palette.error), "fails".into()),
                };
                let name = format!("{}: {state}", checked.scenario.name);
                let row = Row {
                    icon: Some(icon),
                    detail: &state,
                    name: Some(&name),
                    ..Row::flat(checked.scenario.name.as_str())
                }
                .show(ui);
                if row.is_chosen() {
                    view.ask(Intent::Watch(checked.scenario.clone()));
                }
                if !checked.new_values.is_empty() {
                    let end = UiBuilder::new().max_rect(row.response.rect).layout(Layout::right_to_left(Align::Center));
                    let accept = accept_button(&mut ui.new_child(end), "Accept");
                    if widgets::named(accept, &format!("Accept in {}", checked.scenario.name)).clicked() {
                        view.ask(Intent::Accept(checked.scenario.clone()));
                    }
                }
            }
            (_, Some((words, asset, path))) => {
                if (Row { depth: 1, ..Row::new(&capitalised(&widgets::prose(words))) }).show(ui).is_chosen() {
                    view.ask(Intent::Reveal(asset.clone(), path.clone()));
                }
            }
        });
    });
}

fn accept_button(ui: &mut Ui, text: &str) -> Response {
    let help = "After a change that you meant: expect the values that there are now. Bounds and conditions stay.";
    widgets::quiet_button(ui, icon::CHECK, text).on_hover_text(help)
}
