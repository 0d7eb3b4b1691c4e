use crate::support::{DUEL, Scratch};
use footwork_session::{Changes, Scenario, changes_tree, key, with_changes};
use footwork_sim::setting::{Kind, Setting, Value};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::BTreeSet;

const MORE: &str = r#"
[weapon."long.sword"]
attack_stop_distance = 75

[montage.dash]
length = 1
root_motion = [{ at = 0.5, offset = [200.1, 0, 0] }]
window = [
  { kind = "skew_warp", start = 0.1, end = 0.5, stop_distance_override = 20 },
  { kind = "approach_or_move", start = 0.5, end = 0.9, time_mapping_curve_override = "linear" },
]
"#;

fn random_value(setting: &Setting, random: &mut impl Rng) -> Value {
    let (low, high) = setting.range.usual;
    let [a, b, c] = [(); 3].map(|()| random.random_range(0.05..0.95));
    let numbers = |all: &[f64]| Value::List(all.iter().copied().map(Value::Number).collect());
    match setting.kind {
        _ if setting.optional && a < 0.4 => Value::Unset,
        Kind::Flag => Value::Flag(b < 0.5),
        Kind::Number => Value::Number(low + b * (high - low)),
        Kind::Integer => Value::Number((b * 4.0).floor()),
        Kind::Integers => numbers(&[1.0, (b * 8.0).floor()]),
        Kind::Vector => numbers(&[a, -b, c]),
        Kind::Name => Value::Text(if b < 0.5 { "long.sword" } else { "a \"b\"\n勇" }.into()),
        Kind::Choice(all) => Value::Text(all[random.random_range(0..all.len())].key.into()),
        Kind::TimeCurve if b < 0.3 => Value::Text("ease_in_out".into()),
        Kind::TimeCurve => Value::List([[0.0; 2], [b, c], [1.0; 2]].map(|k| numbers(&k)).into()),
        Kind::AngleCurve => Value::List([[0.0, b], [c * 180.0, a]].map(|k| numbers(&k)).into()),
    }
}

#[test]
fn random_changes_of_every_kind_reload_to_the_same_bits() {
    let text = DUEL.to_string() + MORE;
    let scratch = Scratch::with("duel.toml", &text);
    scratch.run("run duel.toml -o duel.mcap").exits(0);
    let own = Scenario::parse("duel", &text, &[]).unwrap().model.settings;
    let mut kinds = BTreeSet::new();
    for seed in 0..6 {
        let (mut random, mut changes) = (Xoshiro256PlusPlus::seed_from_u64(seed), Changes::new());
        for entry in own.entries() {
            let (key, value) = (key::of_entry(&entry), random_value(entry.setting, &mut random));
            if random.random_bool(0.5) && value != entry.value {
                changes.insert(key.clone(), value.clone());
                if with_changes(&own, &changes).is_err() {
                    changes.remove(&key);
                } else if value == Value::Unset {
                    kinds.insert("Unset".to_string());
                } else {
                    kinds.insert(
                        format!("{:?}", entry.setting.kind).split('(').next().unwrap().into(),
                    );
                }
            }
        }
        scratch.write("changes.json", changes_tree(&changes).to_string());
        scratch.run("run duel.toml --params changes.json -o wanted.mcap").exits(0);
        let session = ["duel.toml", "duel.mcap"][seed as usize % 2];
        for how in ["toml", "json", "toml --changed", "json --changed"] {
            let line = format!("export {session} --params changes.json --format {how} -o out");
            scratch.run(&line).exits(0);
            let overlay = footwork_session::Overlay::read(&scratch.path("out")).unwrap();
            let again = Scenario::parse("duel", &text, &[overlay]).unwrap().model.settings;
            assert!(*again == with_changes(&own, &changes).unwrap(), "seed {seed}: {line}");
            scratch.run("run duel.toml --params out -o again.mcap").exits(0);
            scratch.run("diff wanted.mcap again.mcap").exits(0);
        }
    }
    assert_eq!(kinds.len(), 10, "{kinds:?}");
}

#[test]
fn changed_is_against_the_scenarios_own_settings() {
    let scratch =
        Scratch::with("duel.toml", DUEL.to_string() + "[style.default]\nlead_strength = 2");
    let export = "export duel.toml --changed --format json";
    let sets = "--set style.default.stop_distance=90 --set style.default.lead_strength=2";
    let ran = scratch.run(&format!("{export} {sets}")).exits(0);
    assert_eq!(ran.json(), serde_json::json!({ "style": { "default": { "stop_distance": 90 } } }));
    assert_eq!(ran.err, "");
    let ran = scratch.run(export).exits(0);
    assert!(ran.out == "{}\n" && ran.err.contains("nothing is changed"), "{ran:?}");
    assert!(scratch.run(&format!("{export} --set tick_rate=30")).err.contains("not settings"));
}

#[test]
fn an_empty_parameter_file_gets_a_warning() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.write("empty.toml", "");
    let ran = scratch.run("export duel.toml --params empty.toml").exits(0);
    assert_eq!(ran.err, "warning: empty.toml: holds no settings\n");
}
