//! What the pointer is over, and what a click or a drag does there. All drags are the floor's, so each is one undo step.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Ui};
use gasworks_analysis::report::stage::{Body, Dimension, Measure, Reach};
use gasworks_core::authoring::*;
use gasworks_project::edit::stage as edits;
use intents::playback::Control;
use intents::{Intent, View};

use super::selection::{lead, surveyor};
use super::{Memory, Selection, Stage, handles};

/// Points within which the pointer is on a handle, and on an edge.
const HANDLE_REACH: f32 = 8.0;
const EDGE_REACH: f32 = 4.0;
/// Points of dragging for each 1 in the square root of a count, so that 3 and 300 are both within reach.
const COUNT_PACE: f64 = 24.0;
pub const LARGEST_COUNT: f64 = 10_000.0;
/// Of the areas and of the shapes on the floor whose edges can be taken hold of.
const MOST_LOOSE: usize = 12;

pub enum Pointed {
    Floor,
    Body(ActorId),
    /// The handle that turns the selected actor.
    Nose,
    Count,
    /// With which of its measures.
    Edge(Reach, usize),
}

#[derive(Clone)]
pub enum Grip {
    Pan,
    Band(Pos2),
    /// `grabbed` is the start that would be under the pointer at the press; the others keep their offsets from it.
    Move {
        grabbed: Vector,
        offsets: Vec<(Name, Vector)>,
        /// Actors that had no places, and are given those that they were drawn at.
        others: Vec<(Name, Vector)>,
        press: Vector,
    },
    Turn,
    Count {
        count: Measure,
        press: Pos2,
        now: f64,
    },
    /// `reach` has its present size, and its measures as they were at the press.
    Edge {
        reach: Reach,
        measure: usize,
        slack: f64,
    },
}

impl Pointed {
    pub fn body(&self) -> Option<ActorId> {
        if let Self::Body(actor) = self { Some(*actor) } else { None }
    }
}

/// One with a name goes before a crowd, and one that stands before the defeated.
fn body_at<'s>(stage: &Stage<'s>, pointer: Pos2) -> Option<&'s Body> {
    let distance = |body: &Body| stage.camera.point(body.position).distance(pointer);
    let touched = stage.scene.bodies.iter().filter(|body| distance(body) <= stage.radius(body) + 3.0);
    touched.min_by_key(|body| (body.is_in_crowd, body.is_defeated, distance(body) as u32))
}

fn edge_at(
    stage: &Stage,
    reaches: &[Reach],
    gap: impl Fn(&Reach, Dimension) -> Option<f64>,
    most: f32,
) -> Option<Pointed> {
    let mut nearest = (most, None);
    for reach in reaches {
        for (index, measure) in reach.measures.iter().enumerate() {
            let gap = gap(reach, measure.dimension).map_or(f32::MAX, |gap| stage.camera.points(gap));
            if gap < nearest.0 {
                nearest = (gap, Some((reach, index)));
            }
        }
    }
    nearest.1.map(|(reach, index)| Pointed::Edge(reach.clone(), index))
}

/// The areas and the tested shapes that lie on the floor, whoever is selected.
fn loose_reaches(stage: &Stage) -> Vec<Reach> {
    let Some(surveyor) = surveyor(stage.view, stage.outcome, stage.scene) else { return Vec::new() };
    let (grounds, shapes) = (stage.scene.grounds(), stage.scene.shapes());
    let areas = grounds.iter().take(MOST_LOOSE).filter_map(|ground| surveyor.of_ground(ground));
    let tested = shapes.iter().filter_map(|(probe, _)| surveyor.of_probe(probe)).take(MOST_LOOSE);
    areas.chain(tested).filter(Reach::can_be_drawn).collect()
}

fn pointed_at(stage: &Stage, selection: &Selection, pointer: Pos2) -> Pointed {
    let place = stage.camera.place(pointer);
    if handles::nose(stage, selection).is_some_and(|nose| nose.distance(pointer) <= HANDLE_REACH) {
        return Pointed::Nose;
    } else if handles::counter(stage, selection).is_some_and(|counter| counter.contains(pointer)) {
        return Pointed::Count;
    }
    let to_handle = |reach: &Reach, dimension| Some((reach.handle(dimension) - place).length());
    let to_edge = |reach: &Reach, dimension| reach.gap(dimension, place);
    let body = body_at(stage, pointer);
    // A handle that lies deep in an actor would take the drag that is meant to move it.
    let heart = body
        .filter(|body| !body.is_in_crowd)
        .filter(|body| stage.camera.point(body.position).distance(pointer) < stage.radius(body) / 2.0);
    heart
        .map(|body| Pointed::Body(body.id))
        .or_else(|| edge_at(stage, &selection.drawn, to_handle, HANDLE_REACH))
        .or(body.map(|body| Pointed::Body(body.id)))
        .or_else(|| edge_at(stage, &selection.drawn, to_edge, EDGE_REACH))
        .or_else(|| edge_at(stage, &loose_reaches(stage), to_edge, EDGE_REACH))
        .unwrap_or(Pointed::Floor)
}

