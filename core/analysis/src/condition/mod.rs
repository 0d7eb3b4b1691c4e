//! Conditions that a user types.
