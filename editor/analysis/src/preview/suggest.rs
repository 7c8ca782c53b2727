//! Finds a setup in which an asset has something to show: what its own fields ask for, then a [`Search`].

use std::collections::HashSet;

use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, parts};

use super::companions::wired_part;
use super::repeats::STACKS;
use super::search::{CALLER_VALUE, Search, telling_base};
use super::{Cast, Choices, Pressing, Setup, Traced, companions};
use crate::report::effect_of;
use crate::staging::TARGET;

/// How far past the last application an effect's end is looked for.
const HORIZON: f64 = 120.0;
/// How long an effect is shown that has no end in sight.
const ENDLESS_SECONDS: f64 = 8.0;

pub fn setup(bundle: &TrackedBundle, subject: &AssetId, cast: &Cast, choices: &Choices) -> Setup {
    let (name, asset) = (&subject.name, bundle.asset(subject));
    let effect = asset.and_then(Effect::of).map(|effect| bundle.whole_effect(effect)).unwrap_or_default();
    let plain = for_effect(&effect, cast);
    let setup = match asset {
        Some(Asset::Ability(ability)) => Setup {
            source_abilities: companions::set_off(bundle, name),
            source_effects: companions::cured(bundle, ability, Role::Source),
            target_effects: companions::cured(bundle, ability, Role::Target),
            ..for_cooldown(bundle, ability, for_ability(&wired_part(ability), plain))
        },
        Some(Asset::Calculation(calculation)) => for_calculation(bundle, calculation, plain),
        _ => for_group(bundle, name, &effect, plain),
    };
    let mut search = Search { bundle, subject, choices, setup };
    choices.apply_to(&mut search.setup);
    search.assume_start();
    let counted = counted_effects(bundle, subject);
    let built = search.built_up(&counted, HORIZON);
    if choices.target_effects.is_none() {
        let given = counted.iter().filter(|name| !built.contains(name));
        search.setup.target_effects.extend(given.flat_map(|name| some_stacks(bundle, name)));
    }
    if choices.target_effects.is_none() && removes_others(&effect) {
        search.find_partner(
            0.0,
            |setup, partner| setup.target_effects = vec![partner],
            |run| run.events_that_matter().any(|event| is_removal_of_another(run, event, name)),
        );
    }
    if choices.follow_up.is_none() && can_be_used_up(&effect) {
        search.find_partner(
            0.0,
            |setup, partner| setup.follow_up = Some(partner),
            |run| run.events_that_matter().any(|event| is_used_up(run, event, name, &effect)),
        );
    }
    if choices.follow_up.is_none()
        && search.setup.follow_up.is_none()
        && !(effect.immunity.is_empty() && effect.on_event.is_empty())
    {
        search.find_partner(
            0.0,
            |setup, partner| setup.follow_up = Some(partner),
            |run| run.events_that_matter().any(|event| is_answered(run, event, &effect)),
        );
    }
    if choices.follow_up.is_none() && search.setup.follow_up.is_none() && !effect.on_event.is_empty() {
        search.find_partner(
            0.0,
            |setup, partner| (setup.follow_up, setup.deals_follow_up) = (Some(partner), true),
            |run| run.events_that_matter().any(|event| is_answered(run, event, &effect)),
        );
    }
    if choices.follow_up.is_none() && search.setup.follow_up.is_none() && !effect.ongoing.is_empty() {
        // What it needs by itself comes first, since the partner may move the same attributes.
        search.complete(HORIZON);
        search.find_partner(
            HORIZON,
            |setup, partner| setup.follow_up = Some(partner),
            |run| run.events_that_matter().any(|event| is_resumed(run, event, name)),
        );
    }
    search.assume_stand_ins();
    let bare = search.setup.clone();
    let mut run = search.complete(HORIZON);
    run = search.assume_more(run.as_ref(), &bare, HORIZON).or(run);
    // From the bare setup, since what two actors lacked may no longer be lacking.
    if let Some(setup) = run.as_ref().and_then(|run| search.with_company(run, &bare)) {
        search.setup = setup;
        run = search.complete(HORIZON);
    }
    if let Some(unchanged) = &run {
        let before = search.setup.clone();
        search.find_change(unchanged, HORIZON);
        // After the change, which may move the time at which it is ready again.
        search.repeat(&built, HORIZON);
        if search.setup != before {
            run = search.complete(HORIZON);
        }
    }
    if let Some(run) = run {
        search.setup.seconds = seconds_to_show(&run, search.setup.last_application(subject.kind));
    }
    choices.apply_to(&mut search.setup);
    search.setup.drop_needless_stand_ins(|name| bundle.get(name));
    search.setup
}

