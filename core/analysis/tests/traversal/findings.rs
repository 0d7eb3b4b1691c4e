//! Each fault is found with its cause, and its fix mends a fresh run.

use crate::course::{Course, FACE, Ran, hurdle, run_up, still};
use footwork_analysis::words::assignments;
use footwork_analysis::{Progress, Study, Vary};
use footwork_session::Changes;
use footwork_sim::level::{Form, Level, Solid};
use footwork_sim::setting::Value;
use glam::DVec3;

fn faulty() -> Vec<(Course, &'static str, &'static str, bool)> {
    let jump = |course, cause, mends| (course, "jumps_instead", cause, mends);
    let off = |set: &str, cause, mends| (hurdle().set(set), "lands_off_ledge", cause, mends);
    let standing = still().obstacle(100.0, 40.0, 300.0).set("actor.hero.position=[690,0,0]");
    vec![
        jump(run_up().obstacle(100.0, 40.0, 69.0), "too_narrow", true),
        jump(run_up().obstacle(130.0, 40.0, 300.0), "too_high", true),
        jump(run_up().obstacle(280.0, 200.0, 300.0), "too_high", true),
        jump(standing.tap(0.5), "no_obstacle", true),
        jump(hurdle().drop_at(FACE + 40.0, -55.0), "no_montage", true),
        jump(hurdle().set("traversal.chooser.cmc.2.max_speed=450"), "no_montage", true),
        jump(
            run_up().obstacle(100.0, 200.0, 300.0).block(
                [800.0, 0.0, 284.0],
                [600.0, 300.0, 20.0],
                "",
            ),
            "no_room",
            false,
        ),
        off("montage.hurdle_run.window.0.warp_target_name=Front", "warp_name_mismatch", true),
        off("montage.hurdle_run.window.2.warp_target_name=backfloor", "warp_name_mismatch", true),
        off("actor.hero.movement=mover", "is_mover_character", true),
        off("actor.hero.is_mover_character=true", "is_mover_character", true),
        off("actor.hero.motion_warping=false", "no_motion_warping", true),
        off("montage.hurdle_run.window=[]", "no_warp_window", false),
        off("actor.guard={position=[880,0,0]}", "blocked", false),
        (
            run_up().obstacle(100.0, 5.0, 300.0).wall(FACE + 65.0),
            "lands_unsupported",
            "top_too_thin",
            false,
        ),
        (
            hurdle()
                .set("traversal.chooser.cmc=[{montage='hurdle_stand'},{montage='hurdle_run'}]")
                .set("findings.max_warp_stretch=1.5"),
            "warp_stretched",
            "ledge_too_far_for_montage",
            true,
        ),
        (
            run_up()
                .obstacle(270.0, 200.0, 300.0)
                .set("traversal.chooser.cmc=[{montage='mantle_run'},{montage='climb_run'}]")
                .set("findings.max_warp_stretch=2"),
            "warp_stretched",
            "ledge_too_high_for_montage",
            true,
        ),
    ]
}

#[test]
fn each_fault_is_named_and_its_fix_mends_a_fresh_run() {
    for (index, (course, symptom, cause, mends)) in faulty().into_iter().enumerate() {
        let findings = course.run().findings();
        let worst = findings.first().unwrap_or_else(|| panic!("{index}: no {cause}"));
        assert_eq!(
            (worst.symptom, worst.cause, !worst.fix.is_empty()),
            (symptom, cause, mends),
            "{index}: {worst:?}"
        );
        if mends {
            let mended = assignments(&worst.fix).into_iter().fold(course, Course::set).run();
            assert!(mended.outcome().action.is_some() && mended.findings().is_empty(), "{index}");
        }
    }
}

#[test]
fn a_jump_that_was_far_from_traversing_is_no_finding() {
    for course in [
        run_up(),
        run_up().wall(FACE),
        run_up().obstacle(100.0, 40.0, 30.0),
        run_up().obstacle(200.0, 40.0, 300.0),
    ] {
        assert_eq!(course.run().findings(), []);
    }
}

#[test]
fn a_body_passes_through_a_beam_of_the_obstacles_own_mesh() {
    // The beam hangs over the run-up, which the room checks pass under but this montage does not.
    let leap = "montage.hurdle_run.root_motion=[{at=0.3,offset=[150,0,0]},{at=0.4,offset=[200,0,150]},{at=0.84,offset=[380,0,85]},{at=1.1,offset=[480,0,0]}]";
    let mut scenario = hurdle().set(leap).scenario().unwrap();
    let beam = Solid::block(DVec3::new(640.0, 0.0, 290.0), DVec3::new(40.0, 300.0, 40.0), 0.0);
    let both = Level::new(vec![scenario.model.level.solids()[1].clone(), beam]);
    let vertices: Vec<_> = both.triangles().iter().flat_map(|triangle| triangle.corners).collect();
    let triangles = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mesh = Solid { form: Form::Mesh { vertices, triangles }, traversable: true };
    scenario.model.level = Level::new(vec![Solid::floor(6000.0), mesh]).into();
    let findings = Ran(scenario.run(None).unwrap()).findings();
    assert_eq!((findings[0].symptom, findings[0].cause), ("passes_through", "same_mesh"));
}

#[test]
fn an_unchanged_what_if_repeats_the_recording_and_cannot_pass_by_jumping() {
    let trial = hurdle().run().trial();
    let again = trial.what_if(&Changes::new()).unwrap();
    let samples = |take: &footwork_analysis::Take| {
        take.frames.iter().map(|frame| frame.actors.clone()).collect::<Vec<_>>()
    };
    assert_eq!(samples(&again), samples(trial.recorded()));
    let wide = Changes::from([("traversal.min_ledge_width".into(), Value::Number(400.0))]);
    assert!(!trial.what_if(&wide).unwrap().is_sound());
}

#[test]
fn tune_finds_the_least_change_that_takes_every_near_miss() {
    let sessions =
        [62.0, 66.0, 69.0, 300.0].map(|width| run_up().obstacle(100.0, 40.0, width).run().0);
    let vary: Vary = "traversal.min_ledge_width=40..100".parse().unwrap();
    let tuned = Study::new(&sessions)
        .unwrap()
        .tune(&Changes::new(), &[vary], &Progress::default())
        .unwrap()
        .unwrap();
    assert!((58.0..=62.0).contains(&tuned.values[0].after.unwrap()), "{:?}", tuned.values[0].after);
    assert_eq!(tuned.searched.to_string(), "fixes 3, breaks 0, leaves 1");
}
