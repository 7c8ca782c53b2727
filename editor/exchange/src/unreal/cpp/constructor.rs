//! Works out the default values that a class's constructor sets, as the tree that an asset would hold them in.

use std::collections::HashMap;

use gasworks_core::authoring::MAX_CHAIN;

use super::syntax::{Expression, Statement};
use super::tags::Symbols;
use super::{Class, Source, calculation, without_prefix};
use crate::unreal::tree::{ABSENT, CLEARED, Value};

/// Unreal converts a number to a scalable float, and any of four structs to a magnitude, on assigning to these.
const SCALABLE: [&str; 5] =
    ["Period", "Coefficient", "PreMultiplyAdditiveValue", "PostMultiplyAdditiveValue", "ChanceToApplyToTarget"];
const MAGNITUDES: [&str; 2] = ["DurationMagnitude", "ModifierMagnitude"];
/// Of those that a constructor copies: one that copies more is not setting defaults.
const MOST_VALUES: usize = 200_000;

/// A member that a line of a constructor sets in a way that only running it could tell.
#[derive(Clone, PartialEq)]
pub struct Unread {
    pub member: String,
    pub class: String,
    pub line: usize,
}

#[derive(Clone, Default)]
pub struct Defaults {
    pub values: Value,
    pub unread: Vec<Unread>,
}

struct Constructor<'a> {
    symbols: &'a Symbols,
    this: Value,
    locals: HashMap<String, Value>,
    /// How many more values may be copied.
    allowance: usize,
}

/// `file` is the one that defines the constructor, if any does.
pub fn run(class: &Class, file: Option<&Source>, parent: &Defaults, symbols: &Symbols) -> Defaults {
    let constants = file.iter().flat_map(|file| &file.constants);
    let locals = constants.map(|(name, number)| (name.clone(), Value::written(number))).collect();
    let this = if parent.values.is_present() { parent.values.clone() } else { Value::of([]) };
    let (mut constructor, mut unread) =
        (Constructor { symbols, this, locals, allowance: MOST_VALUES }, parent.unread.clone());
    let body = file.iter().flat_map(|file| &file.constructors).find(|(name, _)| *name == class.name);
    for (line, statement) in class.initialisers.iter().chain(body.iter().flat_map(|(_, body)| body)) {
        let members = constructor.carry_out(statement).err().unwrap_or_default();
        unread.extend(members.into_iter().map(|member| Unread { member, class: class.name.clone(), line: *line }));
    }
    Defaults { values: constructor.this, unread }
}

/// The names on the way to a member, as `A`, `B` for `A.B`.
fn path(place: &Expression) -> Option<Vec<&str>> {
    match place {
        Expression::Name(name) => Some(vec![name]),
        Expression::Member(owner, name) => Some([path(owner)?, vec![name]].concat()),
        _ if matches!(place.as_call(), Some(("GetAssetTags" | "EditorGetAssetTags", []))) => Some(vec!["AbilityTags"]),
        _ => None,
    }
}

fn size(value: &Value) -> usize {
    1 + value.items().iter().chain(value.fields().iter().map(|(_, field)| field)).map(size).sum::<usize>()
}

fn depth(value: &Value) -> usize {
    1 + value.items().iter().chain(value.fields().iter().map(|(_, field)| field)).map(depth).max().unwrap_or(0)
}

fn with_member(owner: &Value, path: &[&str], value: Value) -> Value {
    let [first, rest @ ..] = path else { return value };
    let mut owner = if owner.fields().is_empty() { Value::of([]) } else { owner.clone() };
    owner.set(first, with_member(owner.get(first), rest, value));
    owner
}

fn converted(member: &str, value: Value) -> Value {
    let scalable = |value: Value| if value.number().is_some() { Value::of([("Value", value)]) } else { value };
    if SCALABLE.contains(&member) {
        return scalable(value);
    } else if !MAGNITUDES.contains(&member) {
        return value;
    }
    let has = |keys: &[&str]| keys.iter().any(|key| value.get(key).is_present());
    let (kind, field) = match () {
        () if has(&["DataTag", "DataName"]) => ("SetByCaller", "SetByCallerMagnitude"),
        () if has(&["BackingAttribute"]) => ("AttributeBased", "AttributeBasedMagnitude"),
        () if has(&["CalculationClassMagnitude"]) => ("CustomCalculationClass", "CustomMagnitude"),
        () => ("ScalableFloat", "ScalableFloatMagnitude"),
    };
    Value::of([("MagnitudeCalculationType", Value::written(kind)), (field, scalable(value))])
}

