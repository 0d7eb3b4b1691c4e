//! Each symptom and cause, and how to bring it about in a sound attack. The sizes come from
//! geometry, and no plant looks at what the model then does.

use crate::attack::Kind::{self, Dash, Glide, Lunge, Warp};
use crate::attack::{Attack, Random};
use footwork_sim::math::facing;
use rand::Rng;

pub(crate) struct Plant {
    pub symptom: &'static str,
    pub cause: &'static str,
    pub on: Kind,
    /// Whether it only changes settings, and so can be laid on top of another fault.
    pub combines: bool,
    pub plant: fn(&mut Attack, &mut Random),
}

const fn setting(
    symptom: &'static str,
    cause: &'static str,
    on: Kind,
    plant: fn(&mut Attack, &mut Random),
) -> Plant {
    Plant { symptom, cause, on, combines: true, plant }
}

/// One that moves the enemy or the windows.
const fn staged(
    symptom: &'static str,
    cause: &'static str,
    on: Kind,
    plant: fn(&mut Attack, &mut Random),
) -> Plant {
    Plant { combines: false, ..setting(symptom, cause, on, plant) }
}

fn beyond_reach(attack: &Attack, random: &mut Random) -> f64 {
    attack.reach + random.random_range(10.0..80.0)
}

/// Half the time the unwarped swing falls short, and half the time it runs on into the enemy.
fn unwarp(attack: &mut Attack, random: &mut Random) {
    if random.random() {
        (attack.bearing, attack.root_motion) = (0.0, attack.gap + random.random_range(0.0..100.0));
        attack.style("keep_distance=false");
    }
}

fn from_behind(attack: &mut Attack, random: &mut Random) {
    attack.bearing = random.random_range(125.0..175.0) * if random.random() { 1.0 } else { -1.0 };
}

