//! The keyboard and the mouse.

use bevy::prelude::*;
use gasworks_survivors::hero::Controls;
use gasworks_survivors::saving::Order;

/// For each slot of the hotbar.
pub const LABELS: [&str; 4] = ["Left click", "Right click", "E", "Space"];
pub const HELP: &str = "WASD walk   F5 save   F9 load   F6 write recording   R restart";

pub fn read(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut controls: ResMut<Controls>,
    mut orders: MessageWriter<Order>,
) {
    use KeyCode::*;
    let key = |key| keys.pressed(key) || keys.just_pressed(key);
    let button = |button| buttons.pressed(button) || buttons.just_pressed(button);
    let axis = |less: [KeyCode; 2], more: [KeyCode; 2]| {
        f32::from(more.into_iter().any(key)) - f32::from(less.into_iter().any(key))
    };
    controls.way = Vec2::new(axis([KeyA, ArrowLeft], [KeyD, ArrowRight]), axis([KeyS, ArrowDown], [KeyW, ArrowUp]));
    if let Some(aim) = window.cursor_position().and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok())
    {
        controls.aim = aim;
    }
    let held = [button(MouseButton::Left), button(MouseButton::Right), key(KeyE), key(Space)];
    for (pressed, is_held) in controls.pressed.iter_mut().zip(held) {
        *pressed |= is_held;
    }
    for (key, order) in [(F5, Order::Save), (F9, Order::Load), (F6, Order::WriteRecording), (KeyR, Order::Restart)] {
        if keys.just_pressed(key) {
            orders.write(order);
        }
    }
}
