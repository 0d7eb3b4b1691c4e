//! A traversal goes through the level.

use super::{Find, Jump};
use crate::base::{Cause, Fault, Harm, Rule, Symptom};
use crate::words::cm;
use footwork_sim::level::Capsule;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: PASSES_THROUGH,
    summary: "The body went more than Max Overlap into something other than the obstacle.",
    causes: &[(
        "same_mesh",
        "It is part of the obstacle's own mesh, all of which a traversal ignores. The level \
            has to change.",
    )],
    find,
};

const PASSES_THROUGH: Symptom = Symptom {
    key: "passes_through",
    noun: ["pass through geometry", "passes through geometry"],
    harm: Harm::Intrusion,
};

fn find(jump: &Jump) -> Option<Fault> {
    let (Jump::Traversed(decisions, played) | Jump::TraversedInTrace(decisions, played, _)) = *jump
    else {
        return None;
    };
    let (obstacle, capsule) = (decisions.best?.1.obstacle?, decisions.capsule()?);
    let (level, limit) = (&decisions.run.model.level, decisions.settings().findings.max_overlap);
    let others = level.without(obstacle.solid);
    // The obstacle is what lies below its top, with room for a top that slopes.
    let top =
        obstacle.front.point.z.max(obstacle.back.map_or(f64::MIN, |back| back.point.z)) + limit;
    let depths = decisions.path(played).flat_map(|(frame, feet)| {
        let above =
            Capsule { half_height: capsule.half_height - (top - feet.z).max(0.0) / 2.0, ..capsule };
        let own = (above.half_height >= above.radius)
            .then(|| level.penetration(above, feet.with_z(feet.z.max(top))));
        [(frame, own.unwrap_or(0.0), true), (frame, others.penetration(capsule, feet), false)]
    });
    let (frame, depth, same_mesh) =
        depths.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, depth, _)| depth > limit)?;
    let cause = match same_mesh {
        true => Cause::new(
            "same_mesh",
            "one mesh for obstacle and surroundings",
            "it is part of the obstacle's own mesh, all of which a traversal ignores",
        ),
        false => Cause::unknown("the obstacle's own mesh, which alone is ignored"),
    };
    Some(PASSES_THROUGH.fault(
        frame,
        &format!("Passed {} into geometry, over the {} allowed", cm(depth), cm(limit)),
        depth - limit,
        cause,
    ))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::course::{Ran, hurdle};
    use footwork_sim::level::{Form, Level, Solid};
    use glam::DVec3;

    #[test]
    fn a_body_passes_through_a_beam_of_the_obstacles_own_mesh() {
        // The beam hangs over the run-up, which the room checks pass under but this montage does not.
        let leap = "montage.hurdle_run.root_motion=[{at=0.3,offset=[150,0,0]},{at=0.4,offset=[200,0,230]},{at=0.84,offset=[380,0,85]},{at=1.1,offset=[480,0,0]}]";
        let mut scenario = hurdle().set(leap).scenario().unwrap();
        let beam = Solid::block(DVec3::new(640.0, 0.0, 290.0), DVec3::new(40.0, 300.0, 40.0), 0.0);
        let both = Level::new(vec![scenario.model.level.solids()[1].clone(), beam]);
        let vertices: Vec<_> =
            both.triangles().iter().flat_map(|triangle| triangle.corners).collect();
        let triangles =
            (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let mesh = Solid { form: Form::Mesh { vertices, triangles }, traversable: true };
        scenario.model.level = Level::new(vec![Solid::floor(6000.0), mesh]).into();
        let findings = Ran(scenario.run(None).unwrap()).findings();
        assert_eq!((findings[0].symptom, findings[0].cause), ("passes_through", "same_mesh"));
    }
}
