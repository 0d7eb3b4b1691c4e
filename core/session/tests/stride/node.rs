//! The node on the mannequin.

use crate::values::other_values;
use crate::walk::{Walk, Walked, still, turn_on_the_spot, walk};
use footwork_session::{key, to_json};
use footwork_sim::Section;
use footwork_sim::stride::{Lock, StrideDecision};
use glam::DVec3;

fn steps(walked: &Walked) -> usize {
    walked.decisions().filter(|decision| matches!(decision, StrideDecision::Landed { .. })).count()
}

#[test]
fn a_gait_plays_at_the_root_of_its_speed_ratio_with_the_node_on_or_off() {
    let gait = still().run().rig.gaits[0].clone();
    for enabled in [true, false] {
        let walked = walk(gait.speed * 0.64).set(format!("stride.enabled={enabled}")).run();
        let phases: Vec<_> = walked.postures().map(|posture| posture.blend.phase).collect();
        assert!(
            ((phases[201] - phases[200]).rem_euclid(1.0) * 60.0 * gait.clip.seconds - 0.8).abs()
                < 1e-6
        );
    }
}

#[test]
fn feet_hold_through_starts_turns_sprints_and_stops_at_any_tick_rate() {
    for rate in [30, 60, 144] {
        let tour = walk(150.0)
            .grounded()
            .input(1.0, "gait = 'run'")
            .input(2.0, "stick = [0.6, 0.8]")
            .input(2.6, "gait = 'sprint'")
            .input(3.5, "stick = [0, 0]");
        let walked = tour.set(format!("tick_rate={rate}")).set("seconds=6").run();
        assert!(
            walked.broken_share() < 0.05 && walked.largest_foot_step() < 2200.0 / f64::from(rate),
            "{rate} Hz: {} {}",
            walked.broken_share(),
            walked.largest_foot_step()
        );
        let (last, body) =
            (walked.postures().last().unwrap(), walked.frames.last().unwrap().actors[0].position);
        assert!(
            last.feet
                .iter()
                .all(|foot| foot.lock == Lock::Locked && foot.last_step.distance(body) < 55.0)
        );
    }
}

#[test]
fn the_node_never_moves_the_capsule_and_bones_keep_their_lengths() {
    let stairs = walk(170.0)
        .on_stairs()
        .input(7.0, "jump = true")
        .set("stride={hip_shift.enabled=true,tilt.enabled=true,ik.limit_leg_twist=true}")
        .grounded();
    let (on, off) = (stairs.run(), stairs.set("stride.enabled=false").run());
    assert!(
        on.frames
            .iter()
            .zip(&off.frames)
            .all(|(a, b)| a.actors[0].position == b.actors[0].position)
    );
    for posture in on.postures() {
        let (pose, joints) = (on.rig.pose(posture), &on.rig.skeleton.joints);
        for (leg, foot) in on.rig.legs.iter().zip(&posture.feet) {
            for &joint in leg.chain.iter().chain([&leg.ball]) {
                let length = pose[joint]
                    .translation
                    .distance(pose[joints[joint].parent.unwrap()].translation);
                assert!((length - joints[joint].rest.translation.length()).abs() < 1e-6);
            }
            assert!(pose[leg.target_bone.unwrap()].translation.distance(foot.target) < 1e-6);
        }
    }
    let in_the_air =
        on.frames.iter().zip(on.postures()).filter(|(frame, _)| !frame.actors[0].grounded);
    assert!(
        in_the_air
            .map(|(_, posture)| posture)
            .inspect(|posture| assert!(posture.feet.iter().all(|foot| foot.lock == Lock::Off)))
            .count()
            > 30
    );
}

#[test]
fn the_landed_tag_fires_once_a_step_and_the_disable_tag_frees_one_foot() {
    let tagged =
        walk(150.0).set("stride.foot.left={footstep_landed_tag='step',disable_tag='kick'}");
    let walked = tagged.run();
    let fired = walked
        .decisions()
        .filter(|d| matches!(d, StrideDecision::Landed { tag: Some(tag), .. } if &**tag == "step"))
        .count();
    let locks: Vec<_> = walked.postures().map(|posture| posture.feet[0].lock).collect();
    assert!(
        fired > 3
            && fired
                == locks
                    .windows(2)
                    .filter(|pair| pair[0] == Lock::Swinging && pair[1] != Lock::Swinging)
                    .count()
    );
    let kicked = tagged.input(1.0, "tag = 'kick'").input(3.0, "tag = false").run();
    let offs = |frame: usize| {
        kicked
            .postures()
            .nth(frame)
            .unwrap()
            .feet
            .iter()
            .map(|foot| foot.lock == Lock::Off)
            .collect::<Vec<_>>()
    };
    assert_eq!([offs(120), offs(240)], [[true, false], [false, false]]);
}

fn glide() -> Walk {
    let slash = "montage.slash={length=1.2,window=[{kind='approach',start=0.1,end=0.7},{kind='melee_trace',start=0.7,end=0.9}]}";
    still()
        .set(slash)
        .set("move.slash.montage=slash")
        .set("actor.dummy={position=[400,0,0],team=1}")
        .set("seconds=3")
        .input(0.2, "attack = 'slash'")
        .grounded()
}