/// The other effects whose stacks it counts, or that what it applies or calls does.
fn counted_effects(bundle: &TrackedBundle, subject: &AssetId) -> Vec<EffectName> {
    let references = |id: &AssetId| match bundle.asset(id) {
        Some(Asset::Ability(ability)) => wired_part(ability).references(),
        asset => asset.map(Walk::references).unwrap_or_default(),
    };
    let own = references(subject);
    let used: Vec<AssetId> = own.iter().filter_map(|used| used.to.asset()).collect();
    let reads = own.into_iter().chain(used.iter().filter(|_| subject.kind == Kind::Ability).flat_map(references));
    let counted = reads.filter(|read| read.within.contains(&Function::StacksOf)).filter_map(|read| read.to.asset());
    let is_other = |id: &AssetId| id != subject && bundle.id(id).is_some();
    counted.filter(is_other).collect::<indexmap::IndexSet<_>>().into_iter().map(|id| id.name.into()).collect()
}

fn some_stacks(bundle: &TrackedBundle, name: &EffectName) -> Vec<EffectName> {
    let stacks = bundle.get(name).is_some_and(|effect| bundle.whole_effect(effect).stacking.is_some());
    vec![name.clone(); if stacks { STACKS } else { 1 }]
}

/// What the effect's own fields ask for.
fn for_effect(effect: &Effect, cast: &Cast) -> Setup {
    let is_lasting = effect.duration != Duration::Instant;
    let applications = match effect.stacking.as_ref().filter(|_| is_lasting) {
        Some(stacking) => {
            let limit =
                stacking.limit.as_ref().and_then(Formula::constant).unwrap_or(4.0).clamp(1.0, 8.0).round() as u32;
            limit + u32::from(stacking.overflow != Overflow::default())
        }
        None if effect.chance.is_some() => 8,
        None => 1,
    };
    let seconds = if let Duration::Seconds(seconds) = &effect.duration { seconds.constant() } else { None };
    let executed = || effect.modifiers.iter().filter(|_| !is_lasting || effect.period.is_some());
    let mut conditions: Vec<_> = executed().map(|row| (&row.target_tags, &row.source_tags)).collect();
    for execution in &effect.executions {
        if let Action::Calculate { scoped_modifiers, .. } = execution {
            conditions.extend(scoped_modifiers.iter().map(|row| (&row.target_tags, &row.source_tags)));
        }
    }
    let on_target = [&effect.application, &effect.ongoing].into_iter().chain(conditions.iter().map(|tags| tags.0));
    let (target_tags, source_tags) = (satisfying(on_target), satisfying(conditions.iter().map(|tags| tags.1)));
    let on_source = is_lasting && effect.area.as_ref().is_some_and(|area| area.at == AreaCentre::Holder);
    let (target_tags, source_tags) =
        if on_source { (Vec::new(), [target_tags, source_tags].concat()) } else { (target_tags, source_tags) };
    Setup {
        cast: cast.clone(),
        on_source,
        applications,
        gap: match effect.duration {
            Duration::Events { .. } => Setup::TURN_SECONDS,
            _ => seconds.filter(|seconds| *seconds > 0.0).map_or(1.5, |seconds| (seconds / 2.0).min(1.5)),
        },
        later: Setup::LATER,
        target_tags,
        source_tags,
        seconds: ENDLESS_SECONDS,
        ..Setup::default()
    }
}

/// An exclusive effect meets its own next rank, or else another effect of its group, or else itself.
fn for_group(bundle: &TrackedBundle, name: &Name, effect: &Effect, plain: Setup) -> Setup {
    let Some(exclusive) = effect.exclusive.as_ref().filter(|_| effect.duration != Duration::Instant) else {
        return plain;
    };
    let mut rivals = Vec::new();
    for (other, effect) in bundle.all::<Effect>().filter(|(other, _)| !other.matches(name)) {
        let rival =
            (effect.exclusive.is_some() || effect.parent.is_some()).then(|| bundle.whole_effect(effect).exclusive);
        if let Some(rival) = rival.flatten().filter(|rival| rival.group.matches(&exclusive.group)) {
            rivals.push((other, rival.strength.constant().unwrap_or(0.0)));
        }
    }
    let strongest = rivals.into_iter().max_by(|one, other| one.1.total_cmp(&other.1));
    match (exclusive.strength.constant(), strongest) {
        (Some(_), Some((rival, _))) => Setup { follow_up: Some(rival.clone().into()), ..plain },
        (Some(_), None) => Setup { applications: plain.applications.max(2), ..plain },
        (None, _) => {
            let level = plain.cast.level;
            let other_level = Some(if level > 1.0 { level - 1.0 } else { level + 1.0 });
            // Far enough apart for each rank to be seen beside the whole of its duration.
            let seconds = if let Duration::Seconds(seconds) = &effect.duration { seconds.constant() } else { None };
            let gap = plain.gap.max(seconds.unwrap_or(0.0).min(HORIZON) / 4.0);
            Setup { applications: plain.applications.max(3), other_level, gap, ..plain }
        }
    }
}

