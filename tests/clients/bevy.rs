//! The bevy client.
