//! A ray meets a surface wherever it has one, and nowhere else.

use footwork_sim::level::{Form, Level, Solid};
use glam::{DVec3, dvec3};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[test]
fn no_ray_slips_through_the_seam_of_a_mesh_however_it_is_wound() {
    let corners = [(-500.0, -500.0), (500.0, -500.0), (500.0, 500.0), (-500.0, 500.0)];
    let vertices = corners.map(|(x, y)| dvec3(x, y, 100.0));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for turns in 0..9 {
        let mut triangles = [[0, 1, 3], [2, 3, 1]];
        triangles[0].rotate_left(turns % 3);
        triangles[1].rotate_left(turns / 3);
        let form = Form::Mesh { vertices: vertices.into(), triangles: triangles.into() };
        let level = Level::new(vec![Solid { form, traversable: false }, Solid::floor(3000.0)]);
        let height = |x: f64, y: f64| {
            let from = dvec3(x, y, 146.0);
            level.first_hit(from, from - DVec3::Z * 191.3).unwrap().z
        };
        for _ in 0..500 {
            let x = random.random_range(-499.0..499.0);
            assert!((height(x, -x) - 100.0).abs() < 1e-9, "{triangles:?} at {x}");
            assert!(height(x, 500.001).abs() < 1e-9, "{triangles:?} beside {x}");
        }
    }
}
