//! A formula as one of Unreal's four kinds of magnitude, if it is one.

use gasworks_core::authoring::*;
use gasworks_project::edit::origin::Origin;

use super::tree::{ObjectPath, Value};
use crate::Notes;

/// Writes a project's values as Unreal has them.
pub struct Writer<'b> {
    pub bundle: &'b Bundle,
    pub notes: Notes,
}

/// A number, perhaps times a curve at the effect's level.
#[derive(Clone)]
struct Scalable(f64, Option<Name>);

/// `coefficient * core + after`
struct Linear<'e> {
    coefficient: Scalable,
    core: &'e Expression,
    after: Scalable,
}

const ZERO: Scalable = Scalable(0.0, None);
const ONE: Scalable = Scalable(1.0, None);

impl Scalable {
    fn of(expression: &Expression) -> Option<Self> {
        match &expression.form {
            Form::Number(value) => Some(Self(*value, None)),
            Form::Negate(inner) => Self::of(inner)?.times(Self(-1.0, None)),
            Form::Call(Function::Curve, arguments) if arguments.len() == 1 => {
                Some(Self(1.0, Some(arguments[0].word()?.clone())))
            }
            Form::Chain(first, rest) => {
                rest.iter().try_fold(Self::of(first)?, |left, (operator, right)| left.join(*operator, Self::of(right)?))
            }
            _ => None,
        }
    }

    fn times(self, other: Self) -> Option<Self> {
        (self.1.is_none() || other.1.is_none()).then(|| Self(self.0 * other.0, self.1.or(other.1)))
    }

    fn join(self, operator: Operator, other: Self) -> Option<Self> {
        let joined = match operator {
            Operator::Multiply => self.times(other),
            Operator::Divide if other.1.is_none() => Some(Self(self.0 / other.0, self.1)),
            Operator::Subtract => self.join(Operator::Add, Self(-other.0, other.1)),
            Operator::Add if self.0 == 0.0 => Some(other),
            Operator::Add if other.0 == 0.0 || self.1 == other.1 => Some(Self(self.0 + other.0, self.1)),
            _ => None,
        };
        joined.filter(|joined| joined.0.is_finite())
    }

    fn is(&self, value: f64) -> bool {
        self.0 == value && self.1.is_none()
    }
}

impl<'e> Linear<'e> {
    /// Takes the scalable terms off a sum, and then the scalable factors off what is left.
    fn of(expression: &'e Expression) -> Option<Self> {
        let (after, sign, term) = split(expression, Operator::Add, ZERO)?;
        let mut linear = Self { coefficient: Scalable(sign, None), core: term, after };
        loop {
            let (factor, core) = match &linear.core.form {
                Form::Negate(inner) => (Scalable(-1.0, None), &**inner),
                _ => split(linear.core, Operator::Multiply, ONE).map(|(factor, _, core)| (factor, core))?,
            };
            if std::ptr::eq(core, linear.core) {
                return Some(linear);
            }
            (linear.coefficient, linear.core) = (linear.coefficient.times(factor)?, core);
        }
    }
}

/// The scalable operands of a chain of `joint`, joined, and the sign and the one operand that is left.
fn split(expression: &Expression, joint: Operator, neutral: Scalable) -> Option<(Scalable, f64, &Expression)> {
    let Form::Chain(first, rest) = &expression.form else { return Some((neutral, 1.0, expression)) };
    if rest.first()?.0.precedence() != joint.precedence() {
        return Some((neutral, 1.0, expression));
    }
    let (mut joined, mut left) = (neutral, None);
    for (operator, operand) in
        [(joint, &**first)].into_iter().chain(rest.iter().map(|(operator, operand)| (*operator, operand)))
    {
        match Scalable::of(operand) {
            Some(scalable) => joined = joined.join(operator, scalable)?,
            None if left.is_some() || operator == Operator::Divide => return None,
            None => left = Some((if operator == Operator::Subtract { -1.0 } else { 1.0 }, operand)),
        }
    }
    left.map(|(sign, operand)| (joined, sign, operand))
}

/// The curve and the `x` of `curve(Table.Row, x)`, or else no curve and the whole.
fn look_up(expression: &Expression) -> (Option<&Name>, &Expression) {
    match &expression.form {
        Form::Call(Function::Curve, arguments) if arguments.len() == 2 => (arguments[0].word(), &arguments[1]),
        _ => (None, expression),
    }
}

