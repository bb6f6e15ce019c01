//! `get`.

use super::places;
use crate::context::Context;
use crate::failure::page_changed;
use crate::frame::{Element, Frame};
use crate::rendered::{self, Editing};
use crate::targets;
use crate::world::{Evaluated, as_page_changed};
use futures_util::future::try_join;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use tabwire_model::secrets::{self, Secrets};
use tabwire_protocol::commands::inspecting::{Datum, Get, Gettable, Got};
use tabwire_protocol::{Code, Error, Handler, Result, Target, text::inline};

/// What `get styles` prints unless it is told what to: a few of some 400.
const COMMON_STYLES: &str = "background-color background-image border border-radius box-shadow color \
    cursor display font-family font-size font-weight height line-height margin opacity overflow \
    padding position text-align visibility width z-index";

#[derive(Deserialize)]
pub struct DocumentFacts {
    title: String,
    pub mime: String,
}

#[derive(Deserialize)]
pub struct OwnFacts {
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
    secret: bool,
}

impl Handler<Get> for Context {
    async fn handle(&self, command: Get) -> Result<Got> {
        let one = async |target: &Target| targets::one(self, target).await;
        let value = match command.what {
            Gettable::Title => {
                let frame = self.tab().await?.main_frame();
                Datum::Text(frame.probe::<DocumentFacts>("documentFacts", ()).await?.title)
            }
            Gettable::Url => Datum::Text(self.tab().await?.main_frame().url()),
            Gettable::Count { target } => Datum::Count(targets::all(self, &target).await?.len()),
            Gettable::Text { target: None } => {
                Datum::Text(rendered::text(self, None, Editing::Keep).await?)
            }
            Gettable::Text { target: Some(target) } => Datum::Text(text(self, &target).await?),
            Gettable::Html { target, outer } => Datum::Text(markup(self, target, outer).await?),
            Gettable::Value { target } => {
                let held = value(self, &one(&target).await?).await?;
                Datum::Text(held.ok_or_else(|| {
                    let hint = "Use `tabwire get text`, or `tabwire get prop TARGET value`.";
                    Error::new(Code::WrongKind, format!("{target} is not a field"), hint)
                })?)
            }
            Gettable::Attrs { target } => {
                Datum::Named(own_facts(self, &one(&target).await?).await?.attributes)
            }
            Gettable::Attr { target, name } => Datum::Text(attribute(self, &target, &name).await?),
            Gettable::Prop { target, name } => property(self, &target, &name).await?,
            Gettable::Styles { target, names, all } => {
                styles(&one(&target).await?, &names, all).await?
            }
            Gettable::Box { target } => {
                Datum::Box(places::shown_box(&one(&target).await?, &target).await?)
            }
        };
        Ok(Got { value })
    }
}

/// What must be masked in `frame`: nothing under `--reveal`, whose grant is checked on the way in.
pub async fn secrets_in(cx: &Context, frame: &Frame) -> Result<Secrets> {
    if cx.options.reveal { Ok(Secrets::default()) } else { frame.probe("secretFields", ()).await }
}

async fn text(cx: &Context, target: &Target) -> Result<String> {
    let element = targets::one(cx, target).await?;
    let text = rendered::text(cx, Some(&element), Editing::Keep).await?;
    if !text.is_empty() {
        return Ok(text);
    }
    if !element.probe::<bool>("isShown", ()).await? {
        cx.note(format!(
            "{target} is hidden, so it shows no text; try `get prop TARGET textContent`"
        ));
        return Ok(text);
    }
    // The text that a field shows is its value.
    Ok(value(cx, &element).await?.unwrap_or_default())
}

async fn value(cx: &Context, element: &Element) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Held {
        value: Option<String>,
        secret: bool,
    }
    let Held { value, secret } = element.probe("heldValue", ()).await?;
    Ok(value.map(|value| if secret && !cx.options.reveal { secrets::mask(&value) } else { value }))
}

async fn markup(cx: &Context, target: Option<Target>, outer: bool) -> Result<String> {
    let (markup, secrets): (String, _) = match target {
        Some(target) => {
            let element = targets::one(cx, &target).await?;
            try_join(element.probe("markupOf", [outer]), secrets_in(cx, &element.frame)).await?
        }
        None => {
            let frame = cx.tab().await?.scope();
            try_join(frame.probe("documentMarkup", ()), secrets_in(cx, &frame)).await?
        }
    };
    Ok(secrets.mask_markup(&markup))
}

