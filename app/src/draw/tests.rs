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

/// A jump from rest at a wall 100 high, whose faces are at x = 80 and 120.
const WALL: &str = r#"
seconds = 3
actor.hero = { position = [0, 0, 0] }
level.box = [{ center = [100, 0, 50], size = [40, 300, 100], traversable = true }]
input = [{ at = 0, actor = "hero", jump = true }, { at = 0.05, actor = "hero", jump = false }]
"#;

fn drawn(sets: &[&str], frame: usize, switches: Switches) -> Vec<Shape> {
    drawn_in(DUEL, sets, frame, switches)
}

fn drawn_in(scenario: &str, sets: &[&str], frame: usize, switches: Switches) -> Vec<Shape> {
    let sets: Vec<_> = sets.iter().map(|set| Overlay::assignment(set).unwrap()).collect();
    let session = Scenario::parse("test", scenario, &sets).unwrap().run(None).unwrap();
    let frames: Vec<_> = session.frames(0..=frame).map(Result::unwrap).collect();
    shapes(&frames, &session.settings(), &session.settings(), switches)
}

/// The colour and the points of one of the hero's layers.
fn layer(shapes: &[Shape], layer: &str) -> (Rgba, Vec<DVec3>) {
    let shape = shapes.iter().find(|shape| shape.layer == layer && shape.actor == 0).unwrap();
    let points = match shape.geometry {
        Geometry::Line { ref points, .. } | Geometry::Dots { ref points, .. } => points.clone(),
        Geometry::Arrow { from, to } => vec![from, to],
        Geometry::Point { at, .. } | Geometry::Text { at, .. } => vec![at],
        Geometry::Capsule { feet, .. } => vec![feet],
        Geometry::Capsules { ref bodies, .. } => bodies.iter().map(|body| body.feet).collect(),
        Geometry::Segments { ref ends, .. } => ends.concat(),
        Geometry::Figure(ref figure) => figure.bones().concat(),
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
        let shapes = drawn(sets, 15, Switches { approach, ..Switches::default() });
        let long = |shape: &&Shape| matches!(&shape.geometry, Geometry::Text { text, .. } if text.contains('\n'));
        shapes.iter().filter(long).map(|shape| shape.actor).collect()
    };
    assert_eq!((detailed(&[], true), detailed(&[], false)), (vec![0], vec![]));
    assert_eq!(detailed(&["actor.hero.debug_overlay_approach=true"], false), [0]);
    assert_eq!(detailed(&["style.freeflow.debug_overlay_approach=true"], true), [1]);
}

#[test]
fn a_hurdle_shows_its_ledge_and_an_authored_path_lower_than_the_warped_one() {
    let shapes = drawn_in(WALL, &[], 60, Switches::default());
    assert!(layer(&shapes, "warp_targets").1[0].distance(DVec3::new(80.0, 0.0, 100.0)) < 1.0);
    assert!((heading(&shapes, "ledges").abs() - 180.0).abs() < 1e-6);
    let top = |name| layer(&shapes, name).1.iter().map(|point| point.z).fold(0.0, f64::max);
    // The montage is made for a wall 85 high.
    assert!((top("warped_path") - top("authored_path") - 15.0).abs() < 1.0);
    assert!(shapes.iter().all(|shape| shape.layer != "check_failed"));
    let off = Switches { traversal: false, ..Switches::default() };
    for shapes in [drawn_in(WALL, &[], 60, off), drawn_in(WALL, &[], 170, Switches::default())] {
        assert!(shapes.iter().all(|shape| shape.layer != "checks"));
    }
}

#[test]
fn a_refused_ledge_stays_crossed_out_and_named_after_the_last_try() {
    let shapes = drawn_in(&WALL.replace("300", "69"), &[], 20, Switches::default());
    let (color, ends) = layer(&shapes, "ledge_width");
    assert!(color == palette::MISS && (ends[0].distance(ends[1]) - 69.0).abs() < 0.1);
    let (_, arm) = layer(&shapes, "check_failed");
    assert!((arm[0].midpoint(arm[1]).x - 80.0).abs() < 0.1);
    let says = |shape: &Shape| matches!(&shape.geometry, Geometry::Text { text, .. } if text.ends_with("69 wide, needs 70"));
    assert!(shapes.iter().any(says));
}

fn skin_of(shapes: &[Shape]) -> Option<Vec<DVec3>> {
    shapes.iter().find_map(|shape| match &shape.geometry {
        Geometry::Figure(figure) if shape.layer == "skeleton" => Some(figure.vertices()),
        _ => None,
    })
}

#[test]
fn the_stand_in_fills_its_capsule_from_the_ground_up_until_bodies_are_off() {
    let giant = "seconds = 1\nlevel.floor = 20000\nactor.hero = { position = [5000, 0, 0], half_height = 132 }";
    let mut switches = Switches::default();
    let skin = skin_of(&drawn_in(giant, &[], 1, switches)).unwrap();
    let (low, high) =
        skin.iter().fold((f64::MAX, 0.0), |(low, high), at| (at.z.min(low), at.z.max(high)));
    assert!(low.abs() < 1.0 && (255.0..=264.0).contains(&high), "{low} to {high}");
    assert!(skin.iter().all(|at| (at.x - 5000.0).abs() < 34.0));
    switches.stride.toggle(StrideDraw::Bodies);
    assert!(skin_of(&drawn_in(giant, &[], 1, switches)).is_none());
}

#[test]
fn a_walker_leaves_prints_behind_and_has_its_next_step_ahead() {
    let walk = r#"
        seconds = 2
        actor.hero = { position = [0, 0, 0], rig = "mannequin" }
        input = [{ at = 0, actor = "hero", gait = "walk", stick = [1, 0] }]
    "#;
    let shapes = drawn_in(walk, &[], 100, Switches::default());
    let x = layer(&shapes, "body").1[0].x;
    assert!(layer(&shapes, "footprints").1.iter().any(|at| at.x < x - 100.0));
    assert!(layer(&shapes, "next_steps").1.iter().all(|at| at.x > x));
}