/// Returns what is under the pointer, or under the arrow that is being dragged.
pub fn follow_pointer(ui: &Ui, stage: &Stage, selection: &Selection, memory: &mut Memory) -> Pointed {
    let (floor, (press, is_shifted)) =
        (stage.floor, ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift)));
    if stage.view.playback.live.is_some() {
        return Pointed::Floor;
    }
    if let Some(press) = press.filter(|_| floor.drag_started()) {
        let is_primary = floor.dragged_by(PointerButton::Primary);
        let pointed = if is_primary { pointed_at(stage, selection, press) } else { Pointed::Floor };
        let grip = take_hold(stage, selection, memory, pointed, press, is_shifted && is_primary);
        // The floor stays where it is from now on, or it would slide from under the pointer.
        (memory.grip, memory.followed, memory.camera.is_by_hand) = (Some(grip), None, true);
    }
    if let Some(mut grip) = memory.grip.take() {
        let pointed =
            floor.interact_pointer_pos().and_then(|pointer| drag(ui, stage, selection, memory, &mut grip, pointer));
        memory.grip = floor.dragged().then_some(grip);
        return pointed.map_or(Pointed::Floor, Pointed::Body);
    }
    let Some(pointer) = floor.hover_pos().or(floor.interact_pointer_pos()) else { return Pointed::Floor };
    let pointed = pointed_at(stage, selection, pointer);
    if floor.double_clicked() {
        open(stage, &pointed);
    } else if floor.clicked() || floor.secondary_clicked() {
        select(stage, memory, &pointed, is_shifted);
        ui.ctx().request_repaint();
    }
    handles::explain(ui, stage, selection, &pointed);
    pointed
}

fn select(stage: &Stage, memory: &mut Memory, pointed: &Pointed, is_shifted: bool) {
    match *pointed {
        Pointed::Body(actor) => {
            let name = stage.recording.actor(lead(stage.recording, actor));
            let is_held = memory.selected.contains(name);
            let opens_menu = is_held && stage.floor.secondary_clicked();
            if !is_shifted && !opens_menu {
                memory.selected = [name.clone()].into();
            } else if is_shifted && !memory.selected.shift_remove(name) {
                memory.selected.insert(name.clone());
            }
        }
        Pointed::Floor if !is_shifted => memory.selected.clear(),
        _ => {}
    }
}

fn open(stage: &Stage, pointed: &Pointed) {
    match pointed {
        Pointed::Body(actor) => reveal_actor(stage, *actor),
        Pointed::Edge(reach, measure) => reveal(stage.view, &reach.measures[*measure]),
        _ => {}
    }
}

/// The run stays in the preview.
pub fn reveal(view: &View, measure: &Measure) {
    view.ask(Intent::Trace(measure.asset.clone(), measure.path.clone()));
}

pub fn reveal_actor(stage: &Stage, actor: ActorId) {
    let (view, name) = (stage.view, stage.recording.actor(lead(stage.recording, actor)));
    if let MemberOrigin::Summoned { asset, .. } | MemberOrigin::Game { asset } = &stage.recording.member(actor).origin {
        view.ask(Intent::Trace(AssetId::new(Kind::Actor, asset.clone()), FieldPath::default()));
    } else if let Some((scenario, _)) = view.previewed_scenario() {
        view.ask(Intent::Reveal(AssetId::new(Kind::Scenario, scenario.clone()), FieldPath::of("actors").join(name)));
    } else {
        view.run(intents::Command::Show(intents::Panel::Setup));
    }
}

fn take_hold(
    stage: &Stage,
    selection: &Selection,
    memory: &mut Memory,
    pointed: Pointed,
    press: Pos2,
    is_shifted: bool,
) -> Grip {
    let place = stage.camera.place(press);
    match pointed {
        Pointed::Body(actor) if !stage.recording.is_spawned(actor) => {
            let name = stage.recording.actor(lead(stage.recording, actor));
            if !memory.selected.contains(name) && !is_shifted {
                memory.selected.clear();
            }
            memory.selected.insert(name.clone());
            let (mut starts, mut others) = (Selection::new(stage, memory, None).starts(stage), Vec::new());
            if stage.scene.has_unplaced {
                let drawn = stage
                    .outcome
                    .scenario
                    .actors
                    .names()
                    .filter_map(|name| Some((name.clone(), stage.scene.named(name)?.position)));
                (starts, others) = drawn.partition(|(name, _)| memory.selected.contains(name));
            }
            let Some(&(_, start)) = starts.iter().find(|(own, _)| own == name) else { return Grip::Pan };
            // One that has walked off will start where it is put down.
            let places = stage.scene.body(actor).zip(stage.recording.position(actor, Time::ZERO));
            let walked = places.map(|(body, first)| body.position - first);
            let walked = if stage.scene.is_at_start() || stage.scene.has_unplaced { None } else { walked };
            if walked.is_some_and(|walked| walked != Vector::ZERO) {
                stage.view.control(Control::Seek(0.0));
            }
            let offsets = starts.into_iter().map(|(name, own)| (name, own - start)).collect();
            Grip::Move { grabbed: start + walked.unwrap_or_default(), offsets, others, press: place }
        }
        Pointed::Nose => Grip::Turn,
        Pointed::Count => match &selection.crowd {
            Some(crowd) => Grip::Count { count: crowd.measures[1].clone(), press, now: f64::NAN },
            None => Grip::Pan,
        },
        Pointed::Edge(reach, measure) => {
            let dimension = reach.measures[measure].dimension;
            Grip::Edge { slack: reach.size(dimension) - reach.size_at(dimension, place), reach, measure }
        }
        Pointed::Floor if is_shifted => Grip::Band(press),
        Pointed::Floor | Pointed::Body(_) => Grip::Pan,
    }
}

