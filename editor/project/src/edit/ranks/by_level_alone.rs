//! Formulas that depend on nothing but the level, and what the simulator makes of them at each.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_core::{Library, World};

use super::values_in;

/// Parts of formulas looked at for one answer. It also ends a loop of calculations.
const MOST_WORK: u32 = 2_000;

/// What a formula needs besides the level.
#[derive(Default)]
pub(super) struct Needs {
    pub reads_level: bool,
    /// Just the curves and calculations that it uses.
    bundle: Bundle,
    work: u32,
}

impl Needs {
    /// `None` if it reads anything of a fight, draws, or names something that is missing.
    pub fn of(bundle: &Bundle, expression: &Expression) -> Option<Self> {
        let mut needs = Self::default();
        needs.add(bundle, expression, None)?;
        Some(needs)
    }

    /// The highest level at which one of its curves has a key.
    pub fn last_key(&self) -> Option<f64> {
        let curves = self.bundle.all::<CurveTable>().flat_map(|(_, table)| table.curves.iter());
        curves.filter_map(|(_, keys)| Some(keys.last()?.level)).reduce(f64::max)
    }

    fn add(&mut self, bundle: &Bundle, expression: &Expression, within: Option<&Calculation>) -> Option<()> {
        use Function::*;
        self.work += 1;
        match &expression.form {
            _ if self.work > MOST_WORK => return None,
            Form::Word(word) if word.key().parse() == Ok(Term::Level) => self.reads_level = true,
            Form::Word(word) => {
                let calculation = within?;
                if calculation.inputs.find(word).is_none() && calculation.steps.find(word).is_none() {
                    return None;
                }
            }
            Form::Call(ByLevel, _) => self.reads_level = true,
            Form::Call(Curve, arguments) => {
                self.reads_level |= arguments.len() == 1;
                self.add_curve(bundle, arguments[0].word()?)?;
            }
            Form::Call(Calc, arguments) => self.add_calculation(bundle, arguments[0].word()?)?,
            Form::Call(
                Min | Max | Clamp | Abs | Floor | Ceil | Round | Sqrt | Ln | Exp | Mod | Lerp | If | Pick,
                _,
            ) => {}
            Form::Call(..) => return None,
            Form::Number(_) | Form::Negate(_) | Form::Not(_) | Form::Chain(..) => {}
        }
        values_in(expression).into_iter().try_for_each(|value| self.add(bundle, value, within))
    }

    fn add_curve(&mut self, bundle: &Bundle, name: &Name) -> Option<()> {
        let (table, row) = name.as_str().split_once('.')?;
        let (table, row) = (Name::from(table), Name::from(row));
        let whole = bundle.get::<CurveTable>(&table)?;
        let blank = CurveTable { interpolation: whole.interpolation, beyond: whole.beyond, ..CurveTable::default() };
        let mut part = self.bundle.get(&table).cloned().unwrap_or(blank);
        part.curves.set(row.clone(), whole.curves.find(&row)?.clone());
        self.put(table, part);
        Some(())
    }

    fn add_calculation(&mut self, bundle: &Bundle, name: &Name) -> Option<()> {
        if self.bundle.get::<Calculation>(name).is_some() {
            return Some(());
        }
        let whole = bundle.get::<Calculation>(name)?;
        self.put(name.clone(), Calculation { actions: Vec::new(), ..whole.clone() });
        for formula in whole.steps.iter().map(|(_, step)| step).chain(&whole.result) {
            self.add(bundle, &parse(&formula.to_string()).ok()?, Some(whole))?;
        }
        Some(())
    }

    fn put<T: AssetType>(&mut self, name: Name, asset: T) {
        let id = AssetId::new(T::KIND, name);
        self.bundle.assets.remove(&id);
        self.bundle.assets.insert(id, asset.into());
    }
}

/// The values of a formula that depends on the level alone. One that faults is NaN.
pub fn at_levels(bundle: &Bundle, formula: &Formula, levels: &[f64]) -> Option<Vec<f64>> {
    if let Formula::Constant(value) = formula {
        return Some(vec![*value; levels.len()]);
    }
    // An actor's starting value is evaluated at its level, so the simulator itself gives the answer.
    const NAME: &str = "Value";
    let mut needs = Needs::of(bundle, &parse(&formula.to_string()).ok()?)?;
    let attributes = [(NAME.into(), Attribute::default())].into_iter().collect();
    needs.put(NAME.into(), AttributeSet { attributes, ..AttributeSet::default() });
    let attributes = [(NAME.into(), formula.clone())].into_iter().collect();
    needs.put(NAME.into(), Actor { attributes, ..Actor::default() });

    let library = Arc::new(Library::from_ron(&needs.bundle.to_ron()).ok()?);
    let attribute = library.attribute(NAME).ok()?;
    let value_at = |level: f64| {
        let mut world = World::new(library.clone(), 0);
        let actor = world.spawn_at_level(NAME, NAME, level).ok()?;
        if world.drain_events().any(|event| matches!(event.kind, gasworks_core::EventKind::Fault { .. })) {
            return None;
        }
        world.base(actor, attribute).ok()
    };
    Some(levels.iter().map(|level| value_at(*level).unwrap_or(f64::NAN)).collect())
}
