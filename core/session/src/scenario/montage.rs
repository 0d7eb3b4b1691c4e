//! Reads a `[montage.NAME]` table.

use crate::Result;
use crate::document::Table;
use footwork_sim::montage::{Montage, Section, Span, Window, WindowType};

pub(super) fn read(table: &Table) -> Result<Montage> {
    let mut montage = Montage::default();
    table.read(&mut [&mut montage.settings], &["section", "window"])?;
    table.require(&["length"])?;
    let length = montage.settings.length;
    if length == 0.0 {
        return Err(table.refuse("length", "must be more than 0"));
    }
    for table in table.list("section")? {
        let section = read_section(&table, length)?;
        if montage.sections.iter().any(|earlier| earlier.name == section.name) {
            return Err(table.refuse("name", format!("two sections are named `{}`", section.name)));
        }
        montage.sections.push(section);
    }
    for table in table.list("window")? {
        montage.windows.push(read_window(&table, length)?);
    }
    Ok(montage)
}

fn read_section(table: &Table, length: f64) -> Result<Section> {
    let mut span = Span::default();
    table.read(&mut [&mut span], &["name"])?;
    table.require(&["name"])?;
    check_span(table, "section", span, length)?;
    Ok(Section { name: table.text("name")?.unwrap_or_default().into(), span })
}

fn read_window(table: &Table, length: f64) -> Result<Window> {
    let kind =
        table.choice("kind", WindowType::CHOICES)?.and_then(|key| WindowType::from_key(&key));
    let kind = kind.ok_or_else(|| table.refuse("kind", "missing"))?;
    let mut window = Window::new(kind, Span::default());
    table.read(&mut window.groups_mut(), &["kind"])?;
    check_span(table, "window", window.span, length)?;
    Ok(window)
}

fn check_span(table: &Table, what: &str, Span { start, end }: Span, length: f64) -> Result<()> {
    table.require(&["start", "end"])?;
    let cause = if end < start {
        format!("the {what} ends at {end} s, before it starts at {start} s")
    } else if end == start {
        format!("the {what} ends as it starts, at {start} s")
    } else if end > length {
        format!("the {what} ends at {end} s, after the montage's length of {length} s")
    } else {
        return Ok(());
    };
    Err(table.refuse("end", cause))
}
