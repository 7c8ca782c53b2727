//! Runs a preview and its ghost, each only if something that it read has changed.

use std::sync::Weak;
use std::time::Instant;

use super::*;

#[derive(Default)]
pub struct Previewer {
    /// The preview is held weakly, so that a run is freed as soon as the window lets go of it.
    latest: Option<(Request, Weak<Preview>, AccessLog)>,
    ghost: Option<Ghost>,
    resumer: Resumer,
}

/// The run before the latest edit, which stays the same while a number is dragged.
struct Ghost {
    project: Arc<Project>,
    timeline: Option<Timeline>,
    accesses: AccessLog,
}

fn is_touched(accesses: &AccessLog, old: &Arc<Project>, new: &Arc<Project>) -> bool {
    !Arc::ptr_eq(old, new) && BundleDiff::between(&old.bundle, &new.bundle).touches(accesses)
}

impl Previewer {
    pub fn preview(&mut self, request: &Request) -> Arc<Preview> {
        if request.live.is_some() {
            self.resumer.follow(&request.project, &request.variation);
        } else {
            self.resumer = Resumer::default();
        }
        let latest = self.latest.take().filter(|(asked, ..)| asked.is_like(request));
        let latest = latest.and_then(|(asked, preview, accesses)| Some((asked, preview.upgrade()?, accesses)));
        let (ghost, old_setup) = (self.ghost.take(), latest.as_ref().map(|(_, preview, _)| preview.setup.clone()));
        let (mut preview, accesses) = match latest {
            Some((asked, preview, accesses)) if !is_touched(&accesses, &asked.project, &request.project) => {
                (preview, accesses)
            }
            _ => {
                let bundle = TrackedBundle::new(&request.project.bundle);
                bundle.track(|| match &request.playtest {
                    Some(file) => Arc::new(replayed(&bundle, file)),
                    None => Arc::new(without_ghost(&bundle, request, &mut self.resumer)),
                })
            }
        };
        if old_setup.as_ref() == Some(&preview.setup) {
            self.ghost = ghost;
        }
        if request.playtest.is_none() {
            let ghost = self.ghost_for(request, &preview, &accesses);
            if ghost.is_some() || preview.ghost.is_some() {
                Arc::make_mut(&mut preview).ghost = ghost;
            }
        }
        self.latest = Some((request.clone(), Arc::downgrade(&preview), accesses));
        preview
    }

    /// `accesses` are those of `preview`.
    fn ghost_for(&mut self, request: &Request, preview: &Preview, accesses: &AccessLog) -> Option<Timeline> {
        let (before, outcome) = (request.before.as_ref()?, preview.outcome.as_ref().ok()?);
        if !before.contains(&request.subject)
            || request.live.is_some()
            || outcome.client.is_some()
            || !is_touched(accesses, before, &request.project)
        {
            return None;
        }
        let kept = self.ghost.take().filter(|ghost| !is_touched(&ghost.accesses, &ghost.project, before));
        let ghost = self.ghost.insert(kept.unwrap_or_else(|| {
            let bundle = TrackedBundle::new(&before.bundle);
            let (traced, accesses) =
                bundle.track(|| run(&bundle, request, preview.setup.as_ref(), &[], &mut self.resumer));
            Ghost { project: before.clone(), timeline: traced.ok().map(|traced| traced.timeline()), accesses }
        }));
        ghost.timeline.as_ref().filter(|ghost| ghost.curves != outcome.timeline.curves).cloned()
    }
}

/// Its ghost is the run as it was played, whatever the latest edit.
fn replayed(bundle: &TrackedBundle, file: &Arc<PlaytestFile>) -> Preview {
    bundle.log_all();
    let (mut outcome, mut ghost) = (Traced::of_playtest(bundle.unlogged(), file).map(Traced::outcome), None);
    if let Ok(Outcome { recording, timeline, totals, comparison, .. }) = &mut outcome {
        let played = file.ghost(recording);
        let compared = comparison.insert(Comparison::new(file, recording, timeline, &played));
        *totals = vec![compared.answer.clone()];
        if compared.parts_at.is_some() || !compared.differences.is_empty() {
            timeline.make_room_for(&played, recording);
            ghost = Some(played);
        }
    }
    Preview { subject: file.id.clone(), playtest: Some(file.clone()), setup: None, outcome, ghost }
}

fn without_ghost(bundle: &TrackedBundle, request: &Request, resumer: &mut Resumer) -> Preview {
    let Request { subject, cast, choices, plots, variation, .. } = request;
    let start = Instant::now();
    let setup = (subject.kind != Kind::Scenario).then(|| suggest::setup(bundle, subject, cast, choices));
    let mut outcome = run(bundle, request, setup.as_ref(), plots, resumer).map(Traced::outcome);
    if let Ok(Outcome { played: Some(played), .. }) = &mut outcome {
        played.took = start.elapsed().as_secs_f64();
    }
    if let (Ok(outcome), Some(setup)) = (&mut outcome, &setup) {
        // A placeholder's form shows the formulas that it has, and not those that were run in their place.
        let is_assumed = |id: &AssetId| id.kind == Kind::Calculation && setup.stand_ins.find(&id.name).is_some();
        outcome.values.retain(|(asset, _), _| !is_assumed(asset));
    }
    // A form would show these beside numbers that they did not come from.
    if let (Ok(outcome), Some(variation)) = (&mut outcome, variation) {
        outcome.values.retain(|(asset, _), _| variation.turned_assets().all(|turned| turned != asset));
    }
    Preview { subject: subject.clone(), playtest: None, setup, outcome, ghost: None }
}

fn run(
    bundle: &TrackedBundle,
    request: &Request,
    setup: Option<&Setup>,
    plots: &[String],
    resumer: &mut Resumer,
) -> Result<Traced, Vec<Diagnostic>> {
    let Request { subject, live, variation, client, .. } = request;
    let playing = live.as_ref().map(|live| (live, resumer));
    let run = |bundle: &TrackedBundle| Traced::new(bundle, subject, setup, playing, plots, client.clone());
    let Some(variation) = variation else { return run(bundle) };
    bundle.log_all();
    run(&TrackedBundle::for_one_use(&variation.of(bundle.unlogged())))
}
