//! Keys and chords, on a US layout.

use crate::{Code, Error};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The modifier keys that are down, as DevTools' bit mask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifiers(pub u8);

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const ALT: Self = Self(1);
    pub const CONTROL: Self = Self(2);
    pub const META: Self = Self(4);
    pub const SHIFT: Self = Self(8);
    /// `ControlOrMeta`, until the engine knows which system the browser runs on.
    const PRIMARY: Self = Self(16);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Settles `ControlOrMeta`.
    pub fn on_system(self, is_mac: bool) -> Self {
        let primary = if is_mac { Self::META } else { Self::CONTROL };
        if self.has(Self::PRIMARY) { self.without(Self::PRIMARY).with(primary) } else { self }
    }

    /// The keys to hold down for these modifiers.
    pub fn keys(self) -> Vec<Key> {
        let names = ["Control", "Alt", "Shift", "Meta"].into_iter().filter_map(Key::named);
        names.filter(|key| self.has(key.modifier())).collect()
    }

    fn named(name: &str) -> Option<Self> {
        let primary = ["controlormeta", "mod"].contains(&&*name.to_ascii_lowercase());
        let modifier = if primary { Self::PRIMARY } else { Key::named(name)?.modifier() };
        (modifier != Self::NONE).then_some(modifier)
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let primary = self.has(Self::PRIMARY).then(|| "ControlOrMeta".to_owned());
        let keys = self.keys();
        let names: Vec<_> = primary.into_iter().chain(keys.iter().map(Key::to_string)).collect();
        f.write_str(&names.join("+"))
    }
}

impl FromStr for Modifiers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(['+', ',']).try_fold(Self::NONE, |all, name| {
            Self::named(name.trim()).map(|one| all.with(one)).ok_or_else(|| {
                let hint = "Use Control, Shift, Alt, Meta or ControlOrMeta, joined by +.";
                Error::new(Code::Usage, format!("{name:?} is not a modifier key"), hint)
            })
        })
    }
}

/// One key, as a keyboard event describes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub key: String,
    pub code: String,
    /// Windows' virtual key code, which is not ASCII: 46 is Delete, not a full stop.
    pub key_code: u16,
    /// What the key enters; empty if nothing.
    pub text: String,
    /// Whether the character takes Shift.
    pub shifted: bool,
}

/// Name, other names, and virtual key code.
const NAMED: &[(&str, &[&str], u16)] = &[
    ("Backspace", &[], 8),
    ("Tab", &[], 9),
    ("Enter", &["Return"], 13),
    ("Shift", &["ShiftLeft"], 16),
    ("Control", &["Ctrl", "ControlLeft"], 17),
    ("Alt", &["Option", "AltLeft"], 18),
    ("Pause", &[], 19),
    ("CapsLock", &[], 20),
    ("Escape", &["Esc"], 27),
    ("PageUp", &["PgUp"], 33),
    ("PageDown", &["PgDn"], 34),
    ("End", &[], 35),
    ("Home", &[], 36),
    ("ArrowLeft", &["Left"], 37),
    ("ArrowUp", &["Up"], 38),
    ("ArrowRight", &["Right"], 39),
    ("ArrowDown", &["Down"], 40),
    ("Insert", &[], 45),
    ("Delete", &["Del"], 46),
    ("Meta", &["Cmd", "Command", "MetaLeft"], 91),
    ("ContextMenu", &[], 93),
];

