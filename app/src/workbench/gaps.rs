//! Damage that comes to light after a large recording has been opened.

use super::{Alert, Workbench};
use footwork_analysis::attempts;

impl Workbench {
    /// Names each new gap, and goes on without the attempts that it touches.
    pub(super) fn refresh_gaps(&mut self) {
        let (mut warnings, mut causes) = (Vec::new(), Vec::new());
        for open in &mut self.sessions {
            let gaps = open.session.gaps();
            if std::mem::replace(&mut open.known_gaps, gaps.len()) != gaps.len() {
                warnings.extend(gaps.iter().map(|gap| format!("{}: {gap}", open.session.name())));
                causes.extend(gaps.into_iter().map(|gap| gap.cause));
            }
        }
        if warnings.is_empty() {
            return;
        }
        // Whatever ran into a gap has reported it as an error of its own.
        let (shown, is_error) = match self.alert.take() {
            Some(Alert::Error(text)) => (text, true),
            Some(Alert::Warning(text)) => (text, false),
            None => Default::default(),
        };
        let others = shown.lines().filter(|line| !causes.iter().any(|cause| line.contains(cause)));
        let others: Vec<_> = others.map(String::from).collect();
        let alert = if is_error && !others.is_empty() { Alert::Error } else { Alert::Warning };
        self.alert = Some(alert([others, warnings].concat().join("\n")));
        self.attempts = attempts(&self.session);
        self.forget_study();
    }
}
