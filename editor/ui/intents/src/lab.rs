//! What the Balance panel has been asked, and the answers so far.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use gasworks_analysis::balance::{Answers, Baseline, Comparison, Findings, Job, Method, Stopped, Study, Variation};
use gasworks_core::authoring::*;
use gasworks_exchange::Replace;
use gasworks_project::Project;
use gasworks_project::crash::Crash;
use gasworks_project::refactor::rename::Renaming;

use crate::plan::Plan;

/// For this long an edit lets work go on to its first results, or a dragged number would never show any.
const GRACE: Duration = Duration::from_millis(250);
const REDRAW: Duration = Duration::from_millis(50);

/// One job at a time, and what is known of its answer.
#[derive(Default)]
pub struct Desk {
    job: Option<(Job, Instant)>,
    /// They are from before the latest edit until the job has something better.
    pub findings: Option<Findings>,
    pub is_stale: bool,
    /// `None` while it works.
    pub ending: Option<Result<(), Stopped>>,
}

impl Desk {
    pub fn catch_up(
        &mut self,
        ctx: &Context,
        project: &Arc<Project>,
        study: Option<Study>,
        answers: &Arc<Answers>,
        is_patient: bool,
    ) {
        let Some(study) = study else { return *self = Self::default() };
        self.collect();
        let goes_on =
            self.job.as_mut().filter(|(job, _)| job.study == study).map(|(job, started)| {
                job.carry_over(project) || (!job.board().is_sketched && started.elapsed() < GRACE)
            });
        if goes_on != Some(true) {
            let is_akin = self.study().is_some_and(|old| {
                old.scenario == study.scenario
                    && std::mem::discriminant(&old.method) == std::mem::discriminant(&study.method)
            });
            self.findings.take_if(|_| !is_akin);
            let ctx = ctx.clone();
            self.job = Some((
                Job::start(project.clone(), study, answers.clone(), move || ctx.request_repaint()),
                Instant::now(),
            ));
            (self.is_stale, self.ending) = (true, None);
        }
        if is_patient {
            self.job.iter_mut().for_each(|(job, _)| job.wait());
            self.collect();
        }
        if self.ending.is_none() {
            ctx.request_repaint_after(REDRAW);
        }
    }

    fn collect(&mut self) {
        let (Some((job, started)), None) = (&self.job, &self.ending) else { return };
        let mut board = job.board();
        self.ending.clone_from(&board.ending);
        let is_done = self.ending.is_some();
        match (if is_done { board.findings.take() } else { board.findings.clone() }, &mut self.findings) {
            (Some(Findings::Sweep(grid, cells)), Some(Findings::Sweep(shown, held))) if grid == *shown => {
                for (held, cell) in held.iter_mut().zip(cells) {
                    *held = cell.or(held.take().map(|(old, _)| (old, false)));
                }
                self.is_stale = false;
            }
            // Half a list in place of a whole one would flicker with every edit.
            (Some(Findings::Compare(_) | Findings::Sensitivity(_)), Some(_)) if self.is_stale && !is_done => {}
            (Some(_), Some(_)) if self.is_stale && !is_done && started.elapsed() < GRACE => {}
            (Some(findings), _) => (self.findings, self.is_stale) = (Some(findings), false),
            (None, _) => {}
        }
    }

    pub fn crash(&self) -> Option<&Crash> {
        if let Some(Err(Stopped::Crashed(crash))) = &self.ending { Some(crash) } else { None }
    }

    pub fn study(&self) -> Option<&Study> {
        self.job.as_ref().map(|(job, _)| &job.study)
    }

    /// The projects before and after, once all of their comparison is there.
    pub fn comparison(&self) -> Option<([&Bundle; 2], &[Comparison])> {
        let (job, _) = self.job.as_ref().filter(|_| self.ending == Some(Ok(())))?;
        let (Method::Compare(before), Findings::Compare(comparisons)) = (&job.study.method, self.findings.as_ref()?)
        else {
            return None;
        };
        Some(([&before.0.bundle, &job.project.bundle], comparisons))
    }

