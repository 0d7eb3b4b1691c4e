//! The static geometry that bodies collide with.

mod query;
mod solid;

pub use query::Capsule;
pub(crate) use query::{Contact, sweep_against_capsule};
pub use solid::{Form, Solid};

use glam::DVec3;

#[derive(Clone, Debug)]
pub struct Triangle {
    /// In any winding: both sides are solid.
    pub corners: [DVec3; 3],
    /// An index into [`Level::solids`].
    pub solid: usize,
}

pub struct Level {
    solids: Vec<Solid>,
    triangles: Vec<Triangle>,
    tree: query::Tree,
}

impl Level {
    /// Triangles with no area, or with a corner that is missing or not finite, are left out.
    pub fn new(solids: Vec<Solid>) -> Self {
        let triangles: Vec<Triangle> = solids
            .iter()
            .enumerate()
            .flat_map(|(solid, each)| {
                let corners = each.form.triangles().into_iter();
                corners.map(move |corners| Triangle { corners, solid })
            })
            .filter(|Triangle { corners: [a, b, c], .. }| {
                let area = (b - a).cross(c - a).length() / 2.0;
                area.is_finite() && area > 1e-9
            })
            .collect();
        let tree = query::Tree::over(&triangles);
        Self { solids, triangles, tree }
    }

    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Level({} triangles)", self.triangles.len())
    }
}
