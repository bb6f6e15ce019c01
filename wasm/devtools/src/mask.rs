//! Masks what is named or shaped like a secret. Each function takes time in proportion to its
//! text, keeps the rest of it as it was, and copes with text that was cut short.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;
use tabwire_protocol::Header;

/// It needs no escaping in a URL, JSON or HTML.
pub const MASK: &str = "***";

/// How deep text is decoded that is encoded in other text.
const NESTING: u8 = 3;

/// These tell wherever they stand in a name, even run together with other words.
const TELLING_PARTS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "authorization",
    "credential",
    "cookie",
    "sessionid",
    "sessid",
    "sessionkey",
    "signature",
    "csrf",
    "xsrf",
    "jwt",
    "cardnumber",
    "ccnumber",
    "securitycode",
    "codeverifier",
    "verificationcode",
    "onetimecode",
    "samlresponse",
    "assertion",
];
const TELLING_WORDS: &[&str] =
    &["pass", "pwd", "auth", "session", "sid", "sig", "otp", "totp", "pin", "cvv", "cvc", "ssn"];
/// These tell in a URL or a form. In JSON they are everyday names.
const PARAMETER_WORDS: &[&str] = &["key", "code", "ticket"];
/// A name that ends in one of these says something about a secret, as `token_type` does.
const HARMLESS_ENDS: &[&str] =
    &["type", "url", "uri", "endpoint", "count", "length", "expires", "expiry", "at", "method"];

/// The words of a name in any casing, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in name.chars().take(200) {
        if after_lower && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let joined = words.concat();
    words.last().is_some_and(|last| !HARMLESS_ENDS.contains(&last.as_str()))
        && (TELLING_PARTS.iter().any(|part| joined.contains(part))
            || words.iter().any(|word| TELLING_WORDS.contains(&word.as_str())))
}

fn is_secret_parameter(name: &str) -> bool {
    let name = percent_decode_str(name).decode_utf8_lossy();
    is_secret_name(&name) || PARAMETER_WORDS.iter().any(|word| name.eq_ignore_ascii_case(word))
}

fn hide(value: &str) -> &'static str {
    if value.is_empty() { "" } else { MASK }
}

/// A value that is known by a name, as in storage or an object.
pub fn named(name: &str, value: &str) -> String {
    if is_secret_name(name) { hide(value).to_owned() } else { any(value) }
}

/// Text of no known type.
pub fn any(content: &str) -> String {
    any_within(content, NESTING)
}

fn any_within(content: &str, depth: u8) -> String {
    let rest = content.trim_start_matches([')', ']', '}', '\'', ',', '\u{feff}', ' ', '\n']);
    let is_json = rest.starts_with(['{', '[']) && rest.contains('"');
    match content.find("{\"") {
        _ if depth == 0 => text_within(content, depth),
        _ if is_json => json_within(content, depth),
        // As in a log's line: `Got {"token": …}`.
        Some(at) => {
            text_within(&(content[..at].to_owned() + &json_within(&content[at..], depth)), depth)
        }
        None => text_within(content, depth),
    }
}

/// A URL, a form, or prose that may hold them.
pub fn text(content: &str) -> String {
    text_within(content, NESTING)
}

fn text_within(content: &str, depth: u8) -> String {
    shapes(&parameters(&url_passwords(content), depth))
}

/// `name=value`.
fn parameters(content: &str, depth: u8) -> String {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-.[]%".contains(c);
    let ends_value = |c: char| c.is_whitespace() || "&#\"<>\\".contains(c);
    let (mut masked, mut rest) = (String::with_capacity(content.len()), content);
    while let Some((before, after)) = rest.split_once('=') {
        let name = &before[before.trim_end_matches(in_name).len()..];
        masked.extend([before, "="]);
        if let Some(tail) = after_quoted_secret(before, name, after) {
            masked.extend(["\"", MASK]);
            rest = tail;
            continue;
        }
        let is_secret = is_secret_parameter(name);
        // Any other value may be a URL with parameters of its own, which are read next.
        let end = after.find(|c| ends_value(c) || !is_secret && "?=".contains(c));
        let (value, tail) = after.split_at(end.unwrap_or(after.len()));
        rest = tail;
        if is_secret {
            masked += hide(value);
        } else if tail.starts_with('=') {
            rest = after;
        } else if depth > 0 && value.contains('%') {
            let decoded = percent_decode_str(value).decode_utf8_lossy();
            match any_within(&decoded, depth - 1) {
                inner if inner == decoded => masked += value,
                inner => masked.extend(utf8_percent_encode(&inner, NON_ALPHANUMERIC)),
            }
        } else {
            masked += value;
        }
    }
    masked + rest
}