#[test]
fn a_reported_glide_takes_real_steps_and_an_unreported_one_drags_the_feet() {
    let (reported, dragged) =
        (glide().run(), glide().set("style.default.report_glide_as_movement_input=false").run());
    assert!(steps(&reported) >= 2 && reported.worst_slide(0) < 1.0, "{:?}", reported.slides(0));
    assert!(steps(&dragged) == 0 && dragged.worst_slide(0) > 180.0);
}

/// An attack on the spot, whose montage has the name of one of the mannequin's clips.
fn attack(clip: &str) -> Walk {
    still()
        .set(format!("montage.{clip}.length=2"))
        .set(format!("move.hit.montage={clip}"))
        .input(0.0, "attack = 'hit'")
}

#[test]
fn an_attack_lowers_the_hips_over_feet_that_stay() {
    let walked = attack("attack").run();
    // The mannequin's file has the pelvis at 99 cm, and 9 lower in the middle of the attack.
    assert!((walked.track(walked.rig.hip)[66].z - 90.0).abs() < 0.1);
    assert!(steps(&walked) == 0 && walked.worst_slide(0) < 1e-6);
}

#[test]
fn a_foot_goes_where_an_attack_lifts_it_and_locks_where_it_comes_down() {
    let walked = attack("hurdle").run();
    // The clip's key at 0.35.
    let (ball, lock) = (
        walked.track(walked.rig.legs[1].ball)[42],
        walked.postures().nth(42).unwrap().feet[1].lock,
    );
    assert!(ball.distance(DVec3::new(78.0, 9.0, 28.0)) < 5.0 && lock == Lock::Swinging, "{ball}");
    assert!(walked.worst_slide(0) < 1.0, "{:?}", walked.slides(0));
}

#[test]
fn the_hips_do_not_jump_when_one_attack_cuts_another_short() {
    let walked =
        attack("attack").set("move.other.montage=attack").input(1.1, "attack = 'other'").run();
    assert!(walked.postures().nth(70).unwrap().blend.action_time < 0.1);
    let heights = walked.track(walked.rig.hip);
    // The two poses are 6 cm apart.
    assert!(heights.windows(2).all(|pair| (pair[1].z - pair[0].z).abs() < 2.0));
}

#[test]
fn a_step_is_as_much_lower_as_it_is_shorter() {
    let own = still().run().rig.gaits[0].speed;
    let height = |walk: Walk| {
        let walked = walk.run();
        let heights =
            walked.track(walked.rig.legs[0].ball).split_off(90).into_iter().map(|at| at.z);
        heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min)
    };
    let slow = walk(own * 0.64).grounded();
    assert!(
        (height(slow.clone()) / height(slow.set("stride.step_height.enabled=false")) - 0.8).abs()
            < 0.03
    );
}

#[test]
fn each_declared_setting_changes_some_result() {
    let tags = "stride.foot.left={disable_tag='other',footstep_landed_tag='other'}";
    let all_on = "stride={hip_shift.enabled=true,tilt.enabled=true,stretch.enabled=true,root_height_damping={enabled=true,speed_function='asymmetric_spring'},damping={speed_function='asymmetric_spring',limit_speed=true,max_speed=40},ik={limit_leg_twist=true,max_leg_twist_angle=10}}";
    let tour = |walk: Walk| {
        walk.set("tick_rate=30")
            .input(3.2, "stick = [0.5, 0.2]")
            .input(4.2, "reset = true")
            .input(4.5, "tag = 'other'")
            .input(5.0, "gait = 'run'\nstick = [1, 0]\ntag = false")
    };
    let ramp = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&ramp, "v 1 0 -9\nv 1 0 9\nv 21 6 9\nv 21 6 -9\nf 1 2 3 4\n").unwrap();
    let scenes = [
        tour(walk(200.0).on_stairs().grounded().set(tags).set(all_on)).set("seconds=6.5"),
        tour(
            walk(330.0)
                .set("stride.ground_ik.enabled=true")
                .set(format!("level.mesh='{}'", ramp.path().display())),
        )
        .set("seconds=6"),
        turn_on_the_spot().set("tick_rate=30").input(1.5, "stick = [1, 0]"),
    ];
    let result = |walk: &Walk| {
        let walked = walk.scenario().ok().map(|_| walk.run())?;
        Some((
            walked.frames.iter().map(|frame| frame.actors[0].joints.clone()).collect::<Vec<_>>(),
            walked.decisions().cloned().collect::<Vec<_>>(),
        ))
    };
    let scenes = scenes.map(|scene| (result(&scene).unwrap(), scene));
    let mut entries = still().scenario().unwrap().model.settings.entries();
    entries.retain(|entry| {
        matches!(entry.section, Section::Stride | Section::StridePart(_))
            || entry.section == Section::Foot("left".into())
    });
    // These name the joints of a trace, and move nothing.
    entries.retain(|entry| {
        entry.section != Section::StridePart(footwork_sim::stride::StridePart::Joints)
    });
    assert!(entries.len() > 45);
    // The mannequin's knees bend about the fallback hinge anyway; the tests of legs cover it.
    entries.retain(|entry| {
        entry.setting.key != "always_use_fallback_hinge"
            && !scenes.iter().any(|(before, scene)| {
                other_values(entry.setting).iter().any(|value| {
                    result(&scene.clone().set(format!(
                        "{}={}",
                        key::of_entry(entry),
                        to_json(value)
                    )))
                    .is_some_and(|after| after != *before)
                })
            })
    });
    assert!(
        entries.is_empty(),
        "no effect: {:?}",
        entries.iter().map(key::of_entry).collect::<Vec<_>>()
    );
}
