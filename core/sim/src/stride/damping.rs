//! A value that follows a target, and never passes it.

use super::{Damping, SpeedFunction};
use crate::checksum::encode_fields;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damped {
    pub value: f64,
    velocity: f64,
}

encode_fields!(Damped { value, velocity });

impl Damping {
    pub(super) fn spring(strength: f64) -> Self {
        Self { speed_function: SpeedFunction::Spring, speed_scale: strength, ..Self::default() }
    }
}

impl Damped {
    pub fn follow(&mut self, target: f64, damping: &Damping, dt: f64) -> f64 {
        let gap = target - self.value;
        let spring = |rate: f64| {
            // Critically damped, and integrated exactly.
            let (push, decay) = (self.velocity - rate * gap, libm::exp(-rate * dt));
            (gap + (push * dt - gap) * decay, (self.velocity - rate * push * dt) * decay)
        };
        let (step, velocity) = match damping.speed_function {
            SpeedFunction::NoDamping => (gap, 0.0),
            SpeedFunction::Constant => (damping.speed_scale.copysign(gap) * dt, 0.0),
            SpeedFunction::AsymmetricSpring if gap < 0.0 => spring(damping.speed_scale_falling),
            SpeedFunction::Spring | SpeedFunction::AsymmetricSpring => spring(damping.speed_scale),
        };
        let mut toward = step * gap.signum();
        self.velocity = velocity;
        if damping.limit_speed && damping.speed_function != SpeedFunction::NoDamping {
            let most = damping.max_speed.max(damping.min_speed);
            toward = toward.clamp(damping.min_speed * dt, most * dt);
            self.velocity = velocity.clamp(-most, most);
        }
        if toward >= gap.abs() {
            *self = Self { value: target, velocity: 0.0 };
        } else {
            self.value += toward * gap.signum();
        }
        self.value
    }
}