/// What follows the value in `token="value"`. In `href="?token="`, or in JSON, the quote ends
/// something and begins no value.
fn after_quoted_secret<'a>(before: &str, name: &str, after: &'a str) -> Option<&'a str> {
    let value = after.strip_prefix('"').filter(|it| !it.starts_with(['"', ',', ':', '}', ']']))?;
    let stands_alone =
        before[..before.len() - name.len()].chars().last().is_none_or(char::is_whitespace);
    (stands_alone && is_secret_name(name)).then(|| &value[value.find('"').unwrap_or(value.len())..])
}

/// `scheme://user:password@host`.
fn url_passwords(content: &str) -> String {
    let mask = |(index, part): (usize, &str)| {
        let end = part.find(|c: char| c.is_whitespace() || "/?#\"\\".contains(c));
        let login = part[..end.unwrap_or(part.len())].rfind('@').map(|at| part.split_at(at));
        match login.and_then(|(login, host)| Some((login.split_once(':')?.0, host))) {
            Some((user, host)) if index > 0 => format!("{user}:{MASK}{host}"),
            _ => part.to_owned(),
        }
    };
    content.split("://").enumerate().map(mask).collect::<Vec<_>>().join("://")
}

/// JSON web tokens, and whatever follows `Bearer`.
fn shapes(content: &str) -> String {
    if !content.contains("eyJ") && !content.contains("Bearer ") {
        return content.to_owned();
    }
    let in_token = |c: char| c.is_ascii_alphanumeric() || "-_.~".contains(c);
    let (mut masked, mut rest) = (String::with_capacity(content.len()), content);
    while let Some(start) = rest.find(in_token) {
        masked += &rest[..start];
        rest = &rest[start..];
        let is_borne = masked.ends_with("Bearer ");
        let end = rest.find(|c| !(in_token(c) || is_borne && "+/=".contains(c)));
        let (word, tail) = rest.split_at(end.unwrap_or(rest.len()));
        match word.find("eyJ").filter(|at| word.len() - at > 20 && word[*at..].contains('.')) {
            _ if is_borne && word.len() >= 8 => masked += MASK,
            Some(at) => masked.extend([&word[..at], MASK]),
            None => masked += word,
        }
        rest = tail;
    }
    masked + rest
}

/// Works on the tokens alone, so it needs no valid document and does not recurse on its depth.
fn json_within(content: &str, depth: u8) -> String {
    let (mut masked, mut rest) = (String::with_capacity(content.len()), content);
    // How many open brackets are within a secret's value.
    let mut within_secret = 0_usize;
    // `{"name": "password", "value": …}` names its secret in another field.
    let (mut key, mut is_secret, mut is_labelled_secret) = ("", false, false);
    // Where the object's `value` was written, in case its name comes after it.
    let mut value_at = None;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest),
            '0'..='9' | '-' => rest
                .find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c))
                .unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, tail) = rest.split_at(length);
        rest = tail;
        let hides = is_secret || within_secret > 0;
        match first {
            '"' if tail.trim_start().starts_with(':') => {
                key = token.trim_matches('"');
                is_secret = is_secret_name(key) || is_labelled_secret && key == "value";
                masked += token;
                continue;
            }
            '"' if hides && token != "\"\"" => masked.extend(["\"", MASK, "\""]),
            '"' => {
                if matches!(key, "name" | "key") {
                    is_labelled_secret = is_secret_name(token);
                    if let Some(value) = value_at.take().filter(|_| is_labelled_secret) {
                        masked.replace_range(value, &format!("\"{MASK}\""));
                    }
                }
                let start = masked.len();
                masked += &json_string(token, depth);
                value_at = (key == "value").then_some(start..masked.len()).or(value_at);
            }
            // `max_tokens` is a count, but `pass` is no plural.
            '0'..='9' | '-'
                if (is_secret || hides && is_secret_name(key))
                    && (!key.ends_with('s') || key.ends_with("ss")) =>
            {
                masked.extend(["\"", MASK, "\""])
            }
            '0'..='9' | '-' if key == "value" => {
                value_at = Some(masked.len()..masked.len() + token.len());
                masked += token;
            }
            _ => masked += token,
        }
        match first {
            '{' | '[' => within_secret += usize::from(hides),
            '}' | ']' => {
                (within_secret, is_labelled_secret) = (within_secret.saturating_sub(1), false);
            }
            _ => {}
        }
        value_at = value_at.filter(|_| !"{}".contains(first));
        is_secret &= !"{[}],".contains(first);
    }
    masked
}

