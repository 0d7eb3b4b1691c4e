//! A session of three machines, and a network as a what-if.

use super::*;
use crate::draw::Switches;
use crate::draw::shape::Geometry;
use crate::state::{
    Action, EditCommand, PlaybackCommand, ROUND_TRIP, RecorderCommand, SelectCommand,
    SessionCommand,
};
use footwork_sim::Decision;
use footwork_sim::network::{Controller, NetworkDecision};
use tempfile::TempDir;

/// The walker goes at 200 cm/s, so half a round trip, 0.1 s, puts its copies 20 cm behind the server's.
const ONLINE: &str = r#"
seconds = 3
network.round_trip_ms = 200
machine.server.style.default.stop_distance = 60
move.jab.montage = "jab"
actor.hero = { position = [0, 0, 0] }
actor.dummy = { position = [400, 0, 0], team = 1 }
actor.walker = { position = [0, 900, 0], velocity = [200, 0, 0] }
input = [{ at = 0.5, actor = "hero", attack = "jab" }]

[montage.jab]
length = 1.0
window = [
  { kind = "approach", start = 0.1, end = 0.5 },
  { kind = "melee_trace", start = 0.5, end = 0.7 },
]
"#;
const WALKER: &str = "walker";

fn online(scenario: &str) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("online.toml"), scenario).unwrap();
    (window(&folder.path().join("online.toml"), [1600.0, 900.0]), folder)
}

fn apply(window: &mut Window, command: impl Action) {
    window.state_mut().bench.apply(command);
    settle(window);
}

fn settle(window: &mut Window) {
    for _ in 0..2 {
        window.state_mut().bench.wait_until_idle();
        window.run_steps(3);
    }
}

/// The tooltip's place: `seconds` into the session, between the middles of two of the hero's lanes.
fn hover(window: &mut Window, seconds: f32, [from, to]: [&str; 2], share: f32) {
    let track = window.get_by_label("Timeline track").rect();
    let y = |machine| window.get_by_label(&format!("Lane of hero on {machine}")).rect().center().y;
    let y = y(from) + (y(to) - y(from)) * share;
    window.event(Event::PointerMoved(Pos2::new(track.left() + track.width() * seconds / 3.0, y)));
    window.run_steps(60);
}

#[test]
fn the_picker_shows_the_servers_view_and_keeps_the_cursor() {
    let (mut window, _folder) = online(ONLINE);
    show_panel(&mut window, "Log");
    apply(&mut window, PlaybackCommand::Seek(50));
    let on_owner = window.state().bench.sessions.attempts[0].start_frame;
    click(&mut window, "Machine on show");
    click(&mut window, "server");
    settle(&mut window);
    let bench = &window.state().bench;
    assert_eq!((&*bench.session().header().machine, bench.playback.cursor), ("server", 50));
    // Half a round trip at 60 Hz.
    assert_eq!(bench.sessions.attempts[0].start_frame, on_owner + 6);
    window.get_by_label_contains("Starts the owner's attack");

    click(&mut window, "Lane of hero on owner");
    settle(&mut window);
    assert_eq!(window.state().bench.sessions.attempts[0].start_frame, on_owner);
    assert!(window.query_by_label_contains("Starts the owner's attack").is_none());
}

#[test]
fn a_copy_is_drawn_named_and_plotted_at_its_distance() {
    let (mut window, _folder) = online(ONLINE);
    let settings = window.state().bench.session().settings();
    let walker = settings.actor_id(WALKER).unwrap();
    apply(&mut window, SelectCommand::Actor(walker));
    apply(&mut window, PlaybackCommand::Seek(170));
    window.get_by_label("Copies apart plot");
    window.get_by_label("server 20 cm");
    window.get_by_label("observer 0 cm");

    let bench = &window.state().bench;
    let (machines, frames) =
        (bench.sessions.machines().unwrap(), bench.sessions.whole_frames(170..=170));
    let labels = |name| {
        let machine = machines.named(name).unwrap();
        let shapes = machines.shapes(&frames, machine, &settings, Switches::default());
        let own = shapes.into_iter().filter(|shape| shape.actor == walker);
        let texts = own.filter_map(|shape| match shape.geometry {
            Geometry::Text { text, .. } => Some(text),
            _ => None,
        });
        texts.collect::<Vec<_>>()
    };
    assert_eq!(labels("server"), ["server: 20 cm off"]);
    assert!(labels("observer").is_empty());
}

#[test]
fn a_correction_is_an_arrow_as_long_as_the_jump_that_it_made() {
    let (window, _folder) = online(ONLINE);
    let bench = &window.state().bench;
    let frames = bench.sessions.whole_frames(0..=180);
    let mut events = frames.iter().flat_map(|f| f.events.iter().map(|event| (f.number, event)));
    let corrected = events.find_map(|(frame, event)| match event.decision {
        Decision::Network(NetworkDecision::Corrected { from, to, .. }) => Some((frame, to - from)),
        _ => None,
    });
    let (frame, jump) = corrected.expect("the server stops elsewhere");
    let arrows = |last: usize| {
        let (machines, settings) = (bench.sessions.machines().unwrap(), bench.session().settings());
        let shapes = machines.shapes(&frames[..=last], 0, &settings, Switches::default());
        let arrows = shapes.into_iter().filter_map(|shape| match shape.geometry {
            Geometry::Arrow { from, to } if shape.layer == "corrections" => Some(to - from),
            _ => None,
        });
        arrows.collect::<Vec<_>>()
    };
    assert!(arrows(frame - 1).is_empty());
    assert!(arrows(frame)[0].abs_diff_eq(jump, 1e-9));
}

