//! Each fault is found once with its cause, and its fix mends a fresh run.

use crate::scene::{Scene, corridor, scene};
use footwork_analysis::crowd::explain_unit;
use footwork_analysis::words::assignments;
use footwork_analysis::{Finding, Progress, Study, Trial, attempts, check};
use footwork_session::Changes;

fn findings(scene: &Scene) -> Vec<Finding> {
    check(&scene.run(), &Changes::new()).unwrap()
}

fn pair() -> Scene {
    scene(14.0, "units.red.positions = [[-500,0,0],[500,0,0]]")
        .send("red.0", [500.0, 0.0])
        .send("red.1", [-500.0, 0.0])
}

#[test]
fn sound_orders_have_no_finding() {
    let squad = scene(20.0, "units.red = {count=12,around=[-700,0,0]}").send("red", [700.0, 0.0]);
    for scene in [pair(), squad] {
        assert_eq!(findings(&scene), []);
    }
}

#[test]
fn each_fault_is_one_finding_and_its_fix_mends_a_fresh_run() {
    let lone = || scene(25.0, "units.red.positions = [[-500,0,0]]");
    let blind = pair()
        .set("crowd={hard_separation=false,neighbours=0,veer_distance=0}")
        .set("crowd.give_way=false")
        .set("crowd.patience=1");
    let faulty = [
        (
            corridor().set("crowd.give_way=false").set("findings.stuck_seconds=15"),
            "deadlock",
            "give_way_off",
            true,
        ),
        (
            corridor().set("crowd.patience=16").set("findings.stuck_seconds=15").set("seconds=60"),
            "stuck",
            "oncoming_units",
            true,
        ),
        (corridor().set("actor.guard.position=[0,0,0]"), "stuck", "blocked_by_character", false),
        (
            lone()
                .send("red", [0.0, 0.0])
                .set("actor.guard.position=[0,0,0]")
                .set("crowd.prediction_stiffness=0"),
            "stuck",
            "goal_occupied",
            true,
        ),
        (
            blind.set("units.red.positions=[[-500,30,0],[500,-20,0]]"),
            "overlap",
            "hard_separation_off",
            true,
        ),
        (lone().send("red", [1e6, 0.0]), "partial_path", "unreachable_goal", false),
        (lone().send("red", [1260.0, 0.0]), "partial_path", "unreachable_goal", true),
        (
            lone()
                .input(0.0, "actor='red'\nspawn=[-500,0,0]")
                .input(2.0, "actor='red.0'\nmove_to=[0,0,0]"),
            "spawn_failed",
            "spot_occupied",
            true,
        ),
        (
            lone().input(0.0, "actor='red'\nspawn=[9000,0,0]\ncount=5"),
            "spawn_failed",
            "off_navmesh",
            false,
        ),
        (
            lone()
                .send("red", [500.0, 0.0])
                .input(3.0, "actor='red'\nmove_to=[-150,150,0]")
                .set("crowd.reaction_time=8")
                .set("crowd.arrival_radius=1")
                .set("seconds=120")
                .set("crowd.give_up_seconds=200")
                .set("units.red.speed=400"),
            "orbit",
            "turns_too_slowly",
            true,
        ),
    ];
    for (index, (scene, symptom, cause, mends)) in faulty.into_iter().enumerate() {
        let found = findings(&scene);
        let names: Vec<_> =
            found.iter().map(|each| (each.symptom, each.cause, !each.fix.is_empty())).collect();
        assert_eq!(names, [(symptom, cause, mends)], "{index}: {found:?}");
        if mends {
            assert_eq!(
                findings(&assignments(&found[0].fix).into_iter().fold(scene, Scene::set)),
                [],
                "{index}"
            );
        }
    }
}

#[test]
fn a_unit_that_is_thrown_to_and_fro_jitters() {
    let stiff = corridor()
        .set("crowd={acceleration=1e5,max_speed=600,wall_stiffness=1e5,wall_distance=100}");
    assert!(findings(&stiff).iter().any(|finding| finding.symptom == "jitter"));
}

#[test]
fn a_jam_of_many_units_and_two_orders_is_one_finding() {
    let jam = scene(25.0, "units.red = {count=15,around=[-700,0,0]}\nunits.blue = {count=15,around=[700,0,0]}\ncrowd.give_way = false")
        .set("level.box=[{center=[0,640,150],size=[400,1120,300]},{center=[0,-640,150],size=[400,1120,300]}]")
        .send("red", [700.0, 0.0])
        .input(0.5, "actor='blue'\nmove_to=[-700,0,0]");
    assert_eq!(
        findings(&jam).iter().map(|finding| finding.symptom).collect::<Vec<_>>(),
        ["deadlock"]
    );
}

#[test]
fn an_unreachable_goal_ordered_every_tick_is_one_finding() {
    let orders = (0..150).fold(scene(6.0, "units.red.positions = [[800,0,0]]"), |scene, tick| {
        scene.input(f64::from(tick) / 30.0, "actor='red'\nmove_to=[5000,0,0]")
    });
    assert_eq!(
        findings(&orders).iter().map(|finding| finding.symptom).collect::<Vec<_>>(),
        ["partial_path"]
    );
}

#[test]
fn a_unit_that_stands_still_says_why() {
    let why = |scene: Scene, frame, unit| {
        let session = scene.run();
        explain_unit(&session.frame(frame).unwrap(), &session.settings(), unit).unwrap().lines[0]
            .text
            .clone()
    };
    assert_eq!(why(pair(), 0, 0), "It has no task");
    assert!(why(pair(), 400, 0).contains("arrived"));
    assert!(why(pair().set("crowd.paths_per_tick=1"), 1, 1).contains("waits for a path"));
    assert!(
        why(scene(5.0, "units.red.positions = [[900,0,0]]").send("red", [5000.0, 0.0]), 150, 0)
            .contains("unreachable")
    );
    assert!(why(corridor().set("crowd.give_way=false"), 600, 0).contains("blocked by blue.0"));
}

#[test]
fn an_unchanged_what_if_repeats_the_recording_and_tune_mends_a_jam() {
    let session =
        corridor().set("crowd.patience=12").set("findings.stuck_seconds=9").set("seconds=50").run();
    let trial = Trial::new(&session, &attempts(&session)[0]).unwrap();
    assert_eq!(trial.what_if(&Changes::new()).unwrap().outcome(), trial.recorded().outcome());
    let vary = ["crowd.patience=1..12".parse().unwrap()];
    let tuned = Study::new(&[session])
        .unwrap()
        .tune(&Changes::new(), &vary, &Progress::default())
        .unwrap()
        .unwrap();
    assert!(
        tuned.values[0].after.unwrap() < 9.0 && tuned.searched.to_string().starts_with("fixes 1")
    );
}
