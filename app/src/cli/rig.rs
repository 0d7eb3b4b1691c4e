//! `rig`: what was found in a rig's files.

use super::{Outcome, Overrides, Status, warn};
use clap::Args;
use footwork_session::{Error, FoundRig, Scenario};
use footwork_sim::stride::FootCycle;
use std::io::{self, Write};
use std::path::PathBuf;

/// The characters across one cycle.
const BAR: usize = 32;

/// Says what was found in a rig: units, hips, legs, and each gait's speed and contacts
#[derive(Args)]
#[command(after_help = "Example:\n  footwork rig fox.glb --set actor.hero.clips.walk=Run")]
pub(super) struct Describe {
    /// A scenario, or a BVH or glTF file or `mannequin`, which is then the rig of an actor `hero`
    file: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Describe {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let overlays = self.overrides.overlays()?;
        let scenario =
            match self.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
                true => Scenario::read(&self.file, &overlays)?,
                false => Scenario::of_rig(&self.file, &overlays)?,
            };
        warn(&scenario.warnings);
        if scenario.rigs.is_empty() {
            return Err(
                Error::new(scenario.name, "no actor has a rig; set `actor.NAME.rig`").into()
            );
        }
        scenario.rigs.iter().try_for_each(|found| describe(found, out))?;
        Ok(Status::Fine)
    }
}

fn describe(FoundRig { rig, units_and_up }: &FoundRig, out: &mut dyn Write) -> io::Result<()> {
    let name = |&joint: &usize| &*rig.skeleton.joints[joint].name;
    let skin =
        rig.skin.as_ref().map(|skin| format!("a skin of {} triangles", skin.triangles.len()));
    let joints = rig.skeleton.joints.len();
    writeln!(out, "{}: {joints} joints, {}", rig.name, skin.as_deref().unwrap_or("no skin"))?;
    if let Some((units, up)) = units_and_up {
        writeln!(out, "  unit {units:.3} cm, {up} up")?;
    }
    writeln!(out, "  hip {}", name(&rig.hip))?;
    for (leg, build) in rig.legs.iter().zip(&rig.builds) {
        let chain = leg.chain.iter().map(name).collect::<Vec<_>>().join(" > ");
        let target = leg.target_bone.map(|bone| format!(", target bone {}", name(&bone)));
        let (ball, target) = (name(&leg.ball), target.unwrap_or_default());
        writeln!(out, "  leg {}: {chain}, {:.0} cm, ball {ball}{target}", leg.name, build.length)?;
    }
    writeln!(out, "  idle {}", rig.idle.name)?;
    for gait in &rig.gaits {
        let (clip, speed, from) = (&gait.clip, gait.speed, gait.found_at);
        writeln!(
            out,
            "  gait {}: {speed:.0} cm/s, {:.2} s from {from:.2} s",
            clip.name, clip.seconds
        )?;
        for (leg, foot) in rig.legs.iter().zip(&gait.feet) {
            let FootCycle { land, lift, .. } = foot;
            writeln!(out, "    {:<11} {} lands {land:.2}, lifts {lift:.2}", leg.name, bar(foot))?;
        }
    }
    rig.actions.iter().try_for_each(|(key, clip)| writeln!(out, "  action {key}: {}", clip.name))
}

/// `#` while the ball is down.
fn bar(foot: &FootCycle) -> String {
    let since_landing = |phase: f64| (phase - foot.land).rem_euclid(1.0);
    let is_down = |cell| since_landing((cell as f64 + 0.5) / BAR as f64) < since_landing(foot.lift);
    (0..BAR).map(|cell| if is_down(cell) { '#' } else { '.' }).collect()
}
