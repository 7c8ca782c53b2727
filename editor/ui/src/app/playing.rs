//! The playhead's commands, and turning what was previewed or played into a scenario.

use egui::Context;
use gasworks_analysis::preview::tidy;
use gasworks_analysis::report::describe_expectation;
use gasworks_analysis::report::why::Question;
use gasworks_core::authoring::*;
use gasworks_project::{Folder, Item, too_late};
use intents::playback::{Control, Selection};
use intents::{Command, Panel};

use super::App;

/// A scenario that was played goes on for so long, so that what was in flight lands.
const SECONDS_AFTER_PLAY: f64 = 3.0;

impl App {
    fn end(&self) -> f64 {
        self.simulating.outcome().map_or(0.0, |outcome| outcome.timeline.end)
    }

    pub(super) fn play_on(&mut self, ctx: &Context) {
        // After a stall, or a rest, it goes on from where it was.
        let (end, seconds) = (self.end(), ctx.input(|input| input.stable_dt).min(0.1).into());
        if self.simulating.playback.live.is_some() {
            self.play_live(ctx, seconds);
        } else if self.simulating.playback.is_playing {
            self.simulating.playback.advance(seconds, end);
            ctx.request_repaint();
        }
    }

    pub(super) fn control(&mut self, ctx: &Context, control: Control) {
        match &control {
            Control::Ask(..) => self.dock.show_panel_beside(Panel::Why),
            Control::Select(_, Selection::Step(_)) => self.dock.show_selection(true),
            Control::Select(subject, Selection::Actors(_)) if subject.kind == Kind::Scenario => {
                self.dock.show_selection(false)
            }
            Control::PlayAs(actor) => return self.play_as(ctx, actor.clone()),
            _ => {}
        }
        let (end, moves) = (self.end(), matches!(control, Control::Ask(..) | Control::AskAgain));
        self.simulating.playback.control(control);
        if moves {
            self.simulating.playback.keep_in_sight(end);
        }
    }

    pub(super) fn transport(&mut self, command: Command) {
        let end = self.end();
        let now = Time::from_seconds(self.simulating.playback.time(end));
        let logged = self.simulating.log().and_then(|log| {
            let time = |event: &EventId| log.recording.trace.event(*event).time;
            let index = match command {
                Command::NextEvent => log.events.partition_point(|event| time(event) <= now),
                _ => log.events.partition_point(|event| time(event) < now).checked_sub(1)?,
            };
            log.events.get(index).map(|event| time(event).seconds())
        });
        let playback = &mut self.simulating.playback;
        let (from, until) = playback.sight(end);
        let middle = playback.time.filter(|time| (from..=until).contains(time)).unwrap_or(from.midpoint(until));
        match command {
            Command::Play => playback.toggle(end),
            Command::Rewind => playback.control(Control::Seek(0.0)),
            Command::NextEvent => playback.control(Control::Seek(logged.unwrap_or(end))),
            Command::PreviousEvent => playback.control(Control::Seek(logged.unwrap_or(0.0))),
            Command::Closer => playback.window = playback.zoomed(2.0, middle, end),
            Command::Wider => playback.window = playback.zoomed(0.5, middle, end),
            _ => playback.window = None,
        }
        if !matches!(command, Command::Closer | Command::Wider) {
            playback.keep_in_sight(end);
        }
        // A question about one event has no answer at another time.
        if matches!(command, Command::NextEvent | Command::PreviousEvent | Command::Rewind)
            && matches!(playback.questions.last(), Some(Question::Event(_)))
        {
            self.dock.show_panel_beside(Panel::State);
        }
    }

