//! Keeps the lab's answers, and the timeline's bands, up to date with the project.

use egui::Context;
use gasworks_analysis::balance::{Knob, Method, Seeds, Study};
use gasworks_core::authoring::*;
use intents::lab::best_scenario;
use intents::plan::{Page, Plan};
use intents::{Tab, Tool};

use super::App;

const BAND_RUNS: u32 = 100;

impl App {
    pub(super) fn balance(&mut self, ctx: &Context) {
        self.follow_scenario();
        let (lab, simulating) = (&mut self.lab, &self.simulating);
        let (project, playback) = (simulating.project(), &simulating.playback);
        let (bundle, previewed) = (&project.bundle, simulating.scenario());
        let bands = previewed.filter(|_| playback.shows_bands && playback.live.is_none()).map(|scenario| Study {
            scenario: scenario.clone(),
            seeds: Seeds::new(BAND_RUNS),
            method: Method::Bands(playback.variation.as_ref().map(|fight| fight.settings.clone()).unwrap_or_default()),
        });
        lab.bands.catch_up(ctx, project, bands, &lab.answers, simulating.is_patient);
        if self.dock.shows_balance() {
            if bundle.get::<Scenario>(&lab.plan.scenario).is_none() {
                lab.turn_to(bundle, best_scenario(bundle, |_| true));
            }
            let study = lab.study(bundle, self.document.saved(), playback.variation.as_ref());
            lab.desk.catch_up(ctx, project, study, &lab.answers, simulating.is_patient);
        }
    }

    /// A fight that was picked in the lab holds the preview only while the lab is on its scenario.
    fn follow_scenario(&mut self) {
        let in_front = match self.dock.front() {
            Some(Tab::Asset(id)) if id.kind == Kind::Scenario && self.simulating.playback.variation.is_some() => {
                Some(id.name)
            }
            _ => None,
        };
        let (lab, simulating) = (&mut self.lab, &mut self.simulating);
        let studied = lab.plan.scenario.clone();
        lab.follow(&simulating.project().bundle, in_front.as_ref().or(simulating.scenario()));
        if lab.plan.scenario != studied {
            self.release_other_fight();
        }
    }

    pub(super) fn release_other_fight(&mut self) {
        let playback = &mut self.simulating.playback;
        if playback.variation.take_if(|fight| !fight.scenario.matches(&self.lab.plan.scenario)).is_some() {
            playback.pinned = None;
        }
    }

    /// Turns to a scenario that the number can matter in, if the lab's own is none.
    pub(super) fn study_number(&mut self, page: Page, knob: Knob) {
        let (lab, bundle) = (&mut self.lab, &self.document.project().bundle);
        let suits = |name: &Name| {
            bundle.get::<Scenario>(name).is_some_and(|scenario| !scenario.metrics.is_empty())
                && Plan::reaches(bundle, name, &knob.asset)
        };
        if !suits(&lab.plan.scenario) {
            let own = (knob.asset.kind == Kind::Scenario).then(|| knob.asset.name.clone());
            lab.turn_to(
                bundle,
                own.or_else(|| best_scenario(bundle, suits)).or_else(|| best_scenario(bundle, |_| true)),
            );
        }
        lab.plan.page = page;
        if page == Page::Solve {
            lab.plan.solve_for(bundle, knob);
        } else {
            (lab.plan.sweep.vary, lab.plan.saved_as) = (vec![Plan::vary(bundle, &knob)], None);
        }
        self.show_balance();
    }

    pub(super) fn open_question(&mut self, scenario: Name, page: Page, name: Name) {
        let (lab, bundle) = (&mut self.lab, &self.document.project().bundle);
        let sweep = bundle.get::<Scenario>(&scenario).and_then(|scenario| scenario.sweeps.find(&name)).cloned();
        lab.turn_to(bundle, Some(scenario));
        match page {
            Page::Builds => lab.plan.search = Some(name),
            Page::Matchups => lab.plan.matchup = Some(name),
            _ => (lab.plan.sweep, lab.plan.saved_as) = (sweep.unwrap_or_default(), Some(name)),
        }
        lab.plan.page = page;
        self.release_other_fight();
        self.show_balance();
    }

    /// In its workspace, unless it is in sight in a panel of this one.
    pub(super) fn show_balance(&mut self) {
        if !self.dock.shows_balance() {
            self.dock.open_tool(Tool::Balance);
        }
    }

    /// What the preview follows: the asset that was last in front, or under Balance the fight that is studied.
    pub(super) fn followed(&self) -> Option<AssetId> {
        let studied = AssetId::new(Kind::Scenario, self.lab.plan.scenario.clone());
        if self.dock.tool_in_front() == Some(Tool::Balance) && self.document.project().contains(&studied) {
            return Some(studied);
        }
        if let Some(Tab::Playtest(id)) = self.dock.front() {
            return Some(id);
        }
        self.dock.active().cloned()
    }
}
