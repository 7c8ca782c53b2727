//! The previewed hit of a calculation: which it is, stepping to another, and what each node came to in it.

use std::sync::Arc;

use egui::{Id, Key, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::flows::hits::{ActionOutcome, Hit, HitValues, hit_at, hits};
use gasworks_analysis::report::{number, rounded, value_range};
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::Part;
use intents::View;
use intents::playback::Control;

use super::canvas_id;

pub struct Previewed<'a> {
    view: &'a View<'a>,
    asset: AssetId,
    hits: Arc<Vec<Hit>>,
    /// The one on show, with its values.
    shown: Option<(usize, Arc<HitValues>)>,
}

/// Where the hit that was stepped to is kept, since the playhead cannot tell those of one instant apart.
fn choice_id(asset: &AssetId) -> Id {
    canvas_id(asset).with("chosen hit")
}

impl<'a> Previewed<'a> {
    /// The latest hit at the playhead.
    pub fn new(ctx: &egui::Context, view: &'a View<'a>, asset: &AssetId) -> Self {
        let mut previewed = Self { view, asset: asset.clone(), hits: Arc::default(), shown: None };
        let Some(recording) = view.outcome().map(|outcome| &outcome.recording) else { return previewed };
        let run = (widgets::Same(recording.clone()), asset.clone());
        let hits = widgets::memoised(ctx, Id::new("hits"), run.clone(), || hits(recording, asset));
        let latest = hit_at(&hits, view.playback.time.map(Time::from_seconds));
        let Some(time) = hits.get(latest).map(|hit| hit.time) else { return previewed };
        let chosen = ctx.data(|data| data.get_temp::<usize>(choice_id(asset)));
        let index = chosen.filter(|chosen| hits.get(*chosen).is_some_and(|hit| hit.time == time)).unwrap_or(latest);
        let values = || HitValues::new(recording, asset, &hits[index]);
        previewed.shown = Some((index, widgets::memoised(ctx, Id::new("hit values"), (run, index), values)));
        previewed.hits = hits;
        previewed
    }

    /// In this hit. Where the trace keeps no hits, over the whole preview.
    pub fn value(&self, part: &Part) -> Option<Samples> {
        let outcome = self.view.outcome()?;
        let overall = match part {
            Part::Step(_) | Part::Result => outcome.values.get(&(self.asset.clone(), part.path()?)).copied(),
            _ => outcome.probed.get(&(self.asset.clone(), part.key())).copied(),
        };
        let Some((_, values)) = &self.shown else { return overall };
        let exact = values.of(part).map(|value| Samples { least: value, most: value });
        exact.or(overall.filter(|overall| overall.least == overall.most))
    }

    /// "= 12.5", or what an action did.
    pub fn words(&self, part: &Part) -> String {
        let &Part::Action(index) = part else { return self.value(part).map(equals).unwrap_or_default() };
        match self.shown.as_ref().and_then(|(_, values)| values.of_action(index)) {
            Some(ActionOutcome::Amount(amount)) => format!("= {}", rounded(amount)),
            Some(ActionOutcome::Ran) => "ran".to_owned(),
            Some(ActionOutcome::Nothing) => "no effect".to_owned(),
            None => String::new(),
        }
    }

    /// With all its digits.
    pub fn in_full(&self, part: &Part) -> Option<String> {
        let value = self.value(part)?;
        Some(if value.least == value.most { value.least.to_string() } else { value_range(value, number) })
    }

    /// Says which hit is on show, between buttons that go to its neighbours and take the playhead along.
    pub fn stepper(&self, ui: &mut Ui, takes_keys: bool) {
        let (Some((index, _)), Some(outcome)) = (&self.shown, self.view.outcome()) else { return };
        let (hit, count) = (&self.hits[*index], self.hits.len());
        let step = |ui: &mut Ui, to: Option<usize>, glyph, name: &str, key: Key| {
            if count < 2 {
                return;
            }
            let to = to.filter(|to| *to < count);
            let button =
                ui.add_enabled_ui(to.is_some(), |ui| widgets::glyph_button(ui, glyph, self.view.palette.label));
            let button = widgets::named(button.inner, name).on_hover_text(format!("{name} ({})", key.symbol_or_name()));
            if let Some(to) = to
                && (button.clicked() || (takes_keys && widgets::is_pressed(ui, key)))
            {
                ui.data_mut(|data| data.insert_temp(choice_id(&self.asset), to));
                self.view.control(Control::Seek(self.hits[to].time.seconds()));
            }
        };
        step(ui, index.checked_sub(1), icon::CARET_LEFT, "Previous hit", Key::OpenBracket);
        step(ui, Some(index + 1), icon::CARET_RIGHT, "Next hit", Key::CloseBracket);
        let which = if count < 2 { "The hit".to_owned() } else { format!("Hit {} of {count},", index + 1) };
        let (time, target) = (rounded(hit.time.seconds()), outcome.recording.actor(hit.target));
        widgets::subdued(ui, format!("{which} at {time} s on {target}")).on_hover_text(
            "The values are those of the latest hit at the playhead. The preview's setup can apply it more often.",
        );
    }
}

fn equals(value: Samples) -> String {
    let (least, most) = (rounded(value.least), rounded(value.most));
    if least == most { format!("= {least}") } else { format!("= {least} to {most}") }
}
