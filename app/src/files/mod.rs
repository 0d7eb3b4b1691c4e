//! The user's files: opening them, what they are made from, and guarding them from being replaced.

pub(crate) mod bookmarks;
pub(crate) mod inputs;
pub(crate) mod json;
pub(crate) mod open;
pub(crate) mod output;
pub(crate) mod parquet;
pub(crate) mod playtests;
pub(crate) mod samples;
pub(crate) mod ticket;
