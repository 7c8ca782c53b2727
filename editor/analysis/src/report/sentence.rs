//! Says in words what an effect and its parts do.

use gasworks_core::authoring::*;
use gasworks_project::edit::live::{inside_live, without_live};
use gasworks_project::edit::ranks::{Ranks, is_plain, negated};

use super::{capitalised, event_noun, listed, number, signed};

/// Gives the one value that the formula at a field had in the preview, if there was just one.
pub type Known<'a> = &'a dyn Fn(&FieldPath) -> Option<f64>;

/// A formula short enough to stand in a sentence.
pub fn amount(formula: &Formula) -> String {
    if let Some(numbers) = Ranks::of(formula).and_then(|ranks| ranks.numbers().into_iter().collect::<Option<Vec<_>>>())
    {
        return numbers.into_iter().map(number).collect::<Vec<_>>().join(" / ");
    }
    if let Formula::Text(text) = formula
        && let Some(dice) = parse(text).ok().as_ref().and_then(dice_words)
    {
        return dice;
    }
    match formula {
        Formula::Constant(value) => number(*value),
        Formula::Text(text) if text.chars().count() > 60 => format!("({}…)", text.chars().take(56).collect::<String>()),
        Formula::Text(text) if text.contains(' ') => format!("({text})"),
        Formula::Text(text) => text.to_string(),
    }
}

/// "2d4", if it is a roll of so many dice and nothing else.
fn dice_words(expression: &Expression) -> Option<String> {
    match &expression.form {
        Form::Negate(inner) => Some(format!("-{}", dice_words(inner)?)),
        Form::Call(Function::Roll, arguments) => match (&arguments.first()?.form, &arguments.get(1)?.form) {
            (Form::Number(count), Form::Number(sides)) => Some(format!("{count}d{sides}")),
            _ => None,
        },
        _ => None,
    }
}

/// "3 turns".
fn events_phrase(count: &Formula, tag: &Tag) -> String {
    format!("{} {}{}", amount(count), event_noun(tag), if *count == Formula::ONE { "" } else { "s" })
}

/// "3 s". That a length is live is said apart.
fn seconds_phrase(length: &Formula) -> String {
    format!("{} s", amount(&without_live(length)))
}

/// "its period keeps up with Haste".
fn live_phrase(what: &str, length: &Formula) -> Option<String> {
    let read = inside_live(length)?.0.references();
    let read = listed(read.iter().map(|read| read.to.name()).collect::<indexmap::IndexSet<_>>(), "and");
    (!read.is_empty()).then(|| format!("its {what} keeps up with {read}"))
}

