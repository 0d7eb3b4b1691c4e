//! A headless game with one bug. A hero runs 10 m at a guard and strikes him. On the way the bug
//! throws the hero 5 m aside, and a portal puts him back.
//!
//! `cargo run --example charge [PORT [SPEED]]`. At speed 0, he waits for `game.run_speed`.

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;
use bevy_footwork::{Action, Actor, ActorEvent, FootworkPlugin, Output, Tunable};
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use std::net::Ipv4Addr;
use std::time::Duration;

const STEP: Duration = Duration::from_millis(20);

#[derive(Resource)]
struct Tuning {
    /// In metres a second.
    run_speed: f32,
}

#[derive(Component)]
struct Hero {
    target: Entity,
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let output = match args.next() {
        Some(port) => Output::Link((Ipv4Addr::LOCALHOST, port.parse()?).into()),
        None => Output::default(),
    };
    let run_speed = args.next().map_or(Ok(5.0), |speed| speed.parse())?;
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
        .add_plugins(ScheduleRunnerPlugin::run_loop(STEP))
        .add_plugins(FootworkPlugin {
            output,
            reports_hits: true,
            tunables: vec![Tunable::new("run_speed", 0.0..=10.0, |it: &mut Tuning| {
                &mut it.run_speed
            })],
            ..Default::default()
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .insert_resource(Tuning { run_speed })
        .add_systems(Startup, spawn)
        .add_systems(Update, charge)
        .run();
    Ok(())
}

fn spawn(mut commands: Commands) {
    let body = Actor { radius: Some(0.3), half_height: Some(0.9), ..Default::default() };
    let turned = |mut transform: Transform, degrees: f32| {
        transform.rotate_y(degrees.to_radians());
        transform
    };
    // The guard is a centred capsule, and the child of his post.
    let post = commands.spawn(turned(Transform::from_xyz(3.0, 0.0, -11.0), 90.0)).id();
    let guard = Actor { origin_height: 0.9, team: Some(1), ..body.clone() };
    let place = turned(Transform::from_xyz(0.0, 0.9, -3.0), 30.0);
    let target = commands.spawn((Name::new("guard"), guard, place, ChildOf(post))).id();
    commands.spawn((Name::new("hero"), body, Hero { target }));
}

fn charge(
    hero: Single<(Entity, &Hero, &mut Actor, &mut Transform)>,
    time: Res<Time>,
    tuning: Res<Tuning>,
    mut events: MessageWriter<ActorEvent>,
    mut exit: MessageWriter<AppExit>,
) {
    let (hero, &Hero { target }, mut actor, mut transform) = hero.into_inner();
    let before = -transform.translation.z;
    transform.translation += Vec3::NEG_Z * tuning.run_speed * time.delta_secs();
    let after = -transform.translation.z;
    let passes = |metres| before < metres && metres <= after;

    actor.state = Some(if tuning.run_speed > 0.0 { "run" } else { "wait" }.into());
    actor.values.insert("stamina".into(), 100.0 - after);
    if passes(2.95) {
        transform.translation.x += 5.0;
    }
    if passes(5.95) {
        transform.translation.x = 0.0;
        events.write(ActorEvent(hero, Action::Teleport));
    }
    if passes(8.95) {
        let attack = Action::Attack { name: "slash".into(), target: Some(target) };
        events.write(ActorEvent(hero, attack));
    }
    if passes(9.95) {
        events.write(ActorEvent(hero, Action::Hit(target)));
        events.write(ActorEvent(hero, Action::AttackEnd { interrupted: false }));
        exit.write(AppExit::Success);
    }
}
