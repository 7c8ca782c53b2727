//! Version 1 of a recording: what a game asked of its world, in order.
//!
//! Actors are named by their serials and tasks by their ages, both as they were in the game. Once a version is
//! released, any change here needs a new one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{AbilityKey, Ai, AttributeKey, EffectKey, TagKey};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Head {
    /// The text of the bundle that the game ran on.
    pub bundle: String,
    pub is_json: bool,
    /// The world as the recording began.
    pub save: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Call {
    Advance(Duration),
    Spawn {
        template: String,
        name: String,
        level: Option<f64>,
        position: Option<[f64; 2]>,
        serial: u32,
    },
    Actor(u32, ActorCall),
    /// Of an actor's entries of one effect, the one in this place by age.
    Entry {
        actor: u32,
        effect: EffectKey,
        place: u32,
        call: EntryCall,
    },
    Task(u64, TaskCall),
    Leave(Part, bool),
    SetSummonAi(Ai),
    SetThink(Duration),
    LimitWork(Option<u64>),
    /// The rest are no calls. This one says that the game went on with other assets.
    Swapped,
    /// The recording had reached a limit.
    CutShort,
    /// The world asked the game a question with this hash.
    Asked {
        question: u64,
        age: u64,
    },
    Summoned {
        serial: u32,
        template: u64,
        number: u32,
    },
    Gone(u32),
    /// Of those that have moved since the last of these.
    Places(Vec<(u32, [f32; 2])>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ActorCall {
    SetPlace([f64; 2], f64),
    Despawn,
    SetTarget(Option<u32>),
    Retarget,
    SetTeam(Option<String>),
    SetLevel(f64),
    SetAi(Ai),
    Steer(Option<[f64; 2]>),
    SetBase(AttributeKey, f64),
    ChangeTag { tag: TagKey, add: bool },
    ApplyEffect { effect: EffectKey, source: u32, level: Option<f64>, stacks: u32, set_by_caller: Vec<(TagKey, f64)> },
    RemoveEffect(EffectKey),
    Grant(AbilityKey, f64, Option<TagKey>),
    Revoke(AbilityKey),
    SetAbilityLevel(AbilityKey, f64),
    Activate(AbilityKey, Option<u32>),
    ActivateAt(AbilityKey, [f64; 2]),
    Cancel(AbilityKey),
    Input { input: TagKey, is_pressed: bool, point: Option<[f64; 2]> },
    SendEvent(TagKey, f64, Option<u32>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum EntryCall {
    RemoveStacks(u32),
    SetByCaller(TagKey, f64),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum TaskCall {
    AnswerTargets(Vec<u32>),
    PlayMontageTo(f64),
    Notify(TagKey),
    ReportContacts(Vec<u32>),
    ReportHit { actor: u32, place: [f64; 2], was_hit: bool },
    Finish,
}

/// What can be left to a game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Part {
    Targets,
    Montages,
    Traces,
    Projectiles,
    Dashes,
    Areas,
}
