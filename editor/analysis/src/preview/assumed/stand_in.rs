//! What a placeholder calculation is taken to do, until it is filled in.

use gasworks_core::authoring::*;
use gasworks_project::edit::action_sites::actions;
use gasworks_project::edit::origin::CodeFacts;
use gasworks_project::likely_health;
use indexmap::IndexMap;

use super::super::search::CALLER_VALUE;
use super::pools::USUAL_MAXIMUM;
use crate::report::role_noun;
use crate::staging::TARGET;

/// What a magnitude's calculation gives, unless it is of a maximum.
const USUAL_RESULT: f64 = 10.0;
/// Of damage, which each get a field.
const MOST_TYPES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Behaviour {
    /// As the placeholder is written.
    #[default]
    Nothing,
    Adds,
    Subtracts,
    /// As its result, for a calculation that a magnitude calls.
    Gives,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StandIn {
    pub behaviour: Behaviour,
    pub amount: Formula,
    /// Of the target, which it adds to or subtracts from.
    pub attribute: Option<AttributeName>,
    /// Only the actors' starting effects use it, and not what is previewed.
    pub is_for_setup: bool,
}

impl StandIn {
    /// Whether it is still as an import made it. A result of 1 stands for a requirement, which is taken to be met.
    pub fn is_wanted_by(calculation: &Calculation) -> bool {
        let gives_nothing = calculation.result.as_ref().is_none_or(|result| result.constant() == Some(0.0));
        calculation.placeholder && gives_nothing && calculation.actions.is_empty() && calculation.steps.is_empty()
    }

    pub fn is_complete(&self) -> bool {
        match self.behaviour {
            Behaviour::Nothing => false,
            Behaviour::Adds | Behaviour::Subtracts => self.attribute.is_some(),
            Behaviour::Gives => true,
        }
    }

    /// "DamageExec takes source.Damage from Health".
    pub fn words(&self, calculation: &Name) -> String {
        let amount = &self.amount;
        match (self.behaviour, &self.attribute) {
            (Behaviour::Gives, _) => format!("{calculation} gives {amount}"),
            (Behaviour::Adds, Some(attribute)) => format!("{calculation} adds {amount} to {attribute}"),
            (Behaviour::Subtracts, Some(attribute)) => format!("{calculation} takes {amount} from {attribute}"),
            _ => format!("{calculation} does nothing"),
        }
    }

    /// Makes `calculation` do this.
    pub fn fill_in(&self, calculation: &mut Calculation) {
        let magnitude = match (self.behaviour, &self.amount) {
            (Behaviour::Nothing, _) => return,
            (Behaviour::Gives, amount) => return calculation.result = Some(amount.clone()),
            (Behaviour::Adds, amount) => amount.clone(),
            (Behaviour::Subtracts, Formula::Constant(amount)) => (0.0 - amount).into(),
            (Behaviour::Subtracts, Formula::Text(text)) => match parse(text).map(|amount| amount.form) {
                Ok(Form::Word(_) | Form::Call(..)) => format!("-{text}").as_str().into(),
                _ => format!("-({text})").as_str().into(),
            },
        };
        if let Some(attribute) = self.attribute.clone() {
            calculation.actions.push(Action::Modify {
                attribute,
                op: Op::Add,
                magnitude,
                to: Role::Target,
                when: None,
            });
        }
    }

    /// Why the placeholder `name` would not compile with this amount, if it would not.
    pub fn amount_error(bundle: &Bundle, name: &CalculationName, amount: &Formula) -> Option<String> {
        let (mut staged, id) = (bundle.clone(), AssetId::new(Kind::Calculation, name.0.clone()));
        let assumed = Calculation { result: Some(amount.clone()), ..bundle.get::<Calculation>(name)?.clone() };
        staged.assets.replace(&id, assumed.into());
        let (inputs, scoped_modifiers, when) = Default::default();
        let call = Action::Calculate { calculation: name.clone(), inputs, scoped_modifiers, when };
        let scenario = Scenario {
            actors: [(TARGET.into(), Actor::default())].into_iter().collect(),
            script: vec![ScriptStep { r#do: vec![call], ..ScriptStep::default() }],
            ..Scenario::default()
        };
        let errors = Simulation::new(&staged, name, &scenario).err()?;
        errors.into_iter().find(|error| error.asset == id).map(|error| error.message)
    }

    /// As `fill_in`, for good: it is then no placeholder, and says where its contents came from.
    pub fn write_into(&self, calculation: &mut Calculation) {
        self.fill_in(calculation);
        calculation.placeholder = false;
        let note = "What it does was assumed in a preview, and not read from the code.";
        calculation.description = format!("{} {note}", calculation.description).trim_start().to_owned();
    }

    pub(in crate::preview) fn rewrite(&mut self, rewriter: &mut Rewriter) {
        self.amount.rewrite(rewriter);
        self.attribute.rewrite(rewriter);
    }
}

/// For each placeholder among `assets` that gives a magnitude, that an effect executes, or that is the subject.
pub(super) fn suggested(
    bundle: &TrackedBundle,
    subject: &AssetId,
    assets: &IndexMap<AssetId, Asset>,
) -> Map<CalculationName, StandIn> {
    let mut stand_ins = Map::default();
    for (id, asset) in assets {
        let Some(calculation) = Calculation::of(asset).filter(|own| StandIn::is_wanted_by(own)) else { continue };
        let calls: Vec<_> = assets.values().flat_map(|caller| executions_of(caller, &id.name)).collect();
        let stand_in = if calculation.result.is_some() {
            let amount = if id.name.key().contains("max") { USUAL_MAXIMUM } else { USUAL_RESULT };
            StandIn { behaviour: Behaviour::Gives, amount: amount.into(), ..StandIn::default() }
        } else if !calls.is_empty() || id == subject {
            for_execution(bundle, &id.name, &CodeFacts::of(asset), &calls.concat())
        } else {
            continue;
        };
        stand_ins.push((id.name.clone().into(), stand_in));
    }
    stand_ins
}

/// The scoped modifiers of each of an effect's executions that runs this calculation.
pub(super) fn executions_of(caller: &Asset, name: &Name) -> Vec<Vec<ScopedModifier>> {
    let mut calls = Vec::new();
    for (path, action) in actions(caller) {
        if let Action::Calculate { calculation, scoped_modifiers, .. } = action
            && calculation.matches(name)
            && path.starts_with(&FieldPath::of("executions"))
        {
            calls.push(scoped_modifiers.clone());
        }
    }
    calls
}

pub(super) fn is_damage(name: &Name) -> bool {
    name.key().contains("damage") || name.key().contains("dmg")
}

fn is_healing(name: &Name) -> bool {
    name.key().replace("health", "").contains("heal")
}

/// Whether a name such as `IncomingDamage` or `Data.Healing` is of an amount, as `DamageMultiplier` is not.
fn is_amount(name: &Name) -> bool {
    let key = ["amount", "taken", "received"].iter().fold(name.key(), |key, ending| key.trim_end_matches(ending));
    !key.contains("crit")
        && !key.contains("debuff")
        && ["damage", "dmg", "heal", "healing"].iter().any(|end| key.ends_with(end))
}

/// The attribute that carries the size of a hit into the calculation, where an effect's scoped modifiers put it there.
/// It is 0 but for those; any other is a statistic that they adjust.
fn scoped_carrier(bundle: &TrackedBundle, scoped: &[ScopedModifier]) -> Option<(Role, AttributeName)> {
    let carries = |row: &&ScopedModifier| {
        let is_empty = bundle.attribute(row.attribute.key()).is_some_and(|own| own.default.0 == 0.0);
        let is_set =
            |(_, effect): (_, &Effect)| effect.modifiers.iter().any(|own| own.attribute.matches(&row.attribute));
        matches!(row.op, Op::Add | Op::AddFinal | Op::Override)
            && (is_amount(&row.attribute) || is_empty && !bundle.all::<Effect>().any(is_set))
    };
    let row = scoped.iter().filter(carries).min_by_key(|row| !is_amount(&row.attribute))?;
    Some((row.of, row.attribute.clone()))
}

/// The tags under which code hands the calculation its amount: one, or one for each type of damage.
fn caller_tags(bundle: &TrackedBundle, name: &Name, facts: &CodeFacts) -> Vec<Tag> {
    let is_of_its_kind = |tag: &&Tag| is_damage(tag) && is_damage(name) || is_healing(tag) && is_healing(name);
    let is_damage_type = |tag: &&Tag| tag.parent().is_some_and(|parent| parent.key() == "damage");
    let is_for_callers = |tag: &&Tag| tag.key().split('.').any(|part| ["data", "setbycaller"].contains(&part));
    let read = || facts.set_by_caller.iter();
    let declared =
        || bundle.all::<Tags>().flat_map(|(_, file)| file.tags.iter().map(|(tag, _)| tag)).filter(is_of_its_kind);
    let likeliest_first: [Vec<&Tag>; 5] = [
        read().filter(|tag| is_amount(tag)).take(1).collect(),
        read().filter(is_damage_type).collect(),
        read().filter(|_| facts.set_by_caller.len() == 1).collect(),
        declared().filter(is_for_callers).filter(|tag| is_amount(tag)).take(1).collect(),
        // Code that loops over the types of damage names none of them.
        declared().take_while(|_| !facts.set_by_caller.is_empty()).filter(is_damage_type).collect(),
    ];
    likeliest_first.into_iter().find(|tags| !tags.is_empty()).into_iter().flatten().take(MOST_TYPES).cloned().collect()
}

/// `scoped` are the modifiers that the previewed effects give it.
fn for_execution(bundle: &TrackedBundle, name: &Name, facts: &CodeFacts, scoped: &[ScopedModifier]) -> StandIn {
    let is_declared = |attribute: &AttributeName| bundle.attribute(attribute.key()).is_some();
    let own_carrier = scoped_carrier(bundle, scoped);
    let tags = if own_carrier.is_some() { Vec::new() } else { caller_tags(bundle, name, facts) };
    let of_other_effects = || {
        let calls: Vec<_> = bundle.assets().flat_map(|(_, asset)| executions_of(asset, name)).collect();
        scoped_carrier(bundle, &calls.concat())
    };
    let captured = || facts.captured.iter().find(|(_, read)| is_amount(read) && is_declared(read)).cloned();
    let carrier = own_carrier.or_else(captured).or_else(of_other_effects);

    let read = carrier.as_ref().map(|(of, attribute)| format!("{}.{}", role_noun(*of), quoted(attribute.as_str())));
    let given = tags.iter().map(|tag| format!("caller({}, 0)", quoted(tag.as_str())));
    let terms: Vec<String> = read.into_iter().chain(given).collect();
    let amount = if terms.is_empty() { CALLER_VALUE.into() } else { terms.join(" + ").as_str().into() };

    let modified: Vec<_> = facts.modified.iter().filter(|attribute| is_declared(attribute)).collect();
    let output = modified.iter().find(|attribute| is_amount(attribute)).or(modified.first()).copied();
    let carrier = carrier.map(|(_, attribute)| attribute);
    let (behaviour, attribute) = destination(bundle, name, carrier.as_ref(), tags.first(), output);
    StandIn { behaviour, amount, attribute, is_for_setup: false }
}

/// An attribute such as `Damage` only passes its value on to health, in code. Unless the project says how, the amount
/// goes straight to health, where there is something to see.
fn destination(
    bundle: &TrackedBundle,
    name: &Name,
    carrier: Option<&AttributeName>,
    tag: Option<&Tag>,
    output: Option<&AttributeName>,
) -> (Behaviour, Option<AttributeName>) {
    let health = bundle.vitals.health.clone().or_else(|| likely_health(bundle.attributes().map(|(name, _)| name)));
    let written = match carrier {
        Some(carrier) if !is_amount(carrier) => output.filter(|output| !is_amount(output)).or(Some(carrier)),
        _ => output.or(carrier),
    };
    let is_health = |attribute: &AttributeName| health.as_ref().is_some_and(|health| health.matches(attribute));
    let is_handled =
        |attribute: &AttributeName| bundle.attribute(attribute.key()).is_some_and(|own| !own.after_execute.is_empty());
    let mut inputs = carrier.map(|carrier| &carrier.0).into_iter().chain(tag.map(|tag| &tag.0));
    let clue_to_input = inputs.find(|input| is_damage(input) || is_healing(input)).unwrap_or(name);
    let clue = match written {
        Some(attribute) if is_health(attribute) => clue_to_input,
        Some(attribute) if is_amount(attribute) && !is_handled(attribute) && health.is_some() => &attribute.0,
        Some(attribute) => {
            let is_drained = is_damage(name) && !is_amount(attribute) && Some(attribute) != carrier;
            return (if is_drained { Behaviour::Subtracts } else { Behaviour::Adds }, Some(attribute.clone()));
        }
        None => clue_to_input,
    };
    match health {
        Some(_) if is_healing(clue) => (Behaviour::Adds, health),
        Some(_) if is_damage(clue) || written.is_some() => (Behaviour::Subtracts, health),
        _ => (Behaviour::Nothing, None),
    }
}
