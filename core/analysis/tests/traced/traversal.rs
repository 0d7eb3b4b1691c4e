//! Our own jumps at a box, sent as a game would send them.

use crate::game::{frame, header, import, text, try_import};
use footwork_analysis::{Evidence, Finding, Outcome, Trial, attempts, check};
use footwork_session::trace::Imported;
use footwork_session::{Changes, Sample};
use footwork_sim::traversal::{TraversalDecision, Verdict};
use footwork_sim::{Action, Input};
use glam::DVec3;
use serde_json::{Value as Json, json};

/// The hero stands 60 cm before a box of this depth, width and height, and presses jump.
fn played(engine: &str, size: [f64; 3], settings: Json) -> Vec<Json> {
    let unity = engine == "unity";
    let unit = if unity { 0.01 } else { 1.0 };
    let point =
        |v: DVec3| if unity { json!([-v.x * unit, v.z * unit, v.y * unit]) } else { json!(v) };
    let boxes = |point: &dyn Fn(DVec3) -> Json| {
        let center = DVec3::new(60.0 + size[0] / 2.0, 0.0, size[2] / 2.0);
        json!({ "type": "geometry", "boxes": [
            { "center": point(center), "size": point(size.into()), "traversable": true },
            { "center": point(DVec3::Z * -50.0), "size": point([4000.0, 4000.0, 100.0].into()) }] })
    };
    let settings = json!({ "type": "settings", "values": settings });
    let stage = import(&[
        header("footwork"),
        settings.clone(),
        boxes(&|v| json!(v)),
        json!({ "type": "event", "time": 0, "actor": "hero", "event": "jump" }),
        frame(0.0, json!([{ "name": "hero", "position": [0, 0, 0] }])),
    ]);
    let model = stage.session.model_at(0);
    let mut world = model.start();
    let mut lines = vec![
        json!({ "type": "header", "engine": engine, "origin": "feet" }),
        settings,
        boxes(&point),
    ];
    for step in 0..200 {
        let press = [(5, true), (6, false)].into_iter().filter(|(at, _)| *at == step);
        let inputs: Vec<_> =
            press.map(|(_, down)| Input { actor: 0, action: Action::Jump(down) }).collect();
        let (before, mut events) = (world.time, Vec::new());
        model.step_some(&mut world, 1.0 / 60.0, &inputs, &mut events, |_, _| false);
        // Unreal stamps an event with the frame that shows it, and this Unity game with the last.
        let time = if unity { before } else { world.time };
        for decision in events.iter().filter_map(|event| event.traversal()) {
            let mut event =
                json!({ "type": "event", "time": time, "actor": "hero", "event": "jump" });
            match decision {
                TraversalDecision::Began { .. } => {}
                TraversalDecision::Tried { check } => {
                    event["event"] = "traversal".into();
                    event["height"] = (size[2] * unit).into();
                    event["depth"] = (size[0] * unit).into();
                    event["reason"] = json!(check.refusal().map(|refusal| refusal.reason()));
                    if let Verdict::Plays(pick) = &check.verdict {
                        event["action"] = json!(check.action);
                        event["montage"] = json!(pick.montage);
                        event["start_time"] = pick.start_time.into();
                        event["play_rate"] = pick.play_rate.into();
                    }
                }
                _ => continue,
            }
            lines.push(event);
        }
        let hero = Sample::observe(&world.actors[0]);
        let mode =
            hero.mode.as_deref().unwrap_or(if hero.grounded { "walking" } else { "falling" });
        lines.push(frame(
            world.time,
            json!([{ "name": "hero", "position": point(hero.position),
            "forward": point(DVec3::X), "mode": mode, "montage": hero.montage }]),
        ));
    }
    lines
}

fn only_attempt(imported: &Imported) -> (Trial, Vec<Finding>) {
    let all = attempts(&imported.session);
    assert!(all.len() == 1 && all[0].end_frame.is_some(), "{all:?} {:?}", imported.warnings);
    (
        Trial::new(&imported.session, &all[0]).unwrap(),
        check(&imported.session, &Changes::new()).unwrap(),
    )
}

fn replaced(lines: &[Json], from: &str, to: &str) -> Imported {
    let lines: Vec<_> = text(lines).iter().map(|line| line.replace(from, to)).collect();
    try_import(&lines, &[]).unwrap()
}

#[test]
fn a_sound_traversal_has_its_action_and_no_finding_whether_or_not_its_montage_is_known() {
    for (engine, size, action) in
        [("unreal", [30.0, 200.0, 100.0], "hurdle"), ("unity", [200.0, 200.0, 150.0], "mantle")]
    {
        let lines = played(engine, size, json!({}));
        let unknown = replaced(&lines, &format!("\"{action}_"), "\"AM_");
        for imported in [import(&lines), unknown] {
            let (trial, findings) = only_attempt(&imported);
            assert_eq!((&*trial.attempt().label, findings), (action, vec![]));
            assert!(trial.recorded().model_error.unwrap() < 1.0);
        }
    }
}

