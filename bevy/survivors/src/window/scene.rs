//! The yard and all that is in it.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use gasworks_bevy::gasworks_core::{EventKind, Shape};
use gasworks_bevy::{Actor, ActorEvent, Attributes, Projectile, Simulation};
use gasworks_survivors::hero::Hero;
use gasworks_survivors::yard::{HALF_SIZE, PILLARS};

use super::{BLOOD, LAMP};

const VIEW_HEIGHT: f32 = 1000.0;
const FLASH_SECONDS: f32 = 0.35;

/// A disc of radius 1, and the colours that it comes in.
#[derive(Resource)]
pub struct Paints {
    disc: Handle<Mesh>,
    lamp: Handle<ColorMaterial>,
    glow: Handle<ColorMaterial>,
    dark: Handle<ColorMaterial>,
    moth: Handle<ColorMaterial>,
    husk: Handle<ColorMaterial>,
    spit: Handle<ColorMaterial>,
}

impl Paints {
    fn disc(&self, paint: &Handle<ColorMaterial>, centre: Vec3, radius: f32) -> impl Bundle {
        let transform = Transform::from_translation(centre).with_scale(Vec3::new(radius, radius, 1.0));
        (Mesh2d(self.disc.clone()), MeshMaterial2d(paint.clone()), transform)
    }
}

/// It grows over a monster as that is hurt.
#[derive(Component)]
pub struct Wound {
    radius: f32,
}

#[derive(Component)]
pub struct AreaGlow;

/// Seconds left.
#[derive(Component)]
pub struct Flash(f32);

pub fn build(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: VIEW_HEIGHT };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }),
    ));
    let (stone, rim) = (materials.add(Color::srgb(0.27, 0.3, 0.38)), materials.add(Color::srgb(0.18, 0.2, 0.26)));
    let paints = Paints {
        disc: meshes.add(Circle::new(1.0).mesh().resolution(64)),
        lamp: materials.add(LAMP),
        glow: materials.add(LAMP.with_alpha(0.035)),
        dark: materials.add(Color::srgb(0.16, 0.07, 0.09)),
        moth: materials.add(Color::srgb(0.72, 0.68, 0.9)),
        husk: materials.add(BLOOD),
        spit: materials.add(Color::srgb(0.5, 0.85, 0.45)),
    };
    let mut slab = |color, centre: Vec2, size, depth| {
        commands.spawn((Sprite::from_color(color, size), Transform::from_translation(centre.extend(depth))));
    };
    let joint = Color::srgb(0.115, 0.13, 0.175);
    slab(Color::srgb(0.27, 0.3, 0.38), Vec2::ZERO, 2.0 * HALF_SIZE + 40.0, -10.0);
    slab(Color::srgb(0.085, 0.095, 0.13), Vec2::ZERO, 2.0 * HALF_SIZE, -9.0);
    for line in -12..=12_i16 {
        let at = 100.0 * f32::from(line);
        slab(joint, Vec2::X * at, Vec2::new(2.0, 2.0 * HALF_SIZE.y), -8.0);
        if at.abs() < HALF_SIZE.y {
            slab(joint, Vec2::Y * at, Vec2::new(2.0 * HALF_SIZE.x, 2.0), -8.0);
        }
    }
    for pillar in PILLARS {
        commands.spawn(paints.disc(&rim, pillar.centre.extend(3.0), pillar.radius));
        commands.spawn(paints.disc(&stone, pillar.centre.extend(4.0), pillar.radius - 9.0));
    }
    commands.insert_resource(paints);
}

type Undressed = (With<Actor>, Without<Visibility>);

