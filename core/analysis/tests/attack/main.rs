//! Attack steering, from scenario text to outcome and findings. Expected values come from
//! geometry and from the plugin's published defaults.

mod bad_input;
mod combo;
mod duel;
mod facing;
mod findings;
mod glide;
mod keep_distance;
mod make_room;
mod modes;
mod moving_target;
mod properties;
mod queries;
mod reach;
mod settings;
mod stick;
mod target;
#[path = "../support/values.rs"]
mod values;
mod warp;
mod what_if;
mod windows;