/// A cooldown in turns is pressed in each of them.
fn for_cooldown(bundle: &TrackedBundle, ability: &Ability, plain: Setup) -> Setup {
    let cooldown = ability.cooldown.as_ref().and_then(|name| bundle.get::<Effect>(name));
    let Some(cooldown) = cooldown.filter(|_| plain.pressing == Pressing::Once) else { return plain };
    let Duration::Events { count, .. } = bundle.whole_effect(cooldown).duration else { return plain };
    let applications = count.constant().unwrap_or(3.0).clamp(1.0, 12.0) as u32 + 1;
    Setup { pressing: Pressing::Spammed, applications, gap: Setup::TURN_SECONDS, ..plain }
}

fn for_ability(ability: &Ability, plain: Setup) -> Setup {
    let waits = ability.nodes.iter().filter_map(|(_, node)| {
        if let Node::WaitInput { edge, input, .. } = node { Some((*edge, input)) } else { None }
    });
    let waits_for_own = |wanted| waits.clone().any(|(edge, input)| edge == wanted && input.is_none());
    let lasts_with_a_tag = matches!(ability.triggers.first(), Some(Trigger::TagPresent(_)));
    // A press that has to come within some time, or during a swing, carries a combo on.
    let is_brief = |node: &Node| matches!(node, Node::Montage { .. } | Node::WaitInput { timeout: Some(_), .. });
    let is_toggle = waits_for_own(Edge::Press)
        && ability.variables.is_empty()
        && !ability.nodes.iter().any(|(_, node)| is_brief(node));
    let pressing = if waits_for_own(Edge::Release) || lasts_with_a_tag {
        Pressing::Held
    } else if waits_for_own(Edge::Press) || !ability.variables.is_empty() || ability.charges != Formula::ONE {
        Pressing::Spammed
    } else {
        Pressing::Once
    };
    Setup {
        pressing,
        hold: 1.5,
        applications: match ability.charges.constant() {
            _ if is_toggle => 2,
            // One press too many, which leaves the lane clear for the charges that come back.
            Some(charges) if ability.recharge == Recharge::InTurn => charges.clamp(1.0, 9.0) as u32 + 1,
            _ => 10,
        },
        gap: if is_toggle { 3.0 } else { 0.4 },
        answer: waits.clone().find_map(|(_, input)| input.clone()),
        source_tags: satisfying([&ability.activation].into_iter()),
        target_tags: satisfying([&ability.target_tags].into_iter()),
        ..plain
    }
}

/// Zeros show nothing, so the first input and the attributes that it reads get something else.
fn for_calculation(bundle: &TrackedBundle, calculation: &Calculation, mut setup: Setup) -> Setup {
    let amount = calculation.inputs.first().filter(|(_, default)| default.0 == 0.0);
    setup.inputs.extend(amount.map(|(name, _)| (name.clone(), Number(CALLER_VALUE))));
    let only_reacts = calculation.result.is_none()
        && calculation.actions.iter().all(|action| matches!(action, Action::ApplyEffect { when: Some(_), .. }));
    for read in
        parts(calculation).into_iter().filter_map(|part| if let Part::Read(text) = part { Some(text) } else { None })
    {
        let argument = |start: &str| read.strip_prefix(start)?.strip_suffix(')').map(Tag::from).filter(|_| only_reacts);
        setup.effect_tags.extend(argument("effect_tag(").filter(|_| setup.effect_tags.is_empty()));
        setup.target_tags.extend(argument("has_tag(target, ").filter(|_| setup.target_tags.is_empty()));
        let (bases, cast, name) = match read.split_once('.') {
            Some(("target", name)) => (&mut setup.target_bases, &setup.cast.target, Name::from(name)),
            Some(("source", name)) => (&mut setup.source_bases, &setup.cast.source, Name::from(name)),
            _ => continue,
        };
        if cast.is_none()
            && let Some((name, base)) = telling_base(bundle, &name, 0.5)
        {
            bases.set(name, base);
        }
    }
    setup
}

pub(super) fn satisfying<'a>(requirements: impl Iterator<Item = &'a Requirement>) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    for Requirement { require, any, ignore, query } in requirements {
        let is_allowed = |tag: &&Tag| !ignore.iter().any(|ignored| tag.is_under(ignored));
        let queried =
            query.as_ref().and_then(|query| query.parse().ok()).map(|test| tags_for(&test, true)).unwrap_or_default();
        for tag in require.iter().chain(any.iter().find(is_allowed)).chain(&queried) {
            if tag.flaw().is_none() && !tags.iter().any(|held| held.matches(tag)) {
                tags.push(tag.clone());
            }
        }
    }
    tags
}

