//! A category pasted from Unreal's Details panel, and an Unreal text log.

use super::{SCENARIOS, choice, file, seed, trace};
use footwork_analysis::export::{Category, Export};
use footwork_session::trace::UnrealLog;
use footwork_session::{Overlay, Result, Scenario, decode_text};
use std::sync::LazyLock;

/// With this first byte, the rest is a log.
const LOG: usize = 255;

/// Before and after a change to each kind of value.
static SCENARIO: LazyLock<[Scenario; 2]> = LazyLock::new(|| {
    let changes = [
        "style.default.stop_distance=92.5",
        "style.default.steering=distance_only",
        "style.default.keep_distance=false",
        "style.default.time_mapping_curve=ease_in_out",
        "montage.slash.window.0.offset_direction=[0,1,0]",
    ];
    let changes = changes.map(|change| Overlay::assignment(change).unwrap());
    [&[][..], &changes].map(|changes| Scenario::parse("seed", SCENARIOS[1], changes).unwrap())
});

pub fn seeds() -> Vec<Vec<u8>> {
    let style = r#"{"Tagged":[["Fragments[0].DefaultStopDistance","150.000000"],["Steering","ESteering::TowardTarget"],
        ["bKeepDistance","True"],["TimeMappingCurve","None"],["Speed Limit","Fixed Speed"]]}"#;
    let window = r#"{"Tagged":[["OffsetDirection","(X=1.0,Y=0.0,Z=0.0)"],["StopDistanceOverride","-1.0"],
        ["MoveByOffset_3_0123456789ABCDEF0123456789ABCDEF","Off"],["WarpTargetName","\"Front\""]]}"#;
    let log = "[2026.01.31-12.00.01:234][  0]LogWorld: Bringing World /Game/A up for play\n\
        [2026.01.31-12.00.01:434][ 56]LogCombat: Warning: missed\n  by a hair\n";
    vec![seed(0, style), seed(1, window), seed(LOG, log)]
}

pub fn read(bytes: &[u8]) -> Result<()> {
    let (choice, bytes) = choice(bytes);
    if choice == LOG {
        let (_folder, path) = file("fuzz.log", bytes);
        let log = UnrealLog::read(&path)?;
        return log.lay_beside(&*trace::import(&trace::seeds()[0])?, 0.0, None).map(drop);
    }
    let category = Category::parse("pasted", &decode_text("pasted", bytes)?)?;
    let [before, after] = SCENARIO.each_ref().map(|scenario| &*scenario.model.settings);
    let export =
        Export { before, after, attempts: &[], trace: None, changed_only: choice % 2 == 1 };
    for owner in export.owners(&category).iter().take(2) {
        let pasted = export.paste(&category, Some(owner))?;
        Category::parse("given back", &pasted.text).unwrap();
    }
    Ok(())
}
