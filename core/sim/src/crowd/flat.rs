//! glam's lengths, bit for bit, on the processor's own square root. With its `libm` feature glam
//! calls a function for each, which a step would do dozens of times for every unit.

use glam::DVec2;

pub(super) trait Flat {
    /// As `length`.
    fn norm(self) -> f64;
    /// As `normalize_or`.
    fn unit_or(self, fallback: DVec2) -> DVec2;
    /// As `clamp_length_max`.
    fn at_most(self, length: f64) -> DVec2;
}

impl Flat for DVec2 {
    #[inline]
    fn norm(self) -> f64 {
        self.length_squared().sqrt()
    }

    #[inline]
    fn unit_or(self, fallback: DVec2) -> DVec2 {
        let scale = 1.0 / self.norm();
        if scale.is_finite() && scale > 0.0 { self * scale } else { fallback }
    }

    #[inline]
    fn at_most(self, length: f64) -> DVec2 {
        if self.length_squared() > length * length { length * (self / self.norm()) } else { self }
    }
}
