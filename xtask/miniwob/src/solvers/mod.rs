//! One solver for each kind of task.

mod apps;
mod clicks;
mod drags;
mod fields;

use crate::agent::{Agent, Result, number};

pub type Solver = fn(&mut Agent) -> Result;

/// By the name of each task's page.
pub const TASKS: [(&str, Solver); 42] = [
    ("book-flight", apps::book_flight),
    ("choose-date", fields::choose_date),
    ("choose-list", fields::choose_from_list),
    ("click-button", clicks::button),
    ("click-checkboxes", clicks::boxes),
    ("click-collapsible", clicks::collapsible),
    ("click-collapsible-2", clicks::link_behind_a_tab),
    ("click-dialog", clicks::dialog),
    ("click-dialog-2", clicks::dialog),
    ("click-link", clicks::link_behind_a_tab),
    ("click-menu", clicks::menu),
    ("click-option", clicks::boxes),
    ("click-scroll-list", fields::choose_from_list),
    ("click-tab", clicks::tab),
    ("click-tab-2", clicks::link_behind_a_tab),
    ("copy-paste", fields::copy),
    ("drag-box", drags::small_box),
    ("drag-items", drags::item),
    ("drag-items-grid", drags::item_in_grid),
    ("drag-sort-numbers", drags::sort),
    ("email-inbox", apps::mail),
    ("enter-date", fields::date),
    ("enter-password", fields::password),
    ("enter-text", fields::text),
    ("enter-time", fields::time),
    ("focus-text", fields::focus),
    ("form-sequence", fields::slider_and_box),
    ("form-sequence-2", fields::radio_and_text),
    ("guess-number", apps::guess),
    ("login-user", apps::log_in),
    ("login-user-popup", apps::log_in),
    ("multi-layouts", apps::movie_search),
    ("navigate-tree", clicks::tree),
    ("phone-book", apps::phone_book),
    ("read-table", fields::from_table),
    ("scroll-text", fields::word_in_text),
    ("search-engine", apps::search),
    ("social-media", apps::social),
    ("terminal", apps::terminal),
    ("use-autocomplete", fields::autocomplete),
    ("use-slider", fields::slider),
    ("use-spinner", fields::spinner),
];

/// The index of "the 3rd", given its digits.
fn index(ordinal: &str) -> Result<usize> {
    Ok(number(ordinal)? as usize - 1)
}
