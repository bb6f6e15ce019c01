//! Text, dates, lists and sliders.

use super::index;
use crate::agent::{Agent, Control, Result, controls, need, number, read};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn text(a: &mut Agent) -> Result {
    let [text] = a.asked(r#""(.*)""#)?;
    a.answer(&text)
}

pub fn password(a: &mut Agent) -> Result {
    let [word] = a.asked(r#""(.*)""#)?;
    a.fill(&a.nth("textbox", 0)?, &word)?;
    a.answer(&word)
}

/// The page gives its reward and takes the focus away again, which tabwire reports as an error.
pub fn focus(a: &mut Agent) -> Result {
    a.on("focus", &a.nth("textbox", 0)?).map(drop)
}

pub fn copy(a: &mut Agent) -> Result {
    let (full, empty) = a.all("textbox").into_iter().partition(|b| b.rest.contains("): "));
    let first = |boxes: Vec<Control>| need(boxes.into_iter().next(), "both boxes");
    let (source, answer) = (first(full)?, first(empty)?);
    let value = a.run(&["get", "value", &source.id])?;
    a.fill(&answer, value.trim_end_matches('\n'))?;
    a.submit()
}

pub fn word_in_text(a: &mut Agent) -> Result {
    let pattern = if a.task.contains("first word") { r"\): (\w+)" } else { r"(\w+)\W*$" };
    let [word] = read(&a.nth("textbox", 0)?.rest, pattern)?;
    a.answer(&word)
}

pub fn from_table(a: &mut Agent) -> Result {
    let [key] = a.asked("value of (.*) into")?;
    let [value] = read(&a.page, &format!(r"- {key} \| (.*)"))?;
    a.answer(&value)
}

pub fn date(a: &mut Agent) -> Result {
    let [month, day, year] = a.asked(r"(\d+)/(\d+)/(\d+)")?;
    a.answer(&format!("{year}-{month}-{day}"))
}

pub fn time(a: &mut Agent) -> Result {
    let [hour, minute, half] = a.asked(r"(\d+):(\d+) ([AP])M")?;
    a.answer(&format!("{:02}:{minute}", number(&hour)? % 12 + if half == "P" { 12 } else { 0 }))
}

/// Opens the calendar of the page's read-only field, and picks the task's date in it.
pub fn pick_date(a: &mut Agent) -> Result {
    let [month, day] = a.asked(r"(\d+)/0?(\d+)/2016")?;
    let reply =
        a.on("click", &a.find("a date field", |field| field.rest.contains("[readonly]"))?)?;
    let [shown] = read(&reply, r"([A-Z]\w\w)\w* 2016$")?;
    let shown = need(MONTHS.iter().position(|name| *name == shown), "a month")?;
    let wanted = index(&month)?;
    for _ in 0..shown.abs_diff(wanted) {
        a.click("clickable", if wanted < shown { "Prev" } else { "Next" })?;
    }
    a.click("link", &day).map(drop)
}

pub fn choose_date(a: &mut Agent) -> Result {
    pick_date(a)?;
    a.submit()
}

pub fn choose_from_list(a: &mut Agent) -> Result {
    let [names] = a.asked("Select (.*) from the")?;
    let list = a.find("a list", |list| matches!(&*list.role, "combobox" | "listbox"))?;
    let names = if list.role == "listbox" { names.split(", ").collect() } else { vec![&*names] };
    a.run(&[vec!["select", &list.id], names].concat())?;
    a.submit()
}

pub fn autocomplete(a: &mut Agent) -> Result {
    let [start, end] = a.asked(r#"starts with "([^"]*)"(?: and ends with "([^"]*)")?"#)?;
    let reply = a.fill(&a.nth("textbox", 0)?, &start)?;
    let fits = |item: &Control| item.name.starts_with(&start) && item.name.ends_with(&end);
    let mut items = controls(&reply).into_iter().filter(|item| item.role == "clickable");
    a.on("click", &need(items.find(fits), "a suggestion")?)?;
    a.submit()
}

pub fn spinner(a: &mut Agent) -> Result {
    let [value] = a.asked(r"Select (\S+)")?;
    a.fill(&a.nth("spinbutton", 0)?, &value)?;
    a.submit()
}

fn slide(a: &mut Agent) -> Result {
    let ([wanted], [now]) = (a.asked(r"Select (\S+)")?, read(&a.page, r"^- (-?\d+)$")?);
    let steps = number(&wanted)? - number(&now)?;
    a.on("focus", &a.nth("clickable", 0)?)?;
    let keys =
        vec![if steps < 0 { "ArrowLeft" } else { "ArrowRight" }; steps.unsigned_abs() as usize];
    if keys.is_empty() { Ok(()) } else { a.run(&[vec!["press"], keys].concat()).map(drop) }
}

pub fn slider(a: &mut Agent) -> Result {
    slide(a)?;
    a.submit()
}

pub fn slider_and_box(a: &mut Agent) -> Result {
    let [place] = a.asked(r"(\d)\w\w checkbox")?;
    a.on("check", &a.nth("checkbox", index(&place)?)?)?;
    slider(a)
}

pub fn radio_and_text(a: &mut Agent) -> Result {
    let [radio, text, field] = a.asked(r#"(\d)\w\w radio.*"(.*)" into the (\d)"#)?;
    a.on("check", &a.nth("radio", index(&radio)?)?)?;
    a.fill(&a.nth("textbox", index(&field)?)?, &text)?;
    a.submit()
}
