//! builds.
