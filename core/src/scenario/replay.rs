//! Plays a game's recording again, on assets that may have been edited since (R10).

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::director::WORK_PER_SECOND;
use super::*;
use crate::api::{ActorCall, Call, EntryCall, TaskCall};
use crate::library::{HashedName, NameHash};
use crate::sim::index::Sides;
use crate::sim::journal::{Following, Journal};
use crate::sim::observe::{Observer, Recorder};
use crate::{ActorHandle, Application, EntryHandle, Error, TaskHandle, World};

/// The limit of work is looked at so often.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// Where a replay could not follow its recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Departures {
    /// Calls that name an asset, an attribute or a tag that is gone.
    pub skipped_calls: usize,
    /// Shapes, flights, dashes, areas and montages that the game was never asked about, or not with these actors near.
    pub answered_by_stage: usize,
}

pub(super) struct Replay {
    playtest: Arc<Playtest>,
    world: World,
    /// Where the next call is, and what is left of an `advance` before it.
    place: usize,
    to_advance: Option<Duration>,
    /// What the actors that the game has yet to spawn are called, the next one last.
    names: Vec<Name>,
    max_work: u64,
    work_limit: u64,
    skipped_calls: usize,
}

/// For actors with their assets, and perhaps the game's names for them. A name that is one actor's own is kept, unless
/// it is a number. The rest are called after their assets: `Moth 1`, `Moth 2`.
fn names_for(actors: &[(Name, Option<Name>)]) -> Vec<Name> {
    let (mut counts, mut numbers) = (FxHashMap::<&str, usize>::default(), FxHashMap::<&str, usize>::default());
    let mut of_asset = counts.clone();
    for (asset, name) in actors {
        *of_asset.entry(asset.key()).or_default() += 1;
        *counts.entry(name.as_ref().map_or("", Name::key)).or_default() += 1;
    }
    let (mut names, mut taken) = (Vec::new(), FxHashSet::default());
    for (asset, name) in actors {
        let is_fit = |name: &&Name| {
            counts[name.key()] == 1 && name.as_str().starts_with(char::is_alphabetic) && !name.as_str().contains('#')
        };
        let mut chosen = name.as_ref().filter(is_fit).or((of_asset[asset.key()] == 1).then_some(asset)).cloned();
        while chosen.as_ref().is_none_or(|chosen| !taken.insert(chosen.key().to_owned())) {
            let number = numbers.entry(asset.key()).or_default();
            *number += 1;
            chosen = Some(format!("{asset} {number}").as_str().into());
        }
        names.extend(chosen);
    }
    names
}

impl Replay {
    pub fn new(library: &Arc<Library>, playtest: &Arc<Playtest>, options: &RunOptions, pause: Option<Pause>) -> Self {
        let mut world = World::restore(library.clone(), &playtest.head.save).expect("a playtest has read its save");
        let (mut following, mut spawns) = (Following::default(), Vec::new());
        for call in playtest.calls() {
            match call {
                Call::Asked { question, age } => following.questions.entry(question).or_default().push_back(age),
                Call::Summoned { serial, template, number } => {
                    following.summons.insert((library.catalogue.template(NameHash(template)), number), serial);
                }
                Call::Spawn { template, name, .. } => {
                    let asset = library.template_of(&Some(HashedName::of(template.as_str().into())));
                    let renamed = asset.and_then(|asset| library.asset_of(asset));
                    spawns.push((renamed.cloned().unwrap_or(template.as_str().into()), Some(name.as_str().into())));
                }
                _ => {}
            }
        }
        following.actors.extend(world.actors().map(|actor| (actor.serial, actor.id)));
        following.tasks.extend(world.sim().pending_tasks().into_iter().map(|task| (task.age, task)));

        let mut names = world.change(|sim| {
            let pause_after = if let Some(Pause::After(event)) = pause { Some(event) } else { None };
            let trace = options.trace.then(|| Observer::Trace(Recorder::new(options.max_events, pause_after).into()));
            sim.set_observer(trace.unwrap_or_default());
            sim.journal = Some(Journal::Following(following.into()).into());
            sim.note_world();
            let members = sim.recorder().map_or(&[][..], |recorder| recorder.trace.roster.members());
            let (restored, mut actors) = (members.len(), Vec::new());
            actors.extend(members.iter().map(|member| (member.name.clone(), None)).chain(spawns));
            let mut names = names_for(&actors);
            for (place, name) in names.drain(..restored).enumerate() {
                sim.amend_member(ActorId::at(place), |member| member.name = name);
            }
            names
        });
        names.reverse();
        let (playtest, max_work) = (playtest.clone(), options.max_work);
        Self { playtest, world, place: 0, to_advance: None, names, max_work, work_limit: max_work, skipped_calls: 0 }
    }

