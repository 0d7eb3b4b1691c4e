//! Footwork's files: scenarios, meshes and recordings.
