//! Tasks of several screens.

use super::fields::pick_date;
use super::index;
use crate::agent::{Agent, Control, Result, controls, matches, need, number, read};

/// A control that has no name, by the word that its caption begins with.
fn is_icon(control: &Control, word: &str) -> bool {
    control.name.is_empty() && control.rest.contains(&format!("({word}"))
}

/// The first icon of that kind after `text` in the latest snapshot.
fn icon_after(a: &Agent, text: &str, word: &str) -> Result<Control> {
    let (_, below) = need(a.page.rsplit_once(&a.task), "the task")?;
    let (_, after) = need(below.split_once(text), text)?;
    need(controls(after).into_iter().find(|icon| is_icon(icon, word)), word)
}

pub fn mail(a: &mut Agent) -> Result {
    let [sender] = a.asked(r"email by (\S+)")?;
    let row = format!("clickable \"{sender} ");
    if let Ok([icon]) = a.asked("click the (star|trash)") {
        return a.on("click", &icon_after(a, &row, &icon)?).map(drop);
    }
    a.on("click", &a.find(&row, |mail| mail.line.contains(&row))?)?;
    let (reply, text) = match a.asked(r#"with the text "(.*)""#) {
        Ok([text]) => (a.click("clickable", "Reply")?, text),
        Err(_) => (a.click("clickable", "Forward")?, a.asked::<1>(r"email to (\S+)\.")?.concat()),
    };
    a.fill(&need(controls(&reply).into_iter().find(|c| c.role == "textbox"), "a field")?, &text)?;
    a.on("click", &a.find("a send icon", |icon| is_icon(icon, "send"))?).map(drop)
}

pub fn social(a: &mut Agent) -> Result {
    let [user, action] = a.asked(r#"user (\S+), click on the "(.*)""#)?;
    let post = format!("{user} ");
    if let Ok(icon) = icon_after(a, &post, &action.to_lowercase()) {
        return a.on("click", &icon).map(drop);
    }
    a.on("click", &icon_after(a, &post, "more")?)?;
    a.on("click", &a.find(&action, |item| item.name.starts_with(&action))?).map(drop)
}

pub fn book_flight(a: &mut Agent) -> Result {
    let [best, from, to] = a.asked(r"the (\w+) one-way flight from: (.*) to: (.*) on ")?;
    for (field, place) in [("From:", from), ("To:", to)] {
        let reply = a.fill(&a.named("textbox", field)?, &place)?;
        let (code, city) = (format!("({place})"), format!("{place} ("));
        let fits =
            |c: &Control| c.name.contains(&code) || c.name.starts_with(&city) || c.name == place;
        a.on("click", &need(controls(&reply).into_iter().find(fits), "a suggestion")?)?;
    }
    pick_date(a)?;
    let reply = a.click("button", "Search")?;
    let pattern = r"(?s)(\d+)h (\d+)m.*?Book flight for \$(\d+). \[ref=(e\d+)";
    let mut flights = Vec::new();
    for [hours, minutes, price, id] in matches(&reply, pattern) {
        let length = 60 * number(&hours)? + number(&minutes)?;
        flights.push((if best == "cheapest" { number(&price)? } else { length }, id));
    }
    a.run(&["click", &need(flights.into_iter().min(), "a flight")?.1]).map(drop)
}

pub fn log_in(a: &mut Agent) -> Result {
    let texts: [String; 2] = a.asked(r#""(.*)" and the password "(.*)""#)?;
    let button = a.nth("button", 0)?;
    for (field, text) in a.all("textbox").iter().zip(&texts) {
        // A question may come up over the form as the field takes the focus.
        if a.on("click", field)?.contains("button \"Cancel\"") {
            a.click("button", "Cancel")?;
        }
        a.fill(field, text)?;
    }
    a.on("click", &button).map(drop)
}

pub fn movie_search(a: &mut Agent) -> Result {
    let [genre, director, year] = a.asked(r"for (.*) movies directed by (.*) from year (\d+)")?;
    for field in a.all("textbox") {
        let is = |word| field.line.contains(word);
        a.fill(
            &field,
            if is("Genre") {
                &genre
            } else if is("Director") {
                &director
            } else {
                &year
            },
        )?;
    }
    a.on("click", &need(controls(&a.page).pop(), "a button")?).map(drop)
}

pub fn guess(a: &mut Agent) -> Result {
    let (mut low, mut high) = (0, 9);
    while low <= high {
        let guess = (low + high) / 2;
        a.fill(&a.nth("spinbutton", 0)?, &guess.to_string())?;
        match read(&a.click("button", "Submit")?, &format!("(lower|higher) than {guess}")) {
            Ok([way]) if way == "lower" => high = guess - 1,
            Ok(_) => low = guess + 1,
            Err(_) => break,
        }
    }
    Ok(())
}

pub fn phone_book(a: &mut Agent) -> Result {
    let [person, detail] = a.asked(r"Find (\S+) .* their (\w+)")?;
    let mut shown = a.page.clone();
    while !shown.contains(&format!("heading \"{person}\"")) {
        shown = a.click("link", ">")?;
    }
    let place = ["phone", "email", "address"].iter().position(|name| *name == detail);
    let mut details = controls(&shown).into_iter().filter(|detail| detail.role == "clickable");
    a.on("click", &need(place.and_then(|place| details.nth(place)), &detail)?).map(drop)
}

pub fn search(a: &mut Agent) -> Result {
    let [words, place] = a.asked(r#"enter "([^"]*)".* the (\d+)\w\w search"#)?;
    let place = index(&place)?;
    a.fill(&a.nth("textbox", 0)?, &words)?;
    a.click("button", "Search")?;
    if place >= 3 {
        a.click("link", &(place / 3 + 1).to_string())?;
    }
    a.look()?;
    a.on("click", &a.nth("link", place % 3)?).map(drop)
}

pub fn terminal(a: &mut Agent) -> Result {
    let ending = a.asked(r"extension (\.\S+)").map(|[ending]| ending).ok();
    // The page gives its hidden field the focus after a moment.
    for _ in 0..10 {
        if a.all("textbox").is_empty() {
            a.run(&["wait", "100"])?;
            a.look()?;
        }
    }
    let listing = a.run(&["keyboard", "type", "ls\n"])?;
    let [files] = read(&listing, r"user\$ ls\n\+ (.*)")?;
    let fits = |file: &&str| ending.as_ref().map_or(!file.contains('.'), |end| file.ends_with(end));
    let file = need(files.split(' ').find(fits), "such a file")?;
    a.run(&["keyboard", "type", &format!("rm {file}\n")]).map(drop)
}