/// The sentence at the top of an effect's form. `effect` has its inheritance done.
pub fn effect_sentence(bundle: &Bundle, effect: &Effect, known: Known) -> String {
    let value = |formula: &Formula, path: FieldPath| known(&path).map_or_else(|| formula.clone(), Formula::Constant);
    let is_instant = effect.duration == Duration::Instant;
    let changes = effect.modifiers.iter().enumerate().map(|(row, modifier)| {
        let magnitude = value(&modifier.magnitude, FieldPath::of("modifiers").join(row).join("magnitude"));
        let only = |start: &str, tags: &Requirement| {
            if tags.is_empty() { String::new() } else { format!(" {start} {}", requirement_phrase(tags)) }
        };
        let from = if is_instant || effect.period.is_some() { "from a source" } else { "against effects" };
        change_phrase(bundle, &modifier.attribute, modifier.op, &magnitude)
            + &only(from, &modifier.source_tags)
            + &only("on a target", &modifier.target_tags)
    });
    let mut first = listed(changes.chain(effect.executions.iter().map(|action| action_phrase(bundle, action))), "and");
    let mut rest = if is_instant { Vec::new() } else { while_it_lasts(effect) };
    if let Some(period) = effect.period.as_ref().filter(|_| !is_instant && !first.is_empty()) {
        if let Some(seconds) = &period.seconds {
            first += &format!(" every {}", seconds_phrase(&value(seconds, FieldPath::of("period").join("seconds"))));
        } else if let Some(tag) = &period.on {
            first += &format!(" each {}", event_noun(tag));
        }
    }
    if first.is_empty() && !is_instant {
        first = if rest.is_empty() { "lasts".to_owned() } else { rest.remove(0) };
    }
    rest.extend(side_effects(bundle, effect, is_instant));
    if first.is_empty() && rest.is_empty() {
        first = "does nothing yet".to_owned();
    }
    first += &match &effect.duration {
        Duration::Instant => String::new(),
        Duration::Infinite if effect.until.is_some() => String::new(),
        Duration::Infinite => " until removed".to_owned(),
        Duration::Seconds(seconds) => format!(" for {}", seconds_phrase(&value(seconds, FieldPath::of("duration")))),
        Duration::Events { tag, count } => {
            format!(" for {}", events_phrase(&value(count, FieldPath::of("duration").join("count")), tag))
        }
    };
    if let Some(stacking) = effect.stacking.as_ref().filter(|_| !is_instant) {
        first += &format!(", {}", stacking_phrase(stacking));
    }
    let sentences = [first, listed(rest, "and")].into_iter().chain(what_it_follows(effect, known));
    let groups: indexmap::IndexSet<_> = effect.modifiers.iter().filter_map(|row| row.group.as_ref()).collect();
    let rivalry = phrase("only the strongest counts in the group", listed(groups, "and"));
    let sentences = sentences.chain(rivalry.filter(|_| !is_instant && effect.period.is_none()));
    let sentences = sentences.chain(timing(effect)).chain(conditions(effect, is_instant));
    sentences
        .filter(|sentence| !sentence.is_empty())
        .map(|sentence| capitalised(&sentence) + ".")
        .collect::<Vec<_>>()
        .join(" ")
}

fn timing(effect: &Effect) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Duration::Seconds(seconds) = &effect.duration {
        sentences.extend(live_phrase("duration", seconds));
    }
    if let Some(period) = effect.period.as_ref().filter(|_| effect.duration != Duration::Instant) {
        sentences.extend(period.seconds.as_ref().and_then(|seconds| live_phrase("period", seconds)));
        if period.partial {
            sentences.push("ends on a part tick".to_owned());
        }
    }
    sentences
}

/// For the sizes that are given as they were in the preview.
fn what_it_follows(effect: &Effect, known: Known) -> Option<String> {
    let is_known = |row: usize| known(&FieldPath::of("modifiers").join(row).join("magnitude")).is_some();
    let magnitudes = effect.modifiers.iter().enumerate().filter(|(row, _)| is_known(*row));
    let read = magnitudes.flat_map(|(_, modifier)| modifier.magnitude.references()).filter_map(|read| match read.to {
        Referent::Attribute(name) => Some(name.to_string()),
        Referent::Asset(id) if id.kind == Kind::Effect => Some(id.name.to_string()),
        _ => None,
    });
    phrase("its size follows", listed(read.collect::<indexmap::IndexSet<_>>(), "and"))
}

