//! Going to a page.

use crate::definition::command_group;
use crate::{Behaviour, Definition, Observation};
use clap::Args;
use serde::{Deserialize, Serialize};

command_group! { Navigation, "Go somewhere", [
    #[command(visible_alias = "goto", alias = "navigate")]
    Open,
    #[command(alias = "go-back")]
    Back,
    #[command(alias = "go-forward")]
    Forward,
    Reload,
    Pushstate,
]}

/// Open a URL in the session's tab, and show what is on screen
///
/// Returns when the page is usable, even if a resource never finishes. A network error or an HTTP
/// error status fails the command. Without a scheme, loopback hosts get http and others https.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Open {
    /// Where to go
    pub url: String,
}

impl Definition for Open {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] = &["tabwire open example.com", "tabwire open localhost:3000/orders"];
}

/// Go back one page in the tab's history
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Back {}

impl Definition for Back {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] = &["tabwire back"];
}

/// Go forward one page in the tab's history
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Forward {}

impl Definition for Forward {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] = &["tabwire forward"];
}

/// Load the page again
///
/// A page that answers a form is refused, unless --accept-dialog says to send the form again.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Reload {}

impl Definition for Reload {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::NAVIGATE;
    const EXAMPLES: &[&str] = &["tabwire reload"];
}

/// Change the URL without loading a page, as a single-page app's router does
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct Pushstate {
    /// A path, or a URL of the page's own origin
    pub url: String,
}

impl Definition for Pushstate {
    type Output = Observation;
    const BEHAVIOUR: Behaviour = Behaviour::ACT;
    const EXAMPLES: &[&str] = &["tabwire pushstate /orders/1041"];
}
