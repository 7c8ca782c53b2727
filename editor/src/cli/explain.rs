use gasworks_analysis::report::why::{Explanation, Line, Question, Tone, explain};
use gasworks_analysis::report::{Recording, Topic, number, signed};
use gasworks_core::authoring::*;
use serde_json::{Value, json};

use super::staging::{Staging, actor_called, too_many_events, unknown};
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// The instant, at whose end to look
    #[arg(long, value_name = "SECONDS", value_parser = instant)]
    at: f64,
    /// An actor's attribute, effect, ability, tag or target, such as mage.Health or rats#2.target; or just an actor
    #[arg(value_name = "ACTOR.NAME")]
    subject: String,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

fn instant(text: &str) -> Result<f64, String> {
    let seconds = text
        .trim()
        .trim_end_matches('s')
        .trim()
        .parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or_else(|| format!("`{text}` is not a time such as 12.4"))
}

pub fn run(Arguments { staging, at, subject, format }: &Arguments) -> Outcome {
    let disk = staging.open()?;
    let (simulation, options) = staging.compile_either(&disk, staging.playtest()?.as_ref())?;
    if let Some(playtest) = simulation.playtest().filter(|playtest| Time::from_seconds(*at) < playtest.start) {
        return Err(Failure::Usage(format!("the recording begins at {} s", playtest.start.seconds())));
    }
    let (actor, name) = match subject.split_once('.') {
        Some((actor, name)) => (Name::from(actor.trim()), Some(Name::from(name.trim()))),
        None => (Name::from(subject.trim()), None),
    };
    let mut topics = match &name {
        Some(name) => topics(&disk.saved, name)?,
        None => vec![("actor", Topic::Presence), ("target", Topic::Target)],
    };

    let (time, moment) = (Time::from_seconds(*at), simulation.moment(&options, Pause::At(Time::from_seconds(*at))));
    let is_past_the_trace = moment.events >= options.max_events;
    let options = RunOptions { max_events: moment.events, follows_rules: true, ..options };
    let recording = Recording::new(&disk.saved.bundle, simulation, options);
    let actor = match actor_called(&recording, &actor) {
        Err(_) if name.is_none() && !subject.contains('#') => {
            return Err(Failure::Usage(format!(
                "write `{subject}` as ACTOR.NAME, such as mage.Health, or name an actor"
            )));
        }
        found => found?,
    };
    if name.is_none() && !recording.member(actor).is_present(moment.time) {
        topics.truncate(1);
    }
    let actor = recording.actor(actor);
    if is_past_the_trace {
        return Err(too_many_events(&recording));
    } else if recording.run.ending == Ending::Limit && recording.run.end <= time {
        Report::error(format!("at {} s, {}", moment.time.seconds(), staging.limit.message())).print();
        return Err(Failure::Reported);
    } else if moment.time < time {
        let message = format!("the run ends at {} s, so that is the time explained", moment.time.seconds());
        Report { severity: Severity::Warning, ..Report::error(message) }.print();
    }
    let mut locator = Locator::new(&disk);
    for fault in recording.faults().iter().filter(|fault| fault.first <= time) {
        Report { severity: Severity::Warning, ..Report::of_fault(&mut locator, fault, &fault.at()) }.print();
    }
    let answers = topics
        .into_iter()
        .map(|(kind, topic)| (kind, explain(&recording, &moment, &Question::About(actor.clone(), topic))));
    match format {
        Format::Text => emit(&answers.map(|(kind, answer)| text(kind, &answer)).collect::<Vec<_>>().join("\n"))?,
        Format::Json => {
            let answers: Vec<Value> = answers.map(|(kind, answer)| answer_json(kind, &answer)).collect();
            emit_json(&json!({ "time": moment.time.seconds(), "actor": actor, "name": name, "answers": answers }))?;
        }
    }
    succeed_if(disk.saved.unreadable.is_empty())
}

/// All that has this name, since an ability and its effect often share one.
fn topics(project: &gasworks_project::Project, name: &Name) -> Result<Vec<(&'static str, Topic)>, Failure> {
    let bundle = &project.bundle;
    let used = bundle
        .assets
        .values()
        .flat_map(Walk::references)
        .filter_map(|used| if let Referent::Tag(tag) = used.to { Some(tag) } else { None });
    let tags = project
        .declared_tags()
        .map(|(tag, ..)| tag.clone())
        .chain(used)
        .flat_map(|tag| std::iter::successors(Some(tag), Tag::parent));
    let attributes = bundle.attributes().map(|(name, _)| ("attribute", Topic::Attribute(name.0.clone())));
    let abilities = bundle.names(Kind::Ability).map(|name| ("ability", Topic::Ability(name.clone())));
    let effects = bundle.names(Kind::Effect).map(|name| ("effect", Topic::Effect(name.clone())));
    let all: Vec<_> =
        attributes.chain(abilities).chain(effects).chain(tags.map(|tag| ("tag", Topic::Tag(tag.0)))).collect();
    let mut found: Vec<_> = all.iter().filter(|(_, topic)| fold(topic.name()) == name.key()).cloned().collect();
    found.dedup_by_key(|(kind, _)| *kind);
    if let Some((_, Topic::Tag(tag))) = found.last_mut() {
        *tag = Redirects::of(bundle).resolve(&Tag(tag.clone())).map_or(tag.clone(), |tag| tag.0);
    }
    if name.key() == "target" {
        found.push(("target", Topic::Target));
    }
    let known: Vec<Name> = all.iter().map(|(_, topic)| topic.name().into()).collect();
    if found.is_empty() { Err(unknown("attribute, effect, ability or tag", name, known.iter())) } else { Ok(found) }
}

fn text(kind: &str, Explanation { answer, title, parts }: &Explanation) -> String {
    let mut text = format!("{title} ({kind})\n{}\n", answer.text);
    for part in parts {
        text += &format!("\n{}\n", part.title);
        let has_amounts = part.lines.iter().any(|line| line.amount.is_some());
        for (index, Line { depth, text: words, amount, tone, field, .. }) in part.lines.iter().enumerate() {
            let amount = amount
                .map(|amount| if index == 0 || *tone == Tone::Total { number(amount) } else { signed(amount) })
                .unwrap_or_default();
            let amount = if has_amounts { format!("{amount:>10}  ") } else { String::new() };
            let place = field
                .as_ref()
                .filter(|(_, path)| !path.is_empty())
                .map(|(asset, path)| format!("  <{} {path}>", asset.name));
            text += &format!("  {amount}{}{words}{}\n", "  ".repeat(*depth), place.unwrap_or_default());
        }
    }
    text
}

fn answer_json(kind: &str, Explanation { answer, title, parts }: &Explanation) -> Value {
    let line = |Line { depth, text, amount, tone, reason, field, event: _ }: &Line| {
        let field = field
            .as_ref()
            .map(|(asset, path)| json!({ "kind": asset.kind, "asset": asset.name, "path": path.to_string() }));
        json!({ "depth": depth, "text": text, "amount": amount, "total": *tone == Tone::Total, "reason": reason.map(<&str>::from), "field": field })
    };
    let parts: Vec<Value> = parts
        .iter()
        .map(|part| json!({ "title": part.title, "lines": part.lines.iter().map(line).collect::<Vec<_>>() }))
        .collect();
    json!({ "kind": kind, "title": title, "sentence": answer.text, "parts": parts })
}
