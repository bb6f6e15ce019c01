//! What a node is, in ARIA's words where it has one.

use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident $name:literal $(| $alias:literal)*),+ $(,)?) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Role {
            $($(#[$doc])* $role),+
        }

        impl Role {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$role => $name),+ }
            }

            /// The role with this name, which must be in lower case.
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name $(| $alias)* => Some(Self::$role),)+ _ => None }
            }
        }
    };
}

roles! {
    Alert "alert", AlertDialog "alertdialog", Application "application", Article "article",
    Audio "audio", Banner "banner", Blockquote "blockquote", Button "button", Caption "caption",
    Cell "cell", Checkbox "checkbox",
    /// Has no role, and yet reacts to a click.
    Clickable "clickable",
    Code "code", ColumnHeader "columnheader", Combobox "combobox", Complementary "complementary",
    ContentInfo "contentinfo", Definition "definition", Dialog "dialog", Document "document",
    Feed "feed", Figure "figure", Form "form", Generic "generic" | "none" | "presentation",
    Grid "grid", GridCell "gridcell", Group "group", Heading "heading", Iframe "iframe",
    Img "img" | "image" | "graphics-symbol",
    Link "link" | "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref",
    List "list" | "directory", Listbox "listbox", ListItem "listitem", Log "log", Main "main",
    Marquee "marquee", Math "math", Menu "menu", Menubar "menubar", MenuItem "menuitem",
    MenuItemCheckbox "menuitemcheckbox", MenuItemRadio "menuitemradio", Meter "meter",
    Navigation "navigation", Note "note", Option "option",
    /// Has no role, and scrolls.
    Pane "pane",
    Paragraph "paragraph", Progressbar "progressbar", Radio "radio", RadioGroup "radiogroup",
    Region "region", Row "row", RowGroup "rowgroup", RowHeader "rowheader", Scrollbar "scrollbar",
    Search "search", Searchbox "searchbox", Separator "separator", Slider "slider",
    Spinbutton "spinbutton", Status "status", Switch "switch", Tab "tab", Table "table",
    TabList "tablist", TabPanel "tabpanel", Term "term",
    /// A run of the page's text.
    Text "text",
    Textbox "textbox", Timer "timer", Toolbar "toolbar", Tooltip "tooltip", Tree "tree",
    TreeGrid "treegrid", TreeItem "treeitem", Video "video",
}

impl Role {
    /// Whether it is something to act on.
    pub fn is_control(self) -> bool {
        self.is_field() || self.is_pressed()
    }

    /// Whether it holds a value that is typed or chosen.
    pub fn is_field(self) -> bool {
        use Role::*;
        matches!(self, Textbox | Searchbox | Combobox | Listbox | Slider | Spinbutton)
    }

    /// The controls that are clicked, which their content names.
    pub fn is_pressed(self) -> bool {
        use Role::*;
        matches!(self, Button | Link | Clickable | MenuItem | Option | Tab | TreeItem)
            || self.is_checkable()
    }

    pub fn is_checkable(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | Radio | Switch | MenuItemCheckbox | MenuItemRadio)
    }

    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::GridCell | Self::ColumnHeader | Self::RowHeader)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Grid | Self::TreeGrid)
    }

    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::AlertDialog)
    }

    /// Whether it holds many like things.
    pub fn is_collection(self) -> bool {
        self.is_table() || matches!(self, Self::List | Self::Listbox | Self::Tree | Self::Feed)
    }

    /// The parts of a site that repeat from page to page.
    pub fn is_furniture(self) -> bool {
        use Role::*;
        matches!(self, Banner | Navigation | ContentInfo | Complementary | Menubar)
    }

    /// Whether it opens over, or unfolds under, the thing that holds it, and so is no part of
    /// that thing's own text.
    pub fn is_popup(self) -> bool {
        self.is_dialog() || matches!(self, Self::Menu | Self::Listbox | Self::Tree)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
