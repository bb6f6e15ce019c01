//! The steps that `flow save` and `flow record` write: what the agent did, and what the user does.

mod doing;
mod history;
mod names;
mod recording;
mod trace;
mod transcript;
mod writer;

pub use doing::Doing;
pub use history::History;
pub use recording::{on_event, on_report};
pub use trace::{Trace, entering, found};

use crate::grants;
use crate::session::Session;
use tabwire_protocol::commands::flows::{Deed, Standpoint};
use tabwire_protocol::phrase::{Part, Phrase};
use tabwire_protocol::word::Word;
use tabwire_protocol::{Level, Target};

/// Why a step cannot be written. It completes "left out: click, since …".
type Obstacle = &'static str;

/// The most text in one argument of a step.
const MOST_BYTES: usize = 16 << 10;

/// Writes a phrase as a step, or says in its place why it cannot be.
fn deed_of(phrase: &Phrase, mut write: impl FnMut(&Part) -> Result<Word, Obstacle>) -> Deed {
    let words = phrase.words(|part| match part {
        Part::Entered(text) | Part::Script(text) | Part::Plain(text) | Part::Address(text)
            if text.len() > MOST_BYTES =>
        {
            Err("its text is over 16 KB")
        }
        part => write(part),
    });
    match words {
        Ok(words) => Deed { words, ..Deed::default() },
        Err(obstacle) => left_out(phrase.verb, obstacle),
    }
}

fn left_out(verb: &str, obstacle: Obstacle) -> Deed {
    Deed { caveat: Some(format!("left out: {verb}, since {obstacle}")), ..Deed::default() }
}

/// What to say of a locator that was made for an element.
fn caveat_of(target: &Target) -> Option<String> {
    let caveat = "found by its position, since no text tells it from its twins";
    matches!(target, Target::Nth { .. }).then(|| caveat.to_owned())
}

/// The current tab's address, if the session may know it.
fn address(session: &Session) -> Option<String> {
    let frame = session.choose_tab(None).ok()?.main_frame();
    Some(frame.url()).filter(|url| !url.is_empty() && grants::holds(&frame, Level::Read))
}

/// Where the session stands, but for its page, whose address may yet have to be masked.
fn standpoint(session: &Session) -> Standpoint {
    let tab = session.choose_tab(None).ok().map(|tab| tab.id);
    Standpoint { tab, tabs_opened: session.tabs_opened(), ..Standpoint::default() }
}
