//! The panels on a session that has units and no actors.

use super::*;
use crate::state::tests::orders::THERE_AND_BACK;
use crate::state::{AuditCommand, EditCommand};
use crate::ui::panels;

#[test]
fn a_row_of_units_is_explained_and_every_panel_draws_without_actors() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("walk.toml");
    std::fs::write(&file, THERE_AND_BACK).unwrap();
    let mut window = window(&file, [1600.0, 900.0]);
    click(&mut window, "red.0");
    window.get_by_label("It has no task");

    window
        .state_mut()
        .bench
        .apply(EditCommand::Set("units.red.speed".into(), Value::Number(180.0)));
    window.state_mut().bench.apply(AuditCommand::Toggle);
    for pane in [
        panels::proof::PANE,
        panels::actors::PANE,
        panels::reach::PANE,
        panels::sweep::PANE,
        panels::tune::PANE,
        panels::fit::PANE,
    ] {
        window.state_mut().bring_forward(pane);
        window.run_steps(2);
        window.state_mut().bench.wait_until_idle();
        window.run_steps(2);
    }
    window.get_by_label_contains("What-if: 1 of 1 arrived");
    assert_eq!(window.state().bench.notices.alert, None);
}
