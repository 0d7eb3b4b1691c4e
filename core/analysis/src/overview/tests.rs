use super::*;
use glam::DVec3;

/// Ten seconds of one actor at 60 frames a second.
fn overview(sample: impl Fn(usize, f64) -> Sample) -> Overview {
    let mut overview = Overview::default();
    for number in 0..600 {
        let time = number as f64 / 60.0;
        let actors = [sample(number, time)].into_iter().collect();
        overview.add(&Frame { number, time, actors, ..Frame::default() }, false);
    }
    overview
}

fn at(x: f64, z: f64) -> Sample {
    Sample { position: DVec3::new(x, 0.0, z), alive: true, ..Sample::default() }
}

#[test]
fn repeated_rows_and_a_teleport_leave_the_usual_speed_as_it_is() {
    for held in [1, 3] {
        let seen = overview(|number, _| {
            let x = (number - number % held) as f64 / 60.0 * 300.0;
            at(x + if number >= 300 { 9000.0 } else { 0.0 }, 0.0)
        });
        for end in seen.usual.speed.range().unwrap() {
            assert!((end / 300.0 - 1.0).abs() < 0.006, "{end}");
        }
        let breaks = seen.path(0).unwrap().points.iter().filter(|point| !point.follows);
        assert_eq!(Vec::from_iter(breaks.map(|point| point.frame)), [0, 300]);
        assert!((seen.path(0).unwrap().at(120).unwrap().x - 600.0).abs() <= 30.0);
    }
}

#[test]
fn ground_lies_under_floors_and_ramps_and_not_under_a_jump() {
    // It jumps a gap from 600 to 900 cm, and walks up a ramp from 1,500 cm on.
    let height = |x: f64| match x {
        600.0..900.0 => 490.0 * (x - 600.0) / 300.0 * (900.0 - x) / 300.0,
        1500.0.. => 0.3 * (x - 1500.0),
        _ => 0.0,
    };
    let ground = overview(|_, time| at(300.0 * time, height(300.0 * time))).ground;
    let middles: Vec<_> = ground.tiles().map(|tile| tile.iter().sum::<DVec3>() / 4.0).collect();
    assert!(middles.iter().all(|it| !(680.0..850.0).contains(&it.x)));
    for x in [100.0, 1200.0, 2500.0] {
        let under = middles.iter().find(|it| (it.x - x).abs() <= 25.0).unwrap();
        assert!((-20.0..=0.01).contains(&(under.z - height(under.x))), "{under}");
    }
    assert!(ground.triangles(50.0).flatten().all(|corner| corner.z < 50.0 + 45.0));
}

#[test]
fn a_state_is_one_stretch_over_skipped_rows() {
    let seen = overview(|number, time| {
        let state = Some(if number < 200 { "run" } else { "dash" }.into());
        Sample { absent: number % 2 == 1, state, ..at(time, 0.0) }
    });
    let stretches = seen.stretches(0, Label::State).iter().map(|it| (it.first, it.last, &*it.name));
    assert_eq!(Vec::from_iter(stretches), [(0, 198, "run"), (200, 598, "dash")]);
    assert_eq!(seen.stretch_at(0, Label::State, 301).unwrap().first, 200);
    assert!(seen.stretches(0, Label::Mode).is_empty());
}
