//! The unreal client.
