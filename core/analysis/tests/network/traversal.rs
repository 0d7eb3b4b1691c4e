//! Every traversal starts once on each machine.

use crate::game::{MACHINES, hurdles};

#[test]
fn a_remote_player_predicts_and_the_others_follow() {
    let offline = hurdles().offline().run().traversal_starts("owner");
    let played = hurdles().run();
    let after = |frames: usize| offline.iter().map(|start| start + frames).collect::<Vec<_>>();
    assert_eq!(offline.len(), 2);
    assert_eq!(
        MACHINES.map(|machine| played.traversal_starts(machine)),
        [after(3), after(0), after(6)]
    );
    assert!(played.corrections().is_empty() && played.end("server").x > 2340.0);
    played.ends_together();
}

#[test]
fn a_host_a_standalone_player_and_a_server_ai_start_it_once() {
    let standalone = hurdles().offline().run();
    assert_eq!(standalone.0.machines().len(), 1);
    let first = standalone.traversal_starts("owner");
    let later: Vec<_> = first.iter().map(|start| start + 3).collect();
    for (setting, owner) in
        [("network.listen_server=true", &first), ("actor.hero.controlled_by=server", &later)]
    {
        let played = hurdles().set(setting).run();
        assert_eq!(
            MACHINES.map(|machine| played.traversal_starts(machine)).each_ref(),
            [&first, owner, &later]
        );
        assert_eq!(played.end("server"), standalone.end("owner"));
        played.ends_together();
    }
}

#[test]
fn a_start_that_is_lost_is_sent_again_and_still_crosses_the_wall() {
    for played in hurdles().with_a_lost_start() {
        assert_eq!(MACHINES.map(|machine| played.traversal_starts(machine).len()), [2; 3]);
        assert!(played.end("server").x > 2340.0);
        played.ends_together();
    }
}

#[test]
fn under_total_loss_the_run_ends_and_the_server_has_never_moved() {
    let played = hurdles().set("network.loss=1").run();
    assert_eq!(MACHINES.map(|machine| played.traversal_starts(machine).len()), [0, 2, 0]);
    assert_eq!(played.end("server").x, 0.0);
}
