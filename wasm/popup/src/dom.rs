//! Builds elements. Text only ever goes in as text, since pages and agents write some of it.

use tabwire_consent::view::Order;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, EventTarget, HtmlElement};

const ORDER: &str = "data-order";

pub fn document() -> Document {
    web_sys::window().and_then(|window| window.document()).expect("this runs in a page")
}

pub fn by_id(id: &str) -> Option<Element> {
    document().get_element_by_id(id)
}

pub fn control<T: JsCast>(id: &str) -> Option<T> {
    by_id(id)?.dyn_into().ok()
}

/// Listens for as long as the page lives.
pub fn listen(target: &EventTarget, kind: &str, listener: impl FnMut(Event) + 'static) {
    let listener = Closure::<dyn FnMut(Event)>::new(listener).into_js_value();
    _ = target.add_event_listener_with_callback(kind, listener.unchecked_ref());
}

pub fn on_submit(form: &str, submitted: impl Fn() + 'static) {
    let Some(form) = by_id(form) else { return };
    listen(&form, "submit", move |event| {
        event.prevent_default();
        submitted();
    });
}

/// The order of the button that was pressed.
pub fn order_behind(event: &Event) -> Option<Order> {
    let button = event.target()?.dyn_into::<Element>().ok()?.closest("button").ok()??;
    serde_json::from_str(&button.get_attribute(ORDER)?).ok()
}

pub fn show(id: &str, shown: bool) {
    by_id(id).map(|part| part.toggle_attribute_with_force("hidden", !shown));
}

pub fn reveal_page() {
    document().body().map(|body| body.remove_attribute("aria-busy"));
}

/// Gives a part of the page new contents, if they differ, and keeps the keyboard's place in it.
pub fn fill(id: &str, contents: impl IntoIterator<Item = Tag>) {
    let Some(part) = by_id(id) else { return };
    let fresh = Tag::new("div", "").all(contents).0;
    if fresh.inner_html() == part.inner_html() {
        return;
    }
    let focused = document().active_element().filter(|element| part.contains(Some(element)));
    part.set_text_content(None);
    while let Some(child) = fresh.first_child() {
        _ = part.append_child(&child);
    }
    let Some(order) = focused.and_then(|button| button.get_attribute(ORDER)) else { return };
    let same = serde_json::to_string(&order).map(|quoted| format!("[{ORDER}={quoted}]"));
    // Never another button: a second press of Enter would answer a request that nobody has read.
    let next = same.ok().and_then(|same| part.query_selector(&same).ok()?).unwrap_or(part);
    next.dyn_ref().map(HtmlElement::focus);
}

pub struct Tag(Element);

impl Tag {
    pub fn new(name: &str, class: &str) -> Self {
        let tag = Self(document().create_element(name).expect("a tag's name is valid"));
        if class.is_empty() { tag } else { tag.attribute("class", class) }
    }

    pub fn text(name: &str, class: &str, text: impl AsRef<str>) -> Self {
        let tag = Self::new(name, class);
        tag.0.set_text_content(Some(text.as_ref()));
        tag
    }

    pub fn button(class: &str, label: &str, order: &Order) -> Self {
        let order = serde_json::to_string(order).expect("orders hold only JSON's own types");
        Self::text("button", class, label).attribute("type", "button").attribute(ORDER, &order)
    }

    /// A line of a list: a name, a remark under it, and what the user can do about it.
    pub fn row(name: impl AsRef<str>, remark: &str, ends: impl IntoIterator<Item = Self>) -> Self {
        let words = [Self::text("strong", "", name), Self::text("small", "", remark)];
        Self::new("li", "row").all([Self::new("div", "words").all(words)]).all(ends)
    }

    pub fn attribute(self, name: &str, value: &str) -> Self {
        _ = self.0.set_attribute(name, value);
        self
    }

    /// Names a button for a screen reader, which does not see the row around it.
    pub fn label(self, label: &str) -> Self {
        self.attribute("aria-label", label)
    }

    pub fn all(self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().for_each(|child| _ = self.0.append_child(&child.0));
        self
    }
}
