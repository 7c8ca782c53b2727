//! Checks the names in a scenario's searches and matchups. No run depends on them, so no run stops for their errors.

use super::*;
use crate::asset::*;

impl Compiler<'_> {
    pub(super) fn check_questions(&mut self, name: &Name, scenario: &Scenario) {
        self.within(AssetId::new(Kind::Scenario, name.clone()), |this| {
            this.map("searches", &scenario.searches, |this, _, search| this.check_search(scenario, search));
            this.map("matchups", &scenario.matchups, |this, _, matchup| this.check_matchup(scenario, matchup));
        });
    }

    fn check_search(&mut self, scenario: &Scenario, search: &Search) {
        let Search { role, slots, prices, metric, budget: _, best: _, runs: _ } = search;
        self.check_role("role", role, scenario);
        self.map("slots", slots, |this, _, slot| {
            this.list("effects", &slot.effects, |this, effect| _ = this.id(Kind::Effect, effect));
        });
        self.map("prices", prices, |this, effect, _| _ = this.id(Kind::Effect, effect));
        if let Some(metric) = metric
            && scenario.metrics.find(metric).is_none()
        {
            let known = scenario.metrics.names().cloned().collect();
            self.at("metric", |this| this.missing_among(DiagnosticCode::UnknownName, "metric", metric, &known));
        }
    }

    fn check_matchup(&mut self, scenario: &Scenario, Matchup { roles: (one, other), actors, runs: _ }: &Matchup) {
        self.check_role("roles", one, scenario);
        self.check_role("roles", other, scenario);
        if one.matches(other) {
            self.at("roles", |this| this.error(DiagnosticCode::RepeatedName, format!("`{one}` is used twice here")));
        }
        self.list("actors", actors, |this, actor| _ = this.id(Kind::Actor, actor));
    }

    fn check_role(&mut self, field: &'static str, role: &Name, scenario: &Scenario) {
        if scenario.actors.find(role).is_none() {
            let known = scenario.actors.names().cloned().collect();
            self.at(field, |this| this.missing_among(DiagnosticCode::MissingActor, "actor", role, &known));
        }
    }
}
