//! The mannequin on flat ground and on stairs.

use crate::tour::{BIPEDS, tour};
use crate::walks::{DAMPING, TRACING, assert_mended, findings, walk};
use footwork_analysis::{AttemptKind, Level, Trial, attempts, log_lines};
use footwork_session::{Changes, Overlay, Scenario};

#[test]
fn a_walk_on_flat_ground_is_sound() {
    assert_eq!(findings(&walk(0, &[])), []);
}

fn findings_on_tour(rig: &str, sets: &[&str]) -> Vec<String> {
    let sets: Vec<_> = sets.iter().map(|set| Overlay::assignment(set).unwrap()).collect();
    let session = Scenario::parse("tour.toml", &tour(rig), &sets).unwrap().run(None).unwrap();
    let found = findings(&session).into_iter().filter(|it| it.attempt.kind == AttemptKind::Stride);
    found.map(|it| format!("{rig}: {}", it.message)).collect()
}

#[test]
fn every_gait_turn_stop_and_glide_is_sound_by_default() {
    for rate in ["tick_rate=30", "tick_rate=60", "tick_rate=144"] {
        assert_eq!(findings_on_tour("mannequin", &[rate]), [""; 0], "{rate}");
    }
    assert!(!findings_on_tour("mannequin", &["stride.enabled=false"]).is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_clips_are_sound_by_default() {
    let rigs = BIPEDS.into_iter().chain(["Fox.glb"]);
    let mut found: Vec<_> = rigs.flat_map(|rig| findings_on_tour(rig, &[])).collect();
    found.extend(findings_on_tour(BIPEDS[4], &["actor.hero.clips.attack='Punch_Cross'"]));
    assert_eq!(found, [""; 0]);
}

#[test]
fn stairs_with_tracing_hip_drop_and_damping_are_sound() {
    assert_eq!(findings(&walk(10, &[TRACING[0], TRACING[1], DAMPING])), []);
}

#[test]
fn the_fault_of_the_stairs_sample_has_a_fix() {
    let text = include_str!("../../../../recordings/stairs.toml");
    let session = Scenario::parse("stairs.toml", text, &[]).unwrap().run(None).unwrap();
    assert_mended(&session, "foot_floating", "ground_tracing_off");
    assert_mended(&session, "foot_in_ground", "ground_tracing_off");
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
