//! Every setting of units changes some result.

use crate::scene::{Scene, corridor, scene};
use crate::values::other_values;
use footwork_analysis::words::typed;
use footwork_analysis::{Trial, attempts};
use footwork_session::{Scenario, key};
use footwork_sim::Section;

fn result(scenario: &Scenario) -> impl PartialEq + use<> {
    let session = scenario.run(None).unwrap();
    let units: Vec<_> = session
        .frames(0..=usize::MAX)
        .map(|frame| frame.map(|frame| (frame.crowd.units.clone(), frame.events.len())).unwrap())
        .collect();
    (units, Trial::new(&session, &attempts(&session)[0]).unwrap().recorded().is_sound())
}

#[test]
fn each_declared_setting_changes_some_result() {
    let blocks = "level.box = [{center=[0,0,150],size=[50,300,300],yaw=30},{center=[-100,0,220],size=[50,2400,40]}]";
    let scenes: [Scene; 3] = [
        scene(9.0, &format!("{blocks}\nunits.red = {{count=5,around=[-400,0,0]}}\nunits.blue = {{count=4,around=[400,100,0]}}\nunits.idle.positions=[[0,330,0],[90,330,0]]"))
            .send("red", [500.0, 0.0])
            .send("blue", [-500.0, 0.0]),
        corridor().set("seconds=14").set("crowd.patience=7"),
        scene(6.0, "units.red.positions = [[900,0,0],[0,0,0]]")
            .send("red.0", [1250.0, 0.0])
            .input(0.0, "actor='red'\nspawn=[-700,0,0]\ncount=9")
            .input(0.0, "actor='red'\nspawn=[0,0,0]")
            .input(1.0, "actor='red.1'\ngather=[0,200,0]\ndrop_off=[0,400,0]"),
    ];
    let scenes = scenes.map(|scene| (result(&scene.scenario().unwrap()), scene));
    let mut entries = scenes[2].1.scenario().unwrap().model.settings.entries();
    entries.retain(|entry| {
        matches!(entry.section, Section::Crowd | Section::Units(_))
            || entry.setting.key == "stuck_seconds"
    });
    assert!(entries.len() > 35);
    entries.retain(|entry| {
        !scenes.iter().any(|(before, scene)| {
            other_values(entry.setting).iter().any(|value| {
                let changed =
                    scene.clone().set(format!("{}={}", key::of_entry(entry), typed(value)));
                changed.scenario().is_ok_and(|scenario| result(&scenario) != *before)
            })
        })
    });
    assert!(
        entries.is_empty(),
        "no effect: {:?}",
        entries.iter().map(key::of_entry).collect::<Vec<_>>()
    );
}