impl Writer<'_> {
    pub fn magnitude(&mut self, formula: &Formula) -> Option<Value> {
        let expression = parse(&formula.to_string()).ok()?;
        let (kind, key, value) = match Scalable::of(&expression) {
            Some(float) => ("ScalableFloat", "ScalableFloatMagnitude", self.float(&float)),
            None => self.computed(&expression)?,
        };
        Some(Value::of([("MagnitudeCalculationType", Value::written(kind)), (key, value)]))
    }

    fn computed(&mut self, expression: &Expression) -> Option<(&'static str, &'static str, Value)> {
        if let Form::Call(Function::Caller, arguments) = &expression.form {
            let [tag] = &arguments[..] else { return None };
            let tag = Value::of([("TagName", Value::written(tag.word()?))]);
            return Some(("SetByCaller", "SetByCallerMagnitude", Value::of([("DataTag", tag)])));
        }
        let (last_curve, inside) = look_up(expression);
        self.custom(last_curve, inside).map(|value| ("CustomCalculationClass", "CustomMagnitude", value)).or_else(
            || self.attribute_based(expression).map(|value| ("AttributeBased", "AttributeBasedMagnitude", value)),
        )
    }

    /// The parts that two of the kinds share, with `describe`'s fields for their core.
    fn scaled(
        &mut self,
        expression: &Expression,
        describe: impl FnOnce(&mut Self, &Expression) -> Option<Value>,
    ) -> Option<Value> {
        let Linear { coefficient, core, after } = Linear::of(expression)?;
        let Linear { core, after: before, .. } = Linear::of(core).filter(|inner| inner.coefficient.is(1.0))?;
        let mut value = describe(self, core)?;
        for (key, float) in
            [("Coefficient", coefficient), ("PreMultiplyAdditiveValue", before), ("PostMultiplyAdditiveValue", after)]
        {
            value.set(key, if key == "Coefficient" || !float.is(0.0) { self.float(&float) } else { Value::Absent });
        }
        Some(value)
    }

    fn custom(&mut self, last_curve: Option<&Name>, expression: &Expression) -> Option<Value> {
        self.scaled(expression, |this, core| {
            let Form::Call(Function::Calc, arguments) = &core.form else { return None };
            let [name] = &arguments[..] else { return None };
            let class = this.object(AssetId::new(Kind::Calculation, name.word()?.clone()), "_C");
            Some(Value::of([("CalculationClassMagnitude", class), ("FinalLookupCurve", this.row(last_curve))]))
        })
    }

    fn attribute_based(&mut self, expression: &Expression) -> Option<Value> {
        self.scaled(expression, |this, core| {
            let (curve, mut read) = look_up(core);
            let (mut is_snapshot, mut kind, mut channel) = (false, "AttributeMagnitude", 0.0);
            while let Form::Call(function, arguments) = &read.form {
                match (function, &arguments[..]) {
                    (Function::Snapshot, _) => is_snapshot = true,
                    (Function::Base, _) => kind = "AttributeBaseValue",
                    (Function::Bonus, _) => kind = "AttributeBonusMagnitude",
                    (Function::UpTo, [_, Expression { form: Form::Number(last @ 0.0..=9.0), .. }]) => {
                        (kind, channel) = ("AttributeMagnitudeEvaluatedUpToChannel", last.floor())
                    }
                    _ => return None,
                }
                read = arguments.first()?;
            }
            let (who, attribute) = read.attribute_read()?;
            let who = ["Source", "Target"].into_iter().find(|role| role.eq_ignore_ascii_case(who.as_str()))?;
            let capture = Value::of([
                ("AttributeToCapture", this.attribute(&attribute)),
                ("AttributeSource", Value::written(who)),
                ("bSnapshot", Value::written(if is_snapshot { "True" } else { "False" })),
            ]);
            Some(Value::of([
                ("BackingAttribute", capture),
                ("AttributeCurve", this.row(curve)),
                ("AttributeCalculationType", Value::written(kind)),
                ("FinalChannel", Value::written(format!("Channel{channel}"))),
            ]))
        })
    }

    fn float(&mut self, Scalable(value, curve): &Scalable) -> Value {
        Value::of([("Value", Value::written(value + 0.0)), ("Curve", self.row(curve.as_ref()))])
    }

    fn row(&mut self, curve: Option<&Name>) -> Value {
        let Some((table, row)) = curve.and_then(|curve| curve.as_str().split_once('.')) else { return Value::Absent };
        let id = AssetId::new(Kind::CurveTable, table);
        let row = self.bundle.assets.get(&id).map_or(row.into(), |table| super::row_name::to_refer_to(table, row));
        Value::of([("CurveTable", self.object(id, "")), ("RowName", Value::written(row))])
    }

    fn path(&self, id: &AssetId) -> Option<ObjectPath> {
        let origin = Origin::of(self.bundle.assets.get(id)?)?;
        origin.source.starts_with('/').then(|| ObjectPath(origin.source.to_owned()))
    }

    fn object(&mut self, id: AssetId, suffix: &str) -> Value {
        Value::written(self.path(&id).map(|path| path.reference(suffix)).unwrap_or_else(|| {
            self.notes.approximated(format!("the {id} did not come from Unreal, so pick it again there"));
            id.name.to_string()
        }))
    }

    pub fn attribute(&mut self, name: &Name) -> Value {
        let set = self.bundle.all::<AttributeSet>().find(|(_, set)| set.attributes.find(name).is_some());
        let Some(class) = set.and_then(|(set, _)| self.path(&AssetId::new(Kind::AttributeSet, set.clone()))) else {
            self.notes.approximated(format!("the attribute `{name}` did not come from Unreal, so pick it again there"));
            return Value::of([("AttributeName", Value::written(name))]);
        };
        let name = name.as_str().strip_prefix(&format!("{}_", class.name())).unwrap_or(name.as_str());
        let class = class.reference("_C");
        let field = Value::written(format!("{class}:{name}"));
        Value::of([
            ("AttributeName", Value::written(name)),
            ("Attribute", field),
            ("AttributeOwner", Value::written(class)),
        ])
    }
}
