//! Units against their reference page and known geometry.

mod cases;
mod field;
mod navmesh;
mod orders;
mod properties;