/// With its quotes; all the rest, if it never ends.
fn string_length(from_quote: &str) -> usize {
    let mut is_escaped = false;
    let end = from_quote.bytes().skip(1).position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(from_quote.len(), |end| end + 2)
}

fn json_string(token: &str, depth: u8) -> String {
    let whole = |token: &str| serde_json::from_str::<String>(token).ok();
    let Some(decoded) = whole(token).or_else(|| whole(&format!("{token}\""))) else {
        return text_within(token, depth - 1);
    };
    match any_within(&decoded, depth - 1) {
        inner if inner == decoded => token.to_owned(),
        inner => serde_json::Value::from(inner).to_string(),
    }
}

/// A request's or a response's body, given its `Content-Type`.
pub fn body(content_type: &str, content: &str) -> String {
    let is = |part: &str| content_type.to_ascii_lowercase().contains(part);
    if is("multipart/") {
        multipart(content)
    } else if is("html") {
        text(&markup(content))
    } else if is("javascript") || is("css") {
        // Code is full of `token=t.token`.
        shapes(content)
    } else if (is("json") || is("event-stream")) && content.contains('"') {
        // Without a quote it is something else, such as a form that was sent with the wrong type.
        shapes(&json_within(content, NESTING))
    } else {
        any(content)
    }
}

fn multipart(content: &str) -> String {
    let Some(boundary) = content.lines().next().filter(|line| line.starts_with("--")) else {
        return any(content);
    };
    let mask = |part: &str| {
        let Some((head, value)) = part.split_once("\r\n\r\n") else { return part.to_owned() };
        let name = head.split_once(" name=\"").and_then(|(_, rest)| rest.split('"').next());
        let value =
            if name.is_some_and(is_secret_parameter) { format!("{MASK}\r\n") } else { any(value) };
        format!("{head}\r\n\r\n{value}")
    };
    content.split(boundary).map(mask).collect::<Vec<_>>().join(boundary)
}

/// Hidden fields, `<meta>` tags, and the JSON that a page carries for its scripts.
fn markup(content: &str) -> String {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?i)<(?:input|meta)\s[^<>]*",
            r#"(?i)(\s(name|type|value|content)\s*=\s*)("[^"]*"?|'[^']*'?|\S+)"#,
            r#"("([\w-]+)"\s*:\s*")(?:[^"\\]|\\.)+"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let [tag, attribute, property] = &*PATTERNS;
    let holds = |found: &Captures| matches!(&*found[2].to_ascii_lowercase(), "value" | "content");
    let tags = tag.replace_all(content, |tag: &Captures| {
        let is_secret =
            attribute.captures_iter(&tag[0]).any(|a| !holds(&a) && is_secret_name(&a[3]));
        let mask = |found: &Captures| {
            if is_secret && holds(found) {
                format!("{}\"{MASK}\"", &found[1])
            } else {
                found[0].to_owned()
            }
        };
        attribute.replace_all(&tag[0], mask).into_owned()
    });
    let mask = |found: &Captures| {
        if is_secret_name(&found[2]) { format!("{}{MASK}", &found[1]) } else { found[0].to_owned() }
    };
    property.replace_all(&tags, mask).into_owned()
}