    /// The share that is done, of work that has taken long enough to be noticed.
    pub fn progress(&self) -> Option<f32> {
        let (job, _) = self.job.as_ref().filter(|(_, started)| self.ending.is_none() && started.elapsed() > GRACE)?;
        Some(job.progress.share() as f32)
    }

    /// Stops the work, or starts work that was stopped again.
    pub fn toggle(&mut self) {
        self.job.iter().for_each(|(job, _)| job.progress.cancel());
        self.job.take_if(|_| self.ending.is_some());
    }
}

/// A balance report that is being worked out, and where it goes.
pub struct Reporting {
    pub desk: Desk,
    pub project: Arc<Project>,
    pub study: Study,
    pub file: PathBuf,
    pub replace: Replace,
}

#[derive(Default)]
pub struct Lab {
    pub plan: Plan,
    pub desk: Desk,
    pub bands: Desk,
    pub report: Option<Reporting>,
    pub answers: Arc<Answers>,
    /// Of the other scenarios that have been looked at.
    shelved: HashMap<Name, Plan>,
    /// The scenario that was last in the preview.
    followed: Option<Name>,
    /// A copy of the saved project, which other threads can share.
    saved: Option<Baseline>,
}

/// A fight to the end with metrics, if there is one, and the larger the better.
pub fn best_scenario(bundle: &Bundle, suits: impl Fn(&Name) -> bool) -> Option<Name> {
    let mut all: Vec<_> = bundle.all::<Scenario>().collect();
    all.sort_by_key(|(_, scenario)| {
        (scenario.metrics.is_empty(), scenario.stop_when.is_none(), std::cmp::Reverse(scenario.metrics.len()))
    });
    all.into_iter().map(|(name, _)| name).find(|name| suits(name)).cloned()
}

impl Lab {
    pub fn adopt(&mut self, bundle: &Bundle, plan: Plan) {
        if plan.scenario == self.plan.scenario {
            self.plan = plan;
        } else {
            let own = self.shelved.remove(&plan.scenario).unwrap_or_else(|| Plan::new(bundle, plan.scenario));
            let old = std::mem::replace(&mut self.plan, Plan { page: plan.page, pinned: plan.pinned, ..own });
            self.shelved.insert(old.scenario.clone(), Plan { pinned: None, ..old });
        }
    }

    pub fn turn_to(&mut self, bundle: &Bundle, scenario: Option<Name>) {
        if let Some(scenario) = scenario {
            self.adopt(bundle, Plan { scenario, ..self.plan.clone() });
        }
    }

    /// Turns to each scenario that comes into the preview.
    pub fn follow(&mut self, bundle: &Bundle, previewed: Option<&Name>) {
        self.shelved.retain(|name, _| bundle.get::<Scenario>(name).is_some());
        if std::mem::replace(&mut self.followed, previewed.cloned()).as_ref() != previewed {
            self.turn_to(bundle, previewed.cloned());
        }
    }

    /// What the plan asks for, if its scenario exists.
    pub fn study(&mut self, bundle: &Bundle, saved: &Project, fight: Option<&Variation>) -> Option<Study> {
        let baseline = || {
            self.saved.take_if(|copy| !copy.0.runs_like(saved));
            self.saved.get_or_insert_with(|| Baseline(Arc::new(saved.clone()))).clone()
        };
        self.plan.study(bundle, baseline, fight)
    }

    pub fn follow_renaming(&mut self, renaming: &Renaming) {
        let new_name = |name: &Referent| renaming.new_name(name);
        let follow = |plan: &mut Plan| {
            let rewriter = &mut Rewriter::new(&new_name);
            plan.sweep.rewrite(rewriter);
            plan.weights.steps.rewrite(rewriter);
            plan.weights.unit.rewrite(rewriter);
            plan.weights.attribute.rewrite(rewriter);
            if let Some((knob, _)) = &mut plan.unknown {
                renaming.follow(&mut knob.asset);
            }
            let mut scenario = AssetId::new(Kind::Scenario, plan.scenario.clone());
            renaming.follow(&mut scenario);
            plan.scenario = scenario.name;
        };
        follow(&mut self.plan);
        for mut plan in std::mem::take(&mut self.shelved).into_values() {
            follow(&mut plan);
            self.shelved.insert(plan.scenario.clone(), plan);
        }
    }
}
