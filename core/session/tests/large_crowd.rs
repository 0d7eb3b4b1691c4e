//! A crowd so large that its blocks are shorter than a second.

use footwork_session::Scenario;

#[test]
fn its_state_is_restored_in_the_last_frame_before_the_next_restart_state() {
    let text = "seconds = 10\ntick_rate = 30\nlevel.floor = 30000\nunits.red = { count = 6000, around = [0, 0, 0] }";
    let session = Scenario::parse("crowd.toml", text, &[]).unwrap().run(None).unwrap();
    let world = session.world_at(299).unwrap().unwrap();
    assert_eq!(Some(world.checksum()), session.frame(299).unwrap().checksum);
}
