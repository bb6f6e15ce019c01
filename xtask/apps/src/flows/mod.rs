//! Five apps, each with a long task that is kept as a flow.

mod dashboard;
mod editor;
mod forge;
mod mail;
mod wiki;

use crate::agent::{Agent, Cost};
use crate::servers::{PASSWORD, Servers, source};

/// An app that has been started.
pub struct Started {
    pub url: String,
    /// Panics unless the app's own data shows that the task was done.
    pub judge: Box<dyn Fn(&Servers)>,
}

type Start = fn(&mut Servers) -> Started;

/// By the names of their flows.
pub const APPS: [(&str, Start); 5] = [
    ("dokuwiki", wiki::start),
    ("optuna", dashboard::start),
    ("gitea", forge::start),
    ("roundcube", mail::start),
    ("node-red", editor::start),
];

/// Runs an app's flow as one call. Its cost is its commands and all their replies:
/// what an agent would have read, had it given them one by one.
pub fn run(agent: &Agent, name: &str, url: &str) -> Cost {
    let flow = source(&format!("flows/{name}.flow"));
    let words = ["run", &flow, "--verbose", "--var", &format!("site={url}"), "--timeout", "60s"];
    // A session of its own, since an app may ask before it lets its tab go elsewhere.
    let call =
        agent.tool.rig.call(words).env("APP_PASSWORD", PASSWORD).env("TABWIRE_SESSION", name);
    let replies = agent.reply(&words.join(" "), call.patience(std::time::Duration::from_secs(600)));
    let text = std::fs::read_to_string(flow).expect("the flow");
    let commands = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    Cost::of(agent.tool.rig, commands.count(), &replies)
}