/// Character, shifted character, code and virtual key code.
const PUNCTUATION: &[(char, char, &str, u16)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

impl Key {
    /// The key that enters `character`. One that the layout lacks has no code.
    pub fn typing(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let digit = |digit: u8| (format!("Digit{digit}"), u16::from(b'0' + digit));
        let mark = PUNCTUATION.iter().find(|row| character == row.0 || character == row.1);
        let ((code, key_code), shifted) = match (character, mark, SHIFTED_DIGITS.find(character)) {
            ('\n' | '\r', ..) => return Self::control("Enter", 13),
            ('\t', ..) => return Self::control("Tab", 9),
            ('a'..='z' | 'A'..='Z', ..) => {
                ((format!("Key{upper}"), upper as u16), upper == character)
            }
            ('0'..='9', ..) => (digit(character as u8 - b'0'), false),
            (_, Some(row), _) => ((row.2.to_owned(), row.3), character != row.0),
            (_, _, Some(index)) => (digit(index as u8), true),
            _ => ((String::new(), 0), false),
        };
        Self { key: character.into(), code, key_code, text: character.into(), shifted }
    }

    fn control(name: &str, key_code: u16) -> Self {
        let side = if matches!(key_code, 16..=18 | 91) { "Left" } else { "" };
        let text = if name == "Enter" { "\r" } else { "" }.to_owned();
        Self { key: name.to_owned(), code: format!("{name}{side}"), key_code, text, shifted: false }
    }

    /// A character, a key's name or its code, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        if let Ok(character) = name.parse::<char>() {
            return Some(Self::typing(character));
        }
        let is = |other: &&str| other.eq_ignore_ascii_case(name);
        if let Some(row) = NAMED.iter().find(|row| is(&row.0) || row.1.iter().any(is)) {
            return Some(Self::control(row.0, row.2));
        }
        let function = (1..=24).map(|n| Self::control(&format!("F{n}"), 111 + n));
        let printable = (' '..='~').map(Self::typing).filter(|key| !key.shifted);
        function.chain(printable).find(|key| is(&key.code.as_str()))
    }

    /// The modifier that this key is, if it is one.
    pub fn modifier(&self) -> Modifiers {
        match self.key_code {
            16 => Modifiers::SHIFT,
            17 => Modifiers::CONTROL,
            18 => Modifiers::ALT,
            91 => Modifiers::META,
            _ => Modifiers::NONE,
        }
    }

    /// What this key becomes while `modifiers` are down.
    pub fn under(&self, modifiers: Modifiers) -> Self {
        let is_shortcut = modifiers.without(Modifiers::SHIFT) != Modifiers::NONE;
        // People write Control+A and mean no Shift.
        let shifted = modifiers.has(Modifiers::SHIFT)
            || (self.shifted && !(is_shortcut && self.code.starts_with("Key")));
        let mut layout = (' '..='~').map(Self::typing);
        let twin = layout.find(|key| key.code == self.code && key.shifted == shifted);
        let mut key = twin.unwrap_or_else(|| self.clone());
        if is_shortcut {
            key.text.clear();
        }
        key
    }

    /// On macOS the system, not the page, turns shortcuts into edits, and our input bypasses it.
    pub fn mac_command(&self, modifiers: Modifiers) -> Option<String> {
        let (meta, alt) = (Modifiers::META, Modifiers::ALT);
        let shift = modifiers.has(Modifiers::SHIFT);
        let command = match (modifiers.without(Modifiers::SHIFT), self.code.as_str()) {
            (m, "KeyA") if m == meta => "selectAll",
            (m, "KeyC") if m == meta => "copy",
            (m, "KeyX") if m == meta => "cut",
            (m, "KeyV") if m == meta => "paste",
            (m, "KeyZ") if m == meta && shift => "redo",
            (m, "KeyZ") if m == meta => "undo",
            (m, "Backspace") if m == meta => "deleteToBeginningOfLine",
            (m, "Backspace") if m == alt => "deleteWordBackward",
            (m, "Delete") if m == alt => "deleteWordForward",
            (m, "ArrowLeft") if m == meta => "moveToLeftEndOfLine",
            (m, "ArrowRight") if m == meta => "moveToRightEndOfLine",
            (m, "ArrowUp") if m == meta => "moveToBeginningOfDocument",
            (m, "ArrowDown") if m == meta => "moveToEndOfDocument",
            (m, "ArrowLeft") if m == alt => "moveWordLeft",
            (m, "ArrowRight") if m == alt => "moveWordRight",
            _ => return None,
        };
        let extends = shift && command.starts_with("move");
        Some(format!("{command}{}", if extends { "AndModifySelection" } else { "" }))
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let hint = "Use one character, or a name such as Enter, Tab, Escape, ArrowDown or F5. \
                        To enter text, use `tabwire keyboard type`.";
            Error::new(Code::Usage, format!("{name:?} is not a key"), hint)
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.key == " " { "Space" } else { &self.key })
    }
}

/// A key with the modifiers that are held while it is pressed: `Control+a`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The last character is always part of the key, so `Control++` presses the plus key.
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        Ok(match text[..last].rfind('+') {
            Some(at) => Self { modifiers: text[..at].parse()?, key: text[at + 1..].parse()? },
            None => Self { modifiers: Modifiers::NONE, key: text.parse()? },
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.modifiers != Modifiers::NONE {
            write!(f, "{}+", self.modifiers)?;
        }
        self.key.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressed(chord: &str) -> (String, String, u16, String) {
        let Chord { modifiers, key } = chord.parse().unwrap();
        let Key { key, code, key_code, text, .. } = key.under(modifiers);
        (key, code, key_code, text)
    }

    #[test]
    fn chords_become_the_events_of_a_us_keyboard() {
        for (chord, key, code, key_code, text) in [
            (".", ".", "Period", 190, "."),
            ("del", "Delete", "Delete", 46, ""),
            ("Enter", "Enter", "Enter", 13, "\r"),
            ("A", "A", "KeyA", 65, "A"),
            ("Ctrl+A", "a", "KeyA", 65, ""),
            ("shift+1", "!", "Digit1", 49, "!"),
            ("Control++", "+", "Equal", 187, ""),
            ("space", " ", "Space", 32, " "),
            ("F5", "F5", "F5", 116, ""),
        ] {
            assert_eq!(pressed(chord), (key.into(), code.into(), key_code, text.into()), "{chord}");
        }
        for bad in ["", "hello", "a+b", "Control+"] {
            assert_eq!(bad.parse::<Chord>().unwrap_err().code, Code::Usage, "{bad}");
        }
    }

    #[test]
    fn every_printable_character_enters_itself() {
        for character in ' '..='~' {
            let key = Key::typing(character).under(Modifiers::NONE);
            assert_eq!(key.text, character.to_string());
            assert_ne!(key.key_code, 0, "{character}");
        }
    }

    #[test]
    fn macos_shortcuts_carry_their_editing_command() {
        let command = |chord: &str| {
            let Chord { modifiers, key } = chord.parse().unwrap();
            key.mac_command(modifiers.on_system(true))
        };
        assert_eq!(command("ControlOrMeta+a").as_deref(), Some("selectAll"));
        assert_eq!(command("Cmd+Shift+z").as_deref(), Some("redo"));
        assert_eq!(command("Alt+Shift+Left").as_deref(), Some("moveWordLeftAndModifySelection"));
        assert_eq!(command("Control+a"), None);
    }
}
