//! An effect's duration and period, in seconds or in turns.

use egui::Ui;
use gasworks_analysis::report::amount;
use gasworks_core::authoring::*;
use gasworks_project::edit::live::without_live;
use gasworks_project::edit::ranks::Ranks;
use gasworks_project::edit::turns::turn_unit;

use crate::{Field, Form};

#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Instant,
    Timed,
    Turns,
    Infinite,
}

impl Policy {
    fn of(duration: &Duration) -> Self {
        match duration {
            Duration::Instant => Self::Instant,
            Duration::Seconds(_) => Self::Timed,
            Duration::Events { .. } => Self::Turns,
            Duration::Infinite => Self::Infinite,
        }
    }
}

/// "5 s", "3 turns", "8 / 7 / 6 s".
pub fn duration_summary(duration: &Duration) -> String {
    match duration {
        Duration::Instant => "instant".to_owned(),
        Duration::Infinite => "until removed".to_owned(),
        Duration::Seconds(seconds) => format!("{} s", amount(&without_live(seconds))),
        Duration::Events { tag, count } => format!("{} {}", amount(count), turn_unit(tag, count)),
    }
}

impl Form<'_> {
    /// The project's tag for a turn, which this edit declares if need be.
    pub fn turn_tag(&mut self) -> Tag {
        let tag = self.view.project.turn_tag();
        let declared = tag.clone();
        self.creations.push(Box::new(move |project| project.declare_tag(&declared)));
        tag
    }

    pub fn duration(&mut self, ui: &mut Ui, duration: &mut Duration) {
        let options = [
            (Policy::Instant, "Instant", "Changes base values, once"),
            (Policy::Timed, "Timed", "Lasts for some seconds"),
            (Policy::Turns, "Turns", "Lasts for some turns, or other events"),
            (Policy::Infinite, "Infinite", "Lasts until it is removed"),
        ];
        let mut chosen = Policy::of(duration);
        widgets::named(widgets::choice(ui, &mut chosen, &options), "Duration policy");
        match duration {
            Duration::Instant | Duration::Infinite => {}
            Duration::Seconds(seconds) => self.live_seconds(ui, seconds),
            Duration::Events { tag, count } => {
                let (unit, room) = (turn_unit(tag, count), widgets::text_width(ui, tag.as_str()) + 140.0);
                self.reserving(room, |form| form.at("count", |form| form.formula_in(ui, count, &unit, true)));
                widgets::subdued(ui, "counted at")
                    .on_hover_text("Each such event that reaches the target counts it down.");
                self.inline(ui, "tag", "Duration event", tag, Self::reference);
            }
        }
        if chosen != Policy::of(duration) {
            // A row of ranks is too much typing to lose to a change of unit.
            let ranks = duration.length().and_then(|length| Ranks::of(&without_live(length)));
            let length = |usual: f64| ranks.map_or(usual.into(), |ranks| ranks.formula());
            *duration = match chosen {
                Policy::Instant => Duration::Instant,
                Policy::Timed => Duration::Seconds(length(5.0)),
                Policy::Turns => Duration::Events { tag: self.turn_tag(), count: length(3.0) },
                Policy::Infinite => Duration::Infinite,
            };
        }
    }

    pub fn period_head(&mut self, ui: &mut Ui, period: &mut Option<Period>, duration: &Duration, is_open: bool) {
        let Some(period) = period else {
            widgets::subdued(ui, "None");
            return;
        };
        let options = [
            (Some(false), "Every", "So many seconds"),
            (Some(true), "At each", "Turn, or other event that reaches the target"),
        ];
        // A file may give both or neither, which a choice then mends.
        let is_on_event = (period.on.is_some() != period.seconds.is_some()).then_some(period.on.is_some());
        let mut chosen = is_on_event;
        widgets::named(widgets::choice(ui, &mut chosen, &options), "Period kind");
        let mut also = Vec::new();
        also.extend((period.execute_on_application && !is_open).then_some("on application"));
        also.extend((period.partial && !is_open).then_some("in part at the end"));
        let also = (!also.is_empty()).then(|| format!("and {}", also.join(", and ")));
        if let Some(seconds) = &mut period.seconds {
            let room = also.as_ref().map_or(0.0, |also| widgets::text_width(ui, also) + 6.0);
            // In a narrow panel the words go under the formula instead.
            let room = if ui.available_size_before_wrap().x > room + 340.0 { room } else { 0.0 };
            self.reserving(room, |form| form.inline(ui, "seconds", "Period", seconds, Self::live_seconds));
        }
        if let Some(tag) = &mut period.on {
            self.inline(ui, "on", "Period event", tag, Self::reference);
        }
        if let Some(also) = also {
            widgets::subdued(ui, also);
        }
        if chosen == is_on_event {
            return;
        }
        *period = if chosen == Some(true) {
            let on = period.on.clone().unwrap_or_else(|| match duration {
                Duration::Events { tag, .. } => tag.clone(),
                _ => self.turn_tag(),
            });
            Period { on_uninhibit: period.on_uninhibit, ..period_on(on) }
        } else {
            Period { seconds: period.seconds.clone().or(Some(Formula::ONE)), on: None, ..period.clone() }
        };
    }

    pub fn period(&mut self, ui: &mut Ui, period: &mut Option<Period>, duration: &Duration) {
        let Some(Period { seconds, on: _, partial, execute_on_application, on_uninhibit }) = period else { return };
        let help = "Ticks at once too, instead of only after the first period.";
        self.field(
            ui,
            Field("execute_on_application", "Tick on application", help),
            execute_on_application,
            Self::flag,
        );
        if *partial || (seconds.is_some() && matches!(duration, Duration::Seconds(_))) {
            let help =
                "If it runs out between two ticks, it ticks once more for the share of the period that has passed.";
            self.field(ui, Field("partial", "End on a part tick", help), partial, Self::flag);
        }
        let help = "What happens to the ticks when the effect stops being inhibited.";
        self.field(ui, Field("on_uninhibit", "When it resumes", help), on_uninhibit, Self::choice);
    }
}

/// With no tick on application, so that three turns are three ticks.
fn period_on(tag: Tag) -> Period {
    Period { on: Some(tag), execute_on_application: false, ..Period::default() }
}

/// What an effect's period starts as: in the unit of its duration.
pub fn first_period(duration: &Duration) -> Period {
    match duration {
        Duration::Events { tag, .. } => period_on(tag.clone()),
        _ => Period::of_seconds(Formula::ONE),
    }
}

/// The period to go with a duration that has changed between seconds and turns, if the old one was in its unit.
pub fn following_period(period: &Period, before: &Duration, after: &Duration) -> Option<Period> {
    let follows = match (before, after) {
        (Duration::Seconds(_), Duration::Events { .. }) => period.on.is_none(),
        (Duration::Events { tag, .. }, Duration::Seconds(_)) => period.on.as_ref() == Some(tag),
        _ => false,
    };
    follows.then(|| Period { on_uninhibit: period.on_uninhibit, ..first_period(after) })
}