/// The sentence at the top of an ability.
pub fn ability_sentence(bundle: &Bundle, ability: &Ability) -> String {
    let whole = |name: &Option<EffectName>| Some(bundle.whole_effect(bundle.get(name.as_ref()?)?));
    let triggers = ability.triggers.iter().map(|trigger| match trigger {
        Trigger::Event(tag) => format!("at {tag}"),
        Trigger::TagAdded(tag) => format!("on gaining {tag}"),
        Trigger::TagPresent(tag) => format!("while its owner has {tag}"),
        Trigger::Granted => "when it is granted".to_owned(),
    });
    let costs = whole(&ability.cost).into_iter().flat_map(|cost| cost.modifiers).map(|modifier| {
        let size = if is_plain(&modifier.magnitude) { amount(&negated(&modifier.magnitude)) } else { "some".into() };
        format!("{size} {}", modifier.attribute)
    });
    let cooldown = whole(&ability.cooldown).and_then(|cooldown| match cooldown.duration {
        Duration::Seconds(seconds) => Some(format!("cools down for {}", seconds_phrase(&seconds))),
        Duration::Events { tag, count } => Some(format!("cools down for {}", events_phrase(&count, &tag))),
        _ => None,
    });
    let in_turn = if ability.recharge == Recharge::InTurn { " that come back in turn" } else { "" };
    let charges =
        (ability.charges != Formula::ONE).then(|| format!("has {} charges{in_turn}", amount(&ability.charges)));
    let buffer = (ability.buffer != Formula::default())
        .then(|| format!("keeps an early press for {}", seconds_phrase(&ability.buffer)));
    let range = ability.range.as_ref().map(|range| format!("reaches {}", amount(range)));
    let (triggers, costs) = (phrase("starts", listed(triggers, "or")), phrase("costs", listed(costs, "and")));
    let terms = [triggers, costs, cooldown, charges, buffer, range];
    let terms = capitalised(&listed(terms.into_iter().flatten(), "and"));
    let terms = if terms.is_empty() { "No cost and no cooldown" } else { &terms };
    format!("{terms}. {}", ability.description).trim_end().to_owned()
}

fn phrase(verb: &str, objects: String) -> Option<String> {
    (!objects.is_empty()).then(|| format!("{verb} {objects}"))
}

/// "gives Rallied to allies within 260 of its holder".
fn area_phrase(EffectArea { effect, radius, at, side, tags }: &EffectArea) -> String {
    let gift = if effect.is_empty() { "an effect" } else { effect.as_str() };
    let whom = format!("{} {}", side_noun(*side), requirement_phrase(tags));
    let centre = if *at == AreaCentre::Point { "its point" } else { "its holder" };
    format!("gives {gift} to {} within {} of {centre}", whom.trim_end(), amount(radius))
}

pub fn side_noun(side: Side) -> &'static str {
    match side {
        Side::Enemies => "enemies",
        Side::Allies => "allies",
        Side::All => "actors",
    }
}

fn while_it_lasts(effect: &Effect) -> Vec<String> {
    let abilities = effect.granted_abilities.iter().map(|grant| &grant.ability.0);
    let phrases = [
        effect.area.as_ref().map(area_phrase),
        phrase("makes the target immune to", listed(effect.immunity.iter().map(query_phrase), "and")),
        phrase("reacts to", listed(effect.on_event.iter().map(|handler| &handler.tag), "and")),
        phrase("grants", listed(effect.granted_tags.iter().map(|tag| &tag.0).chain(abilities), "and")),
        phrase("blocks abilities tagged", listed(&effect.blocked_ability_tags, "or")),
    ];
    phrases.into_iter().flatten().collect()
}

fn side_effects(bundle: &Bundle, effect: &Effect, is_instant: bool) -> Vec<String> {
    let OnExpiry { routine, premature, always } = &effect.on_expiry;
    let removes = phrase("removes", listed(effect.removes.iter().map(query_phrase), "and"));
    let on_application = effect.on_application.iter().map(|action| action_phrase(bundle, action));
    let at_the_end = routine.iter().chain(always).chain(premature).next().filter(|_| !is_instant);
    let stacking = effect.stacking.iter().filter(|_| !is_instant);
    let of_stacks = stacking.flat_map(|stacking| {
        let on_change = stacking.on_change.first().map(|action| ("as its stacks change", action));
        on_change.into_iter().chain(stacking.overflow.actions.first().map(|action| ("on overflow", action)))
    });
    removes
        .into_iter()
        .chain(on_application)
        .chain(of_stacks.map(|(when, action)| format!("{when} {}", action_phrase(bundle, action))))
        .chain(at_the_end.map(|action| format!("{} when it ends", action_phrase(bundle, action))))
        .collect()
}