#[test]
fn a_message_runs_from_lane_to_lane_and_a_lost_one_ends_halfway() {
    let (mut window, _folder) = online(ONLINE);
    let sent = window.state().bench.sessions.attempts[0].start_frame as f32 / 60.0;
    assert!(window.query_by_label("Lane of dummy on server").is_none());
    hover(&mut window, sent + 0.08, ["owner", "server"], 0.8);
    window.get_by_label_contains("owner: Sends the attack to the server: takes 100 ms");

    let (mut window, _folder) =
        online(&ONLINE.replace("seconds = 3", "seconds = 3\nnetwork.loss = 1"));
    let lost = "owner: Sends the attack to the server: lost";
    hover(&mut window, sent + 0.09, ["owner", "server"], 0.9);
    assert!(window.query_by_label_contains(lost).is_none());
    hover(&mut window, sent + 0.05, ["owner", "server"], 0.5);
    window.get_by_label_contains(lost);
}

#[test]
fn a_session_is_tried_online_swept_and_taken_offline_again() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    assert!(window.query_by_label("Machine on show").is_none());
    apply(&mut window, EditCommand::TryOnline);
    for slider in ["Round Trip", "Jitter", "Loss"] {
        window.get_by_role_and_label(Role::Slider, slider);
    }
    assert!(window.state().bench.ghost().is_some());
    click(&mut window, "Sweep the Round Trip");
    settle(&mut window);
    // This glide is too short with no network at all.
    window.get_by_label_contains("Fails even at a round trip of 0 ms");
    click(&mut window, "Go Offline");
    assert!(window.state().bench.edits.changes().is_empty());
}

#[test]
fn live_play_is_the_owners_and_a_slider_acts_at_once() {
    let foreign = "actor.hero = { controlled_by = \"server\", ";
    let (mut window, _folder) = online(&ONLINE.replace("actor.hero = { ", foreign));
    click(&mut window, "Play Live");
    let hero = window.state().bench.recorder.live.as_ref().unwrap().player;
    let played = window.state().bench.session().settings();
    assert_eq!(played.actors[hero].settings.controlled_by, Some(Controller::Owner));
    window.key_down(Key::S);
    let mut behind = |round_trip: f64| {
        window
            .state_mut()
            .bench
            .apply(EditCommand::Set(ROUND_TRIP.into(), Value::Number(round_trip)));
        window.run_steps(90);
        let bench = &window.state().bench;
        let frame = bench.session().frame(bench.playback.cursor).unwrap();
        let machines = bench.sessions.machines().unwrap();
        let apart = machines.distance(&frame, machines.named("server").unwrap(), hero).unwrap();
        apart / frame.actors[hero].velocity.length()
    };
    assert!((behind(200.0) - 0.1).abs() < 0.02);
    assert!((behind(400.0) - 0.2).abs() < 0.02);
}

#[test]
fn live_play_goes_online_midway_and_its_recording_opens_on_any_machine() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    click(&mut window, "Play Live");
    window.run_steps(20);
    window.state_mut().bench.apply(EditCommand::TryOnline);
    window.run_steps(90);
    window.get_by_label("Lane of hero on observer");
    apply(&mut window, RecorderCommand::StopLive);
    apply(&mut window, SessionCommand::ShowMachine("observer".into()));
    let bench = &window.state().bench;
    assert_eq!((&*bench.session().header().machine, &bench.notices.alert), ("observer", &None));
    let saved = Session::open(bench.session().path().unwrap()).unwrap();
    assert_eq!(saved.machines(), bench.session().machines());
}

#[test]
fn a_games_machines_have_the_same_views_under_their_own_names() {
    let folder = tempfile::tempdir().unwrap();
    for (machine, x) in [("eu_server", 0), ("alice", 30), ("bob", 70), ("carol", 0)] {
        let header = format!(r#"{{"type":"header","engine":"footwork","machine":"{machine}"}}"#);
        let actors = format!(r#""actors":[{{"name":"knight","position":[{x},0,0]}}]"#);
        let frames = (0..20).map(|step| f64::from(step) / 20.0).map(|time| {
            format!("\n{{\"type\":\"frame\",\"time\":{time},\"server_time\":{time},{actors}}}")
        });
        let trace = header + &frames.collect::<String>() + "\n";
        std::fs::write(folder.path().join(format!("{machine}.jsonl")), trace).unwrap();
    }
    let mut window = window(folder.path(), [1600.0, 900.0]);
    click(&mut window, "Lane of knight on bob");
    apply(&mut window, PlaybackCommand::Seek(10));
    for apart in ["alice 40 cm", "carol 70 cm", "eu_server 70 cm"] {
        window.get_by_label(apart);
    }
    assert!(!window.state().bench.allows(&EditCommand::TryOnline));
}

#[test]
fn the_sweep_says_at_which_round_trip_a_chase_starts_to_fail() {
    let alike = ONLINE.replace("machine.server.style.default.stop_distance = 60", "");
    let (mut window, _folder) =
        online(&alike.replace("team = 1", "team = 1, velocity = [60, 0, 0]"));
    click(&mut window, "Sweep the Round Trip");
    settle(&mut window);
    window.get_by_label_contains("Starts to fail between round trips of");
}