    /// To the end of the instant `until`, or of the recording. If that is `Elapsed`, it can be called again to go
    /// further.
    pub fn play(&mut self, until: Time) -> Ending {
        loop {
            let sim = self.world.sim();
            if sim.limits.work() > self.work_limit {
                return Ending::Limit;
            } else if sim.recorder().is_some_and(|recorder| recorder.moment.is_some()) {
                return Ending::Elapsed;
            }
            if let Some(left) = self.to_advance {
                // An `advance` that ends within the instant is made whole, since the calls after it are of that
                // instant.
                let is_within = Time::from_duration(self.world.time() + left) <= until;
                let room = if is_within { left } else { until.duration().saturating_sub(self.world.time()) };
                let step = room.min(LONGEST_STEP);
                self.advance(step);
                self.to_advance = (step < left).then(|| left - step);
                if !is_within && step == room {
                    return Ending::Elapsed;
                }
            } else if let Some((call, next)) = self.playtest.call_at(self.place) {
                self.place = next;
                let result = self.make(call);
                self.skipped_calls +=
                    usize::from(matches!(result, Err(Error::UnknownName { .. } | Error::NotInLibrary { .. })));
            } else {
                return Ending::Elapsed;
            }
            self.world.change(|sim| sim.pause_if_due());
        }
    }

    /// Each actor earns work, as one of a crowd does (R9).
    fn advance(&mut self, by: Duration) {
        let sim = self.world.sim();
        let earned = u64::from(sim.store.headcount(Sides::All).present) * WORK_PER_SECOND * by.as_micros() as u64;
        let most = sim.limits.work().saturating_add(self.max_work);
        self.work_limit = self.work_limit.saturating_add(earned / 1_000_000).min(most);
        self.world.advance(by);
    }

    /// The world as it stands, if there is a trace.
    pub fn moment(&mut self) -> Option<Moment> {
        self.world.change_game(|game| {
            game.sim.pause(&game.agents.rotations());
            game.sim.record(|recorder| recorder.moment.take())
        })
    }

    pub fn finish(mut self, ending: Ending) -> Run {
        let (seed, skipped_calls) = (self.playtest.seed, self.skipped_calls);
        self.world.change(|sim| {
            sim.stop_skipping_tests();
            let answered_by_stage = sim.following().map_or(0, |following| following.answered_by_stage);
            Run {
                seed,
                is_random: sim.tally.is_random,
                end: sim.now(),
                ending,
                expectations: Vec::new(),
                metrics: Vec::new(),
                plots: Vec::new(),
                standing: Vec::new(),
                faults: sim.tally.faults.records(),
                expects_faults: false,
                trace: match sim.set_observer(Observer::Nothing) {
                    Observer::Trace(recorder) => Some(recorder.finish()),
                    Observer::Nothing | Observer::Game(_) => None,
                },
                client: None,
                departures: Departures { skipped_calls, answered_by_stage },
            }
        })
    }
}

/// The game's calls.
impl Replay {
    /// The one that stands for the game's actor of that serial.
    fn actor(&self, serial: u32) -> Result<ActorHandle, Error> {
        let sim = self.world.sim();
        let actor = sim.following().and_then(|following| following.actors.get(&serial));
        actor.map(|&actor| sim.store.handle(actor)).ok_or(Error::Stale { kind: "actor" })
    }

    /// What the game found, unless that is somewhere else now.
    fn found(&self, serial: u32) -> Result<ActorHandle, Error> {
        self.actor(serial)
            .ok()
            .filter(|actor| !self.world.sim().is_stray(actor.id))
            .ok_or(Error::Stale { kind: "actor" })
    }

    fn all_found(&self, serials: &[u32]) -> Vec<ActorHandle> {
        serials.iter().filter_map(|&serial| self.found(serial).ok()).collect()
    }

    /// One that has gone is nobody.
    fn other(&self, serial: Option<u32>) -> Option<ActorHandle> {
        self.actor(serial?).ok().filter(|&actor| self.world.contains(actor))
    }

    fn make(&mut self, call: Call) -> Result<(), Error> {
        match call {
            Call::Advance(by) => self.to_advance = Some(by),
            Call::Spawn { template, name, level, position, serial } => {
                let shown = self.names.pop().unwrap_or_default();
                let actor = self.world.add_actor(&template, &name, level, position)?.id;
                self.world.change(|sim| {
                    sim.amend_member(actor, |member| member.name = shown);
                    sim.following_mut().map(|following| following.actors.insert(serial, actor))
                });
            }
            Call::Actor(serial, call) => self.make_on_actor(self.actor(serial)?, call)?,
            Call::Entry { actor, effect, place, call } => {
                let (actor, effect) = (self.actor(actor)?, self.world.library().catalogue.effect(effect)?);
                let effect = self.world.library().catalogue[effect];
                let entry = self.world.entries(actor)?.filter(|entry| entry.effect == effect).nth(place as usize);
                self.make_on_entry(entry.ok_or(Error::Stale { kind: "entry" })?.handle, call)?;
            }
            Call::Task(age, call) => {
                let task = self.world.sim().following().and_then(|following| following.tasks.get(&age));
                self.make_on_task(*task.ok_or(Error::Stale { kind: "task" })?, call)?;
            }
            Call::Leave(part, leave) => self.world.leave(part, leave),
            Call::SetSummonAi(ai) => self.world.set_summon_ai(ai),
            Call::SetThink(interval) => self.world.set_think_interval(interval),
            Call::LimitWork(limit) => self.world.limit_work(limit),
            Call::Places(moved) => self.world.call(|sim| sim.review_strays(&moved)),
            Call::Gone(serial) => {
                self.world.change(|sim| sim.following_mut().map(|following| following.places.remove(&serial)));
                if let Some(survivor) = self.other(Some(serial)) {
                    self.world.change(|sim| sim.estrange(survivor.id));
                }
            }
            Call::Swapped | Call::CutShort | Call::Asked { .. } | Call::Summoned { .. } => {}
        }
        Ok(())
    }

