//! Ability tasks: what waits. Flow leaves a task's node at once, and again by each of its outcomes.

use gasworks_core::authoring::*;

use super::data::Datum;
use super::formulas::times;
use super::steps::Step;
use super::{Frame, Site, Sketcher};
use crate::unreal::tree::ObjectPath;

/// For a length that is only known when the game runs.
const GUESSED_SECONDS: f64 = 1.0;
const FRAME: f64 = 0.016;
const UNHAPPY: [&str; 4] = ["Cancel", "Interrupt", "Fail", "DidNot"];

fn wait_until(condition: Formula) -> Node {
    Node::WaitUntil { condition, timeout: None, then: Pin::new(), timed_out: Pin::new() }
}

fn wait_event(tag: Tag, once: bool) -> Step {
    let name = format!("on_{}", tag.leaf());
    Step::node(&name, Node::WaitEvent { tag, once, timeout: None, then: Pin::new(), timed_out: Pin::new() })
}

impl<'s> Sketcher<'_, 's> {
    pub(super) fn task(&mut self, site: Site) -> Step {
        let node = self.node(site);
        let title = node.title();
        let outcomes = node.flow_outputs().filter(|pin| !pin.wires.is_empty()).map(|pin| &*pin.name);
        let (unhappy, happy): (Vec<&str>, Vec<&str>) =
            outcomes.filter(|name| *name != "then").partition(|name| UNHAPPY.iter().any(|word| name.contains(word)));
        let waits = match title {
            _ if title.contains("PlayMontage") => self.playing(site, &happy, &unhappy),
            _ if title.starts_with("WaitGameplayEvent")
                && let Some(tag) = self.tag(site, &["EventTag"]) =>
            {
                let once = self.literal(site, &["OnlyTriggerOnce"]).flag() == Some(true);
                self.listeners(site, &[tag], once, &happy)
            }
            "RepeatAction"
                if let (Ok(every), Ok(count)) =
                    (self.formula(site, &["TimeBetweenActions"]), self.formula(site, &["TotalActionCount"])) =>
            {
                let repeat = Node::Repeat { times: Some(count), every, each: Pin::new(), then: Pin::new() };
                vec![
                    Step::node("repeat", repeat)
                        .then(self.after(site, &["OnPerformAction"]))
                        .otherwise(self.after(site, &["OnFinished"])),
                ]
            }
            // A simulation has one world.
            "WaitNetSync" => vec![Step::pass(self.after(site, &happy))],
            _ if let Some(wait) = self.wait(site) => vec![wait.then(self.after(site, &happy))],
            _ if happy.is_empty() => vec![Step::gap(title)],
            _ if title.contains("TargetData") || title.contains("Confirm") => {
                vec![Step::gap(&format!("{title} (the target, at once)")).then(self.after(site, &happy[..1]))]
            }
            _ => {
                let never = |outcome: &&str| {
                    let remark = format!("Waits for {outcome} of {title}, which never comes here");
                    Step::node("wait", wait_until(Formula::default())).remark(remark).then(self.after(site, &[outcome]))
                };
                happy.iter().map(never).collect()
            }
        };
        let waits: Vec<usize> = waits.into_iter().map(|step| self.steps.add(step)).collect();
        Step::pass([waits, self.after(site, &["then"])].concat())
    }

    /// A task with one outcome.
    fn wait(&mut self, site: Site) -> Option<Step> {
        let title = self.node(site).title();
        let input = |name, edge| {
            Step::node(
                name,
                Node::WaitInput { edge, input: None, timeout: None, then: Pin::new(), timed_out: Pin::new() },
            )
        };
        Some(match title {
            "WaitDelay" => self.delay(site, &["Time"]),
            _ if title.contains("OneFrame") || title.contains("NextTick") => {
                Step::node("next_frame", Node::Delay { seconds: FRAME.into(), then: Pin::new() })
            }
            _ if title.starts_with("WaitInputPress") => input("press", Edge::Press),
            _ if title.starts_with("WaitInputRelease") => input("release", Edge::Release),
            "WaitGameplayTagAdd" | "WaitGameplayTagRemove" => {
                let (tag, not) = (self.tag(site, &["Tag"])?, if title.ends_with("Add") { "" } else { "!" });
                Step::node(
                    "wait",
                    wait_until(format!("{not}has_tag(source, {})", quoted(tag.as_str())).as_str().into()),
                )
            }
            "WaitForAttributeChange" => {
                let (attribute, once) =
                    (self.literal(site, &["Attribute"]), self.literal(site, &["TriggerOnce"]).flag());
                let attribute = self.linker.attribute(attribute)?;
                Step::node("wait", Node::WaitAttribute { attribute, once: once != Some(false), then: Pin::new() })
            }
            "ApplyRootMotionConstantForce" | "ApplyRootMotionJumpForce" => {
                let seconds = self.formula(site, &["Duration"]).ok()?;
                let by_speed = self.formula(site, &["Strength"]).map(|speed| times(&speed, &seconds));
                let distance = by_speed.or_else(|_| self.formula(site, &["Distance"])).ok()?;
                let step = Step::node("dash", Node::Dash { distance, seconds, then: Pin::new() });
                let is_shaped = !self.objects(site, &["StrengthOverTime"]).is_empty();
                let is_forwards = match self.argument(site, &["WorldDirection", "Rotation"]) {
                    Datum::Output(from, _) => self.node(from).title().contains("Forward"),
                    Datum::Literal(direction) => !direction.is_present(),
                };
                let remarks = [
                    (is_shaped, "Its speed follows a curve in Unreal"),
                    (!is_forwards, "It may not go forwards in Unreal"),
                ];
                remarks
                    .iter()
                    .filter(|(applies, _)| *applies)
                    .fold(step, |step, (_, remark)| step.remark((*remark).into()))
            }
            _ if self.node(site).input("Duration").is_some() => {
                self.delay(site, &["Duration"]).remark(format!("Not mapped: {title}, which takes this long"))
            }
            _ => return None,
        })
    }

    pub(super) fn delay(&mut self, site: Site, pins: &[&str]) -> Step {
        let delay = |seconds| Step::node("delay", Node::Delay { seconds, then: Pin::new() });
        match self.formula(site, pins) {
            Ok(seconds) => delay(seconds),
            Err(unknown) => delay(GUESSED_SECONDS.into()).remark(format!("A guess: its length is from {unknown}")),
        }
    }

    /// A delay before one of the ability's own events, which comes round again if the timer loops.
    pub(super) fn timer(&mut self, site: Site) -> Option<usize> {
        let name = match self.argument(site, &["Delegate", "FunctionName"]) {
            Datum::Output(event, _) => self.node(event).title(),
            Datum::Literal(name) => name.text(),
        };
        let entry = self.entry(name, 0, None)?;
        let (event, loops) = (self.enter(entry, 0), self.literal(site, &["bLooping"]).flag() == Some(true));
        let (timer, delay) = (self.steps.add(Step::unvisited()), self.delay(site, &["Time"]));
        self.steps.fill(timer, delay.named("timer").then([event].into_iter().chain(loops.then_some(timer)).collect()));
        Some(timer)
    }

    /// A wait for each tag, or for each of the ability's containers under it, which the event's tag will choose.
    fn listeners(&mut self, site: Site, tags: &[Tag], once: bool, outcomes: &[&str]) -> Vec<Step> {
        let node = self.node(site);
        let reads_tag = node.output("EventTag").is_some_and(|pin| !node.pins[pin].wires.is_empty());
        let keys =
            self.containers().filter(|_| reads_tag).filter_map(|(key, _)| self.linker.tag(key)).collect::<Vec<_>>();
        let keys: Vec<Tag> =
            keys.into_iter().filter(|key| tags.is_empty() || tags.iter().any(|tag| key.is_under(tag))).collect();
        let mut listeners = Vec::new();
        for tag in if keys.is_empty() { tags } else { &keys } {
            let frame = self.frames[site.frame].clone();
            let event = if reads_tag { Some(tag.to_string()) } else { frame.event.clone() };
            let hearing = self.site(Frame { event, ..frame }, site.node);
            listeners.push(wait_event(tag.clone(), once).then(self.after(hearing, outcomes)));
        }
        listeners
    }

    /// Those that listen for its events come first, so that they hear a notify at its very start.
    fn playing(&mut self, site: Site, happy: &[&str], unhappy: &[&str]) -> Vec<Step> {
        let pins = ["MontageToPlay", "Montage"];
        // A graph that works its montage out picks among the ability's own, if that has any.
        let is_worked_out = matches!(self.argument(site, &pins), Datum::Output(..));
        let first = self.montages().into_iter().next().filter(|_| is_worked_out);
        let path = self.objects(site, &pins).pop().or(first.clone().map(|(_, path)| path));
        // An actor plays one montage at a time here, so that of a second mesh would interrupt the one that matters.
        if happy.is_empty() && unhappy.is_empty() && self.node(site).input("Mesh").is_some() {
            self.used.extend(path.clone());
            return vec![Step::gap(&format!(
                "{} on one of its meshes",
                path.as_ref().map_or("a montage", ObjectPath::name)
            ))];
        }
        let (events, ends): (Vec<&str>, Vec<&str>) =
            happy.iter().partition(|name| name.contains("Event") || name.contains("Notify"));
        let ends: Vec<&str> = ends.into_iter().filter(|name| !name.contains("BlendedIn")).collect();
        let rate = self.formula(site, &["Rate", "PlayRate"]).ok();
        let section = self.literal(site, &["StartSection"]).name();
        let guess = first.map(|(key, _)| format!("A guess: the first of its {key}"));
        let montage = guess.into_iter().fold(self.montage(path, rate, section), Step::remark);
        let mut steps = Vec::new();
        if !events.is_empty() {
            let mut tags = self.tags(site, &["EventTags"]).unwrap_or_default();
            if tags.is_empty() && self.containers().next().is_none() {
                tags = montage.tags_sent();
            }
            steps = self.listeners(site, &tags, false, &events);
        }
        steps.push(montage.then(self.after(site, &ends)).otherwise(self.after(site, unhappy)));
        steps
    }

    pub(super) fn montage(&mut self, path: Option<ObjectPath>, rate: Option<Formula>, section: Option<&str>) -> Step {
        self.used.extend(path.clone());
        let (name, rate) = (path.as_ref().map_or("", ObjectPath::name).to_owned(), rate.unwrap_or(Formula::ONE));
        let node = |seconds: f64, rate, notifies, windows| {
            let (name, seconds) = (name.clone(), seconds.into());
            Step::node(
                "montage",
                Node::Montage { name, seconds, rate, notifies, windows, then: Pin::new(), interrupted: Pin::new() },
            )
        };
        let Some(values) = path.as_ref().and_then(|path| self.linker.wanted_object(path)) else {
            let why = if path.is_some() {
                format!("{name} is not among the files")
            } else {
                "the graph names no montage".into()
            };
            return node(GUESSED_SECONDS, rate, Vec::new(), Vec::new()).remark(format!("A guess: {why}"));
        };
        let played = self.linker.montage(values, section);
        let step = node(played.seconds, times(&played.rate.into(), &rate), played.notifies, played.windows);
        played.remark.into_iter().fold(step, Step::remark)
    }
}
