//! Children that a test starts, and ends.
#![allow(dead_code, reason = "each test target uses its own share of these")]

use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// Ends its process, even if the test fails.
pub(crate) struct Running(pub Child);

impl Running {
    /// Such as `INT` or `TERM`.
    pub(crate) fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub(crate) fn exit_status(&mut self) -> Option<i32> {
        wait_for("it to end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    let mut tries = (0..).take_while(|_: &u64| start.elapsed().as_secs() < 120).map(|_| {
        std::thread::sleep(Duration::from_millis(5));
        found()
    });
    tries.find_map(|found| found).unwrap_or_else(|| panic!("waited in vain for {what}"))
}
