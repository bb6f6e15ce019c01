//! Buttons, tabs, menus and trees.

use crate::agent::{Agent, Control, Result, controls, need};

pub fn button(a: &mut Agent) -> Result {
    let [name] = a.asked(r#""(.*)""#)?;
    a.click("button", &name).map(drop)
}

pub fn boxes(a: &mut Agent) -> Result {
    let [names] = a.asked("Select (.*) and click")?;
    for name in names.split(", ").filter(|name| *name != "nothing") {
        a.on("check", &a.find(name, |found| found.name == name && found.role != "button")?)?;
    }
    a.submit()
}

pub fn collapsible(a: &mut Agent) -> Result {
    a.on("click", &a.nth("tab", 0)?)?;
    a.submit()
}

pub fn dialog(a: &mut Agent) -> Result {
    let [name] = a.asked(r#""(.*)""#)?;
    a.click("button", if name == "x" { "Close" } else { &name }).map(drop)
}

pub fn tab(a: &mut Agent) -> Result {
    let [name] = a.asked(r"(Tab #\d)")?;
    a.click("tab", &name).map(drop)
}

pub fn link_behind_a_tab(a: &mut Agent) -> Result {
    let [name] = a.asked(r#""(.*)""#)?;
    for tab in a.all("tab").iter().filter(|tab| !tab.rest.contains("[selected]")) {
        if a.named("clickable", &name).is_err() {
            a.on("click", tab)?;
        }
    }
    a.click("clickable", &name).map(drop)
}

pub fn menu(a: &mut Agent) -> Result {
    let [path] = a.asked("Select (.*)")?;
    let mut names = path.split('>').peekable();
    while let Some(name) = names.next() {
        let verb = if names.peek().is_some() { "hover" } else { "click" };
        a.on(verb, &a.named("menuitem", name)?)?;
    }
    Ok(())
}

/// A click on the wrong file ends the episode, so only what is shown to hold more is opened.
pub fn tree(a: &mut Agent) -> Result {
    let [name] = a.asked(r#""(.*)""#)?;
    let is_closed = |item: &Control| item.name.is_empty() && item.rest.contains("expandable");
    let mut closed: Vec<_> = controls(&a.page).into_iter().filter(is_closed).collect();
    while a.named("clickable", &name).is_err() {
        let reply = a.on("click", &need(closed.pop(), "a closed folder")?)?;
        closed
            .extend(controls(&reply).into_iter().filter(|c| c.line.contains("+ ") && is_closed(c)));
    }
    a.click("clickable", &name).map(drop)
}