#[test]
fn a_ledge_of_69_gets_a_fix_that_mends_it_in_any_axes() {
    for engine in ["unreal", "unity"] {
        let (trial, findings) =
            only_attempt(&import(&played(engine, [30.0, 69.0, 100.0], json!({}))));
        assert_eq!((findings.len(), findings[0].cause), (1, "too_narrow"));
        assert!(findings[0].message.contains("69 wide, needs 70"), "{findings:?}");
        let ghost = trial.what_if(&findings[0].fix).unwrap();
        assert!(matches!(ghost.outcome(), Outcome::Traversal(it) if it.verdict() == "hurdle"));
        assert!(ghost.is_sound());
        let lines: Vec<_> =
            trial.recorded().why(0).parts.into_iter().flat_map(|part| part.lines).collect();
        assert_eq!(lines[0].evidence, Some(Evidence::Observed));
        assert!(lines[1..].iter().all(|line| line.evidence == Some(Evidence::Inferred)));
    }
}

#[test]
fn with_no_geometry_the_games_height_still_shows_a_near_miss() {
    let mut lines = played("unity", [200.0, 200.0, 280.0], json!({}));
    lines.retain(|line| line["type"] != "geometry");
    let (_, findings) = only_attempt(&import(&lines));
    let Finding { cause, message, fix, .. } = &findings[0];
    assert!(*cause == "too_high" && fix.is_empty() && message.contains("`geometry`"));
    assert!(message.contains("280 high, and a mantle reaches 275"), "{message}");
}

#[test]
fn a_game_that_refuses_what_its_settings_allow_is_believed_and_gets_no_fix() {
    let mut lines =
        played("unreal", [30.0, 90.0, 100.0], json!({ "traversal": { "min_ledge_width": 120 } }));
    lines.retain(|line| line["type"] != "settings");
    let (trial, findings) = only_attempt(&import(&lines));
    assert_eq!((&*trial.attempt().label, findings[0].cause), ("jump", "too_narrow"));
    assert!(!trial.is_trusted() && findings[0].fix.is_empty());
    assert!(findings[0].message.contains("give a hurdle"));
}

#[test]
fn a_body_that_stays_behind_is_found_and_with_the_games_settings_mended() {
    let mut lines = played(
        "unreal",
        [200.0, 200.0, 150.0],
        json!({ "traversal": { "is_mover_character": true } }),
    );
    let (trial, findings) = only_attempt(&import(&lines));
    assert_eq!((findings[0].symptom, findings[0].cause), ("lands_off_ledge", "is_mover_character"));
    assert!(trial.what_if(&findings[0].fix).unwrap().is_sound());
    lines.retain(|line| line["type"] != "settings");
    let (_, findings) = only_attempt(&import(&lines));
    assert_eq!((findings[0].symptom, findings[0].cause), ("lands_off_ledge", "unknown"));
}

#[test]
fn a_bad_field_is_refused_with_its_line_and_cause() {
    let lines = played("unreal", [30.0, 200.0, 100.0], json!({}));
    let at = lines.iter().position(|line| line["event"] == "traversal").unwrap();
    for (key, value) in
        [("action", json!("slide")), ("height", json!("tall")), ("play_rate", json!(0))]
    {
        let mut lines = lines.clone();
        lines[at][key] = value;
        let warning = import(&lines).warnings.remove(0);
        assert!(warning.contains(&format!(":{}", at + 1)) && warning.contains(key), "{warning}");
    }
}

#[test]
fn the_retries_of_a_held_jump_are_one_attempt_and_a_try_alone_is_another() {
    let mut lines = vec![header("footwork")];
    for step in 0..120 {
        let (time, aloft) = (f64::from(step) / 60.0, (6..40).contains(&step));
        let event = |name| json!({ "type": "event", "time": time, "actor": "hero", "event": name, "reason": "NoRoom" });
        lines.extend((step == 5).then(|| event("jump")));
        lines.extend(((5..45).contains(&step) || step == 80).then(|| event("traversal")));
        let mode = if aloft { "falling" } else { "walking" };
        lines.push(frame(time, json!([{ "name": "hero", "position": [0, 0, 0], "mode": mode }])));
    }
    let session = import(&lines).session;
    let tries = attempts(&session).into_iter().map(|attempt| {
        match Trial::new(&session, &attempt).unwrap().recorded().outcome() {
            Outcome::Traversal(outcome) => (attempt.start_frame, outcome.tries),
            other => panic!("{other:?}"),
        }
    });
    assert_eq!(tries.collect::<Vec<_>>(), [(6, 40), (81, 1)]);
}

#[test]
fn with_no_events_a_traversals_montage_is_a_traversal_and_no_attack() {
    let mut lines = played("unreal", [30.0, 200.0, 100.0], json!({ "traversal": {} }));
    lines.retain(|line| line["type"] != "event");
    assert_eq!(&*only_attempt(&import(&lines)).0.attempt().label, "hurdle");
}

#[test]
fn a_hurdle_that_blends_out_after_its_last_warp_is_not_interrupted() {
    // The game plays 1.48 s of a montage that is 3 s long.
    for (frames, interrupted) in [(usize::MAX, false), (30, true)] {
        let mut lines = played("unreal", [30.0, 200.0, 100.0], json!({ "traversal": {} }));
        lines[1]["values"]["montage.hurdle_stand.length"] = 3.into();
        let shown = lines.iter_mut().filter(|line| line["actors"][0]["montage"].is_string());
        shown.skip(frames).for_each(|line| line["actors"][0]["montage"] = Json::Null);
        let session = import(&lines).session;
        let trial = Trial::new(&session, &attempts(&session)[0]).unwrap();
        assert_eq!(trial.recorded().outcome().traversal().unwrap().interrupted, interrupted);
    }
}
