//! Every setting of traversal changes some result.

use crate::course::{Course, FACE, Ran, hurdle, run_up, still};
use crate::values::other_values;
use footwork_analysis::words::typed;
use footwork_session::key;
use footwork_sim::Section;
use footwork_sim::traversal::Movement;

const ELSEWHERE: [&str; 5] =
    ["movement", "is_mover_character", "first_person", "near_miss", "max_warp_stretch"];

fn scenes() -> Vec<Course> {
    let near = |height| still().obstacle(height, 40.0, 300.0).set("actor.hero.position=[700,0,0]");
    let catch = |height| {
        still()
            .obstacle(height, 200.0, 300.0)
            .input(0.0, "stick = [1, 0]")
            .input(0.9, "jump = true")
    };
    let scenes = [
        hurdle().set("actor.hero.first_person=true").input(0.0, "aim = 40"),
        run_up().obstacle(100.0, 40.0, 69.0),
        hurdle().drop_at(FACE + 40.0, 80.0),
        hurdle().drop_at(FACE + 40.0, -70.0),
        run_up().obstacle(100.0, 80.0, 300.0).wall(FACE + 80.0),
        near(50.0).tap(0.1),
        near(100.0)
            .set("actor.hero.position=[740,0,0]")
            .set("actor.hero.yaw=100")
            .input(0.0, "cover = true")
            .tap(0.1),
        catch(250.0),
        still().obstacle(100.0, 40.0, 300.0).input(0.0, "stick = [1, 0]").tap(1.0),
        still()
            .block([900.0, 0.0, 310.0], [200.0, 300.0, 20.0], "traversable = true")
            .set("actor.hero.position=[740,0,0]")
            .input(0.0, "jump = true"),
        near(120.0)
            .set("actor.hero.position=[740,0,0]")
            .tap(0.1)
            .set("traversal.chooser.cmc=[{montage='hurdle_run'}]"),
        run_up().obstacle(270.0, 200.0, 300.0),
    ];
    scenes.map(|scene| scene.set("seconds=2.6").set("tick_rate=30")).into()
}

fn result(ran: &Ran) -> impl PartialEq + use<> {
    let motion: Vec<_> =
        ran.samples().iter().map(|sample| (sample.position, sample.yaw, sample.aim)).collect();
    (motion, ran.trial().recorded().is_sound())
}

/// A row's columns have their own test.
#[test]
fn each_declared_setting_changes_some_result() {
    let scenes: Vec<_> = scenes().into_iter().map(|scene| (result(&scene.run()), scene)).collect();
    let mut entries = hurdle().scenario().unwrap().model.settings.entries();
    entries.retain(|entry| match entry.section {
        Section::ChooserRow(Movement::Cmc, 2) => {
            ["phase", "latest_start"].contains(&entry.setting.key)
        }
        Section::Traversal => true,
        _ => ELSEWHERE.contains(&entry.setting.key),
    });
    assert!(entries.len() > 25);
    entries.retain(|entry| {
        !scenes.iter().any(|(before, scene)| {
            other_values(entry.setting).iter().any(|value| {
                let changed =
                    scene.clone().set(format!("{}={}", key::of_entry(entry), typed(value)));
                changed
                    .scenario()
                    .is_ok_and(|scenario| result(&Ran(scenario.run(None).unwrap())) != *before)
            })
        })
    });
    assert!(
        entries.is_empty(),
        "no effect: {:?}",
        entries.iter().map(key::of_entry).collect::<Vec<_>>()
    );
}
