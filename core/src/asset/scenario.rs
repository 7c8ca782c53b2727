use super::*;
use crate::formula::tolerance;

record! {
    pub struct Scenario {
        description: String = unset(),
        allow: Vec<Name> = unset(),
        data: Map<Name, String> = unset(),
        duration: Number = Number(10.0),
        seed: u64 = 0,
        /// Seconds between tries of each rotation.
        think: Number = Number(0.1),
        stop_when: Option<Formula> = None,
        parameters: Map<Name, Number> = unset(),
        actors: Map<Name, Actor> = unset(),
        script: Vec<ScriptStep> = unset(),
        expect: Vec<Expectation> = unset(),
        metrics: Map<Name, Formula> = unset(),
        sweeps: Map<Name, Sweep> = unset(),
        searches: Map<Name, Search> = unset() => since 2,
        matchups: Map<Name, Matchup> = unset() => since 2,
    }
}

impl Scenario {
    /// Leaves only what a run depends on.
    pub fn drop_questions(&mut self) {
        (self.sweeps, self.searches, self.matchups) = Default::default();
    }
}

record! {
    /// A question for the balance lab. It changes nothing in a run.
    pub struct Sweep {
        vary: Vec<Vary> = unset(),
        runs: u32 = 100,
        /// Unset is the scenario's first.
        metric: Option<Name> = None,
        /// The lowest and highest value that the metric should have.
        target: Option<(Number, Number)> = None,
    }
}

variants! {
    pub enum Vary {
        [Parameter] { name: Name, values: String, },
        [Field] { asset: AssetId, field: String, values: String, },
        [Role] { name: Name, actors: Vec<ActorName>, },
    }
}

record! {
    /// Which effects serve one of the scenario's actors best (B1, B2).
    pub struct Search {
        role: Name,
        slots: Map<Name, BuildSlot> = unset(),
        prices: Map<EffectName, Number> = unset(),
        budget: Option<Number> = None,
        /// Unset is the scenario's first.
        metric: Option<Name> = None,
        best: Best = unset(),
        runs: u32 = 1000,
    }
}

record! {
    pub struct BuildSlot {
        effects: Vec<EffectName>,
        /// The most that a build takes.
        pick: u32 = 1,
    }
}

choices! {
    pub enum Best { Highest, Lowest }
}

record! {
    /// Who beats whom (B3).
    pub struct Matchup {
        roles: (Name, Name),
        actors: Vec<ActorName>,
        runs: u32 = 100,
    }
}

record! {
    pub struct ScriptStep {
        at: Formula = unset(),
        every: Option<Formula> = None,
        times: Option<Formula> = None,
        source: Option<Name> = None,
        target: Option<Name> = None,
        /// The way that the source walks from then on, in place of its own choice. `(0, 0)` stands (R8).
        walk: Option<(Number, Number)> = None => since 2,
        /// The point of the activations that the step starts (R8).
        aim: Option<(Number, Number)> = None => since 2,
        r#do: Vec<Action>,
    }
}

record! {
    pub struct Expectation {
        at: Option<Number> = None,
        that: Formula,
        is: Option<Number> = None,
        within: Number = Number(0.000_001),
        at_least: Option<Number> = None,
        at_most: Option<Number> = None,
    }
}

impl Expectation {
    pub fn is_met_by(&self, value: f64) -> bool {
        let Self { at: _, that: _, is, within, at_least, at_most } = self;
        if is.is_none() && at_least.is_none() && at_most.is_none() {
            return !tolerance::is_zero(value);
        }
        is.is_none_or(|is| tolerance::is_within(value, is.0, within.0))
            && at_least.is_none_or(|least| tolerance::at_most(least.0, value))
            && at_most.is_none_or(|most| tolerance::at_most(value, most.0))
    }
}
