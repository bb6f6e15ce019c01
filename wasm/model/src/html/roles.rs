//! The role of an element: the one that it claims, or else its tag's.

use super::{Builder, Within};
use crate::Role;
use crate::facts::Property;

impl Builder<'_> {
    pub(super) fn role_of(&self, node: usize) -> Role {
        let tag = self.facts.tag(node);
        if matches!(tag, "iframe" | "frame") {
            return Role::Iframe;
        }
        let native = self.native_role(node, tag);
        let role = match self.claimed_role(node) {
            // What can take the focus cannot be presentational.
            Some(Role::Generic) if native.is_control() => native,
            Some(Role::Region | Role::Form) if !self.is_labelled(node) => native,
            claimed => claimed.unwrap_or(native),
        };
        let scrolls = self.tree.entries[node].details.as_ref().is_some_and(|d| d.scroll.is_some());
        if self.is_editor(node) && !role.is_control() && !self.within[node].contains(Within::EDITOR)
        {
            Role::Textbox
        } else if scrolls && role == Role::Generic {
            Role::Pane
        } else {
            role
        }
    }

    fn claimed_role(&self, node: usize) -> Option<Role> {
        let tokens = self.facts.words(node, "role")?.split_ascii_whitespace();
        let mut roles = tokens.filter_map(|token| Role::named(&token.to_ascii_lowercase()));
        // These are this model's own words, which a page cannot claim.
        roles.find(|role| {
            !matches!(
                role,
                Role::Text
                    | Role::Pane
                    | Role::Clickable
                    | Role::Iframe
                    | Role::Video
                    | Role::Audio
            )
        })
    }

    pub(super) fn is_labelled(&self, node: usize) -> bool {
        self.facts.properties(node).iter().any(|property| match property {
            Property::Attribute("aria-label" | "title", words) => !words.trim().is_empty(),
            other => matches!(other, Property::LabelledBy(_)),
        })
    }

    fn native_role(&self, node: usize, tag: &str) -> Role {
        let (facts, within) = (self.facts, self.within[node]);
        let parent = facts.parent(node);
        let is_pages = !within.intersects(Within::SECTION | Within::MAIN);
        match tag {
            "div" | "span" => Role::Generic,
            "a" | "area" if facts.has(node, "href") || facts.has(node, "onclick") => Role::Link,
            "p" => Role::Paragraph,
            "li" if parent.is_none_or(|list| self.claimed_role(list) != Some(Role::Generic)) => {
                Role::ListItem
            }
            "tr" | "td" | "th" | "thead" | "tbody" | "tfoot"
                if within.contains(Within::LAYOUT_TABLE) =>
            {
                Role::Generic
            }
            "td" if within.contains(Within::GRID) => Role::GridCell,
            "td" => Role::Cell,
            "th" => self.header_role(node),
            "tr" => Role::Row,
            "thead" | "tbody" | "tfoot" => Role::RowGroup,
            "table" => Role::Table,
            "caption" | "figcaption" => Role::Caption,
            "ul" | "ol" | "menu" => Role::List,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
            "img" if facts.attribute(node, "alt") != Some("") || self.is_labelled(node) => {
                Role::Img
            }
            "svg" if self.is_labelled(node) || self.child_tagged(node, "title").is_some() => {
                Role::Img
            }
            "button" => Role::Button,
            "summary" if parent.is_none_or(|details| facts.tag(details) == "details") => {
                Role::Button
            }
            "input" => self.input_role(node),
            "textarea" => Role::Textbox,
            "select"
                if facts
                    .integer(node, "size")
                    .filter(|&size| size > 0)
                    .map_or(facts.has(node, "multiple"), |size| size > 1) =>
            {
                Role::Listbox
            }
            "select" => Role::Combobox,
            "option" => Role::Option,
            "progress" => Role::Progressbar,
            "meter" => Role::Meter,
            "output" => Role::Status,
            "fieldset" | "details" | "hgroup" | "address" => Role::Group,
            "form" => Role::Form,
            "search" => Role::Search,
            "nav" => Role::Navigation,
            "main" => Role::Main,
            "article" => Role::Article,
            "header" if is_pages => Role::Banner,
            "footer" if is_pages => Role::ContentInfo,
            "aside" if !within.contains(Within::SECTION) || self.is_labelled(node) => {
                Role::Complementary
            }
            "section" if self.is_labelled(node) => Role::Region,
            "dialog" => Role::Dialog,
            "blockquote" => Role::Blockquote,
            "figure" => Role::Figure,
            "pre" | "code" => Role::Code,
            "dt" | "dfn" => Role::Term,
            "dd" => Role::Definition,
            "hr" => Role::Separator,
            "math" => Role::Math,
            "object" | "embed" => Role::Document,
            "video" => Role::Video,
            "audio" => Role::Audio,
            _ => Role::Generic,
        }
    }

    pub(super) fn input_type(&self, node: usize) -> String {
        self.facts.words(node, "type").unwrap_or("text").to_ascii_lowercase()
    }

    fn input_role(&self, node: usize) -> Role {
        match self.input_type(node).as_str() {
            "button" | "submit" | "reset" | "image" | "file" => Role::Button,
            "checkbox" => Role::Checkbox,
            "radio" => Role::Radio,
            "range" => Role::Slider,
            "hidden" => Role::Generic,
            "text" | "search" | "email" | "tel" | "url" | "number"
                if self.facts.has(node, "list") =>
            {
                Role::Combobox
            }
            "number" => Role::Spinbutton,
            "search" => Role::Searchbox,
            _ => Role::Textbox,
        }
    }

    fn header_role(&self, node: usize) -> Role {
        let facts = self.facts;
        let heads_row = match facts.words(node, "scope") {
            Some(scope) => scope.to_ascii_lowercase().starts_with("row"),
            None => facts
                .parent(node)
                .is_some_and(|row| facts.children(row).take(4).any(|cell| facts.tag(cell) == "td")),
        };
        if heads_row { Role::RowHeader } else { Role::ColumnHeader }
    }

    pub(super) fn child_tagged(&self, node: usize, tag: &str) -> Option<usize> {
        self.facts.children(node).find(|&child| self.facts.tag(child) == tag)
    }
}
