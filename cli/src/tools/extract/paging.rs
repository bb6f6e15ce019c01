//! `--next`: turns the pages.

use super::book::{Book, Loop, fingerprint};
use super::{Reader, Stop, waiting};
use crate::client::Client;
use crate::print;
use crate::rows::{Look, Row};
use std::time::Duration;
use tabwire_protocol::commands::inspecting::{Datum, Get, Gettable, Is, Question};
use tabwire_protocol::commands::pointer::Click;
use tabwire_protocol::text::inline;
use tabwire_protocol::{Result, Spot, Target};

const MOST_PAGES: u32 = 100;
/// How long a page that asks the network for nothing has to answer a click.
const TURNING: Duration = Duration::from_secs(3);
/// How long a pager may stay away or disabled, or placeholders stand for rows, with nothing loading.
const FINISHING: Duration = Duration::from_secs(1);

pub fn has_ref(target: &Target) -> bool {
    match target {
        Target::Ref(_) => true,
        Target::Nth { of, .. } => has_ref(of),
        Target::Within { outer, inner } => has_ref(outer) || has_ref(inner),
        _ => false,
    }
}

/// The rows of every page, and how many pages that was. Once a page has been turned, a failure
/// ends the reading and loses nothing.
pub fn follow(
    client: &mut Client,
    reader: &Reader<'_>,
    first: Look,
    next: &Target,
    max_pages: Option<u32>,
) -> Result<(Look, usize, Option<Stop>)> {
    let mut client = client.clone();
    // The agent sees none of these pages, so none may count as its last look.
    (client.globals.no_observe, client.globals.if_present) = (true, false);
    let mut pager = Pager { client, reader, next, max_pages, book: Book::default() };
    // A target that is malformed or ambiguous is a mistake to mend, and no end of the pages.
    pager.can_turn()?;
    let stop = pager.read_from(first).err();
    if stop.is_none() && pager.book.pages == 1 {
        print::note(&format!("{next} is absent or disabled, so there is only this page"));
    }
    let pages = pager.book.pages;
    Ok((pager.book.into_look(), pages, stop))
}

struct Pager<'a> {
    client: Client,
    reader: &'a Reader<'a>,
    next: &'a Target,
    max_pages: Option<u32>,
    book: Book,
}

impl Pager<'_> {
    fn read_from(&mut self, mut look: Look) -> Result<(), Stop> {
        loop {
            let (page, stop) = self.reader.whole(&mut self.client, look)?;
            let url = inline(&page.url, 200);
            self.book.add(page).map_err(|Loop| {
                Stop::expected(format!("the pages loop: {url} repeats rows already read"))
            })?;
            stop.map_or(Ok(()), Err)?;
            if !self.can_turn()? {
                return Ok(());
            }
            if self.book.rows() >= self.reader.most_rows() {
                return Err(self.reader.at_limit());
            }
            if self.book.pages >= self.max_pages.unwrap_or(MOST_PAGES) as usize {
                let why = format!("there are more after {url}, past the limit of --max-pages");
                return Err(Stop { why, is_failure: self.max_pages.is_none() });
            }
            look = self.turn()?;
        }
    }

    fn can_turn(&mut self) -> Result<bool> {
        is_usable(&mut self.client, self.next)
    }

    fn turn(&mut self) -> Result<Look, Stop> {
        let Self { client, reader: Reader { plan, .. }, next, .. } = self;
        let before = plan.look(client, None, None)?;
        client.call(Click::from(Spot::Target((*next).clone())))?;
        let again = |client: &mut Client| plan.look(client, None, Some(before.moment));
        let state = |look: &Look| {
            (fingerprint(&look.rows), look.rows.iter().map(|row| row.id).collect::<Vec<_>>())
        };
        // New rows count once they are the same twice, since a page may draw them in parts.
        let (old, mut last) = (state(&before), None);
        let has_turned = |_: &mut Client, look: &Look| {
            let now = state(look);
            let is_new = now != old && !look.rows.iter().all(Row::is_blank);
            Ok(last.replace(now.clone()) == Some(now) && is_new)
        };
        let look = again(client)?;
        let look = waiting::until(client, look, TURNING, again, has_turned)?;
        // The last page cannot be told from one that is not finished, except by waiting.
        let is_finished = |client: &mut Client, look: &Look| {
            let is_alike = |pair: &[Row]| pair[0].texts().eq(pair[1].texts());
            let are_all_alike = look.rows.len() > 1 && look.rows.windows(2).all(is_alike);
            Ok(look.rows.len() >= before.rows.len() && !are_all_alike && is_usable(client, next)?)
        };
        let mut look = if look.is_loading || is_finished(client, &look)? {
            look
        } else {
            waiting::until(client, look, FINISHING, again, is_finished)?;
            again(client)?
        };

        let url = inline(&look.url, 200);
        let is_same_place = look.url.trim_end_matches('#') == before.url.trim_end_matches('#');
        let is_unchanged = state(&look) == old;
        let is_empty = look.rows.iter().all(Row::is_blank);
        let refusal = look.status.filter(|status| *status >= 400 && look.status != before.status);
        if let Some(status) = refusal {
            return Err(Stop::failure(format!("{url} answered HTTP {status}")));
        } else if look.is_loading && (is_unchanged || is_empty) {
            return Err(Stop::failure("the next page did not come; try a longer --timeout"));
        } else if is_empty {
            return Err(Stop::failure(format!("the next page, {url}, has no rows")));
        } else if is_unchanged && is_same_place {
            return Err(Stop::expected(format!("clicking {next} changed no row")));
        }
        // The rows have come, so what is still under way is something else.
        look.is_loading &= look.rows[0].id.0 != before.rows.first().map_or(0, |row| row.id.0);
        Ok(look)
    }
}

/// A link cannot be disabled, so pagers mark it, or what holds it, with a class.
fn is_usable(client: &mut Client, next: &Target) -> Result<bool> {
    let mut is = |state, target| client.call(Is { state, target }).map(|verdict| verdict.value);
    let in_disabled = Target::Css(".disabled".to_owned()).holding(next.clone());
    if !is(Question::Visible, next.clone())?
        || !is(Question::Enabled, next.clone())?
        || is(Question::Visible, in_disabled)?
    {
        return Ok(false);
    }
    let attributes = client.call(Get { what: Gettable::Attrs { target: next.clone() } })?;
    let Datum::Named(attributes) = attributes.value else { return Ok(true) };
    let says_disabled = |class: &str| class.ends_with("disabled") && !class.contains(':');
    Ok(!attributes.get("class").is_some_and(|list| list.split_whitespace().any(says_disabled)))
}
