//! Units against their reference page and known geometry.

mod cases;
mod counterflow;
mod field;
mod navmesh;
mod orders;
mod people;
mod properties;
