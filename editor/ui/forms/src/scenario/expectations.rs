//! A scenario's expectations, each with its verdict.

use egui::Ui;
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::expecting;
use gasworks_core::authoring::*;

use crate::{Field, Form};

/// That the health which moves most ends as it does now.
pub(super) fn first_guess(form: &Form) -> Expectation {
    let fallback = || Expectation { that: "time".into(), ..Expectation::default() };
    let Some(Outcome { recording, timeline, .. }) = form.view.outcome_of(&form.asset) else {
        return fallback();
    };
    let named = timeline.curves.iter().filter_map(|curve| Some((curve, expecting::of_curve(recording, curve, None)?)));
    let best = named.max_by_key(|(curve, _)| (recording.is_health(&curve.attribute), curve.points.len()));
    best.map_or_else(fallback, |(_, expected)| expected)
}

pub(super) fn cards(form: &mut Form, ui: &mut Ui, expected: &mut Vec<Expectation>) {
    let verdicts =
        form.view.outcome_of(&form.asset).map(|outcome| &outcome.recording.run.expectations[..]).unwrap_or_default();
    let (mut verdicts, palette) = (verdicts.iter(), form.view.palette);
    form.cards(ui, expected, "expectation", |form, ui, expectation| {
        let verdict = verdicts.next();
        let lead = |form: &mut Form, ui: &mut Ui, expectation: &mut Expectation| {
            let (glyph, color, words) = match verdict {
                Some(verdict) if verdict.passed => (icon::CHECK_CIRCLE, palette.good, "It is met"),
                Some(_) => (icon::X_CIRCLE, palette.error, "It is not met"),
                None => (icon::CIRCLE, palette.label, "This scenario is not in the preview"),
            };
            ui.colored_label(color, glyph).on_hover_text(words);
            form.inline(
                ui,
                "at",
                "Time of the expectation",
                &mut expectation.at,
                Form::optional("At the end", Number(1.0), |form, ui, at| {
                    form.number(ui, at);
                    widgets::subdued(ui, "s");
                }),
            );
        };
        let first = Number(
            verdict.and_then(|verdict| verdict.actual.value()).map_or(0.0, |actual| (actual * 1e6).round() / 1e6),
        );
        let main = |form: &mut Form, ui: &mut Ui, Expectation { that, is, at_least, at_most, .. }: &mut Expectation| {
            let count = [&*is, &*at_least, &*at_most].into_iter().flatten().count();
            form.reserving(count.max(1) as f32 * 130.0, |form| {
                form.inline(ui, "that", "Expected formula", that, Form::formula)
            });
            if count == 0 {
                form.inline(ui, "is", "Expected value", is, Form::optional("should be true", first, Form::number));
                return;
            }
            let limits = [("is", is), ("at_least", at_least), ("at_most", at_most)];
            for (key, limit) in limits.into_iter().filter_map(|(key, limit)| Some((key, limit.as_mut()?))) {
                widgets::subdued(ui, if key == "is" { "should be".to_owned() } else { key.replace('_', " ") });
                form.inline(ui, key, "Expected value", limit, Form::number);
            }
        };
        form.item(
            ui,
            expectation,
            false,
            lead,
            main,
            |form, ui, Expectation { at: _, that: _, is, within, at_least, at_most }| {
                form.field(
                    ui,
                    Field("is", "Should be", "With none of these set, the formula has to be true."),
                    is,
                    Form::optional("Anything", first, Form::number),
                );
                form.field(ui, Field("within", "Give or take", "How far from that it may be."), within, Form::number);
                form.field(
                    ui,
                    Field("at_least", "At least", "The lowest value that passes."),
                    at_least,
                    Form::optional("No limit", first, Form::number),
                );
                form.field(
                    ui,
                    Field("at_most", "At most", "The highest value that passes."),
                    at_most,
                    Form::optional("No limit", first, Form::number),
                );
            },
        )
    });
}
