//! A game's trace in Rerun: its trails, its lanes, and the timeline of its worst finding.

use super::*;
use rerun::external::re_sdk_types::blueprint::archetypes::TimePanelBlueprint;
use rerun::external::re_sdk_types::blueprint::components::TimelineName;
use rerun::{Points3D, StateChange};
use serde_json::json;

/// 30 s at 50 frames a second. A runner goes 6 cm a frame, and in frame 1200 `jump` cm more. A
/// guard stands still.
fn saved(jump: usize) -> Vec<u8> {
    let mut trace = json!({"type": "header", "engine": "footwork"}).to_string();
    for frame in 0..1500 {
        let x = 6 * frame + if frame >= 1200 { jump } else { 0 };
        let state = if (100..200).contains(&frame) { "dash" } else { "run" };
        let values = json!({"ammo": if frame < 700 { 3 } else { 2 }, "heat": frame as f64 / 8.0});
        let actors = json!([
            {"name": "runner", "position": [x, 0, 0], "state": state, "values": values},
            {"name": "guard", "position": [0, 900, 0], "state": "idle"},
        ]);
        let line = json!({"type": "frame", "time": frame as f64 / 50.0, "actors": actors});
        trace += &format!("\n{line}");
    }
    let scratch = Scratch::with("game.jsonl", trace + "\n");
    scratch.run("rerun game.jsonl --save game.rrd").exits(0);
    scratch.read("game.rrd")
}

fn lane(rrd: &Rrd, timeline: &str, name: &str) -> Vec<(i64, String)> {
    let rows =
        rrd.rows_on::<Text>(timeline, format!("lanes/{name}"), StateChange::descriptor_state());
    rows.into_iter().map(|(frame, states)| (frame, states[0].to_string())).collect()
}

fn opening_timeline(bytes: &[u8]) -> String {
    let column = TimePanelBlueprint::descriptor_timeline();
    let blueprint = Rrd::of_kind(bytes, StoreKind::Blueprint);
    blueprint.rows_on::<TimelineName>("blueprint", "time_panel", column)[0].1[0].0.to_string()
}

#[test]
fn a_trail_sends_each_sample_once_and_a_teleport_in_red() {
    let rrd = Rrd::read(&saved(400));
    let dots = rrd.rows::<Position3D>("world/trails/dots", Points3D::descriptor_positions());
    assert_eq!(dots.len(), 1499);
    for (frame, dot) in dots {
        assert_eq!(dot.len(), 1, "frame {frame}");
        assert_near(dot[0].x(), 0.06 * frame as f64 + if frame >= 1200 { 4.0 } else { 0.0 }, 1e-3);
    }
    let colors = rrd.rows::<Color>("world/trails/lines", LineStrips3D::descriptor_colors());
    let is_red = |color: &Color| matches!(color.to_array(), [200..=255, 0..120, 0..120, _]);
    let red = colors.iter().filter(|(_, colors)| colors.iter().any(is_red));
    assert_eq!(Vec::from_iter(red.map(|(frame, _)| *frame)), [1200]);
}

#[test]
fn states_whole_values_and_findings_are_lanes() {
    let rrd = Rrd::read(&saved(400));
    let lane = |name| lane(&rrd, "frame", name);
    assert_eq!(
        lane("runner/state"),
        [(0, "run".into()), (100, "dash".into()), (200, "run".into())]
    );
    assert_eq!(lane("runner/values/ammo"), [(0, "3".into()), (700, "2".into())]);
    assert_eq!(lane("runner/values/heat"), []);
    let [(start, symptom), (end, gap)] = &lane("runner/findings")[..] else { panic!() };
    assert_eq!((&**symptom, &**gap), ("teleport", ""));
    assert!((start..end).contains(&&1200), "{start} to {end}");
    let places = rrd.at::<Position3D>("world/findings", Points3D::descriptor_positions(), 0);
    assert_near(places[0].x(), 0.06 * 1200.0 + 4.0, 1e-3);
}

#[test]
fn it_opens_on_a_timeline_of_the_worst_finding_which_has_what_came_before() {
    let bytes = saved(400);
    assert_eq!(opening_timeline(&bytes), WORST);
    let rrd = Rrd::read(&bytes);
    let speeds = rrd.rows_on::<components::Scalar>(
        WORST,
        "plots/speed/runner/recorded",
        Scalars::descriptor_scalars(),
    );
    // 1.5 s on each side.
    let first = speeds[0].0;
    assert_near(first, 1200.0 - 75.0, 2.0);
    assert_near(speeds.last().unwrap().0, 1200.0 + 75.0, 2.0);
    // Neither has changed for a thousand frames.
    assert_eq!(lane(&rrd, WORST, "runner/state"), [(first, "run".into())]);
    let guard =
        rrd.rows_on::<Color>(WORST, "world/actors/guard/body", Capsules3D::descriptor_colors());
    assert_eq!(Vec::from_iter(guard.iter().map(|(frame, _)| *frame)), [first]);

    assert_eq!(opening_timeline(&saved(0)), "frame");
}