    fn make_on_actor(&mut self, actor: ActorHandle, call: ActorCall) -> Result<(), Error> {
        let other = match call {
            ActorCall::SetTarget(other) | ActorCall::Activate(_, other) | ActorCall::SendEvent(.., other) => other,
            ActorCall::ApplyEffect { source, .. } => Some(source),
            _ => None,
        };
        let sim = self.world.sim();
        let walks_elsewhere = sim.is_stray(actor.id) && sim.store.actors[actor.id].duties().walking;
        let (other, world) = (self.other(other), &mut self.world);
        match call {
            // The game put it out of a wall that it is no longer near.
            ActorCall::SetPlace(..) if walks_elsewhere => Ok(()),
            ActorCall::SetPlace(position, facing) => world.set_place(actor, position, facing),
            ActorCall::Despawn => world.despawn(actor),
            ActorCall::SetTarget(_) => world.set_target(actor, other),
            ActorCall::Retarget => world.retarget(actor).map(drop),
            ActorCall::SetTeam(team) => {
                world.change(|sim| sim.amend_member(actor.id, |member| member.team = team.as_deref().map(Name::from)));
                world.set_team(actor, team.as_deref())
            }
            ActorCall::SetLevel(level) => world.set_level(actor, level),
            ActorCall::SetAi(ai) => world.set_ai(actor, ai),
            ActorCall::Steer(way) => world.steer(actor, way),
            ActorCall::SetBase(attribute, base) => world.set_base(actor, attribute, base),
            ActorCall::ChangeTag { tag, add } => world.change_tag(actor, tag, add),
            ActorCall::ApplyEffect { effect, source: _, level, stacks, set_by_caller } => {
                let source = other.ok_or(Error::Stale { kind: "actor" })?;
                world
                    .apply_effect(Application { effect, level, stacks: stacks.max(1), set_by_caller }, source, actor)
                    .map(drop)
            }
            ActorCall::RemoveEffect(effect) => world.remove_effect(actor, effect).map(drop),
            ActorCall::Grant(ability, level, input) => world.grant_ability(actor, ability, level, input),
            ActorCall::Revoke(ability) => world.revoke_ability(actor, ability),
            ActorCall::SetAbilityLevel(ability, level) => world.set_ability_level(actor, ability, level),
            ActorCall::Activate(ability, _) => world.activate(actor, ability, other).map(drop),
            ActorCall::ActivateAt(ability, point) => world.activate_at(actor, ability, point).map(drop),
            ActorCall::Cancel(ability) => world.cancel(actor, ability),
            ActorCall::Input { input, is_pressed, point } => world.input(actor, input, is_pressed, point),
            ActorCall::SendEvent(tag, value, _) => world.send_event(actor, tag, value, other).map(drop),
        }
    }

    fn make_on_entry(&mut self, entry: EntryHandle, call: EntryCall) -> Result<(), Error> {
        match call {
            EntryCall::RemoveStacks(stacks) => self.world.remove_stacks(entry, stacks),
            EntryCall::SetByCaller(tag, value) => self.world.set_by_caller(entry, tag, value),
        }
    }

    fn make_on_task(&mut self, task: TaskHandle, call: TaskCall) -> Result<(), Error> {
        match call {
            TaskCall::AnswerTargets(targets) => self.world.answer_targets(task, self.all_found(&targets)),
            TaskCall::PlayMontageTo(seconds) => self.world.play_montage_to(task, seconds),
            TaskCall::Notify(tag) => self.world.notify(task, tag).map(drop),
            // An area's contacts are kept for when a stray is back.
            TaskCall::ReportContacts(touching) if self.world.sim().store.find_task(task).is_err() => {
                let touching: Vec<_> = touching.iter().filter_map(|&serial| self.actor(serial).ok()).collect();
                self.world.report_contacts(task, touching)
            }
            TaskCall::ReportContacts(touching) => self.world.report_contacts(task, self.all_found(&touching)),
            TaskCall::ReportHit { actor, place, was_hit } => {
                let is_hit = self.found(actor).and_then(|actor| self.world.report_hit(task, actor, place));
                // It flies on where the game's did not, so the recording knows no more of it.
                if was_hit
                    && is_hit != Ok(true)
                    && let Some(projectile) = self.world.find_projectile(task)
                {
                    self.world.call(|sim| sim.take_from_game(projectile));
                }
                Ok(())
            }
            TaskCall::Finish => self.world.finish_task(task),
        }
    }
}
