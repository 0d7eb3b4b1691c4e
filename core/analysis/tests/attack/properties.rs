//! What holds for any placement, size and tick rate.

use footwork_session::{Frame, Scenario};
use footwork_sim::attack::AttackDecision;
use footwork_sim::math::{facing, turn_between};
use glam::{DVec2, DVec3};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use std::sync::Arc;

#[derive(Clone, Debug)]
struct Enemy {
    at: DVec2,
    radius: f64,
    velocity: DVec2,
}

#[derive(Clone, Debug)]
struct Scene {
    tick_rate: u32,
    radius: f64,
    yaw: f64,
    aim: f64,
    stick: DVec2,
    enemies: Vec<Enemy>,
    window: &'static str,
    /// Forward and right, and the turn.
    root_motion: Option<(DVec2, f64)>,
    style: String,
    wall: Option<(DVec2, f64)>,
}

fn point(reach: f64) -> impl Strategy<Value = DVec2> {
    (-reach..reach, -reach..reach).prop_map(DVec2::from)
}

fn sometimes(reach: f64) -> impl Strategy<Value = DVec2> {
    prop::option::of(point(reach)).prop_map(Option::unwrap_or_default)
}

fn style() -> impl Strategy<Value = String> {
    let parts = (
        select(vec!["toward_target", "toward_target", "distance_only", "off"]),
        select(vec!["aim", "movement", "lock_target", "none"]),
        select(vec!["unlimited", "fixed_speed", "characters_max_speed"]),
        select(vec!["lead", "chase", "committed"]),
        select(vec!["linear", "ease_in_out"]),
        select(vec![0.0, 0.15]),
        0.0..200.0_f64,
    );
    parts.prop_map(|(steering, facing, limit, moving, curve, room, stop)| {
        format!(
            "steering = '{steering}', attack_facing = '{facing}', speed_limit = '{limit}', \
             moving_target = '{moving}', time_mapping_curve = '{curve}', \
             make_room_seconds = {room:?}, stop_distance = {stop:?}"
        )
    })
}

fn scene() -> impl Strategy<Value = Scene> {
    let enemy = (point(550.0), 15.0..70.0, sometimes(400.0));
    let enemy = enemy.prop_map(|(at, radius, velocity)| Enemy { at, radius, velocity });
    let hero = (15.0..70.0, -180.0..180.0, -180.0..180.0, sometimes(1.0));
    let window = select(vec![
        "approach",
        "approach_or_move",
        "skew_warp",
        "gap_closer_warp",
        "engine_skew_warp",
    ]);
    let root_motion =
        prop::option::of(((20.0..400.0, -60.0..60.0).prop_map(DVec2::from), -40.0..40.0));
    let wall = prop::option::weighted(0.3, (point(300.0), 0.0..180.0));
    (20..=240_u32, hero, prop::collection::vec(enemy, 1..4), window, root_motion, style(), wall)
        .prop_map(
            |(tick_rate, (radius, yaw, aim, stick), enemies, window, root_motion, style, wall)| {
                Scene {
                    tick_rate,
                    radius,
                    yaw,
                    aim,
                    stick,
                    enemies,
                    window,
                    root_motion,
                    style,
                    wall,
                }
            },
        )
}

fn clear_scene() -> impl Strategy<Value = Scene> {
    scene().prop_filter("a body starts inside something", Scene::starts_clear)
}

/// A mirror across the X axis, if any, and then a turn around the origin.
#[derive(Clone, Copy, Debug)]
struct Symmetry {
    side: f64,
    turn: f64,
}

impl Symmetry {
    const NONE: Self = Self { side: 1.0, turn: 0.0 };

    fn point(self, point: DVec2) -> DVec2 {
        facing(self.turn).rotate(point.with_y(point.y * self.side))
    }

    fn yaw(self, yaw: f64) -> f64 {
        yaw * self.side + self.turn
    }

    fn text(self, point: DVec2, z: f64) -> String {
        format!("{:?}", self.point(point).extend(z).to_array())
    }
}

impl Scene {
    fn play(&self, how: Symmetry) -> Vec<Arc<Frame>> {
        let Self { tick_rate, radius, window, style, .. } = self;
        let keys = self.root_motion.map(|(DVec2 { x, y }, yaw)| {
            let (y, yaw) = (y * how.side, yaw * how.side);
            format!("{{ at = 0.15, offset = [0, 0, 0] }}, {{ at = 0.6, offset = [{x:?}, {y:?}, 0], yaw = {yaw:?} }}")
        });
        let wall = self.wall.map(|(at, yaw)| {
            format!(
                "{{ center = {}, size = [20, 500, 300], yaw = {:?} }}",
                how.text(at, 150.0),
                how.yaw(yaw)
            )
        });
        let (keys, wall) = (keys.unwrap_or_default(), wall.unwrap_or_default());
        let (yaw, aim, stick) =
            (how.yaw(self.yaw), how.yaw(self.aim), how.point(self.stick).to_array());
        let mut text = format!(
            "seconds = 0.75\ntick_rate = {tick_rate}\nlevel.box = [{wall}]\nstyle.default = {{ {style} }}
            montage.m = {{ length = 0.8, root_motion = [{keys}], window = [
              {{ kind = '{window}', start = 0.1, end = 0.45 }}, {{ kind = 'melee_trace', start = 0.45, end = 0.7 }}] }}
            move.m.montage = 'm'
            input = [{{ at = 0, actor = 'hero', aim = {aim:?}, stick = {stick:?}, attack = 'm' }}]
            actor.hero = {{ position = [0, 0, 0], yaw = {yaw:?}, radius = {radius:?} }}\n"
        );
        for (index, Enemy { at, radius, velocity }) in self.enemies.iter().enumerate() {
            let (at, velocity) = (how.text(*at, 0.0), how.text(*velocity, 0.0));
            text += &format!(
                "actor.e{index} = {{ position = {at}, velocity = {velocity}, radius = {radius:?}, team = 1 }}\n"
            );
        }
        let session = Scenario::parse("scene.toml", &text, &[]).unwrap().run(None).unwrap();
        session.frames(session.timeline().frames()).map(Result::unwrap).collect()
    }