fn conditions(effect: &Effect, is_instant: bool) -> Vec<String> {
    let needs = |start: &str, requirement: &Requirement| {
        (!requirement.is_empty()).then(|| format!("{start} {}", requirement_phrase(requirement)))
    };
    let chance = effect.chance.as_ref().map(|chance| format!("lands with chance {}", chance_phrase(chance)));
    let condition = effect.condition.as_ref().map(|condition| format!("lands only if {condition}"));
    let exclusive = effect.exclusive.as_ref().map(|Exclusive { group, weaker, .. }| match weaker {
        Weaker::Wait => format!("only the strongest of the group {group} is on"),
        Weaker::Refuse => format!("replaces weaker effects of the group {group}, and a stronger one refuses it"),
    });
    let lasting = [
        needs("works only on a target", &effect.ongoing),
        effect.r#while.as_ref().map(|condition| format!("works only while {condition}")),
        needs("ends early on a target", &effect.removal),
        effect.until.as_ref().map(|condition| format!("ends when {condition}")),
        exclusive,
    ];
    let always = [needs("lands only on a target", &effect.application), condition, chance];
    always.into_iter().chain(lasting.into_iter().filter(|_| !is_instant)).flatten().collect()
}

pub fn chance_phrase(chance: &Formula) -> String {
    chance.constant().map_or_else(|| amount(chance), |chance| format!("{}%", number(chance * 100.0)))
}

pub fn stacking_phrase(stacking: &Stacking) -> String {
    let per = if stacking.by == StackBy::Source { " per source" } else { "" };
    match &stacking.limit {
        Some(Formula::Constant(limit)) if *limit < 1.5 => format!("one at a time{per}"),
        Some(limit) => format!("stacks to {}{per}", amount(limit)),
        None => format!("stacks without limit{per}"),
    }
}

pub fn change_phrase(bundle: &Bundle, attribute: &AttributeName, op: Op, magnitude: &Formula) -> String {
    let is_meta = bundle.attributes().any(|(name, declared)| declared.meta && name.matches(attribute));
    let (size, attribute) = (amount(magnitude), if attribute.is_empty() { "an attribute" } else { attribute.as_str() });
    let by =
        |value: f64, size: String| format!("{} {attribute} by {size}", if value < 0.0 { "lowers" } else { "raises" });
    match (op, magnitude.constant()) {
        (Op::Add | Op::AddFinal, _) if is_meta => format!("deals {size} {attribute}"),
        (Op::Add | Op::AddFinal, Some(value)) => by(value, number(value.abs())),
        (Op::Add | Op::AddFinal, None) => match amount(&negated(magnitude)) {
            taken if size.starts_with('-') && !taken.contains('-') => by(-1.0, taken),
            _ => format!("adds {size} to {attribute}"),
        },
        (Op::MultiplyAdditive | Op::MultiplyCompound, Some(value)) if value >= 0.0 => {
            by(value - 1.0, format!("{}%", number((value - 1.0).abs() * 100.0)))
        }
        (Op::MultiplyAdditive | Op::MultiplyCompound, _) => format!("multiplies {attribute} by {size}"),
        (Op::DivideAdditive, _) => format!("divides {attribute} by {size}"),
        (Op::Override, _) => format!("sets {attribute} to {size}"),
    }
}

/// "with A and without B".
pub fn requirement_phrase(requirement: &Requirement) -> String {
    let Requirement { require, any, ignore, query } = requirement;
    let parts = [
        ("with", listed(require, "and")),
        ("with", listed(any, "or")),
        ("without", listed(ignore, "or")),
        ("matching", query.as_ref().map(|query| query.0.trim().to_owned()).unwrap_or_default()),
    ];
    listed(parts.into_iter().filter(|(_, tags)| !tags.is_empty()).map(|(word, tags)| format!("{word} {tags}")), "and")
}

