//! Findings about feet: on the mannequin, and on a game's own joints.

mod rigged;
#[path = "../support/tour.rs"]
mod tour;
mod traced;
#[allow(dead_code, reason = "the rules' own tests use the rest")]
mod walks;
