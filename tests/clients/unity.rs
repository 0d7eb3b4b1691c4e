//! The unity client.
