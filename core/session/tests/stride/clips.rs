//! The cases of feet, on every rig. `--nocapture` prints the manual's table of slide.

use crate::tour::{BIPEDS, rig_file};
use crate::walk::{Walk, on_tour, still, turn_on_the_spot, walk};
use footwork_sim::math::turn_between;

fn with(walk: Walk, rig: &str) -> Walk {
    walk.set(format!("actor.hero.rig='{}'", rig_file(rig)))
}

fn feet_hold_by_default(rig: &str) -> Vec<String> {
    let faults = [30, 60, 144].into_iter().filter_map(|rate| {
        let toured = on_tour(rig).set(format!("tick_rate={rate}")).run();
        let (slide, broken) = (toured.worst_slide(0), toured.broken_share());
        let (steps, knee) = (toured.slides(0).len(), toured.straightest_knee());
        let found = format!(
            "{rig} on tour at {rate} Hz: {steps} steps slide {slide:.2} cm, {broken:.3} broken, a knee at {knee:.0}°"
        );
        println!("{found}");
        (slide >= 1.0 || broken > 0.0 || steps < 50 || knee < 5.0).then_some(found)
    });
    faults.collect()
}

fn planted_feet_hold(rig: &str) -> Vec<String> {
    let own = with(still(), rig).run().rig.gaits[0].speed;
    let (mut faults, mut row, mut worst_off) =
        (Vec::new(), format!("| `{rig}` | {own:.0} |"), 0.0_f64);
    for ratio in [0.6, 1.0, 1.25, 1.5] {
        let walk = with(walk(own * ratio), rig).grounded().set("seconds=8");
        let (on, off) = (walk.run(), walk.set("stride.enabled=false").run().worst_slide(60));
        row += &format!(" {off:.1} → {:.2} |", on.worst_slide(60));
        worst_off = worst_off.max(off);
        if on.worst_slide(0) >= 1.0 || on.broken_share() >= 0.05 || on.slides(60).len() < 6 {
            faults.push(format!(
                "{rig} at {ratio}: slides {:.2?}, {:.2} broken",
                on.slides(0),
                on.broken_share()
            ));
        }
    }
    println!("{row}");
    faults.extend(
        (worst_off < 3.0).then(|| format!("{rig} slides only {worst_off} with the node off")),
    );
    faults
}

fn stairs_are_climbed(rig: &str, start: i32) -> Option<String> {
    let stairs = with(walk(150.0), rig)
        .grounded()
        .on_stairs()
        .set(format!("actor.hero.position=[{start},0,0]"));
    let ((sunk, pop), (_, undamped)) = (
        stairs.clone().set("stride.root_height_damping.enabled=true").run().on_stairs(),
        stairs.run().on_stairs(),
    );
    (sunk > 2.0 || pop >= 4.0 || undamped <= 4.0).then(|| {
        format!("{rig}: {sunk:.1} into a step, pelvis {pop:.1} damped and {undamped:.1} not")
    })
}

fn feet_pivot(rig: &str) -> Option<String> {
    let turned = with(turn_on_the_spot(), rig).grounded().run();
    let lags = turned.frames.iter().zip(turned.postures()).flat_map(|(frame, posture)| {
        let planted = posture.feet.iter().filter(|foot| foot.last_step == foot.next_step);
        planted.map(|foot| turn_between(foot.last_yaw, frame.actors[0].yaw)).collect::<Vec<_>>()
    });
    let (lag, slide) = (lags.fold(0.0, f64::max), turned.worst_slide(0));
    ((lag - 45.0).abs() > 1e-6 || slide >= 1.0)
        .then(|| format!("{rig}: the feet lag by {lag}° and slide {slide}"))
}

fn every_case(rig: &str) -> Vec<String> {
    planted_feet_hold(rig)
        .into_iter()
        .chain([0, 19, 38, 57].into_iter().filter_map(|start| stairs_are_climbed(rig, start)))
        .chain(feet_pivot(rig))
        .chain(feet_hold_by_default(rig))
        .collect()
}

#[test]
fn the_mannequin_passes_every_case() {
    assert_eq!(every_case("mannequin"), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_two_legged_clip_passes_every_case_and_the_fox_holds_its_feet() {
    let faults: Vec<_> = BIPEDS
        .into_iter()
        .flat_map(every_case)
        .chain(planted_feet_hold("Fox.glb"))
        .chain(feet_hold_by_default("Fox.glb"))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
