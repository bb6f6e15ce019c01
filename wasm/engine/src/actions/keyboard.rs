//! Key events, and `press`, `keydown` and `keyup`.

use super::{despite_its_effect, perform};
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use crate::tab::{Mark, Tab};
use crate::{grants, profile};
use futures_util::future::try_join_all;
use serde_json::json;
use std::rc::Rc;
use tabwire_chrome::Ignored;
use tabwire_protocol::commands::fields::{Keydown, Keyup, Press};
use tabwire_protocol::keys::{Chord, Key, Modifiers};
use tabwire_protocol::{Code, Error, Handler, Level, Observation, Result};

/// Each method sends its events at once, so several can travel together.
pub struct Keys {
    tab: Rc<Tab>,
    since: Mark,
}

impl Keys {
    /// Keys that are meant for the page that `tab` shows now.
    pub fn of(tab: &Rc<Tab>) -> Self {
        Self { tab: tab.clone(), since: tab.state().loading.mark() }
    }

    /// Why further keys would not reach that page, if they would not.
    pub fn interruption(&self) -> Option<String> {
        let unusable = self.tab.check_usable().err().map(|error| error.message);
        let loading = &self.tab.state().loading;
        let has_left =
            loading.is_leaving_since(self.since) || loading.has_new_document_since(self.since);
        unusable.or_else(|| has_left.then(|| "the tab went on to another page".to_owned()))
    }

    pub fn down(&self, key: &Key) -> impl Future<Output = Result<Ignored>> + use<> {
        self.tab_modifiers(|held| held.with(key.modifier()));
        self.send(key, true)
    }

    pub fn up(&self, key: &Key) -> impl Future<Output = Result<Ignored>> + use<> {
        self.tab_modifiers(|held| held.without(key.modifier()));
        self.send(key, false)
    }

    fn tab_modifiers(&self, change: impl FnOnce(Modifiers) -> Modifiers) {
        self.tab.update(|state| state.devices.modifiers = change(state.devices.modifiers));
    }

    fn send(&self, key: &Key, is_down: bool) -> impl Future<Output = Result<Ignored>> + use<> {
        let held = self.tab.state().devices.modifiers;
        let key = key.under(held);
        let kind = match (is_down, key.text.is_empty()) {
            (false, _) => "keyUp",
            (true, true) => "rawKeyDown",
            (true, false) => "keyDown",
        };
        let command = key.mac_command(held).filter(|_| is_down && profile::is_mac());
        let event = json!({
            "type": kind,
            "key": key.key,
            "code": key.code,
            "windowsVirtualKeyCode": key.key_code,
            "text": if is_down { &key.text } else { "" },
            "modifiers": if key.shifted { held.with(Modifiers::SHIFT) } else { held }.0,
            "location": u8::from(key.modifier() != Modifiers::NONE),
            "commands": command.as_slice(),
        });
        self.tab.send_input("Input.dispatchKeyEvent", event)
    }

    pub async fn press(&self, chord: &Chord) -> Result<()> {
        let held = self.tab.state().devices.modifiers;
        let modifiers = chord.modifiers.on_system(profile::is_mac()).without(held).keys();
        let downs: Vec<_> =
            modifiers.iter().chain([&chord.key]).map(|key| self.down(key)).collect();
        let ups: Vec<_> = [&chord.key]
            .into_iter()
            .chain(modifiers.iter().rev())
            .map(|key| self.up(key))
            .collect();
        try_join_all(downs).await?;
        try_join_all(ups).await.map(drop)
    }

    /// Presses a chord that is written in this program.
    pub async fn tap(&self, chord: &str) -> Result<()> {
        self.press(&chord.parse()?).await
    }

    pub async fn type_character(&self, character: char) -> Result<()> {
        let key = Key::typing(character);
        if key.code.is_empty() || character == '\t' {
            // No key makes it, so it comes as from an input method: between a key's down and up.
            // A real Tab would leave the field.
            let silent = Key {
                key: character.into(),
                code: String::new(),
                key_code: 229,
                text: String::new(),
                ..key
            };
            self.down(&silent).await?;
            self.insert(&silent.key).await?;
            return self.up(&silent).await.map(drop);
        }
        self.press(&Chord { modifiers: Modifiers::NONE, key }).await
    }

    pub async fn insert(&self, text: &str) -> Result<()> {
        self.tab.send_input("Input.insertText", json!({ "text": text })).await.map(drop)
    }

    /// A key that enters nothing and moves nothing, for pages that only react to keys.
    pub async fn nudge(&self) -> Result<()> {
        let key = Key { key: "Unidentified".into(), ..Key::typing('\0') };
        self.press(&Chord { modifiers: Modifiers::NONE, key: Key { text: String::new(), ..key } })
            .await
    }
}

/// The element that keys would go to, in whichever frame has the focus, once the session may act
/// there.
pub async fn focused(cx: &Context) -> Result<Option<Element>> {
    let mut frame = cx.tab().await?.main_frame();
    loop {
        let Some(number) = frame.probe("focusedNumber", ()).await? else { return Ok(None) };
        let element = frame.element(number).await?;
        let Some(inner) = element.content_frame().await? else { return Ok(Some(element)) };
        grants::require(cx, &inner, Level::Act).await?;
        frame = inner;
    }
}

async fn ready_for_keys(cx: &Context, watch: &Watch<'_>) -> Result<Keys> {
    if let Some(element) = focused(cx).await? {
        watch.look_at(&element.frame, Some(&element)).await?;
    }
    cx.commit();
    Ok(Keys::of(&cx.chosen_tab()?))
}

/// The error for keys of which only those in `done` were sent.
pub fn stopped(done: &str, cause: &str) -> Error {
    let hint = "See how the page stands with `tabwire snapshot` before you send the rest.";
    Error::new(Code::Rejected, format!("{done}, and stopped: {cause}"), hint)
}

impl Handler<Press> for Context {
    async fn handle(&self, command: Press) -> Result<Observation> {
        perform(self, async |watch| {
            let keys = ready_for_keys(self, watch).await?;
            let mut done = "pressed".to_owned();
            for (index, chord) in command.keys.iter().enumerate() {
                if index > 0 {
                    // The last key may have moved the focus to another frame, or left the page.
                    despite_its_effect(watch.unless_leaving(ready_for_keys(self, watch)).await)?;
                    if let Some(cause) = keys.interruption() {
                        return Err(stopped(&format!("{done} but not {chord}"), &cause));
                    }
                }
                despite_its_effect(keys.press(chord).await)?;
                done += &format!(" {chord}");
            }
            Ok(done)
        })
        .await
    }
}

impl Handler<Keydown> for Context {
    async fn handle(&self, Keydown { key }: Keydown) -> Result<Observation> {
        perform(self, async |watch| {
            despite_its_effect(ready_for_keys(self, watch).await?.down(&key).await)?;
            Ok(format!("holding {key}"))
        })
        .await
    }
}

impl Handler<Keyup> for Context {
    async fn handle(&self, Keyup { key }: Keyup) -> Result<Observation> {
        perform(self, async |watch| {
            despite_its_effect(ready_for_keys(self, watch).await?.up(&key).await)?;
            Ok(format!("released {key}"))
        })
        .await
    }
}
