//! What is true of a node just now.

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct States: u32 {
        const CHECKED = 1;
        const MIXED = 1 << 1;
        const PRESSED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDED = 1 << 4;
        const COLLAPSED = 1 << 5;
        const DISABLED = 1 << 6;
        const READONLY = 1 << 7;
        const REQUIRED = 1 << 8;
        const INVALID = 1 << 9;
        const CURRENT = 1 << 10;
        const BUSY = 1 << 11;
        const MODAL = 1 << 12;
        const ASCENDING = 1 << 13;
        const DESCENDING = 1 << 14;
        const FOCUSED = 1 << 15;
        /// Behind a modal or an overlay.
        const COVERED = 1 << 16;
        /// Transparent, or inside something that is folded to nothing.
        const INVISIBLE = 1 << 17;
        /// Rendered, and hidden from assistive technology.
        const UNEXPOSED = 1 << 18;
        /// Reacts to a click, though its role does not say so.
        const CLICKABLE = 1 << 19;
        /// An alert, a live region, or what the page says about an invalid control.
        const MESSAGE = 1 << 20;
        /// Text that a name or a value already gives, and that is not written twice.
        const SPOKEN = 1 << 21;
        /// One of many: a row or a list item.
        const RECORD = 1 << 22;
        /// Sends a form.
        const SUBMITS = 1 << 23;
        /// An option of a closed select, which cannot be clicked.
        const FOLDED = 1 << 24;
        /// A custom element that may have told the browser a role which the DOM does not show.
        const OPAQUE = 1 << 25;
        const DRAGGABLE = 1 << 26;
        /// An option of any `<select>`, which `select` chooses by its label.
        const LISTED = 1 << 27;
    }
}

impl States {
    /// Those that make something unusable though it is in the tree.
    pub const VEILED: Self = Self::COVERED.union(Self::INVISIBLE);

    const WORDS: [(Self, &'static str); 16] = [
        (Self::CHECKED, "checked"),
        (Self::MIXED, "mixed"),
        (Self::PRESSED, "pressed"),
        (Self::SELECTED, "selected"),
        (Self::EXPANDED, "expanded"),
        (Self::COLLAPSED, "collapsed"),
        (Self::DISABLED, "disabled"),
        (Self::READONLY, "readonly"),
        (Self::REQUIRED, "required"),
        (Self::INVALID, "invalid"),
        (Self::CURRENT, "current"),
        (Self::BUSY, "busy"),
        (Self::MODAL, "modal"),
        (Self::DRAGGABLE, "draggable"),
        (Self::ASCENDING, "sort=ascending"),
        (Self::DESCENDING, "sort=descending"),
    ];

    /// The words that a node's line gives for its states.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        Self::WORDS
            .into_iter()
            .filter(move |(state, _)| self.contains(*state))
            .map(|(_, word)| word)
    }

    /// Why it cannot be used, if it cannot.
    pub fn veil(self) -> Option<&'static str> {
        let covered = self.contains(Self::COVERED).then_some("covered");
        self.contains(Self::INVISIBLE).then_some("invisible").or(covered)
    }

    /// The state that an ARIA attribute gives, by its name without `aria-`.
    pub(crate) fn from_aria(name: &str, value: &str) -> Self {
        match (name, value.trim().to_ascii_lowercase().as_str()) {
            ("checked" | "pressed", "mixed") => Self::MIXED,
            ("expanded", "false") => Self::COLLAPSED,
            ("sort", "ascending") => Self::ASCENDING,
            ("sort", "descending") => Self::DESCENDING,
            (_, "" | "false" | "undefined") => Self::empty(),
            ("checked", _) => Self::CHECKED,
            ("pressed", _) => Self::PRESSED,
            ("selected", _) => Self::SELECTED,
            ("expanded", _) => Self::EXPANDED,
            ("disabled", _) => Self::DISABLED,
            ("readonly", _) => Self::READONLY,
            ("required", _) => Self::REQUIRED,
            ("invalid", _) => Self::INVALID,
            ("current", _) => Self::CURRENT,
            ("busy", _) => Self::BUSY,
            ("modal", _) => Self::MODAL,
            _ => Self::empty(),
        }
    }
}

/// As a line gives them: ` [checked] [disabled]`.
impl std::fmt::Display for States {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.words().try_for_each(|word| write!(out, " [{word}]"))
    }
}
