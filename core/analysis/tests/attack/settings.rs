//! Every declared setting changes some result.

use crate::duel::{Duel, Played, duel};
use crate::values::other_values;
use footwork_analysis::words::typed;
use footwork_session::key;
use footwork_sim::attack::AttackDecision;
use footwork_sim::montage::WindowType;
use footwork_sim::{Section, Settings};
use std::collections::BTreeMap;

/// It changes what is drawn and nothing else; the app's tests of the draw list cover it.
const VIEW_ONLY: &str = "debug_overlay_approach";
/// It changes the checklist's times; `tests/cli/assets.rs` covers it.
const EXPORT_ONLY: &str = "rate_scale";
/// They act on no attack of the model; `tests/traced` covers the first, and `tests/game` the others.
const TRACE_ONLY: [&str; 8] = [
    "missed_ledge",
    "farthest_seen",
    "max_model_error",
    "teleport_distance",
    "max_overlap",
    "jitter_distance",
    "pop_distance",
    "freeze_seconds",
];

/// The tests of traversal cover them, and its own tables.
const TRAVERSAL: [&str; 7] = [
    "movement",
    "is_mover_character",
    "first_person",
    "near_miss",
    "max_warp_stretch",
    "blend_out_notify",
    "ignore_z_axis",
];

/// `tests/network` and `tests/online` cover them.
const NETWORK: [&str; 2] = ["controlled_by", "max_correction"];

/// `tests/feet` covers them.
const FEET: [&str; 7] = [
    "contact_height",
    "max_foot_slide",
    "max_foot_depth",
    "max_foot_float",
    "max_knee_pop",
    "max_pelvis_pop",
    "max_broken_locks",
];

/// Situations in which different settings come into play, with a first window of one kind.
fn scenes(kind: WindowType) -> Vec<Duel> {
    let base = duel()
        .dummy_toward(50.0, 500.0)
        .sword(-1.0)
        .set("weapon.axe.attack_stop_distance=40")
        .set("actor.dummy.weapon=axe")
        .set("actor.bystander={position=[-2500,0,0],weapon='sword'}")
        .window(&format!("kind={}", kind.key()))
        .set("montage.slash.section=[{name='one',start=0,end=0.8},{name='two',start=0.8,end=1.2}]")
        .set("montage.other={length=0.5}")
        .set("move.other={montage='other',next='other'}")
        .set("move.slash.next=other");
    let walker = |keys| Duel::default().set("seconds=3").input(0.0, "hero", keys);
    let stick = base.clone().input(0.0, "hero", "stick = [0, -1]");
    let limited = base.clone().style("speed_limit=fixed_speed");
    let strafed = base.clone().set("actor.dummy.velocity=[300,0,0]");
    let mut scenes = vec![
        base.clone().input(0.2, "hero", "attack = 'slash'"),
        base.clone().dummy_at(100.0, 0.0).set("montage.slash.root_motion=[{at=1,offset=[200,0,0]}]"),
        base.clone().dummy_at(3000.0, 0.0),
        base.clone().dummy_toward(50.0, 100.0).style("steering=off"),
        base.clone().style("rotation_mode=camera").style("attack_facing=aim").input(0.0, "hero", "aim = -90"),
        stick.clone().style("block_movement_input=true"),
        strafed.clone().style("moving_target=committed"),
        duel().style("moving_target=committed").set("actor.dummy.velocity=[200,0,0]"),
        walker("stick = [0, 1]").input(1.0, "hero", "stick = [0, 0]"),
        walker("stick = [1, 0]\ngait = 'walk'"),
        walker("stick = [0, 1]\ngait = 'sprint'\njump = true"),
        walker("stick = [0, 1]").set("level.box=[{center=[0,300,15],size=[200,200,30]},{center=[0,600,200],size=[200,100,40]}]"),
        walker("stick = [0, 1]").set("locomotion.step_height=0").set("level.box=[{center=[0,300,2],size=[200,200,4]}]"),
        duel().input(1.25, "hero", "stick = [0, 1]"),
        base.clone().style("steering=off"),
        stick,
        limited,
        strafed,
    ];
    if kind == WindowType::Lunge {
        let laws = [
            "{travel='accelerate',braking=3000}",
            "{travel='fixed_distance',distance=600,contact='stop'}",
            "{travel='impulse',rate=3}",
            "{travel='impulse',decay='frame'}",
            "{speed=3000,homing=true,stopping_distance=100}",
        ];
        let moving = base.clone().dummy_at(300.0, 0.0).set("actor.dummy.velocity=[100,200,0]");
        scenes.extend(laws.map(|law| moving.clone().set(format!("montage.slash.window.0={law}"))));
    }
    if matches!(kind, WindowType::Approach | WindowType::ApproachOrMove) {
        scenes.push(base.window("move_by_offset=true"));
    }
    scenes
}

/// What a player or a build server would notice. A setting merely echoed in the log does not count.
fn result(played: &Played) -> impl PartialEq + use<> {
    let frames = played.frames();
    let samples = frames.iter().flat_map(|frame| frame.actors.iter());
    let motion: Vec<_> =
        samples.map(|s| (s.position, s.yaw, s.root_offset, s.movement_input)).collect();
    let hits = played.decisions().iter().filter(|d| matches!(d, AttackDecision::Hit(_))).count();
    (motion, hits, played.faults())
}

/// The same for every table of one kind: `Style`, `Move`, or a window's type.
fn kind_of(section: &Section, settings: &Settings) -> String {
    match section {
        Section::Window(name, index) => {
            settings.combat.montages[name].windows[*index].window_type().key().into()
        }
        other => format!("{other:?}").split('(').next().unwrap().into(),
    }
}

#[test]
fn each_declared_setting_changes_some_result() {
    let mut has_effect = BTreeMap::new();
    let kinds = WindowType::CHOICES.iter().filter_map(|choice| WindowType::from_key(choice.key));
    for scene in kinds.filter(|&kind| kind != WindowType::MeleeTrace).flat_map(scenes) {
        let played = scene.run();
        let (before, settings) = (result(&played), played.0.settings());
        for entry in settings.entries().iter().filter(|entry| {
            ![VIEW_ONLY, EXPORT_ONLY].contains(&entry.setting.key)
                && !TRACE_ONLY.contains(&entry.setting.key)
                && !NETWORK.contains(&entry.setting.key)
                && !FEET.contains(&entry.setting.key)
                && !TRAVERSAL.contains(&entry.setting.key)
                && !matches!(
                    entry.section,
                    Section::Traversal | Section::Crowd | Section::Stride | Section::StridePart(_)
                )
                && entry.setting.key != "stuck_seconds"
        }) {
            let seen = has_effect
                .entry((kind_of(&entry.section, &settings), entry.setting.key))
                .or_insert(false);
            *seen = *seen
                || other_values(entry.setting).iter().any(|value| {
                    let changed =
                        scene.clone().set(format!("{}={}", key::of_entry(entry), typed(value)));
                    changed.scenario().is_ok() && result(&changed.run()) != before
                });
        }
    }
    assert!(has_effect.len() > 100, "the walk found only {} settings", has_effect.len());
    has_effect.retain(|_, seen| !*seen);
    assert!(has_effect.is_empty(), "no effect: {:?}", has_effect.keys());
}