/// An element's tag and attributes, masked.
pub async fn own_facts(cx: &Context, element: &Element) -> Result<OwnFacts> {
    let (mut facts, secrets): (OwnFacts, _) =
        try_join(element.probe("ownFacts", ()), secrets_in(cx, &element.frame)).await?;
    for (name, value) in &mut facts.attributes {
        *value = secrets.mask_named(name, value, facts.secret);
    }
    Ok(facts)
}

async fn attribute(cx: &Context, target: &Target, name: &str) -> Result<String> {
    let attributes = own_facts(cx, &targets::one(cx, target).await?).await?.attributes;
    let found = attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.clone()).ok_or_else(|| {
        let hint = "Run `tabwire get attrs TARGET` to see those that it has.";
        Error::new(Code::NotFound, format!("{target} has no attribute {name:?}"), hint)
    })
}

/// Reads it in the page's own world, since a component's properties exist only there.
async fn property(cx: &Context, target: &Target, path: &str) -> Result<Datum> {
    // A path stops at another node or a window: through those it could reach a cookie, storage or
    // a secret field, none of which a `read` grant shows.
    const READER: &str = "function (path) {
        let value = this;
        for (const name of path) {
            value = value?.[name];
            if (value?.nodeType || value?.window) return { elsewhere: true };
        }
        return { value: typeof value === 'object' && typeof value?.length === 'number' ? [...value] : value };
    }";
    #[derive(Deserialize)]
    struct Read {
        #[serde(default)]
        elsewhere: bool,
        #[serde(flatten)]
        found: BTreeMap<String, Value>,
    }
    let element = targets::one(cx, target).await?;
    let frame = &element.frame;
    let world = frame.tab.state().frames.main_world(&frame.id).cloned().ok_or_else(page_changed)?;
    let object = frame.resolve_node(element.backend_node().await?, &world).await?;
    let names: Vec<_> = path.split('.').collect();
    let call = json!({ "objectId": object, "functionDeclaration": READER, "arguments": [{ "value": names }], "returnByValue": true, "silent": true });
    let read = frame.send::<Evaluated<Read>>("Runtime.callFunctionOn", call);
    frame.release(&world, &object);
    let hint =
        "Name a property that holds text, a number or plain data, or use `tabwire eval --on`.";
    let refuse = |code, why: &str| Error::new(code, format!("{path:?} of {target} {why}"), hint);
    let read = match read.await {
        Err(error)
            if error.code == Code::Browser
                && element.probe::<bool>("isShown", ()).await.is_ok() =>
        {
            return Err(refuse(Code::ScriptError, "is not plain data"));
        }
        read => read.map_err(as_page_changed)?,
    };
    if let Some(thrown) = read.exception_details {
        return Err(refuse(
            Code::ScriptError,
            &format!("threw {}", inline(thrown.headline(), 200)),
        ));
    }
    let mut read = read.result.value.ok_or_else(page_changed)?;
    if read.elsewhere {
        return Err(refuse(Code::WrongKind, "leads to another element or a window"));
    }
    let mut value =
        read.found.remove("value").ok_or_else(|| refuse(Code::NotFound, "is not defined"))?;
    let on_secret_field = element.probe::<OwnFacts>("ownFacts", ()).await?.secret;
    let secrets = secrets_in(cx, frame).await?;
    mask_json(&mut value, path, &|name, text| secrets.mask_named(name, text, on_secret_field));
    Ok(match value {
        Value::String(text) => Datum::Text(text),
        other => Datum::Json(other),
    })
}

fn mask_json(value: &mut Value, name: &str, mask: &impl Fn(&str, &str) -> String) {
    match value {
        Value::String(text) => *text = mask(name, text),
        Value::Number(number) => {
            let masked = mask(name, &number.to_string());
            if masked != number.to_string() {
                *value = masked.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask_json(item, name, mask)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, v)| mask_json(v, name, mask)),
        Value::Null | Value::Bool(_) => {}
    }
}

async fn styles(element: &Element, names: &[String], all: bool) -> Result<Datum> {
    let mut wanted: Vec<_> = names.iter().map(String::as_str).collect();
    if wanted.is_empty() {
        wanted.extend(COMMON_STYLES.split_whitespace());
    }
    let mut styles: BTreeMap<String, String> =
        element.probe("computedStyles", [(!all).then_some(wanted)]).await?;
    if let Some(unknown) = names.iter().find(|name| !styles.contains_key(*name)) {
        let hint = "Spell it as a style sheet does, such as background-color.";
        return Err(Error::new(Code::Usage, format!("{unknown:?} is not a CSS property"), hint));
    }
    Ok(match names {
        [name] => Datum::Text(styles.remove(name).unwrap_or_default()),
        _ => Datum::Named(styles),
    })
}
