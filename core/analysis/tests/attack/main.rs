//! Attack steering, from scenario text to outcome and findings. Expected values come from
//! geometry and from the plugin's published defaults.

mod duel;
mod findings;
mod glide;
mod properties;
mod settings;
mod target;
mod what_if;
