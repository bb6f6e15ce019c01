//! `fetch` and `cdp`: the agent's own requests, to a site and to DevTools.

use super::{as_rejected, site_or_page};
use crate::context::Context;
use crate::failure::OrRefused;
use crate::{grants, profile};
use base64::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabwire_devtools::{mask, raw, routes};
use tabwire_protocol::commands::network::{Cdp, CdpResult, Fetch, Fetched};
use tabwire_protocol::{Code, Error, File, Handler, Header, Level, Result, text};

const MOST_BYTES: usize = 50 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    /// The browser would not make the request as it was given.
    Invalid(String),
    Dropped(String),
    Failed(String),
    TooLarge(u16),
    Answered(Answered),
}

#[derive(Deserialize)]
struct Answered {
    status: u16,
    url: String,
    headers: Vec<Header>,
    text: Option<String>,
    base64: Option<String>,
}

impl Handler<Fetch> for Context {
    async fn handle(&self, mut command: Fetch) -> Result<Fetched> {
        let tab = self.tab().await?;
        let url = site_or_page(&tab, None, "`tabwire open`")?.join(command.url.trim()).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::new(
                Code::Usage,
                "that is not an http or https URL",
                "Give one such as /api/orders.",
            )
        })?;
        grants::require_site(self, &url, Level::Act).await?;
        let typed = command.data.map(|data| {
            let mime = if routes::is_json(&data) {
                "application/json"
            } else {
                "application/x-www-form-urlencoded"
            };
            (mime.to_owned(), BASE64_STANDARD.encode(data))
        });
        let (mime, body) =
            typed.or(command.files.pop().map(|file| (file.mime, file.base64))).unzip();
        if let Some(mime) = mime.filter(|_| !command.headers.iter().any(|it| it.is("content-type")))
        {
            command.headers.push(Header::new("Content-Type", &mime)?);
        }
        let method =
            command.method.unwrap_or(if body.is_some() { "POST" } else { "GET" }.to_owned());
        let main = tab.main_frame();
        main.document().await?;
        self.commit();
        let request = json!({
            "url": url.as_str(), "method": method.to_uppercase(), "headers": command.headers, "body": body,
            "wantsText": command.output.is_none(), "mostBytes": MOST_BYTES, "millis": self.remaining().0 + 1_000,
        });
        let answered = match main.probe("fetchAsPage", [request]).await? {
            Outcome::Answered(answered) => answered,
            Outcome::Invalid(cause) => {
                return Err(Error::new(
                    Code::Usage,
                    text::inline(&cause, 300),
                    "Mend the request; it was not sent.",
                ));
            }
            Outcome::Dropped(name) => {
                let message = format!("a page cannot send its own {name} header");
                return Err(Error::new(
                    Code::Usage,
                    message,
                    "Leave it out; the request was not sent.",
                ));
            }
            Outcome::Failed(cause) => {
                let hint = "The server may still have acted on it. `tabwire console --tail 3` gives the cause, such as CORS.";
                let message = format!(
                    "the request got no answer that the page may read: {}",
                    text::inline(&cause, 200)
                );
                return Err(Error::new(Code::OutcomeUnknown, message, hint));
            }
            Outcome::TooLarge(status) => {
                let message = format!("the answer (HTTP {status}) is over {} MB", MOST_BYTES >> 20);
                return Err(Error::new(Code::TooLarge, message, "Use `tabwire download`."));
            }
        };
        let Answered { status, url, headers, text, base64 } = answered;
        if grants::is_hidden_site(&url) {
            let message = "the request was sent on to a site that the user has hidden";
            return Err(Error::new(
                Code::Denied,
                message,
                "Ask the user, who alone can change that.",
            ));
        }
        if status != 200 {
            self.note(format!("HTTP {status}"));
        }
        let header = |name| headers.iter().find(|it| it.is(name)).map_or("", |it| &it.value);
        match base64 {
            // An error page must not replace a good file.
            Some(_) if status >= 400 => self.note("nothing was saved"),
            Some(base64) => {
                let name = tabwire_model::download::name(header("content-disposition"), "", &url);
                self.attach_file(File { name, mime: header("content-type").to_owned(), base64 });
            }
            None => {}
        }
        if self.options.reveal {
            return Ok(Fetched { status, url, headers, body: text });
        }
        Ok(Fetched {
            status,
            url: mask::text(&url),
            headers: headers.iter().map(mask::header).collect(),
            body: text,
        })
    }
}

impl Handler<Cdp> for Context {
    async fn handle(&self, Cdp { method, params }: Cdp) -> Result<CdpResult> {
        let params: Map<_, _> =
            serde_json::from_str(params.as_deref().unwrap_or("{}")).map_err(|cause| {
                Error::new(
                    Code::Usage,
                    format!("the parameters are not a JSON object: {cause}"),
                    r#"Write them as '{"name": 1}'."#,
                )
            })?;
        let params = Value::Object(params);
        if let Some(reason) = raw::refusal(&method, &params, profile::is_managed().await) {
            let hint = "Use tabwire's own command for it, or a managed browser (--launch).";
            return Err(Error::new(
                Code::Denied,
                format!("{} is refused: {reason}", text::inline(&method, 80)),
                hint,
            ));
        }
        // A blank page that the extension navigates to takes on the extension's origin.
        let destination = params["url"].as_str().and_then(|url| url::Url::parse(url).ok());
        if method == "Page.navigate" && destination.is_some_and(|url| url.scheme() == "about") {
            let message = "Page.navigate to an about: page is refused";
            return Err(Error::new(Code::Denied, message, "Use `tabwire open`."));
        }
        let tab = self.tab().await?;
        if grants::frames_below(&tab, Level::Full)
            .iter()
            .any(|frame| grants::site_of(frame).is_some())
        {
            let message = "the page has a frame from a site that the user has not granted in full";
            return Err(Error::new(Code::Denied, message, "Use a managed browser (--launch)."));
        }
        self.commit();
        let result = tab.send_raw::<Value>(None, &method, &params).await;
        let is_refusal = matches!(result, Err(tabwire_chrome::Error::DevTools(_)));
        let result =
            result.or_refused(&format!("run {}", text::inline(&method, 80))).map_err(|error| {
                if is_refusal {
                    as_rejected(error, "Check the method and its parameters.")
                } else {
                    error
                }
            })?;
        serde_json::value::to_raw_value(&result).map(CdpResult).map_err(Error::internal)
    }
}