pub(crate) const PLANTS: &[Plant] = &[
    setting("no_steering", "steering_off", Glide, |a, _| a.style("steering=off")),
    setting("no_steering", "no_target", Glide, |a, r| match r.random_range(0..4) {
        0 => a.set("actor.enemy.targetable=false"),
        1 => a.set("actor.hero.targeting=false"),
        2 => a.style("target_teams=[7]"),
        _ => a.style(&format!("scan_radius={}", (a.distance() * 0.8).floor())),
    }),
    setting("no_steering", "not_from_action_graph", Glide, |a, _| {
        a.set("move.m.from_action_graph=false")
    }),
    setting("no_steering", "not_from_action_graph", Dash, |a, _| {
        a.set("move.m.from_action_graph=false")
    }),
    setting("no_steering", "target_name_mismatch", Glide, |a, _| {
        a.window("approach_target_name=UPCTarget")
    }),
    setting("turn_without_glide", "beyond_max_approach_distance", Glide, |a, r| {
        a.style(&format!("max_approach_distance={:?}", a.distance() * r.random_range(0.5..0.98)));
    }),
    setting("turn_without_glide", "face_only", Glide, |a, _| a.window("mode=face_only")),
    setting("overshoot_or_spin", "engine_skew_warp", Warp, |a, r| {
        a.window("kind=engine_skew_warp");
        if r.random() {
            a.style("keep_distance=false")
        } else {
            a.set("actor.enemy.blocks_characters=false")
        }
    }),
    staged("overshoot_or_spin", "warp_name_mismatch", Warp, |a, r| {
        a.window("warp_target_name=Target");
        unwarp(a, r);
    }),
    staged("overshoot_or_spin", "no_motion_warping", Warp, |a, r| {
        a.set("actor.hero.motion_warping=false");
        unwarp(a, r);
    }),
    setting("stops_too_far", "move_stop_distance", Warp, |a, r| {
        a.set(format!("move.m.stop_distance={:?}", beyond_reach(a, r)));
    }),
    setting("stops_too_far", "weapon_stop_distance", Glide, |a, r| a.weapon(beyond_reach(a, r))),
    setting("stops_too_far", "window_stop_distance", Dash, |a, r| {
        a.window(&format!("stop_distance_override={:?}", beyond_reach(a, r)));
    }),
    setting("stops_too_far", "style_stop_distance", Lunge, |a, r| {
        a.style(&format!("stop_distance={:?}", beyond_reach(a, r)));
    }),
    staged("backs_off_and_misses", "weapon_stop_distance", Glide, |a, r| {
        (a.style, a.gap) = ("freeflow", a.reach * r.random_range(0.3..0.9));
        a.weapon(beyond_reach(a, r));
    }),
    setting("slides_into_enemy", "not_targetable", Lunge, |a, _| {
        a.set("actor.enemy.targetable=false")
    }),
    setting("slides_into_enemy", "capsule_not_blocking", Lunge, |a, _| {
        a.set("actor.enemy.blocks_characters=false")
    }),
    setting("slides_into_enemy", "no_targeting", Lunge, |a, _| a.set("actor.hero.targeting=false")),
    setting("slides_into_enemy", "keep_distance_off", Lunge, |a, _| a.style("keep_distance=false")),
    setting("dash_plays_own_travel", "not_a_gap_closer", Dash, |a, _| a.window("kind=skew_warp")),
    staged("dash_plays_own_travel", "no_enemy_on_line", Dash, |a, r| {
        a.bearing = r.random_range(25.0..70.0)
    }),
    setting("lands_short", "speed_limit", Glide, |a, r| {
        a.fixed_speed((a.gap - a.reach).max(10.0) / a.seconds() * r.random_range(0.3..0.95));
    }),
    staged("lands_short", "blocked", Glide, |a, r| {
        let along = a.radii[0] + 10.0 + (a.gap - a.reach) * r.random_range(0.1..0.8);
        let center = (facing(a.yaw + a.bearing) * along).extend(150.0).to_array();
        a.set(format!(
            "level.box=[{{center={center:?},size=[20,600,300],yaw={:?}}}]",
            a.yaw + a.bearing
        ));
    }),
    staged("lands_short", "target_moved", Glide, |a, r| {
        a.velocity = [r.random_range(200.0..300.0), r.random_range(-100.0..100.0)];
        a.style("moving_target=committed");
    }),
    staged("lands_short", "window_ends_after_swing", Glide, |a, r| {
        a.end = r.random_range(1.5..2.0)
    }),
    staged("glide_too_fast", "unlimited_speed", Glide, |a, r| {
        a.gap = a.stop_distance + a.seconds() * r.random_range(1550.0..1900.0);
        a.style("max_approach_distance=1200");
    }),
    staged("glide_too_fast", "short_window", Glide, |a, r| {
        a.start = a.end - a.way() / r.random_range(1800.0..3500.0)
    }),
    staged("glide_too_fast", "late_target", Glide, |a, r| {
        a.bearing /= 2.0;
        a.set(format!(
            "actor.hero.target_delay={:?}",
            a.end - a.way() / r.random_range(1700.0..2500.0)
        ));
    }),
    staged("glide_too_fast", "chase", Glide, |a, r| {
        a.velocity = [r.random_range(400.0..500.0), 0.0];
        a.gap = a.stop_distance + a.seconds() * 800.0 - a.velocity[0] * a.start;
        a.style("max_approach_distance=1200");
        a.style("moving_target=chase");
    }),
    staged("snap_turn", "facing_interp_speed", Glide, |a, r| {
        from_behind(a, r);
        a.style(&format!("facing_interp_speed={}", if r.random() { 0 } else { 2 * a.tick_rate }));
        // So that the first frame of the window is a whole one.
        a.start = (a.start * f64::from(a.tick_rate)).floor() / f64::from(a.tick_rate);
    }),
    staged("snap_turn", "hitch", Glide, |a, r| {
        from_behind(a, r);
        a.inputs =
            format!("{{ at = {:?}, hitch = {:?} }}", a.start - 0.04, r.random_range(0.15..0.3));
    }),
    staged("swings_wide", "move_only", Glide, |a, r| {
        from_behind(a, r);
        a.window("mode=move_only");
    }),
    staged("swings_wide", "facing_interp_speed", Glide, |a, r| {
        from_behind(a, r);
        a.style("facing_interp_speed=1");
    }),
];
