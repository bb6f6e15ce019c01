//! What `set` and `network route` have asked for, and the DevTools calls that bring it about.

use crate::devices;
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use tabwire_protocol::commands::emulation::{Media, Set, Switch};
use tabwire_protocol::commands::network::Route;
use tabwire_protocol::{Code, Error, Header, Result, text};

pub type Call = (&'static str, Value);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    pub is_mobile: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position {
    latitude: f64,
    longitude: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    screen: Option<Screen>,
    user_agent: String,
    pub position: Option<Position>,
    is_offline: bool,
    media: Vec<Media>,
    timezone: String,
    locale: String,
    /// By origin.
    headers: BTreeMap<String, Vec<Header>>,
    logins: BTreeMap<String, Header>,
    /// Oldest first.
    pub routes: Vec<Route>,
}

fn usage(message: impl Into<String>, hint: &str) -> Error {
    Error::new(Code::Usage, message, hint)
}

impl Overrides {
    /// Takes in one `set`, and says what now holds. `origin` is for headers and credentials.
    pub fn set(&mut self, setting: Set, origin: &str) -> Result<String> {
        Ok(match setting {
            Set::Viewport { width, height, scale } => {
                if !(0.1..=10.0).contains(&scale) {
                    return Err(usage("the scale is not between 0.1 and 10", "Try 1, 2 or 3."));
                }
                self.screen = Some(Screen { width, height, scale, is_mobile: false });
                self.user_agent.clear();
                format!("viewport {width}x{height}, scale {scale}")
            }
            Set::Device { name } => {
                let (screen @ Screen { width, height, scale, .. }, agent) = devices::named(&name)?;
                (self.screen, self.user_agent) = (Some(screen), agent.to_owned());
                format!(
                    "viewport {width}x{height}, scale {scale}, touch; reload for the server to see its user agent"
                )
            }
            Set::Geo { latitude, longitude } => {
                if !(latitude.abs() <= 90.0 && longitude.abs() <= 180.0) {
                    let hint = "Give a latitude within ±90, then a longitude within ±180.";
                    return Err(usage("that is no place on Earth", hint));
                }
                self.position = Some(Position { latitude, longitude });
                format!("position {latitude}, {longitude}")
            }
            Set::Offline { switch } => {
                self.is_offline = switch == Switch::On;
                if self.is_offline { "offline" } else { "online" }.to_owned()
            }
            Set::Headers { json, .. } => {
                let headers = parse_headers(json.as_str())?;
                let done = format!("{} for {origin}", text::count(headers.len(), "header"));
                self.headers.insert(origin.to_owned(), headers);
                self.headers.retain(|_, headers| !headers.is_empty());
                done
            }
            Set::Credentials { user, password, .. } => {
                if user.contains(':') {
                    return Err(usage(
                        "a user name cannot hold a colon",
                        "Give the name, then the password.",
                    ));
                }
                let login = BASE64_STANDARD.encode(format!("{user}:{}", password.as_str()));
                self.logins.insert(
                    origin.to_owned(),
                    Header::new("Authorization", &format!("Basic {login}"))?,
                );
                format!("credentials for {origin}")
            }
            Set::Media { features } => {
                if features.contains(&Media::Dark) && features.contains(&Media::Light) {
                    return Err(usage("dark and light exclude each other", "Give one of them."));
                }
                self.media = features;
                format!("media {}", json!(self.media).to_string().replace(['[', ']', '"'], ""))
            }
            Set::Timezone { name } => {
                self.timezone = name.trim().to_owned();
                format!("time zone {}", text::inline(&name, 60))
            }
            Set::Locale { tag } => {
                self.locale = parse_locale(&tag)?;
                format!("locale {}", self.locale)
            }
            Set::Reset => {
                *self = Self { routes: std::mem::take(&mut self.routes), ..Self::default() };
                "reset".to_owned()
            }
        })
    }

    /// The same, in a viewport of another size.
    pub fn resized(&self, width: u32, height: u32) -> Self {
        // Chrome takes a scale of 0 for the screen's own.
        let plain = Screen { width, height, scale: 0.0, is_mobile: false };
        Self {
            screen: Some(Screen { width, height, ..self.screen.unwrap_or(plain) }),
            ..self.clone()
        }
    }

    /// The calls that take a target from `before` to this. A frame's screen is its page's.
    pub fn calls_since(&self, before: &Self, is_page: bool) -> Vec<Call> {
        let changed = self.calls(is_page).into_iter().zip(before.calls(is_page));
        let changed = changed.filter(|(now, before)| now != before).map(|(now, _)| now);
        // Chrome only checks a time zone's name when none is in force.
        let moves = self.timezone != before.timezone && !before.timezone.is_empty();
        let clearing =
            moves.then(|| ("Emulation.setTimezoneOverride", json!({ "timezoneId": "" })));
        clearing.into_iter().chain(changed).collect()
    }