impl Constructor<'_> {
    /// Fails with the members that the statement leaves in doubt.
    fn carry_out(&mut self, statement: &Statement) -> Result<(), Vec<String>> {
        let (place, value) = match statement {
            Statement::Return(_) => return Ok(()),
            Statement::Other(names) => return Err(names.clone()),
            Statement::Declare(name, value) => {
                let value = value.as_ref().map_or(Some(Value::of([])), |value| self.value(value));
                self.locals.insert(name.clone(), value.unwrap_or(Value::Opaque));
                return Ok(());
            }
            Statement::Assign(place, value) => (path(place).unwrap_or_default(), self.value(value)),
            Statement::Evaluate(call) => self.change(call).unwrap_or_default(),
        };
        let [root, within @ ..] = &place[..] else { return Ok(()) };
        // A change copies the member that it is in.
        let value = value.filter(|_| self.spend_on(&[root]));
        let value = value.map(|value| converted(within.last().unwrap_or(root), value));
        let value = value.filter(|value| depth(value) + place.len() < MAX_CHAIN);
        match (self.locals.get_mut(*root), value) {
            (Some(Value::Opaque), _) => {}
            (Some(local), value) => *local = value.map_or(Value::Opaque, |value| with_member(local, within, value)),
            (None, Some(value)) => self.this.set(root, with_member(self.this.get(root), within, value)),
            (None, None) => return Err(vec![(*root).to_owned()]),
        }
        Ok(())
    }

    /// The member that a call changes, and its new value if that is known.
    fn change<'e>(&mut self, call: &'e Expression) -> Option<(Vec<&'e str>, Option<Value>)> {
        let Expression::Call(function, arguments) = call else { return None };
        let (name, given) = (function.last_name(), arguments.first().and_then(|first| self.value(first)));
        let Expression::Member(owner, _) = &**function else {
            return match name {
                "SetAssetTags" => Some((vec!["AbilityTags"], given)),
                "AddComponent" | "FindOrAddComponent" => Some((vec!["GEComponents"], None)),
                _ => Some((vec![name.strip_prefix("Init").or(name.strip_prefix("Set"))?], given)),
            };
        };
        let mut place = path(owner)?;
        match name {
            "SetBaseValue" | "SetCurrentValue" | "SetValue" => return Some((place, given)),
            "Reset" | "Empty" => return Some((place, Some(CLEARED.clone()))),
            "AddTag" if place.last()?.starts_with("Inheritable") => place.push("Added"),
            _ => {}
        }
        let held = self.read(&place).unwrap_or_default();
        let names = |tags: &Value| tags.tag_names().map(Value::written).collect::<Vec<_>>();
        let changed = given.and_then(|given| match name {
            "AddTag" | "AddTagFast" | "AddLeafTag" | "AppendTags" => {
                let (held, added) = (names(&held), names(&given));
                Some([held.clone(), added.into_iter().filter(|tag| !held.contains(tag)).collect()].concat())
            }
            "RemoveTag" | "RemoveTags" => {
                let removed = names(&given);
                Some(names(&held).into_iter().filter(|tag| !removed.contains(tag)).collect())
            }
            "Add" | "AddUnique" | "Emplace" | "Push" if arguments.len() == 1 => Some([held.items(), &[given]].concat()),
            _ => None,
        });
        Some((place, changed.map(Value::List)))
    }

    fn held(&self, place: &[&str]) -> &Value {
        let [root, within @ ..] = place else { return &ABSENT };
        let whole = self.locals.get(*root).unwrap_or(self.this.get(root));
        within.iter().fold(whole, |owner, member| owner.get(member))
    }

    /// Whether the allowance covers a copy of what is there.
    fn spend_on(&mut self, place: &[&str]) -> bool {
        if self.allowance > 0 {
            self.allowance = self.allowance.saturating_sub(size(self.held(place)) + self.this.fields().len());
        }
        self.allowance > 0
    }

    fn read(&mut self, place: &[&str]) -> Option<Value> {
        let value = self.spend_on(place).then(|| self.held(place).clone());
        value.filter(|value| !matches!(value, Value::Absent | Value::Opaque))
    }

    fn value(&mut self, expression: &Expression) -> Option<Value> {
        let tag = |name: &str| Value::of([("TagName", Value::written(name))]);
        let is_constant = |name: &str| matches!(name, "true" | "false") || name.starts_with('E') && name.contains("::");
        match expression {
            Expression::Number(number) => Some(Value::written(number)).filter(|_| number.is_finite()),
            Expression::Text(text) => Some(Value::written(text)),
            Expression::Name(name) if is_constant(name) => Some(Value::written(name)),
            Expression::Name(name) if name == "nullptr" => Some(Value::written("None")),
            _ if let Some(held) = path(expression).and_then(|place| self.read(&place)) => Some(held),
            _ if let Some(name) = self.symbols.tag(expression) => Some(tag(name)),
            Expression::List(items) if let [only] = &items[..] => self.value(only),
            Expression::List(items) => {
                items.iter().map(|item| self.value(item)).collect::<Option<_>>().map(Value::List)
            }
            Expression::Call(function, arguments) => self.result(expression, function, arguments),
            _ => None,
        }
    }

    fn result(&mut self, call: &Expression, function: &Expression, arguments: &[Expression]) -> Option<Value> {
        let class = match function {
            Expression::Name(name) => {
                name.rsplit("::").nth(1).map(|class| format!("/Script/.{}", without_prefix(class)))
            }
            _ => None,
        };
        match (function.last_name(), arguments) {
            ("StaticClass", []) => class.map(Value::written),
            ("GetAssetTags" | "FGameplayTagContainer", []) => Some(CLEARED.clone()),
            ("GetSingleTagContainer", []) if let Expression::Member(tag, _) = function => self.value(tag),
            ("FGameplayEffectAttributeCaptureDefinition", [attribute, side, snapshot]) => Some(Value::of([
                ("AttributeToCapture", self.value(attribute)?),
                ("AttributeSource", self.value(side)?),
                ("bSnapshot", self.value(snapshot)?),
            ])),
            _ if let Some(name) = calculation::attribute(call) => {
                let field = class.map(|class| Value::written(format!("{class}:{name}"))).unwrap_or_default();
                Some(Value::of([("AttributeName", Value::written(name)), ("Attribute", field)]))
            }
            ("FScalableFloat", [number]) => Some(Value::of([("Value", self.value(number)?)])),
            ("RequestGameplayTag", [name, ..]) => Some(Value::of([("TagName", self.value(name)?)])),
            // These only change a value's type.
            (name, [only])
                if name == "TEXT" || name == "static_cast" || name.starts_with("FGameplay") || name == "FName" =>
            {
                self.value(only)
            }
            (getter, []) => self.read(&[getter.strip_prefix("Get")?]),
            _ => None,
        }
    }
}