    fn with_still_enemies(mut self) -> Self {
        self.enemies.iter_mut().for_each(|enemy| enemy.velocity = DVec2::ZERO);
        self
    }

    /// Which way a body leaves something that it starts inside is a tie, and ties have no symmetry.
    fn starts_clear(&self) -> bool {
        let mut bodies = vec![(DVec2::ZERO, self.radius)];
        self.enemies.iter().all(|enemy| {
            let clear =
                bodies.iter().all(|(at, radius)| at.distance(enemy.at) > radius + enemy.radius);
            bodies.push((enemy.at, enemy.radius));
            clear
        }) && self.wall.is_none_or(|(center, yaw)| {
            bodies.iter().all(|(at, radius)| (at - center).dot(facing(yaw)).abs() > radius + 10.0)
        })
    }

    fn gap(&self, feet: DVec3, enemy: &Enemy) -> f64 {
        feet.truncate().distance(enemy.at) - self.radius - enemy.radius
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_ever_nan(mut scene in scene(), on_one_spot: bool) {
        if on_one_spot {
            scene.enemies[0].at = DVec2::ZERO;
        }
        for frame in scene.play(Symmetry::NONE) {
            let text = format!("{frame:?}");
            prop_assert!(!text.contains("NaN") && !text.contains(": inf") && !text.contains("-inf"), "{}", text);
        }
    }

    /// An enemy counts for a move when it is ahead of it and less than both radii to its side.
    #[test]
    fn no_move_ends_inside_the_stop_distance_of_a_still_enemy_in_its_path(
        scene in clear_scene().prop_map(Scene::with_still_enemies),
    ) {
        for frame in scene.play(Symmetry::NONE) {
            let stop = frame.actors[0].stop_distance.unwrap_or(0.0);
            for decision in frame.events.iter().filter_map(|event| event.attack()) {
                let AttackDecision::Travel { from, to, .. } = *decision else { continue };
                let Some(direction) = (to - from).truncate().try_normalize() else { continue };
                for enemy in &scene.enemies {
                    let offset = enemy.at - from.truncate();
                    if offset.dot(direction) > 1e-5 && direction.perp_dot(offset).abs() < scene.radius + enemy.radius - 1e-5 {
                        prop_assert!(scene.gap(to, enemy) >= stop.min(scene.gap(from, enemy)) - 0.01, "frame {}", frame.number);
                    }
                }
            }
        }
    }

    #[test]
    fn a_still_enemy_straight_ahead_is_never_approached_closer_than_the_stop_distance(
        mut scene in scene().prop_map(Scene::with_still_enemies), gap in 0.0..500.0_f64,
    ) {
        (scene.aim, scene.wall) = (scene.yaw, None);
        scene.stick = facing(scene.yaw) * scene.stick.length();
        scene.root_motion = scene.root_motion.map(|(travel, _)| (travel.with_y(0.0), 0.0));
        scene.enemies.truncate(1);
        scene.enemies[0].at = facing(scene.yaw) * (gap + scene.radius + scene.enemies[0].radius);
        for frame in &scene.play(Symmetry::NONE)[1..] {
            let hero = &frame.actors[0];
            prop_assert!(scene.gap(hero.position, &scene.enemies[0]) >= hero.stop_distance.unwrap().min(gap) - 0.01);
        }
    }

    #[test]
    fn turning_or_mirroring_the_scene_turns_or_mirrors_the_result(
        scene in clear_scene(),
        side in select(vec![1.0, -1.0]),
        turn in -180.0..180.0,
    ) {
        let how = Symmetry { side, turn };
        // A mirrored box has its seams elsewhere, and a slide round its corner feels that.
        let within = if scene.wall.is_some() { 1.0 } else { 0.01 };
        for (plain, moved) in scene.play(Symmetry::NONE).iter().zip(scene.play(how)) {
            let (plain, moved) = (&plain.actors[0], &moved.actors[0]);
            prop_assert!(how.point(plain.position.truncate()).distance(moved.position.truncate()) < within);
            prop_assert!(turn_between(how.yaw(plain.yaw), moved.yaw).abs() < within);
        }
    }
}
