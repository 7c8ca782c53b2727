//! The Sensitivity page: the numbers that move a metric most, as bars.

use egui::{Align2, Rect, Ui, pos2};
use egui_phosphor::regular as icon;
use gasworks_analysis::balance::{Findings, Influence, Judgement, NUDGE, Ranking, Summary};
use gasworks_analysis::report::{counted, number, rounded};
use gasworks_core::authoring::Severity;
use intents::plan::{Page, Plan};
use intents::{Intent, View};
use widgets::theme;

use super::sheet::{self, Line};

const LABEL_ROOM: f32 = 64.0;

pub fn show(ui: &mut Ui, view: &View, plan: &Plan) {
    let Some((Findings::Sensitivity(Ranking { influences, unknown, .. }), metric)) =
        super::results::findings(ui, view).zip(plan.metric(&view.project.bundle))
    else {
        return;
    };
    let (palette, percent) = (view.palette, number(NUDGE * 100.0));
    let cause = "Some runs did not finish, or gave no value. A longer duration may settle it.";
    if influences.is_empty() && *unknown > 0 {
        return widgets::empty_state(ui, icon::HOURGLASS, &format!("What moves {metric} is not known"), cause, |_| {});
    } else if influences.is_empty() {
        let advice = format!("No number changes it when it is moved by {percent}%.");
        return widgets::empty_state(ui, icon::EQUALS, &format!("Nothing moves {metric}"), &advice, |_| {});
    } else if *unknown > 0 {
        let text = format!("{} cannot be ranked. {cause}", counted(*unknown, "more number"));
        widgets::note(ui, palette.severity(Severity::Warning), &text);
    }
    let widths = [70.0, 84.0, (ui.available_width() * 0.5).min(900.0)];
    let hues = [palette.hues[5], palette.hues[1]];
    let heading = Line::heading(&format!("What {percent}% more or less of a number does to {metric}"), ["Now"])
        .show(ui, &widths)
        .rect;
    for (side, words) in [format!("▼ {percent}% less"), format!("▲ {percent}% more")].into_iter().enumerate() {
        let at = pos2(heading.right() - widths[2] / 2.0 + [-8.0, 8.0][side], heading.center().y);
        ui.painter().text(at, [Align2::RIGHT_CENTER, Align2::LEFT_CENTER][side], words, theme::small(), hues[side]);
    }
    let largest = influences
        .iter()
        .flat_map(|influence| influence.changes.iter().flatten())
        .map(|change| change.mean.abs())
        .fold(0.0, f64::max);
    sheet::lines(ui, |ui| {
        for Influence { knob, value, changes, judgement } in influences {
            let doubt = match judgement {
                Judgement::Noise => "noise",
                Judgement::Unknown => "not known",
                Judgement::Same | Judgement::Moved => "",
            };
            let words = knob.words();
            let line = Line {
                is_link: true,
                figures: vec![(number(*value), None), (doubt.into(), Some(palette.label))],
                ..Line::new(&words, [""; 0])
            };
            let response = line.show(ui, &widths);
            let room = response.rect.with_min_x(response.rect.right() - widths[2]);
            ui.painter().vline(room.center().x, room.y_range(), (1.0, palette.line));
            let is_one_sided = changes.iter().flatten().map(|change| change.mean).product::<f64>() > 0.0;
            for (side, Summary { mean, bound, .. }) in changes
                .iter()
                .enumerate()
                .filter_map(|(side, change)| Some((side, change.filter(|change| change.mean != 0.0)?)))
            {
                let end = room.center().x + (mean / largest) as f32 * (room.width() / 2.0 - LABEL_ROOM);
                let lane = if is_one_sided {
                    <[Rect; 2]>::from(room.split_top_bottom_at_fraction(0.5))[side].shrink(1.5)
                } else {
                    room.shrink(4.0)
                };
                let bar = Rect::from_two_pos(pos2(room.center().x, lane.top()), pos2(end, lane.bottom()));
                ui.painter().rect_filled(
                    bar,
                    2.0,
                    hues[side].gamma_multiply(if doubt.is_empty() { 0.8 } else { 0.35 }),
                );
                let (align, aside) = if mean < 0.0 { (Align2::RIGHT_CENTER, -4.0) } else { (Align2::LEFT_CENTER, 4.0) };
                let sign = if mean < 0.0 { '−' } else { '+' };
                let text = format!("{} {}{sign}{}", ["▼", "▲"][side], bound.sign(), rounded(mean.abs()));
                ui.painter().text(pos2(end + aside, lane.center().y), align, text, theme::small(), palette.label);
            }
            widgets::context_menu(&response, |ui| {
                for (page, words) in [(Page::Sweep, "Sweep this"), (Page::Solve, "Solve for this")] {
                    ui.button(words).clicked().then(|| view.ask(Intent::Study(page, knob.clone())));
                }
            });
            let said = |change: &Option<Summary>| change.map_or("not known".to_owned(), |change| change.signed());
            let help = format!(
                "{percent}% less: {}\n{percent}% more: {}\nClick to go to it, or right-click to sweep it",
                said(&changes[0]),
                said(&changes[1])
            );
            if response.on_hover_text_at_pointer(help).clicked() {
                view.ask(Intent::Reveal(knob.asset.clone(), knob.path.clone()));
            }
        }
    });
}
