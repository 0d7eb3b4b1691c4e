//! Finds the capsule under the pointer.

use glam::DVec3;

use super::camera::Ray;
use crate::draw::shape::{Geometry, Shape};

#[derive(Clone, Copy)]
pub(super) enum Owner {
    Actor(usize),
    Unit(usize),
}

/// Whose capsule the ray enters first. The level does not block it.
pub(super) fn nearest(ray: &Ray, shapes: &[Shape]) -> Option<Owner> {
    let mut hits = Vec::new();
    for shape in shapes {
        match shape.geometry {
            Geometry::Capsule { feet, radius, half_height } => {
                hits.extend(
                    enter_capsule(ray, feet, radius, half_height)
                        .zip(Some(Owner::Actor(shape.actor))),
                );
            }
            Geometry::Capsules { ref bodies, radius, half_height } => {
                hits.extend(bodies.iter().filter_map(|body| {
                    enter_capsule(ray, body.feet, radius, half_height)
                        .zip(body.unit.map(Owner::Unit))
                }));
            }
            _ => {}
        }
    }
    hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, owner)| owner)
}

fn enter_capsule(ray: &Ray, feet: DVec3, radius: f64, half_height: f64) -> Option<f64> {
    let origin = ray.origin - (feet + DVec3::Z * radius);
    let length = 2.0 * (half_height - radius).max(0.0);
    let side = enter_sphere(origin.with_z(0.0), ray.direction.with_z(0.0), radius)
        .filter(|t| (0.0..=length).contains(&(origin.z + ray.direction.z * t)));
    let bottom = enter_sphere(origin, ray.direction, radius);
    let top = enter_sphere(origin - DVec3::Z * length, ray.direction, radius);
    [side, bottom, top].into_iter().flatten().reduce(f64::min)
}

/// How many `direction`s from `origin` a sphere around zero begins.
fn enter_sphere(origin: DVec3, direction: DVec3, radius: f64) -> Option<f64> {
    let (a, b) = (direction.length_squared(), origin.dot(direction));
    let discriminant = b * b - a * (origin.length_squared() - radius * radius);
    let t = (-b - discriminant.sqrt()) / a;
    (t.is_finite() && t >= 0.0).then_some(t)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enter(origin: [f64; 3], direction: DVec3) -> Option<f64> {
        enter_capsule(&Ray { origin: origin.into(), direction }, DVec3::ZERO, 30.0, 90.0)
    }

    #[test]
    fn a_ray_enters_at_the_side_or_the_cap() {
        assert_eq!(enter([-100.0, 0.0, 90.0], DVec3::X), Some(70.0));
        assert_eq!(enter([0.0, 0.0, 500.0], DVec3::NEG_Z), Some(320.0));
    }

    #[test]
    fn a_ray_misses_past_the_shoulder_and_when_it_points_away() {
        assert_eq!(enter([-100.0, 25.0, 175.0], DVec3::X), None);
        assert_eq!(enter([-100.0, 0.0, 90.0], DVec3::NEG_X), None);
    }
}
