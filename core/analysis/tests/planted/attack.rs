//! Attacks that are sound by construction, at random placements, sizes, timings and tick rates.

use footwork_sim::math::facing;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) type Random = Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// On the spot, with an approach window.
    Glide,
    /// Root motion under a skew warp.
    Warp,
    /// A gap closer under Distance Only.
    Dash,
    /// Root motion that nothing steers, longer than the gap: only Keep Distance stops it.
    Lunge,
}

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    pub kind: Kind,
    pub tick_rate: u32,
    pub style: &'static str,
    pub radii: [f64; 2],
    pub yaw: f64,
    /// Of the enemy, from the facing.
    pub bearing: f64,
    pub gap: f64,
    pub stop_distance: f64,
    pub reach: f64,
    /// The steering window. The swing begins at `swing`, and lasts 0.2 s.
    pub start: f64,
    pub end: f64,
    pub swing: f64,
    pub root_motion: f64,
    /// The enemy's, away from the attacker and to the right.
    pub velocity: [f64; 2],
    pub inputs: String,
    pub sets: Vec<String>,
}

impl Attack {
    pub(crate) fn new(kind: Kind, random: &mut Random) -> Self {
        let (start, seconds) = (random.random_range(0.05..0.25), random.random_range(0.3..0.45));
        let stop_distance = random.random_range(60.0..150.0);
        // At most 1100 cm/s, and with the radii under the Max Approach Distance of 750.
        let way = random.random_range(150.0..330.0);
        Self {
            kind,
            tick_rate: random.random_range(30..=144),
            style: match kind {
                Kind::Glide | Kind::Warp => ["default", "freeflow"][random.random_range(0..2)],
                Kind::Dash => "over_shoulder",
                Kind::Lunge => "soulslike",
            },
            radii: [random.random_range(25.0..55.0), random.random_range(25.0..55.0)],
            yaw: random.random_range(-180.0..180.0),
            bearing: random.random_range(-1.0..1.0)
                * if matches!(kind, Kind::Glide | Kind::Warp) { 80.0 } else { 3.0 },
            gap: stop_distance + way,
            stop_distance,
            reach: stop_distance + random.random_range(10.0..40.0),
            start,
            end: start + seconds,
            swing: start + seconds,
            root_motion: match kind {
                Kind::Glide => 0.0,
                Kind::Warp | Kind::Dash => random.random_range(40.0..90.0),
                Kind::Lunge => way + random.random_range(60.0..200.0),
            },
            velocity: [0.0; 2],
            inputs: String::new(),
            sets: Vec::new(),
        }
    }

    /// Any kind, with the complications that a sound attack may have.
    pub(crate) fn sound(random: &mut Random) -> Self {
        let kind = [Kind::Glide, Kind::Glide, Kind::Warp, Kind::Dash, Kind::Lunge]
            [random.random_range(0..5)];
        let mut attack = Self::new(kind, random);
        match (kind, random.random_range(0..7)) {
            (_, 0) => attack.gap = random.random_range(5.0..attack.stop_distance),
            (_, 1) => attack.weapon(attack.stop_distance - 20.0),
            (Kind::Glide | Kind::Warp, 2) => attack.bearing = random.random_range(-180.0..180.0),
            (Kind::Glide | Kind::Warp, 3) => {
                attack.velocity = [0, 1].map(|_| random.random_range(-200.0..200.0))
            }
            (Kind::Glide, 4) => attack.fixed_speed(attack.way() / attack.seconds() * 1.2),
            (Kind::Glide, 5) => {
                attack.gap = attack.stop_distance + attack.way() * 0.8;
                attack.style("time_mapping_curve=ease_in_out");
            }
            _ => {}
        }
        attack
    }

    /// From where it starts to the stop distance.
    pub(crate) fn way(&self) -> f64 {
        self.gap - self.stop_distance
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.end - self.start
    }

    pub(crate) fn distance(&self) -> f64 {
        self.gap + self.radii[0] + self.radii[1]
    }

    pub(crate) fn set(&mut self, assignment: impl Into<String>) {
        self.sets.push(assignment.into());
    }

    pub(crate) fn style(&mut self, assignment: &str) {
        self.set(format!("style.{}.{assignment}", self.style));
    }

    pub(crate) fn window(&mut self, assignment: &str) {
        self.set(format!("montage.m.window.0.{assignment}"));
    }

    pub(crate) fn weapon(&mut self, stop_distance: f64) {
        self.set(format!("weapon.w.attack_stop_distance={stop_distance:?}"));
        self.set("actor.hero.weapon=w");
    }

    pub(crate) fn fixed_speed(&mut self, speed: f64) {
        self.style("speed_limit=fixed_speed");
        self.style(&format!("max_approach_speed={speed:?}"));
    }

    pub(crate) fn text(&self) -> String {
        let Self {
            tick_rate,
            style,
            radii: [hero, enemy],
            yaw,
            stop_distance,
            reach,
            start,
            end,
            swing,
            inputs,
            ..
        } = self;
        let toward = facing(yaw + self.bearing);
        let at = (toward * self.distance()).extend(0.0).to_array();
        let velocity = toward.rotate(self.velocity.into()).extend(0.0).to_array();
        let kind = ["approach", "skew_warp", "gap_closer_warp", "skew_warp"][self.kind as usize];
        let keys = match self.root_motion {
            0.0 => String::new(),
            travel => format!(
                "{{ at = {start:?}, offset = [0, 0, 0] }}, {{ at = {end:?}, offset = [{travel:?}, 0, 0] }}"
            ),
        };
        let swing_end = swing + 0.2;
        format!(
            "seconds = 2.1\ntick_rate = {tick_rate}\nstyle.{style}.stop_distance = {stop_distance:?}
            montage.m = {{ length = 2, root_motion = [{keys}], window = [
              {{ kind = '{kind}', start = {start:?}, end = {end:?} }},
              {{ kind = 'melee_trace', start = {swing:?}, end = {swing_end:?}, reach = {reach:?} }}] }}
            move.m.montage = 'm'
            actor.hero = {{ position = [0, 0, 0], yaw = {yaw:?}, radius = {hero:?}, style = '{style}' }}
            actor.enemy = {{ position = {at:?}, velocity = {velocity:?}, radius = {enemy:?}, team = 1 }}
            input = [{{ at = 0, actor = 'hero', attack = 'm' }}, {inputs}]"
        )
    }
}