/// Few tags with which the test comes out as `wanted`.
fn tags_for(test: &TagTest, wanted: bool) -> Vec<Tag> {
    match (test, wanted) {
        (TagTest::Has { tag, .. }, _) => wanted.then(|| tag.clone()).into_iter().collect(),
        (TagTest::Not(inner), _) => tags_for(inner, !wanted),
        (TagTest::All(parts), true) | (TagTest::Any(parts), false) => {
            parts.iter().flat_map(|part| tags_for(part, wanted)).collect()
        }
        (TagTest::All(parts) | TagTest::Any(parts), _) => {
            parts.iter().map(|part| tags_for(part, wanted)).min_by_key(Vec::len).unwrap_or_default()
        }
    }
}

fn removes_others(effect: &Effect) -> bool {
    let reaches_entries =
        |action: &Action| matches!(action, Action::RemoveEffects { .. } | Action::AdjustDuration { .. });
    !effect.removes.is_empty() || effect.on_application.iter().chain(&effect.executions).any(reaches_entries)
}

/// Whether the effect itself, and not something that it sets off, takes from another here.
fn is_removal_of_another(run: &Traced, event: &Event, name: &Name) -> bool {
    let is_own = |event: &Event| {
        effect_of(&event.happening)
            .is_some_and(|(effect, _)| run.recording.simulation.names().effect(effect).matches(name))
    };
    matches!(event.happening, Happening::Removed { .. } | Happening::StacksDropped { .. } | Happening::EndMoved { .. })
        && !is_own(event)
        && run.recording.trace.causes(event).next().is_some_and(is_own)
}

fn can_be_used_up(effect: &Effect) -> bool {
    effect
        .on_event
        .iter()
        .flat_map(|handler| &handler.actions)
        .any(|action| matches!(action, Action::RemoveSelf { .. }))
}

/// Whether it ends here because of what it heard, as a shield that breaks.
fn is_used_up(run: &Traced, event: &Event, name: &Name, effect: &Effect) -> bool {
    matches!(event.happening, Happening::Removed { effect, .. } if run.recording.names().effect(effect).matches(name))
        && run.recording.trace.causes(event).any(|cause| is_answered(run, cause, effect))
}

/// Whether the effect's immunity refuses something here, or one of its handlers hears it.
fn is_answered(run: &Traced, event: &Event, effect: &Effect) -> bool {
    match event.happening {
        Happening::Refused { reasons, .. } => reasons.contains(Reason::Immune),
        Happening::Event { tag, .. } => {
            let tag = Tag(run.recording.simulation.names().tag(tag).clone());
            run.recording.actor(event.actor).key() == TARGET
                && effect.on_event.iter().any(|handler| tag.is_under(&handler.tag))
        }
        _ => false,
    }
}

/// A partner that switches the effect off for good, as death does, would hide what it does.
fn is_resumed(run: &Traced, event: &Event, name: &Name) -> bool {
    matches!(event.happening, Happening::Resumed { effect, .. } if run.recording.simulation.names().effect(effect).matches(name))
}

/// A little longer than it takes for all that the effect started to end.
fn seconds_to_show(run: &Traced, last_application: f64) -> f64 {
    let is_milestone = |event: &&Event| {
        (effect_of(&event.happening).is_some() && !matches!(event.happening, Happening::Executed { .. }))
            || matches!(event.happening, Happening::Ended { .. } | Happening::Despawned { .. })
    };
    let last = run.events_that_matter().filter(is_milestone).last().map_or(0.0, |event| event.time.seconds());
    let applied: Vec<EntryNumber> =
        run.events_that_matter().filter_map(|event| effect_of(&event.happening)?.1).collect();
    let ended: HashSet<_> = (run.recording.trace.events.iter())
        .filter_map(|event| match event.happening {
            Happening::Expired { entry, .. } | Happening::Removed { entry, .. } => Some(entry),
            _ => None,
        })
        .collect();
    let stays = |event: &Event| {
        matches!(event.happening, Happening::Summoned { .. }) && run.recording.member(event.actor).despawned.is_none()
    };
    let outlasts = applied.iter().any(|entry| !ended.contains(entry)) || run.events_that_matter().any(stays);
    let floor = last_application + ENDLESS_SECONDS;
    let seconds = if !outlasts {
        last * 1.08 + 0.5
    } else if last > last_application + HORIZON / 2.0 {
        floor
    } else {
        floor.max(last + 1.0)
    };
    seconds.ceil().max(2.0)
}