    /// Puts what is on the timeline into the project: into its scenario if it is one, and else into a new one.
    pub(super) fn keep_run(&mut self, ctx: &Context, expected: Option<Expectation>) {
        let Some((subject, outcome)) =
            self.simulating.preview().map(|preview| preview.subject.clone()).zip(self.simulating.outcome())
        else {
            return;
        };
        let (runner, project) = (outcome.runner.clone(), self.document.project().clone());
        let setup = self.simulating.preview().and_then(|preview| preview.setup.as_ref());
        let loses_assumptions = setup.is_some_and(|setup| setup.changes_assets());
        if loses_assumptions && expected.is_some() {
            return self
                .notify(ctx, "This value rests on what the preview assumes, so a scenario cannot expect it".into());
        }
        let variation = self.simulating.playback.variation.clone();
        if let Some(turned) = variation.as_ref().and_then(|varied| varied.beyond_a_scenario()) {
            return self.notify(ctx, format!("A scenario cannot keep this fight, in which {turned} is varied"));
        }
        let written = outcome.played.as_ref().map_or(&outcome.scenario, |played| &played.written).clone();
        let (is_quick, live) = (subject.kind != Kind::Scenario, self.simulating.playback.live.take());
        let bundle = TrackedBundle::for_one_use(&project.bundle);
        // The run on show may not have the latest steps yet.
        let mut scenario = live.as_ref().map_or(written.clone(), |live| live.take_over(&bundle, &written, is_quick));
        // Playing may have taken a rotation or steps away, which the scenario itself should keep.
        let only_adds_steps = |own: &Scenario| {
            scenario.script.starts_with(&own.script)
                && (&scenario.actors, scenario.duration, &scenario.expect) == (&own.actors, own.duration, &own.expect)
        };
        let is_new = is_quick || variation.is_some() || !project.bundle.get(&subject.name).is_none_or(only_adds_steps);
        let name = format!("{}{}", subject.name, if live.is_some() && !is_quick { "Played" } else { "Trial" });
        let id = if is_new {
            AssetId::new(Kind::Scenario, project.free_name(Kind::Scenario, &name))
        } else {
            subject.clone()
        };
        if is_quick && live.is_none() {
            tidy(&mut scenario, &bundle);
        } else if is_new {
            scenario.expect.clear();
            scenario.drop_questions();
        }
        if let Some(live) = live.as_ref().filter(|_| is_new) {
            scenario.duration.0 = scenario.duration.0.min((live.now + SECONDS_AFTER_PLAY).ceil());
            let steps = std::mem::take(&mut scenario.script);
            scenario.script = steps.into_iter().filter(|step| too_late(&bundle, &scenario, step).is_none()).collect();
        }
        let label = match (&expected, &live) {
            (Some(_), _) => format!("add an expectation to {}", id.name),
            (_, Some(_)) => format!("keep what was played in {}", id.name),
            _ => format!("create {}", id.name),
        };
        let news = expected
            .as_ref()
            .map(|expected| format!("{} now expects that {}", id.name, describe_expectation(expected)));
        scenario.expect.extend(expected.filter(|expected| !scenario.expect.contains(expected)));
        let beside = if is_quick {
            project.ids().filter(|id| id.kind == Kind::Scenario).min_by_key(|id| project.folder(id).0.len())
        } else {
            Some(&subject)
        };
        let folder = beside.map_or_else(Folder::default, |id| project.folder(id).clone());
        let runs_it = runner.as_ref().map(|(name, _)| format!(", with an effect {name} that runs the calculation"));
        let description = format!("Runs the calculation {} for the scenario {}.", subject.name, id.name);
        let runner = runner.map(|(name, effect)| (name, Effect { description, ..effect }));
        self.document.step(&label, |project| {
            if let Some((name, effect)) = runner {
                project.put_with_tags(Item::new(name, folder.clone(), effect));
            }
            let source = project.item(&id).and_then(|item| item.source);
            project.put_with_tags(Item { source, ..Item::new(id.name.clone(), folder, scenario) });
        });
        self.simulating.playback.is_playing = false;
        if live.is_some() {
            self.simulating.playback.window = None;
        }
        if is_new {
            self.simulating.playback.pinned = None;
            self.dock.open(&id, false);
            let caution = if loses_assumptions { "; its description says which assumptions it lacks" } else { "" };
            self.notify(ctx, format!("Kept as the scenario {}{}{caution}", id.name, runs_it.unwrap_or_default()));
        } else if let Some(news) = news {
            self.notify(ctx, news);
        }
    }
}