/// Also in the frame in which it is let go. Returns the actor that a turn would aim at.
fn drag(
    ui: &Ui,
    stage: &Stage,
    selection: &Selection,
    memory: &mut Memory,
    grip: &mut Grip,
    pointer: Pos2,
) -> Option<ActorId> {
    let (view, camera, place) = (stage.view, stage.camera, stage.camera.place(pointer));
    let is_let_go = stage.floor.drag_stopped();
    ui.ctx().set_cursor_icon(if matches!(grip, Grip::Count { .. }) {
        CursorIcon::ResizeHorizontal
    } else {
        CursorIcon::Grabbing
    });
    match grip {
        Grip::Pan => memory.camera.pan(stage.floor.drag_delta()),
        Grip::Band(corner) if is_let_go => {
            let band = Rect::from_two_pos(*corner, pointer);
            for body in stage.scene.bodies.iter().filter(|body| band.contains(camera.point(body.position))) {
                memory.selected.insert(stage.recording.actor(lead(stage.recording, body.id)).clone());
            }
        }
        Grip::Band(_) => {}
        Grip::Move { grabbed, offsets, others, press } => {
            let start = camera.snap_place(*grabbed + place - *press);
            let places: Vec<_> = offsets.iter().map(|(name, offset)| (name.clone(), start + *offset)).collect();
            if places != Selection::new(stage, memory, None).starts(stage) {
                move_to(view, [places, others.clone()].concat());
            }
        }
        Grip::Turn => {
            let body = body_at(stage, pointer).filter(|body| !stage.recording.is_spawned(body.id));
            let target = body.map(|body| lead(stage.recording, body.id)).filter(|&id| !selection.holds(stage, id));
            if let Some(target) = target.filter(|_| is_let_go) {
                aim(view, selection.names(stage), Some(stage.recording.actor(target).clone()));
            }
            return target;
        }
        Grip::Count { count, press, now } => {
            let root = count.value?.max(1.0).sqrt() + f64::from(pointer.x - press.x) / COUNT_PACE;
            let exact = root.max(1.0).powi(2).min(LARGEST_COUNT);
            let step = if exact < 40.0 {
                1.0
            } else if exact < 200.0 {
                5.0
            } else {
                10.0
            };
            let wanted = (exact / step).round() * step;
            if std::mem::replace(now, wanted) != wanted {
                resize(view, count, wanted);
            }
        }
        Grip::Edge { reach, measure, slack } => {
            let measure = reach.measures[*measure].clone();
            let exact = reach.size_at(measure.dimension, place) + *slack;
            let size = if measure.is_angle() { exact.round().clamp(1.0, 360.0) } else { camera.snap(exact).max(0.0) };
            if size != reach.size(measure.dimension) {
                reach.resize(measure.dimension, size);
                resize(view, &measure, size.copysign(measure.value?));
            }
        }
    }
    None
}

pub fn move_to(view: &View, places: Vec<(Name, Vector)>) {
    if let Some(mut setup) = view.setup() {
        for (name, place) in places {
            setup.places.set(name, edits::coordinates(place));
        }
        view.ask(Intent::Setup(setup.into()));
    } else if let Some((scenario, _)) = view.previewed_scenario() {
        let (scenario, names) = (scenario.clone(), Vec::from_iter(places.iter().map(|(name, _)| name.clone())));
        view.edit(format!("move {} in {scenario}", forms::scenario::actors_words(&names)), move |project| {
            edits::move_actors(project, &scenario, &places)
        });
    }
}

pub fn aim(view: &View, names: Vec<Name>, target: Option<Name>) {
    let Some(scenario) = view.previewed_scenario().map(|(name, _)| name.clone()) else { return };
    view.edit(
        format!("change the target of {} in {scenario}", forms::scenario::actors_words(&names)),
        move |project| edits::set_target(project, &scenario, &names, target.as_ref()),
    );
}

pub fn resize(view: &View, measure: &Measure, value: f64) {
    let measure = measure.clone();
    view.edit(format!("change {} in {}", measure.word, measure.asset.name), move |project| {
        measure.set(project, value + 0.0)
    });
}
