//! Health, the night's figures, and notices.

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use gasworks_bevy::{ActorTags, Attributes, LibraryAsset, Simulation};
use gasworks_survivors::hero::Hero;
use gasworks_survivors::saving::Notice;
use gasworks_survivors::waves::waves_by;

use super::input::HELP;
use super::{BLOOD, FAINT, INK, LAMP, label, panel, say};

const NOTICE_SECONDS: f32 = 4.0;

#[derive(Component)]
pub enum Figure {
    Health,
    Night,
    Ending,
}

#[derive(Component)]
pub struct HealthBar;

/// Seconds left.
#[derive(Component)]
pub struct NoticeText(f32);

fn across(top: Val) -> Node {
    Node {
        position_type: PositionType::Absolute,
        top,
        width: percent(100),
        padding: UiRect::horizontal(px(320)),
        ..default()
    }
}

pub fn build(mut commands: Commands) {
    let corner = Node { position_type: PositionType::Absolute, left: px(16), top: px(16), ..default() };
    let bar = Node {
        width: px(260),
        height: px(26),
        align_items: AlignItems::Center,
        padding: UiRect::left(px(10)),
        ..default()
    };
    let fill = Node { position_type: PositionType::Absolute, left: px(0), height: percent(100), ..default() };
    commands.spawn((
        panel(Node { flex_direction: FlexDirection::Column, row_gap: px(6), padding: UiRect::all(px(8)), ..corner }),
        children![
            (
                bar,
                BackgroundColor(BLOOD.darker(0.2)),
                children![
                    (HealthBar, fill, BackgroundColor(BLOOD.darker(0.08))),
                    (Figure::Health, label("", 15.0, INK))
                ]
            ),
            (Figure::Night, label("", 14.0, INK)),
        ],
    ));
    let centred = TextLayout { justify: Justify::Center, ..default() };
    let line = || Node { width: percent(100), ..default() };
    commands.spawn((across(px(18)), children![(NoticeText(0.0), label("", 16.0, LAMP), centred, line())]));
    commands.spawn((across(percent(26)), children![(Figure::Ending, label("", 26.0, INK), centred, line())]));
    let foot = Node { position_type: PositionType::Absolute, bottom: px(6), width: percent(100), ..default() };
    commands.spawn((foot, label(HELP, 12.0, FAINT), centred));
}

pub fn status(
    simulation: Res<Simulation>,
    hero: Single<(Entity, &Attributes, &ActorTags), With<Hero>>,
    mut bar: Single<&mut Node, With<HealthBar>>,
    figures: Query<(&Figure, &mut Text)>,
) {
    let ((entity, attributes, tags), seconds) = (*hero, simulation.time().as_secs());
    let Some(level) = simulation.actor(entity).ok().and_then(|actor| simulation.level(actor).ok()) else { return };
    let [health, most, kills] = ["Health", "MaxHealth", "Kills"].map(|name| attributes.get(name).unwrap_or(0.0));
    bar.width = percent(100.0 * health / most.max(1.0));
    for (figure, mut text) in figures {
        let (wave, clock) =
            (waves_by(simulation.time().as_secs_f64()), format!("{}:{:02}", seconds / 60, seconds % 60));
        let words = match figure {
            Figure::Health => format!("{} / {}", health.ceil(), most.ceil()),
            Figure::Night => format!("Level {level}   {kills} slain\nWave {wave}    {clock}"),
            Figure::Ending if tags.has("State.Dead") => "The light has gone out\nR for a new night, F9 to load".into(),
            Figure::Ending => String::new(),
        };
        say(&mut text, words);
    }
}

pub fn notices(
    mut notices: MessageReader<Notice>,
    (mut reloads, mut failures): (
        MessageReader<AssetEvent<LibraryAsset>>,
        MessageReader<AssetLoadFailedEvent<LibraryAsset>>,
    ),
    (time, simulation): (Res<Time>, Res<Simulation>),
    shown: Single<(&mut NoticeText, &mut Text)>,
) {
    let (mut left, mut text) = shown.into_inner();
    let reloaded =
        reloads.read().filter(|event| matches!(event, AssetEvent::Modified { .. })).map(|_| "Assets reloaded".into());
    let failed = failures.read().map(|failed| failed.error.to_string().lines().next().unwrap_or_default().into());
    if let Some(words) = notices.read().map(|notice| notice.0.clone()).chain(reloaded).chain(failed).last() {
        left.0 = NOTICE_SECONDS;
        say(&mut text, words);
    }
    left.0 -= time.delta_secs();
    // Why there is no game stays until there is one.
    if left.0 <= 0.0 && simulation.is_loaded() {
        say(&mut text, "");
    }
}
