//! Each of an actor's abilities, used once on an opponent that does nothing.

use gasworks_project::edit::turns::turn_noun;
use gasworks_project::words::flight_phrases;
use rayon::prelude::*;

use super::usage::{Usage, read_usage};
use super::*;
use crate::report::{Recording, listed, number, rounded};
use crate::staging::{ANSWER_DELAY, DISTANCE, EVENT_VALUE, SPARE_INPUT, hits_several, idle, join_allies, well_within};

/// Seconds for which what an ability set off is followed.
pub const HORIZON: f64 = 30.0;

const OPPONENT: &str = "opponent";
pub(super) const ALLY: &str = "ally";
/// What an ally starts with, so that a heal has someone to choose and room to work.
const ALLY_HEALTH: f64 = 1.0;
/// Seconds for which an input is held, if the ability waits for its release.
const HOLD: f64 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct AbilityTable {
    pub level: f64,
    pub opponent: Option<ActorName>,
    pub rows: Vec<AbilityRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AbilityRow {
    pub ability: AbilityName,
    /// The level at which it is granted, which need not be the actor's.
    pub rank: f64,
    /// What one payment takes. It is negative for a cost that adds, such as heat.
    pub cost: Vec<(Name, Figure)>,
    pub cooldown: Option<Cooldown>,
    /// What it takes from the opponent's health, with damage over time and overkill. `None` without `vitals`.
    pub damage: Option<Figure>,
    /// Why it could not be used. It then has no figures.
    pub obstacle: Option<String>,
    /// How it was used, and what else bears on its figures.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cooldown {
    /// `None` if it has no end.
    pub length: Option<Figure>,
    /// The event that it counts, if it does not count seconds.
    pub event: Option<Tag>,
    pub charges: u32,
}

impl Cooldown {
    /// "4 s", "2 turns", "5 s, 2 charges".
    pub fn words(&self) -> String {
        let length = match (&self.length, &self.event) {
            (None, _) => "no end".to_owned(),
            (Some(length), None) => format!("{length} s"),
            (Some(length), Some(tag)) => {
                format!("{length} {}{}", turn_noun(tag), if length.mean == 1.0 { "" } else { "s" })
            }
        };
        if self.charges > 1 { format!("{length}, {} charges", self.charges) } else { length }
    }
}

impl AbilityRow {
    /// "15 Mana", "+10 Heat".
    pub fn cost_words(&self) -> String {
        let part = |(attribute, taken): &(Name, Figure)| {
            if taken.mean < 0.0 {
                format!("+{} {attribute}", Figure { mean: -taken.mean, least: -taken.most, most: -taken.least })
            } else {
                format!("{taken} {attribute}")
            }
        };
        self.cost.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    pub fn cooldown_words(&self) -> String {
        self.cooldown.as_ref().map(Cooldown::words).unwrap_or_default()
    }

    /// The obstacle or the notes, in one line.
    pub fn remarks(&self) -> String {
        let obstacle = self.obstacle.iter().map(|obstacle| format!("cannot be used: {obstacle}"));
        crate::report::capitalised(&obstacle.chain(self.notes.iter().cloned()).collect::<Vec<_>>().join("; "))
    }

    pub fn is_random(&self) -> bool {
        let cooldown = self.cooldown.as_ref().and_then(|cooldown| cooldown.length.as_ref());
        self.cost.iter().map(|(_, taken)| taken).chain(cooldown).chain(&self.damage).any(Figure::is_random)
    }
}

impl AbilityTable {
    pub fn row(&self, ability: &str) -> Option<&AbilityRow> {
        self.rows.iter().find(|row| row.ability.matches(&ability.into()))
    }
}

fn fight(bundle: &Bundle, actor: &ActorName, opponent: Option<&ActorName>, level: Option<f64>) -> Scenario {
    let (bundle, level) = (&TrackedBundle::for_one_use(bundle), level.map(Formula::from));
    let actors = [
        (ACTOR.into(), idle(bundle, Some(actor), level.clone(), Some(OPPONENT), 0.0)),
        (OPPONENT.into(), idle(bundle, opponent, level, Some(ACTOR), DISTANCE)),
    ];
    Scenario { duration: Number(HORIZON), actors: actors.into_iter().collect(), ..Scenario::default() }
}

pub fn against_opponent(
    bundle: &Bundle,
    actor: &ActorName,
    setup: &ActorSetup,
    seeds: u64,
) -> Result<AbilityTable, Vec<Diagnostic>> {
    let start =
        Simulation::new(bundle, &SCENARIO_NAME.into(), &fight(bundle, actor, setup.opponent.as_ref(), setup.level))?;
    // Its starting effects may grant abilities too, so a run is asked which it has.
    let own = start.moment(&seeded(0), Pause::At(Time::ZERO)).actors.into_iter().next();
    let (level, granted) = own.map_or((setup.level.unwrap_or(1.0), Vec::new()), |own| (own.level, own.abilities));
    let fight = fight(bundle, actor, setup.opponent.as_ref(), Some(level));
    let rows = granted.par_iter().map(|state| {
        let grant = ActorAbility {
            ability: start.names().ability(state.ability).clone().into(),
            level: state.level.into(),
            input: state.input.map(|input| start.names().tag(input).clone().into()),
        };
        row(bundle, fight.clone(), grant, seeds)
    });
    let rows = rows.collect::<Result<_, _>>()?;
    Ok(AbilityTable { level, opponent: setup.opponent.clone(), rows })
}

fn step(at: f64, source: &str, action: Action) -> ScriptStep {
    ScriptStep { at: at.into(), source: Some(source.into()), r#do: vec![action], ..ScriptStep::default() }
}

/// Adds the steps that set the ability off, and says what they are unless that is one plain activation.
fn script_use(scenario: &mut Scenario, ability: &Ability, grant: &ActorAbility) -> Vec<String> {
    let (mut notes, to) = (Vec::new(), Role::Source);
    let (press, release) =
        (|input| Action::Press { input, to, when: None }, |input| Action::Release { input, to, when: None });
    let (mut is_held, mut answer) = (false, None);
    for (_, node) in ability.wired_nodes() {
        match node {
            Node::WaitInput { edge: Edge::Release, input: None, .. } => is_held = true,
            Node::WaitInput { edge: Edge::Press, input: Some(input), .. } => answer = answer.or(Some(input.clone())),
            _ => {}
        }
    }
    let script = &mut scenario.script;
    match ability.triggers.first().cloned() {
        Some(Trigger::Granted) => notes.push("starts by itself".to_owned()),
        Some(Trigger::Event(tag)) => {
            notes.push(format!("set off by {tag} with a value of {EVENT_VALUE}"));
            let sending = Action::SendEvent { tag, value: EVENT_VALUE.into(), to: Role::Target, when: None };
            script.push(step(0.0, OPPONENT, sending));
        }
        Some(Trigger::TagAdded(tag) | Trigger::TagPresent(tag)) => {
            notes.push(format!("set off by {tag}"));
            script.push(step(0.0, ACTOR, Action::AddTag { tag, to, when: None }));
        }
        None if is_held => {
            notes.push(format!("held for up to {HOLD} s"));
            let input = grant.input.clone().unwrap_or_else(|| SPARE_INPUT.into());
            script.extend([step(0.0, ACTOR, press(input.clone())), step(HOLD, ACTOR, release(input.clone()))]);
            if grant.input.is_none() {
                scenario.actors[0].1.abilities.push(ActorAbility { input: Some(input), ..grant.clone() });
            }
        }
        None => {
            let ability = Some(grant.ability.clone());
            script.push(step(0.0, ACTOR, Action::Activate { ability, tag: None, to, when: None }));
        }
    }
    if let Some(input) = answer {
        notes.push(format!("then {input} is pressed"));
        scenario.script.extend([press(input.clone()), release(input)].map(|edge| step(ANSWER_DELAY, ACTOR, edge)));
    }
    notes
}

/// Between the two, and so within whatever is round either.
fn add_ally(scenario: &mut Scenario, health: &AttributeName) {
    let position = (Number(scenario.actors[1].1.position.0.0 / 2.0), Number(0.0));
    let mut ally = Actor { position, ..Actor::default() };
    ally.attributes.push((health.clone(), ALLY_HEALTH.into()));
    join_allies(&mut ally);
    join_allies(&mut scenario.actors[0].1);
    scenario.actors.push((ALLY.into(), ally));
}

fn row(
    bundle: &Bundle,
    mut scenario: Scenario,
    grant: ActorAbility,
    seeds: u64,
) -> Result<AbilityRow, Vec<Diagnostic>> {
    let ability: Ability = bundle.get(&grant.ability).cloned().unwrap_or_default();
    let mut notes = script_use(&mut scenario, &ability, &grant);
    let record = |scenario: &Scenario| -> Result<_, Vec<Diagnostic>> {
        Ok(Recording::new(bundle, Simulation::new(bundle, &SCENARIO_NAME.into(), scenario)?, seeded(0)))
    };
    let health = bundle.vitals.health.as_ref();
    let usages = |recording: &Recording| {
        let (simulation, name) = (&recording.simulation, &grant.ability);
        let mut usages = vec![read_usage(simulation, &recording.run, &recording.trace, name, health)];
        if recording.run.is_random && recording.run.ending != Ending::Limit {
            usages.par_extend((1..seeds).into_par_iter().map(|seed| {
                let mut run = simulation.run(&RunOptions { trace: true, ..seeded(seed) });
                let trace = run.trace.take().unwrap_or_default();
                read_usage(simulation, &run, &trace, name, health)
            }));
        }
        usages
    };
    let mut all = usages(&record(&scenario)?);

    if let Some(range) = all.iter().find_map(|usage| usage.too_far_for) {
        let distance = well_within(range);
        scenario.actors[1].1.position.0 = Number(distance);
        notes.push(format!("from {} away", rounded(distance)));
        all = usages(&record(&scenario)?);
    }
    // Such as rage, or a turn's actions, which nobody has before the fight.
    let lacks = all[0].lacks.clone();
    if !lacks.is_empty() {
        for (attribute, needs) in lacks {
            notes.push(format!("given {} {attribute}", number(needs)));
            scenario.actors[0].1.attributes.set(attribute.into(), needs.into());
        }
        all = usages(&record(&scenario)?);
    }
    let is_for_allies = |(_, node): &(Name, Node)| matches!(node, Node::Targets { side: Side::Allies, .. });
    let has_ally_area = |effect: &Name| {
        let area = bundle.get::<Effect>(effect).and_then(|effect| bundle.whole_effect(effect).area);
        area.is_some_and(|area| area.side == Side::Allies)
    };
    if let Some(health) = health
        && (ability.wired_nodes().any(is_for_allies) || all[0].lasting.iter().any(has_ally_area))
    {
        add_ally(&mut scenario, health);
        all = usages(&record(&scenario)?);
        let healing = Figure::of(all.iter().map(|usage| usage.healing)).filter(|healing| healing.most > 0.0);
        notes.extend(healing.map(|healing| format!("heals a badly hurt ally for {healing}")));
    }
    let shots = ability.wired_nodes().map(|(_, node)| node).filter(|node| hits_several(node));
    let flights = listed(shots.flat_map(flight_phrases), "and");
    if !flights.is_empty() {
        notes.push(format!("its projectile: {flights}; only what hits the opponent counts"));
    }

    // What ticks on turns deals nothing until someone takes them.
    let turns: indexmap::IndexSet<Tag> = all.iter().flat_map(|usage| usage.ticks_on.iter().cloned()).collect();
    if !turns.is_empty() {
        for (tag, actor) in turns.iter().flat_map(|tag| [(tag, ACTOR), (tag, OPPONENT)]) {
            let sending = Action::SendEvent { tag: tag.clone(), value: 0.0.into(), to: Role::Source, when: None };
            scenario.script.push(ScriptStep { every: Some(Formula::ONE), ..step(1.0, actor, sending) });
        }
        notes.push(format!("with {} every second", listed(&turns, "and")));
        all = usages(&record(&scenario)?);
    }
    Ok(summed_up(grant, &ability, &all, notes))
}

fn summed_up(grant: ActorAbility, ability: &Ability, all: &[Usage], mut notes: Vec<String>) -> AbilityRow {
    let (rank, ability_name) = (grant.level.constant().unwrap_or(1.0), grant.ability);
    let used: Vec<&Usage> = all.iter().filter(|usage| usage.obstacle.is_none()).collect();
    if used.is_empty() {
        let obstacle = all[0].obstacle.clone();
        let (cost, cooldown, damage, notes) = Default::default();
        return AbilityRow { ability: ability_name, rank, cost, cooldown, damage, obstacle, notes };
    }
    // Something that happens on only some seeds is said with its share.
    let share = |count: usize| {
        if count < all.len() { format!(" in {}% of runs", count * 100 / all.len()) } else { String::new() }
    };
    if let Some(obstacle) = all.iter().find_map(|usage| usage.obstacle.as_ref()) {
        notes.push(format!("fails{}: {obstacle}", share(all.len() - used.len())));
    }
    let remarks: indexmap::IndexSet<&String> = used.iter().flat_map(|usage| &usage.remarks).collect();
    for remark in remarks {
        notes.push(format!("{remark}{}", share(used.iter().filter(|usage| usage.remarks.contains(remark)).count())));
    }

    let spent: indexmap::IndexSet<&Name> = used.iter().flat_map(|usage| usage.cost.keys()).collect();
    let taken = |attribute: &Name| Figure::of(used.iter().filter_map(|usage| usage.cost.get(attribute).copied()));
    let cooldowns = || used.iter().filter_map(|usage| usage.cooldown.as_ref());
    let charges = ability.charges.constant().or(used[0].charges).unwrap_or(1.0);
    AbilityRow {
        ability: ability_name,
        rank,
        cost: spent.into_iter().filter_map(|attribute| Some((attribute.clone(), taken(attribute)?))).collect(),
        cooldown: cooldowns().next().map(|(_, event)| Cooldown {
            length: Figure::of(cooldowns().filter_map(|(length, _)| *length)),
            event: event.clone(),
            charges: charges.round().max(1.0) as u32,
        }),
        damage: Figure::of(used.iter().filter_map(|usage| usage.damage)),
        obstacle: None,
        notes,
    }
}
