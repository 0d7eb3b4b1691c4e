//! Root motion from clips whose travel is known by construction, or from their raw numbers.

mod bvh;
mod gltf;
mod layers;

use footwork_session::{Overlay, Scenario};
use footwork_sim::montage::{RootKey, RootMotion};
use glam::DVec3;
use std::path::{Path, PathBuf};

const CAST: &str = "actor.hero.position = [0, 0, 0]\nmove.m.montage = 'm'\n";

#[derive(Debug)]
struct Read {
    keys: Vec<RootKey>,
    length: f64,
    warnings: String,
}

impl Read {
    fn of(scenario: &Scenario) -> Self {
        let montage = &scenario.model.settings.combat.montages["m"];
        let (keys, length) = (montage.root_motion.keys.clone(), montage.settings.length);
        Self { keys, length, warnings: scenario.warnings.join("\n") }
    }

    /// The offset and yaw at a time.
    fn at(&self, time: f64) -> (DVec3, f64) {
        let key = RootMotion { keys: self.keys.clone() }.at(time);
        (key.offset, key.yaw)
    }

    #[track_caller]
    fn assert_at(&self, time: f64, offset: [f64; 3], yaw: f64) {
        let found = self.at(time);
        assert!(found.0.distance(offset.into()) < 0.1 && (found.1 - yaw).abs() < 0.1, "{found:?}");
    }
}

/// Writes a scenario whose montage `m` has the keys `montage`, with one file beside it.
fn write(folder: &Path, (name, bytes): (&str, &[u8]), montage: &str) -> PathBuf {
    std::fs::write(folder.join(name), bytes).unwrap();
    let path = folder.join("scenario.toml");
    std::fs::write(&path, format!("{CAST}[montage.m]\n{montage}")).unwrap();
    path
}

fn read_path(path: &Path, overlays: &[Overlay]) -> Result<Read, String> {
    Scenario::read(path, overlays).map(|read| Read::of(&read)).map_err(|error| error.to_string())
}

fn read(name: &str, bytes: impl AsRef<[u8]>, montage: &str) -> Result<Read, String> {
    let folder = tempfile::tempdir().unwrap();
    read_path(&write(folder.path(), (name, bytes.as_ref()), montage), &[])
}

fn read_shared(clip: &str) -> Result<Read, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/clips");
    read("unused", "", &format!("clip = '{}'", folder.join(clip).display()))
}

#[track_caller]
fn assert_refused(result: Result<Read, String>, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(cause), "`{error}` lacks `{cause}`");
}
