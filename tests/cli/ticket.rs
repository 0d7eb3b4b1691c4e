//! `ticket`.
