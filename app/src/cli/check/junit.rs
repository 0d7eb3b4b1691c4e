//! A JUnit report: a suite for each file, a case for each attempt, a failure for each finding.

use super::{Checked, print};
use footwork_analysis::words::one_line;
use footwork_analysis::{Attempt, Finding};
use footwork_sim::Settings;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;
use std::collections::HashMap;
use std::io::Result;

type Xml = Writer<Vec<u8>>;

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
        let message = format!("{symptom} ({cause}) at frame {frame}{unit}: {message}");
        cases[place].failures.push((symptom, message, print::fix(finding)));
    }
    cases
}

pub(super) fn report(checked: &[Checked]) -> Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    counted(&mut xml, "testsuites", "footwork check", checked)
        .write_inner_content(|xml| checked.iter().try_for_each(|each| suite(xml, each)))?;
    let mut bytes = xml.into_inner();
    bytes.push(b'\n');
    Ok(bytes)
}

fn suite(xml: &mut Xml, checked: &Checked) -> Result<()> {
    let Checked { file, results } = checked;
    let suite = counted(xml, "testsuite", file, std::slice::from_ref(checked));
    suite.write_inner_content(|xml| match results {
        Ok(results) => results.cases.iter().try_for_each(|each| case(xml, file, each)),
        Err(error) => {
            let case = element(xml, "testcase", &[("classname", file), ("name", "read the file")]);
            let error = error.to_string();
            case.write_inner_content(|xml| problem(xml, "error", "refused", &error, None)).map(drop)
        }
    })?;
    Ok(())
}

fn case(xml: &mut Xml, file: &str, TestCase { name, failures }: &TestCase) -> Result<()> {
    let case = element(xml, "testcase", &[("classname", file), ("name", name)]);
    if failures.is_empty() {
        return case.write_empty().map(drop);
    }
    case.write_inner_content(|xml| {
        let mut each = failures.iter();
        each.try_for_each(|(symptom, message, fix)| {
            problem(xml, "failure", symptom, message, fix.as_deref())
        })
    })?;
    Ok(())
}

fn problem(xml: &mut Xml, tag: &str, kind: &str, message: &str, fix: Option<&str>) -> Result<()> {
    let lines: Vec<_> = [message].into_iter().chain(fix).map(one_line).collect();
    element(xml, tag, &[("type", kind), ("message", message)])
        .write_text_content(BytesText::new(&lines.join("\n")))?;
    Ok(())
}

/// An element with the counts of the cases in `checked`: all, failed and refused.
fn counted<'a>(
    xml: &'a mut Xml,
    tag: &'a str,
    name: &str,
    checked: &[Checked],
) -> ElementWriter<'a, Vec<u8>> {
    let read = || checked.iter().filter_map(|each| each.results.as_ref().ok());
    let errors = checked.len() - read().count();
    let cases = read().flat_map(|all| all.cases.iter().map(|case| case.failures.len()));
    let (tests, failures) = (cases.clone().count() + errors, cases.filter(|&n| n > 0).count());
    let [tests, failures, errors] = [tests, failures, errors].map(|count| count.to_string());
    element(
        xml,
        tag,
        &[("name", name), ("tests", &tests), ("failures", &failures), ("errors", &errors)],
    )
}

/// XML has no escape for most control characters, so they are spelt out.
fn element<'a>(
    xml: &'a mut Xml,
    tag: &'a str,
    attributes: &[(&str, &str)],
) -> ElementWriter<'a, Vec<u8>> {
    attributes.iter().fold(xml.create_element(tag), |element, &(key, value)| {
        element.with_attribute((key, one_line(value).as_str()))
    })
}
