//! The mannequin on flat ground and on stairs.

use footwork_analysis::{Finding, Level, Trial, attempts, check, log_lines};
use footwork_session::{Changes, Overlay, Scenario, Session};
use std::sync::Arc;

const TRACING: [&str; 2] =
    ["stride.ground_ik.enabled=true", "stride.ground_ik.apply_hip_drop=true"];
const DAMPING: &str = "stride.root_height_damping.enabled=true";

/// At 150 cm/s, up `steps` of 18 by 28 cm.
fn walk(steps: u8, sets: &[&str]) -> Arc<Session> {
    let boxes = (0..steps).map(f64::from).map(|step| {
        let (x, z, length) = (700.0 + 14.0 * step, 9.0 + 18.0 * step, 800.0 - 28.0 * step);
        format!("{{ center = [{x}, 0, {z}], size = [{length}, 300, 18] }},")
    });
    let text = format!(
        "seconds = 5\nlevel.box = [{}]\nlocomotion.walk_speed = 150\n\
         actor.hero = {{ position = [0, 0, 0], rig = 'mannequin' }}\n\
         input = [{{ at = 0.1, actor = 'hero', gait = 'walk', stick = [1, 0] }}]",
        boxes.collect::<String>()
    );
    let overlays: Vec<_> = sets.iter().map(|set| Overlay::assignment(set).unwrap()).collect();
    Scenario::parse("walk.toml", &text, &overlays).unwrap().run(None).unwrap()
}

fn findings(session: &Arc<Session>) -> Vec<Finding> {
    check(session, &Changes::new()).unwrap()
}

fn assert_mended(session: &Arc<Session>, symptom: &str, cause: &str) {
    let all = findings(session);
    let found: Vec<_> = all.iter().filter(|finding| finding.symptom == symptom).collect();
    let [finding] = found[..] else { panic!("{all:#?}") };
    assert_eq!(finding.cause, cause);
    let trial = Trial::new(session, &finding.attempt).unwrap();
    assert!(trial.what_if(&finding.fix).unwrap().is_sound(), "{all:#?}");
}

#[test]
fn a_walk_on_flat_ground_is_sound() {
    assert_eq!(findings(&walk(0, &[])), []);
}

#[test]
fn stairs_with_tracing_hip_drop_and_damping_are_sound() {
    assert_eq!(findings(&walk(10, &[TRACING[0], TRACING[1], DAMPING])), []);
}

#[test]
fn with_the_node_off_the_feet_skate() {
    let session = walk(0, &["stride.enabled=false", "locomotion.walk_speed=90"]);
    assert_mended(&session, "skating", "node_off");
}

#[test]
fn without_tracing_a_foot_is_in_the_stairs() {
    assert_mended(&walk(3, &[DAMPING]), "foot_in_ground", "ground_tracing_off");
}

#[test]
fn without_damping_the_pelvis_pops_on_stairs() {
    assert_mended(&walk(10, &TRACING), "pelvis_pop", "root_damping_off");
}

#[test]
fn a_what_if_with_no_change_repeats_the_joints() {
    let session = walk(3, &TRACING);
    let trial = Trial::new(&session, &attempts(&session)[0]).unwrap();
    let (recorded, again) = (trial.recorded(), trial.what_if(&Changes::new()).unwrap());
    assert!(!again.approximate && again.frames.len() == recorded.frames.len());
    assert_eq!(again.sample(0, 250).unwrap().joints, recorded.sample(0, 250).unwrap().joints);
}

#[test]
fn footsteps_are_verbose_unless_a_tag_fires() {
    let session = walk(0, &["stride.foot.left.footstep_landed_tag='Step'"]);
    let frames = session.frames(0..=300).map(Result::unwrap);
    let lines = frames.flat_map(|frame| log_lines(&frame, &session.settings(), Level::Log));
    let steps: Vec<_> = lines.filter(|line| line.text.contains("lands")).collect();
    assert!(steps.len() > 2 && steps.iter().all(|line| line.text.starts_with("Foot left")));
}
