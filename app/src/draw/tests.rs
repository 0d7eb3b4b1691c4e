use super::*;
use footwork_session::{Overlay, Scenario};

/// Two fighters 400 cm apart, and a blocker of the dummy's team, who stands far off until moved.
const DUEL: &str = r#"
seconds = 1
move.cut.montage = "cut"
actor.hero = { position = [0, 0, 0] }
actor.dummy = { position = [400, 0, 0], team = 1, style = "freeflow" }
actor.blocker = { position = [0, 2000, 0], team = 1 }
input = [{ at = 0, actor = "hero", lock = "dummy", attack = "cut" }]
montage.cut = { length = 1, window = [{ kind = "approach", start = 0, end = 0.5 }] }
"#;

fn drawn(sets: &[&str], frame: usize, switches: Switches) -> Vec<Shape> {
    let sets: Vec<_> = sets.iter().map(|set| Overlay::assignment(set).unwrap()).collect();
    let session = Scenario::parse("duel", DUEL, &sets).unwrap().run(None).unwrap();
    let frames: Vec<_> = session.frames(0..=frame).map(Result::unwrap).collect();
    shapes(&frames, &session.settings(), &session.settings(), switches)
}

/// The colour and the points of one of the hero's layers.
fn layer(shapes: &[Shape], layer: &str) -> (Rgba, Vec<DVec3>) {
    let shape = shapes.iter().find(|shape| shape.layer == layer && shape.actor == 0).unwrap();
    let points = match shape.geometry {
        Geometry::Line { ref points, .. } => points.clone(),
        Geometry::Arrow { from, to } => vec![from, to],
        Geometry::Point { at, .. } | Geometry::Text { at, .. } => vec![at],
        Geometry::Capsule { feet, .. } => vec![feet],
    };
    (shape.color, points)
}

fn heading(shapes: &[Shape], name: &str) -> f64 {
    let (_, points) = layer(shapes, name);
    (points[1] - points[0]).truncate().to_angle().to_degrees()
}

#[test]
fn a_glide_is_orange_and_a_warp_green_and_both_land_the_stop_distance_from_their_aim() {
    let warp = ["montage.cut.window.0.kind=skew_warp"];
    for (sets, color) in [(&[][..], palette::APPROACH), (&warp, palette::WARP)] {
        let shapes = drawn(sets, 15, Switches::default());
        assert_eq!(layer(&shapes, "path").0, color);
        assert!((layer(&shapes, "landing_point").1[0].x - (400.0 - 68.0 - 150.0)).abs() < 1e-6);
        let (_, arm) = layer(&shapes, "aim_point");
        assert!((arm[0].midpoint(arm[1]).x - 400.0).abs() < 1e-6);
    }
    assert_eq!(heading(&drawn(&[], 15, Switches::default()), "movement_input"), 0.0);
}

#[test]
fn keep_distance_rings_the_enemy_that_held_the_attack_beside_the_targets_ring() {
    let sets = ["actor.dummy.position=[700,0,0]", "actor.blocker.position=[300,0,0]"];
    let shapes = drawn(&sets, 40, Switches::default());
    for (ring, x) in [("held_ring", 300.0), ("stop_ring", 700.0)] {
        let radius = |point: &DVec3| (point.x - x).hypot(point.y);
        assert!(layer(&shapes, ring).1.iter().all(|p| (radius(p) - 184.0).abs() < 1e-6), "{ring}");
    }
    assert!((layer(&shapes, "held_mark").1[0].x - (300.0 - 184.0)).abs() < 1e-3);
}

#[test]
fn make_room_points_back_and_the_drawn_facing_lags_a_snap() {
    let sets =
        ["actor.dummy.position=[100,0,0]", "actor.hero.yaw=90", "actor.hero.style=over_shoulder"];
    let shapes = drawn(&sets, 2, Switches::default());
    assert!((heading(&shapes, "make_room").abs() - 180.0).abs() < 1e-6);
    assert!(heading(&shapes, "facing_line").abs() < 1e-6);
    assert!((10.0..90.0).contains(&heading(&shapes, "facing")));
}

#[test]
fn the_overlay_shows_its_characters_approach_alone_whatever_the_switch_says() {
    let detailed = |sets: &[&str], approach| -> Vec<ActorId> {
        let shapes = drawn(sets, 15, Switches { steering: true, approach });
        let long = |shape: &&Shape| matches!(&shape.geometry, Geometry::Text { text, .. } if text.contains('\n'));
        shapes.iter().filter(long).map(|shape| shape.actor).collect()
    };
    assert_eq!((detailed(&[], true), detailed(&[], false)), (vec![0], vec![]));
    assert_eq!(detailed(&["actor.hero.debug_overlay_approach=true"], false), [0]);
    assert_eq!(detailed(&["style.freeflow.debug_overlay_approach=true"], true), [1]);
}
