//! What a redirect or an answer means for the page that was asked for.

use super::login::Standing;
use super::recipe::Recipe;
use super::robots::{RobotFiles, Verdict};
use super::scope::{self, Cause, Scope, Skip};
use super::store::{Outcome, ReadPage};
use tabwire_protocol::commands::crawling::{Arrival, Seen, Turn};
use tabwire_protocol::{Error, Result, address, text::inline};
use url::Url;

/// What a visit found, before it is known whether the crawl is still logged in.
pub enum Finding {
    Sure(Outcome),
    /// A demand to sign in, in place of the page.
    Wall,
    Forbidden,
    /// A page that offers to sign in, and not to sign out.
    Anonymous(Box<ReadPage>),
}

pub const FORBIDDEN: u16 = 403;

/// `None` to follow it.
pub fn of_turn(turn: &Turn, asked: &Url, scope: &Scope, robots: &RobotFiles) -> Option<Finding> {
    let Some(url) = scope::parse(&turn.url) else {
        return Some(Finding::Sure(Outcome::failed(
            "it redirects to something that is not on the web",
        )));
    };
    let skipped = |skip: Skip| {
        let reason = format!("it redirects to {}, and {}", inline(url.as_str(), 200), skip.reason);
        Outcome::Skipped(Skip::new(Cause::Redirect, reason))
    };
    let refusal = if turn.is_form {
        Outcome::failed("it sends a form by itself")
    } else if turn.is_withheld {
        skipped(scope.judge_site(&url)?)
    } else if let Some(skip) = scope.judge_redirect(&url) {
        skipped(skip)
    } else {
        match robots.judge(&url) {
            Verdict::Allowed => return None,
            Verdict::Forbidden(skip) => skipped(skip),
            Verdict::Unreachable(_) | Verdict::Fetching | Verdict::Unknown => Outcome::Moved(url),
        }
    };
    Some(if turn.is_sign_in && !address::is_sign_in(asked) {
        Finding::Wall
    } else {
        Finding::Sure(refusal)
    })
}

pub fn of_arrival(arrival: Arrival, asked: &Url, recipe: &Recipe) -> Result<Finding> {
    Ok(match arrival {
        Arrival::Page(seen) => of_page(*seen, asked, recipe)?,
        Arrival::Other { status: 401, .. } => Finding::Wall,
        Arrival::Other { status: FORBIDDEN, .. } => Finding::Forbidden,
        Arrival::Other { status: 200..=203, media_type, .. } => {
            let kind =
                if media_type.is_empty() { "no type".to_owned() } else { inline(&media_type, 80) };
            Finding::Sure(Outcome::Skipped(Skip::new(
                Cause::File,
                format!("it is a file ({kind})"),
            )))
        }
        Arrival::Other { status, .. } => Finding::Sure(refused(status)),
        Arrival::Source(_) | Arrival::Stayed | Arrival::NeedsTab => {
            return Err(Error::internal("a visit brought no page"));
        }
    })
}

pub fn refused(status: u16) -> Outcome {
    Outcome::Failed { status: Some(status), reason: format!("HTTP {status}") }
}

fn of_page(mut seen: Seen, asked: &Url, recipe: &Recipe) -> Result<Finding> {
    let url = scope::parse(&seen.url).unwrap_or_else(|| asked.clone());
    let standing = Standing::of(&seen.overview, asked, &url);
    if standing == Standing::Wall {
        let own_page = Outcome::Skipped(Skip::new(Cause::SignIn, "it is a page for signing in"));
        return Ok(if address::is_sign_in(asked) {
            Finding::Sure(own_page)
        } else {
            Finding::Wall
        });
    }
    let rows = recipe.rows(&url, &mut seen)?;
    let page = Box::new(ReadPage {
        url,
        status: seen.status,
        title: seen.overview.title,
        is_signed_in: standing == Standing::SignedIn,
        links: seen.overview.links,
        rows,
        remark: (!seen.notes.is_empty()).then(|| seen.notes.join("; ")),
    });
    Ok(if standing == Standing::Anonymous {
        Finding::Anonymous(page)
    } else {
        Finding::Sure(Outcome::Read(page))
    })
}
