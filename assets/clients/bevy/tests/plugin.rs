//! The plugin in an app that the test steps, against the test's own socket.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_footwork::{Action, Actor, ActorEvent, FootworkPlugin, Output, ServerTime, Tunable};
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::prelude::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

/// Its frames are 1/8 s apart, from 0.
fn app(plugin: FootworkPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    app
}

fn linked(plugin: FootworkPlugin) -> (App, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let output = Output::Link(listener.local_addr().unwrap());
    (app(FootworkPlugin { output, ..plugin }), listener)
}

fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never came about");
        thread::sleep(Duration::from_millis(5));
    }
}

fn accept(listener: &TcpListener) -> TcpStream {
    let (stream, _) = wait_for(|| listener.accept().ok());
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// Reads up to the first line of a type, or to the end, and hangs up.
fn read_until(stream: TcpStream, kind: &'static str) -> JoinHandle<Vec<Value>> {
    thread::spawn(move || {
        let mut lines = Vec::<Value>::new();
        for line in BufReader::new(stream).lines() {
            lines.push(serde_json::from_str(&line.unwrap()).unwrap());
            if lines[lines.len() - 1]["type"] == kind {
                break;
            }
        }
        lines
    })
}

fn finish(app: App, listener: &TcpListener) -> Vec<Value> {
    let reader = read_until(accept(listener), "");
    drop(app);
    reader.join().unwrap()
}

/// Some fields of each line of a type.
fn pick(lines: &[Value], kind: &str, fields: &[&str]) -> Value {
    let lines = lines.iter().filter(|line| line["type"] == kind);
    lines.map(|line| fields.iter().map(|field| line[field].clone()).collect::<Value>()).collect()
}

fn spawn(app: &mut App, name: &'static str) -> Entity {
    app.world_mut().spawn((Name::new(name), Actor::default())).id()
}

fn report(app: &mut App, actor: Entity, action: Action) {
    app.world_mut().write_message(ActorEvent(actor, action));
}

#[test]
fn a_frame_has_every_field_in_world_space() {
    let (mut app, listener) =
        linked(FootworkPlugin { machine: Some("owner".into()), ..Default::default() });
    let world = app.world_mut();
    world.insert_resource(ServerTime(7.5));
    let foot = world.spawn((Name::new("foot_l"), Transform::from_xyz(0.25, -0.5, 0.0))).id();
    let actor = Actor {
        forward: Vec3::Z,
        origin_height: 1.0,
        velocity: Some(Vec3::X),
        on_ground: Some(true),
        state: Some("run".into()),
        montage: Some("slash".into()),
        montage_time: Some(0.1),
        joints: vec![foot],
        values: [("lost".into(), f32::NAN)].into(),
        ..Default::default()
    };
    let place = Transform::from_xyz(1.0, 1.0, 3.0).with_scale(Vec3::splat(2.0));
    world.spawn((actor, place)).add_child(foot);
    app.update();

    let lines = finish(app, &listener);
    assert_eq!(pick(&lines, "header", &["machine"]), json!([["owner"]]));
    let sample = json!({
        "name": "actor", "position": [1.0, 0.0, 3.0], "forward": [0.0, 0.0, 1.0],
        "velocity": [1.0, 0.0, 0.0], "on_ground": true, "state": "run", "montage": "slash",
        "montage_time": 0.1, "joints": { "foot_l": [1.5, 0.0, 3.0] }, "values": { "lost": null },
    });
    assert_eq!(pick(&lines, "frame", &["server_time", "actors"]), json!([[7.5, [sample]]]));
}

#[test]
fn namesakes_are_numbered_and_a_name_that_is_taken_over_respawns() {
    let (mut app, listener) = linked(FootworkPlugin::default());
    let [first, second] = ["orc"; 2].map(|name| spawn(&mut app, name));
    app.update();
    report(&mut app, second, Action::Hit(first));
    app.world_mut().despawn(first);
    spawn(&mut app, "orc");
    app.update();

    let events = pick(&finish(app, &listener), "event", &["actor", "event", "target"]);
    assert_eq!(events, json!([["orc", "respawn", null], ["orc 2", "hit", "orc"]]));
}

#[test]
fn an_attack_starts_before_its_step_unless_it_follows_another_event() {
    let (mut app, listener) = linked(FootworkPlugin::default());
    let hero = spawn(&mut app, "hero");
    let attack = Action::Attack { name: "slash".into(), target: None };
    let end = Action::AttackEnd { interrupted: true };
    for actions in [vec![], vec![attack.clone()], vec![end, attack]] {
        actions.into_iter().for_each(|action| report(&mut app, hero, action));
        app.update();
    }
    let events = pick(&finish(app, &listener), "event", &["event", "time"]);
    assert_eq!(events, json!([["attack", 0.0], ["attack_end", 0.25], ["attack", 0.25]]));
}

#[test]
fn a_pause_records_nothing_and_its_events_come_with_the_next_frame() {
    let (mut app, listener) = linked(FootworkPlugin::default());
    let hero = spawn(&mut app, "hero");
    (0..2).for_each(|_| app.update());
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    report(&mut app, hero, Action::Teleport);
    (0..5).for_each(|_| app.update());
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.update();

    let lines = finish(app, &listener);
    assert_eq!(pick(&lines, "frame", &["time"]), json!([[0.0], [0.125], [0.25]]));
    assert_eq!(pick(&lines, "event", &["event", "time"]), json!([["teleport", 0.25]]));
}

#[test]
fn a_listener_that_does_not_read_costs_whole_frames_but_no_events() {
    // 30 MB, which is more than the socket and the queue hold.
    const FRAMES: usize = 300;
    let (mut app, listener) = linked(FootworkPlugin { queue_bytes: 1 << 20, ..Default::default() });
    let actor = Actor { state: Some("x".repeat(100_000).into()), ..Default::default() };
    let hero = app.world_mut().spawn(actor).id();
    for _ in 0..FRAMES {
        report(&mut app, hero, Action::Jump);
        app.update();
    }
    let lines = finish(app, &listener);

    let count = |kind: &str| lines.iter().filter(|line| line["type"] == kind).count();
    let notes = lines.iter().filter_map(|line| line["text"].as_str()?.split(' ').nth(1));
    let dropped: usize = notes.map(|frames| frames.parse::<usize>().unwrap()).sum();
    assert!(dropped > 0);
    assert_eq!((count("frame") + dropped, count("event")), (FRAMES, FRAMES));
}

#[test]
fn a_new_connection_is_told_the_actors_and_the_values_taken_since() {
    #[derive(Resource)]
    struct Speed(f32);
    let (mut app, listener) = linked(FootworkPlugin {
        tunables: vec![Tunable::new("speed", 0.0..=9.0, |speed: &mut Speed| &mut speed.0)],
        on_set: |_, key, _| key == "style.default.stop_distance",
        ..Default::default()
    });
    app.insert_resource(Speed(1.0));
    spawn(&mut app, "hero");
    let mut play = |reader: JoinHandle<Vec<Value>>| {
        wait_for(|| {
            app.update();
            reader.is_finished().then_some(())
        });
        reader.join().unwrap()
    };

    let mut first = accept(&listener);
    let values = json!({ "game.speed": 0.1, "style.default.stop_distance": 90, "other": 1 });
    writeln!(first, "nonsense\n{}", json!({ "type": "set", "id": 4, "values": values })).unwrap();
    let before = play(read_until(first, "applied"));
    assert_eq!(pick(&before, "applied", &["id", "refused"]), json!([[4, ["other"]]]));

    let after = play(read_until(accept(&listener), "actor"));
    assert_eq!(after[0]["type"], "header");
    let of = |kind: &str| after.iter().find(|line| line["type"] == kind).unwrap();
    assert_eq!(of("settings")["values"], json!({ "style.default.stop_distance": 90 }));
    assert_eq!(of("tunables")["values"]["speed"]["value"], 0.1);
    assert_eq!(of("actor")["name"], "hero");
}

#[test]
fn a_disabled_plugin_takes_events_and_connects_to_nothing() {
    let (mut app, listener) = linked(FootworkPlugin { enabled: false, ..Default::default() });
    let hero = spawn(&mut app, "hero");
    app.add_systems(Update, move |mut events: MessageWriter<ActorEvent>| {
        events.write(ActorEvent(hero, Action::Jump));
    });
    app.update();
    drop(app);
    assert!(listener.accept().is_err());
}