    fn calls(&self, is_page: bool) -> [Call; 7] {
        let has = |feature| self.media.contains(&feature);
        let pick = |choices: &[(Media, &'static str)]| {
            choices.iter().find(|it| has(it.0)).map_or("", |it| it.1)
        };
        let features = json!([
            { "name": "prefers-color-scheme", "value": pick(&[(Media::Dark, "dark"), (Media::Light, "light")]) },
            { "name": "prefers-reduced-motion", "value": pick(&[(Media::ReducedMotion, "reduce")]) },
        ]);
        let screen = match self.screen.filter(|_| is_page) {
            Some(Screen { width, height, scale, is_mobile }) => (
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_mobile }),
            ),
            None => ("Emulation.clearDeviceMetricsOverride", json!({})),
        };
        let has_touch = self.screen.is_some_and(|screen| screen.is_mobile);
        let network = json!({ "offline": self.is_offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        [
            screen,
            (
                "Emulation.setTouchEmulationEnabled",
                json!({ "enabled": has_touch, "maxTouchPoints": 5 }),
            ),
            (
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": self.user_agent, "acceptLanguage": self.locale }),
            ),
            ("Emulation.setLocaleOverride", json!({ "locale": self.locale })),
            ("Emulation.setTimezoneOverride", json!({ "timezoneId": self.timezone })),
            (
                "Emulation.setEmulatedMedia",
                json!({ "media": pick(&[(Media::Print, "print")]), "features": features }),
            ),
            ("Network.emulateNetworkConditions", network),
        ]
    }

    /// The Fetch domain's patterns for the requests that a route or a header may concern.
    pub fn patterns(&self) -> Vec<String> {
        let origins =
            self.headers.keys().chain(self.logins.keys()).map(|origin| format!("{origin}/*"));
        let escape =
            |route: &Route| format!("*{}*", route.pattern.replace('\\', r"\\").replace('?', r"\?"));
        origins.chain(self.routes.iter().map(escape)).collect()
    }

    /// A request's headers with those added that are set for `origin`, if any are.
    pub fn headers_for(&self, origin: &str, mut headers: Vec<Header>) -> Option<Vec<Header>> {
        let added: Vec<_> =
            self.headers.get(origin).into_iter().flatten().chain(self.logins.get(origin)).collect();
        for header in &added {
            headers.retain(|other| !other.is(&header.name));
            headers.push((*header).clone());
        }
        (!added.is_empty()).then_some(headers)
    }
}

fn parse_headers(json: &str) -> Result<Vec<Header>> {
    let hint = r#"Write them as '{"Name": "value"}'."#;
    let fields: BTreeMap<String, Value> =
        serde_json::from_str(json).map_err(|_| usage("the headers are not a JSON object", hint))?;
    let header = |(name, value): (String, Value)| {
        let header = match value {
            Value::String(text) => Header::new(&name, &text),
            Value::Number(_) | Value::Bool(_) => Header::new(&name, &value.to_string()),
            _ => {
                Err(usage(format!("the value of {:?} is not text", text::shorten(&name, 60)), hint))
            }
        }?;
        let own = [
            "host",
            "cookie",
            "connection",
            "content-length",
            "transfer-encoding",
            "upgrade",
            "te",
            "trailer",
            "keep-alive",
        ];
        if own.iter().any(|name| header.is(name))
            || header.name.to_lowercase().starts_with("proxy-")
        {
            let hint = "Leave it out. For a cookie, use `tabwire cookies set`.";
            return Err(usage(format!("the browser sets {} itself", header.name), hint));
        }
        Ok(header)
    };
    fields.into_iter().map(header).collect()
}

fn parse_locale(typed: &str) -> Result<String> {
    let tag = typed.trim().replace('_', "-");
    let is_part = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let language = tag.split('-').next().unwrap_or_default();
    if tag.split('-').all(is_part) && (2..=3).contains(&language.len()) {
        return Ok(tag);
    }
    Err(usage(
        format!("{:?} is not a locale", text::shorten(typed, 60)),
        "Give a tag such as de-DE.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changed_is_sent_and_reset_undoes_it() {
        let mut set = Overrides::default();
        set.set(Set::Device { name: "iphone-15".into() }, "").unwrap();
        let methods =
            |calls: Vec<Call>| calls.into_iter().map(|call| call.0).collect::<Vec<_>>().join(" ");
        let in_frame = "Emulation.setTouchEmulationEnabled Emulation.setUserAgentOverride";
        assert_eq!(methods(set.calls_since(&Overrides::default(), false)), in_frame);
        let mut reset = set.clone();
        reset.set(Set::Reset, "").unwrap();
        assert_eq!(reset, Overrides::default());
        assert_eq!(
            methods(reset.calls_since(&set, true)),
            format!("Emulation.clearDeviceMetricsOverride {in_frame}")
        );
    }

    #[test]
    fn headers_go_to_their_origin_alone() {
        let mut set = Overrides::default();
        let headers = |json: &str| Set::Headers { json: json.to_owned().into(), origin: None };
        set.set(headers(r#"{"Accept": 1}"#), "https://a.example").unwrap();
        let sent = || vec!["accept: */*".parse().unwrap()];
        assert_eq!(
            set.headers_for("https://a.example", sent()),
            Some(vec!["Accept: 1".parse().unwrap()])
        );
        assert_eq!(set.headers_for("https://a.example:8443", sent()), None);
        for bad in ["[]", r#"{"A": "1\r\nB: 2"}"#, r#"{"Host": "b.example"}"#, r#"{"A": null}"#] {
            assert!(set.set(headers(bad), "https://a.example").is_err(), "{bad}");
        }
    }
}
