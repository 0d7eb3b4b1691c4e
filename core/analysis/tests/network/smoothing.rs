//! The mesh of a remote copy follows a correction, as in Unreal's Exponential mode.

use crate::game::{Game, HERO, duel};

/// The observer does not know the move's own stop distance, so it stops 80 short of the server.
fn corrected() -> Game {
    duel().set("move.slash.stop_distance=70")
}

fn offsets(game: Game) -> Vec<f64> {
    let observer = game.run().0.on("observer").unwrap();
    let each = observer.frames(0..=usize::MAX).map(|it| -it.unwrap().actors[HERO].mesh_offset.x);
    each.skip_while(|&offset| offset == 0.0).collect()
}

#[test]
fn at_rest_the_mesh_closes_a_third_of_the_way_in_each_frame() {
    // A 60th of a second, of half of 0.1 s.
    let all = offsets(corrected());
    for (offset, expected) in all.iter().zip([80.0 * 2.0 / 3.0, 80.0 * 4.0 / 9.0]) {
        assert!((offset - expected).abs() < 1e-6, "{all:?}");
    }
    assert_eq!(all.last(), Some(&0.0));
    let slow = offsets(corrected().set("network.smooth_location_time=1"));
    assert!((slow[0] - 80.0 * 29.0 / 30.0).abs() < 1e-6);
}

#[test]
fn a_large_correction_is_smoothed_in_part_or_not_at_all() {
    let partly = corrected().set("network.max_smooth_update_distance=30");
    assert!((offsets(partly.clone())[0] - 20.0).abs() < 1e-6);
    assert_eq!(offsets(partly.set("network.no_smooth_update_distance=79")), [0.0; 0]);
    assert_eq!(offsets(corrected().set("network.smoothing_mode=disabled")), [0.0; 0]);
}
