//! A JUnit report: a suite for each file, a case for each attempt, a failure for each finding.

use super::{Checked, print};
use footwork_analysis::words::one_line;
use footwork_analysis::{Attempt, Finding};
use footwork_session::Error;
use footwork_sim::Settings;
use quick_junit::{NonSuccessKind, Report, SerializeError, TestCaseStatus, TestRerun, TestSuite};
use std::collections::HashMap;

pub(super) struct TestCase {
    name: String,
    /// Each with its symptom, its message and its fix.
    failures: Vec<(&'static str, String, Option<String>)>,
}

/// One for each attempt, and then for each episode of bad movement.
pub(super) fn cases(
    attempts: &[Attempt],
    findings: &[Finding],
    settings: &Settings,
) -> Vec<TestCase> {
    let case = |Attempt { actor, label, start_frame, .. }: &Attempt| TestCase {
        name: format!("{}: {label} at frame {start_frame}", settings.actor_name(*actor)),
        failures: Vec::new(),
    };
    let mut cases: Vec<_> = attempts.iter().map(case).collect();
    let mut places: HashMap<_, _> = attempts.iter().zip(0..).collect();
    for finding @ Finding { symptom, cause, frame, message, attempt, .. } in findings {
        let place = *places.entry(attempt).or_insert_with(|| {
            cases.push(case(attempt));
            cases.len() - 1
        });
        // The case names an order's squad, and the failure its unit.
        let unit = finding.subject.as_ref().map_or(String::new(), |it| format!(", {}", it.name));
        let cause = finding.rule().unwrap_or(cause);
        let message = format!("{symptom} ({cause}) at frame {frame}{unit}: {message}");
        cases[place].failures.push((symptom, message, print::fix(finding)));
    }
    cases
}

/// Every text goes through `one_line`, which spells out the control characters that XML lacks.
pub(super) fn report(checked: &[Checked]) -> Result<Vec<u8>, SerializeError> {
    let mut report = Report::new("footwork check");
    for Checked { file, results } in checked {
        let file = one_line(file);
        let mut suite = TestSuite::new(&file);
        let mut add = |name: &str, status| {
            let mut case = quick_junit::TestCase::new(one_line(name), status);
            case.set_classname(&file);
            suite.add_test_case(case);
        };
        let refused = |error: &Error| {
            let message = one_line(&error.to_string());
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_type("refused").set_message(&message).set_description(&message);
            status
        };
        match results {
            Ok(results) => {
                results.cases.iter().for_each(|case| add(&case.name, case.status()));
                for error in &results.coverage.refused_rules {
                    add("check a saved rule", refused(error));
                }
            }
            Err(error) => add("read the file", refused(error)),
        }
        report.add_test_suite(suite);
    }
    to_xml(&report)
}

impl TestCase {
    fn status(&self) -> TestCaseStatus {
        let mut failures = self.failures.iter().map(|(symptom, message, fix)| {
            let lines: Vec<_> = [message].into_iter().chain(fix).map(|it| one_line(it)).collect();
            (symptom, one_line(message), lines.join("\n"))
        });
        let Some((symptom, message, text)) = failures.next() else {
            return TestCaseStatus::success();
        };
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(symptom).set_message(message).set_description(text);
        for (symptom, message, text) in failures {
            let mut further = TestRerun::new(NonSuccessKind::Failure);
            further.set_type(symptom).set_message(message).set_description(text);
            status.add_rerun(further);
        }
        status
    }
}

/// quick-junit gives a case one `failure`, so further findings go in as reruns and are renamed
/// here. No text can match, since its `<` is escaped.
fn to_xml(report: &Report) -> Result<Vec<u8>, SerializeError> {
    let xml = report.to_string()?.replace("<rerunFailure ", "<failure ");
    Ok(xml.replace("</rerunFailure>", "</failure>").into_bytes())
}

#[test]
fn each_finding_of_an_attempt_is_a_failure_of_its_one_case() {
    let failures = ["first", "</rerunFailure>"].map(|text| ("stuck", text.into(), None)).into();
    let status = TestCase { name: String::new(), failures }.status();
    let (mut report, mut suite) = (Report::new("report"), TestSuite::new("suite"));
    suite.add_test_case(quick_junit::TestCase::new("case", status));
    report.add_test_suite(suite);
    let text = String::from_utf8(to_xml(&report).unwrap()).unwrap();
    let xml = roxmltree::Document::parse(&text).unwrap();
    let failures = xml.descendants().filter(|node| node.has_tag_name("failure"));
    let texts: Vec<_> = failures.filter_map(|node| node.text()).collect();
    assert_eq!(texts, ["first", "</rerunFailure>"]);
    assert_eq!(xml.root_element().attribute("failures"), Some("1"));
}