/// Those that have spawned, however that came about.
pub fn dress_actors(
    mut commands: Commands,
    (simulation, paints): (Res<Simulation>, Res<Paints>),
    bare: Query<(Entity, Has<Hero>), Undressed>,
) {
    for (entity, is_hero) in bare {
        let Ok(actor) = simulation.actor(entity) else { continue };
        let (Ok(radius), Ok(template)) = (simulation.radius(actor), simulation.template(actor)) else { continue };
        let paint = match template {
            _ if is_hero => &paints.lamp,
            Some("Husk") => &paints.husk,
            Some("Spitter") => &paints.spit,
            _ => &paints.moth,
        };
        // So that of two that overlap, the same one is always on top.
        let (radius, depth) = (radius as f32, if is_hero { 2.0 } else { (entity.index_u32() % 997) as f32 / 1000.0 });
        let mut entity = commands.entity(entity);
        entity.insert(Visibility::default()).with_child(paints.disc(paint, Vec3::Z * depth, radius));
        if is_hero {
            entity.with_child(paints.disc(&paints.dark, Vec3::new(0.55 * radius, 0.0, 2.1), 0.25 * radius));
        } else {
            entity.with_child((Wound { radius }, paints.disc(&paints.dark, Vec3::Z * (depth + 0.0005), 0.0)));
        }
    }
}

type Outdated = Or<(Changed<Attributes>, Added<Children>)>;

pub fn show_health(hurt: Query<(&Attributes, &Children), Outdated>, mut wounds: Query<(&Wound, &mut Transform)>) {
    for (attributes, children) in hurt {
        let share = attributes.get("Health").zip(attributes.get("MaxHealth")).map_or(1.0, |(left, most)| left / most);
        let mut own = wounds.iter_many_mut(children);
        while let Some((wound, mut transform)) = own.fetch_next() {
            transform.scale = Vec2::splat(0.85 * wound.radius * (1.0 - share as f32)).extend(1.0);
        }
    }
}

pub fn dress_projectile(
    added: On<Add, Projectile>,
    mut commands: Commands,
    paints: Res<Paints>,
    (projectiles, hero): (Query<&Projectile>, Query<(), With<Hero>>),
) -> Result {
    let projectile = projectiles.get(added.entity)?;
    let paint = if projectile.source.is_some_and(|source| hero.contains(source)) { &paints.lamp } else { &paints.spit };
    let disc = paints.disc(paint, Vec3::Z * 2.5, 0.7 * projectile.radius);
    commands.entity(added.entity).insert(Visibility::default()).with_child(disc);
    Ok(())
}

pub fn show_areas(
    mut commands: Commands,
    (simulation, paints): (Res<Simulation>, Res<Paints>),
    mut glows: Query<(Entity, &mut Transform), With<AreaGlow>>,
) {
    let mut glows = glows.iter_mut();
    for request in simulation.pending() {
        let EventKind::AreaWanted { centre, radius, .. } = request.kind else { continue };
        let Some(centre) = centre.or(simulation.place(request.actor).ok().map(|place| place.0)) else { continue };
        let (centre, radius) = (simulation.places().to_game(centre).with_z(-5.0), radius as f32);
        match glows.next() {
            Some((_, mut transform)) => {
                (transform.translation, transform.scale) = (centre, Vec3::new(radius, radius, 1.0))
            }
            None => _ = commands.spawn((AreaGlow, paints.disc(&paints.glow, centre, radius))),
        }
    }
    for (spare, _) in glows {
        commands.entity(spare).despawn();
    }
}

pub fn flash(
    event: On<ActorEvent>,
    mut commands: Commands,
    paints: Res<Paints>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    if let EventKind::TargetsWanted { shape: Shape::Circle { centre: [x, y], radius }, .. } = event.kind {
        let paint = materials.add(LAMP.with_alpha(0.3));
        commands.spawn((Flash(FLASH_SECONDS), paints.disc(&paint, Vec3::new(x as f32, y as f32, -4.0), radius as f32)));
    }
}

pub fn fade(
    mut commands: Commands,
    time: Res<Time>,
    flashes: Query<(Entity, &mut Flash, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, mut flash, paint) in flashes {
        flash.0 -= time.delta_secs();
        match materials.get_mut(paint) {
            Some(mut paint) if flash.0 > 0.0 => paint.color.set_alpha(0.3 * flash.0 / FLASH_SECONDS),
            _ => commands.entity(entity).despawn(),
        }
    }
}

pub fn follow(hero: Single<&Transform, With<Hero>>, mut camera: Single<&mut Transform, (With<Camera>, Without<Hero>)>) {
    camera.translation = hero.translation;
}
