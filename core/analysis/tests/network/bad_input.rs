//! Refusals name the key and the cause.

use crate::game::{Game, duel};

#[track_caller]
fn refused(game: Game, words: &[&str]) {
    let error = game.scenario().map(drop).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn a_link_that_cannot_be_is_refused() {
    for key in [
        "network.loss=1.5",
        "network.loss=-0.1",
        "network.round_trip_ms=-1",
        "network.jitter_ms=-5",
    ] {
        refused(duel().set(key), &[key.split('=').next().unwrap()]);
    }
    refused(duel().set("actor.hero.controlled_by=observer"), &["controlled_by", "owner"]);
}

#[test]
fn a_machine_setting_that_would_do_nothing_is_refused() {
    let steering = "style.default.steering=off";
    refused(
        duel().set(format!("machine.client.{steering}")),
        &["`client`", "server, owner and observer"],
    );
    refused(duel().offline().set(format!("machine.server.{steering}")), &["[network]"]);
    refused(
        duel().set("network.listen_server=true").set(format!("machine.owner.{steering}")),
        &["machine.server"],
    );
    refused(duel().set("machine.server.style.defualt.steering=off"), &["`style.default.steering`"]);
    refused(
        duel().set("machine.server.style.default.steering=sideways"),
        &["machine.server.style.default.steering"],
    );
    for fixed in [
        "actor.hero.position=[1,2,3]",
        "findings.max_correction=3",
        "actor.hero.controlled_by=server",
    ] {
        refused(duel().set(format!("machine.server.{fixed}")), &["can differ between machines"]);
    }
}