pub fn header(Header { name, value }: &Header) -> Header {
    let cookie = |pair: &str| match pair.split_once('=') {
        Some((name, value)) => format!("{name}={}", hide(value)),
        None => hide(pair).to_owned(),
    };
    let value = match &*name.to_ascii_lowercase() {
        "cookie" => value.split(';').map(cookie).collect::<Vec<_>>().join(";"),
        "set-cookie" => {
            let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
            cookie(pair) + attributes
        }
        "authorization" | "proxy-authorization" => match value.split_once(' ') {
            Some((scheme, _)) if scheme.len() < 20 => format!("{scheme} {MASK}"),
            _ => hide(value).to_owned(),
        },
        name if name.starts_with("access-control-") => value.clone(),
        name if name.ends_with("-key") => hide(value).to_owned(),
        name => named(name, value),
    };
    Header { name: name.clone(), value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    #[test]
    fn tells_a_secrets_name_from_others() {
        for name in [
            "accessToken",
            "X-CSRF-Token",
            "user[password]",
            "PHPSESSID",
            "api_key",
            "card-number",
            "PIN",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["author", "token_type", "passenger", "shipping", "key", "", "sessionExpiresAt"]
        {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn masks_the_secret_and_keeps_the_rest() {
        for (kind, content, masked) in [
            (
                "",
                "https://a:pw@x.example/?q=1&code=abc#id_token=x",
                "https://a:***@x.example/?q=1&code=***#id_token=***",
            ),
            ("", "/in?next=/home?token=a=b&x=%41", "/in?next=/home?token=***&x=%41"),
            (
                "",
                "sent Bearer abc/defgh= and eyJhbGciOiJIUzI1NiJ9.e30.sig",
                "sent Bearer *** and ***",
            ),
            (
                "json",
                r#"{"pin": 1234, "max_tokens": 5, "key": "a", "token": "cut sho"#,
                r#"{"pin": "***", "max_tokens": 5, "key": "a", "token": "***""#,
            ),
            (
                "json",
                r#"{"auth":{"a":["b"],"c":"d"},"e":"f"}"#,
                r#"{"auth":{"a":["***"],"c":"***"},"e":"f"}"#,
            ),
            (
                "json",
                r#"[{"name":"otp","value":"1"},{"value":"2"}]"#,
                r#"[{"name":"otp","value":"***"},{"value":"2"}]"#,
            ),
            (
                "text/html",
                r#"<input value='a b' name=csrf><input name=q value=c>"#,
                r#"<input value="***" name=csrf><input name=q value=c>"#,
            ),
            ("json", r#"{"value":123456,"name":"otp"}"#, r#"{"value":"***","name":"otp"}"#),
            ("", r#"Got {"token":"a"} from ?sid=b"#, r#"Got {"token":"***"} from ?sid=***"#),
            ("json", r#"{"pass": 1234}"#, r#"{"pass": "***"}"#),
            ("application/json", "user=ada&password=pw", "user=ada&password=***"),
            ("json", r#"{"otp":[1,2],"n":3}"#, r#"{"otp":["***","***"],"n":3}"#),
            (
                "json",
                r#"[{"value":"1","name":"otp"},{"value":"2"},{"name":"pin"}]"#,
                r#"[{"value":"***","name":"otp"},{"value":"2"},{"name":"pin"}]"#,
            ),
            (
                "text/event-stream",
                "data: \"a\"\ndata: Bearer abcdefgh",
                "data: \"a\"\ndata: Bearer ***",
            ),
            (
                "text/html",
                r#"<a data-csrf-token="a b" href="?token=" key="1">"#,
                r#"<a data-csrf-token="***" href="?token=" key="1">"#,
            ),
            ("text/javascript", "token=e.token", "token=e.token"),
        ] {
            assert_eq!(body(kind, content), masked);
        }
        for (line, masked) in [
            ("Cookie: a=1; b=2", "a=***; b=***"),
            ("Set-Cookie: a=1; Path=/", "a=***; Path=/"),
            ("Authorization: Basic YTpi", "Basic ***"),
            ("X-Api-Key: 1", "***"),
            ("Access-Control-Allow-Credentials: true", "true"),
        ] {
            assert_eq!(header(&line.parse().unwrap()).value, masked);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_way_of_sending_a_password_shows_it(secret in "Z[a-y \"\\\\&=é{:']{0,8}Z", other in "[a-c\"{\\[é]{0,5}") {
            let encode = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
            let object = json!({ "a": other, "user": { "password": secret }, "z": other }).to_string();
            let form = format!("a={}&password={}", encode(&other), encode(&secret));
            let part = format!("--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n{secret}\r\n--b--");
            for (kind, content) in [
                ("application/json", json!({ "payload": object }).to_string()),
                ("application/json", json!([format!("/in?{form}")]).to_string()),
                ("text/html", format!("<script>start({object})</script>")),
                ("multipart/form-data", part),
                ("", format!("data={}", encode(&object))),
                ("", format!("next={}", encode(&format!("/in?{form}")))),
                ("", form),
            ] {
                let masked = body(kind, &content);
                prop_assert!(!masked.contains('Z'), "{}", masked);
            }
            for (end, _) in object.char_indices() {
                prop_assert!(!super::any(&object[..end]).contains('Z'));
            }
            let masked: Value = serde_json::from_str(&super::any(&object)).unwrap();
            prop_assert_eq!(masked, json!({ "a": other, "user": { "password": MASK }, "z": other }));
        }

        #[test]
        fn text_with_no_secret_is_untouched(content in "[abé=&?%\"\\\\{}\\[\\]:, 1/-]{0,30}") {
            for kind in ["", "json", "html", "multipart/"] {
                prop_assert_eq!(&body(kind, &content), &content);
            }
        }
    }
}