/// "effects with State.Debuff".
pub fn query_phrase(query: &Query) -> String {
    let Query { effect, from, asset_tags, owning_tags, source_tags, modifies } = query;
    if query.is_empty() {
        return "nothing".to_owned();
    }
    let tags = |start: &str, requirement: &Requirement| {
        (!requirement.is_empty()).then(|| format!("{start}{}", requirement_phrase(requirement)))
    };
    let parts = [
        Some(effect.as_ref().map_or("effects".to_owned(), ToString::to_string)),
        tags("", asset_tags),
        tags("", owning_tags),
        from.map(|role| format!("from the {}", role_noun(role))),
        tags("from a source ", source_tags),
        modifies.as_ref().map(|attribute| format!("that change {attribute}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn role_noun(role: Role) -> &'static str {
    match role {
        Role::Source => "source",
        Role::Target => "target",
        Role::Other => "other actor",
    }
}

pub fn action_phrase(bundle: &Bundle, action: &Action) -> String {
    let phrase = match action {
        Action::ApplyEffect { effect, linked, .. } => {
            let link = if *linked { " (linked)" } else { "" };
            format!("applies {}{link}", if effect.is_empty() { "an effect" } else { effect.as_str() })
        }
        Action::RemoveEffects { matching, .. } => format!("removes {}", query_phrase(matching)),
        Action::AdjustDuration { matching, seconds, .. } => {
            format!(
                "moves the end of {} by {} s",
                query_phrase(matching),
                seconds.constant().map_or_else(|| amount(seconds), signed)
            )
        }
        Action::Modify { attribute, op, magnitude, .. } => change_phrase(bundle, attribute, *op, magnitude),
        Action::SendEvent { tag, .. } => format!("sends {tag}"),
        Action::PlayCue { tag, .. } => format!("plays {tag}"),
        Action::AddTag { tag, .. } => format!("adds {tag}"),
        Action::RemoveTag { tag, .. } => format!("takes away {tag}"),
        Action::SetLevel { level, .. } => format!("sets the level to {}", amount(level)),
        Action::Activate { ability, tag, .. } => {
            format!("activates {}", listed(ability.as_deref().into_iter().chain(tag.as_deref()), "and"))
        }
        Action::Cancel { tags, .. } => format!("cancels {}", listed(tags, "and")),
        Action::Press { input, .. } => format!("presses {input}"),
        Action::Release { input, .. } => format!("releases {input}"),
        Action::Calculate { calculation, .. } => {
            format!("runs {}", if calculation.is_empty() { "a calculation" } else { calculation.as_str() })
        }
        Action::Set { variable, value, .. } => format!("sets {variable} to {}", amount(value)),
        Action::Reply { value, .. } => format!("replies {}", amount(value)),
        Action::RemoveSelf { .. } => "removes itself".to_owned(),
        Action::Push { distance, to, .. } => match distance.constant() {
            Some(distance) if distance < 0.0 => format!("pulls the {} by {}", role_noun(*to), number(-distance)),
            _ => format!("pushes the {} by {}", role_noun(*to), amount(distance)),
        },
        Action::Despawn { to, .. } => format!("despawns the {}", role_noun(*to)),
        Action::SetTarget { .. } => "turns the source on the target".to_owned(),
        Action::Spawn { actor, count, seconds, linked, .. } => {
            let actor = if actor.is_empty() { "an actor" } else { actor.as_str() };
            let count = if *count == Formula::ONE { String::new() } else { format!(" ×{}", amount(count)) };
            let lifetime = seconds.as_ref().map(|seconds| format!(" for {}", seconds_phrase(seconds)));
            format!("spawns {actor}{count}{}{}", lifetime.unwrap_or_default(), if *linked { " (linked)" } else { "" })
        }
    };
    let (to, when) = action.to_and_when();
    let is_own = matches!(
        action,
        Action::Activate { .. } | Action::Cancel { .. } | Action::Press { .. } | Action::Release { .. }
    );
    let usual = if is_own { Role::Source } else { Role::Target };
    let is_said = matches!(action, Action::Push { .. } | Action::Despawn { .. });
    let to = to.filter(|to| **to != usual && !is_said).map(|to| format!(" on the {}", role_noun(*to)));
    format!("{phrase}{}{}", to.unwrap_or_default(), when.as_ref().map(|when| format!(" if {when}")).unwrap_or_default())
}
