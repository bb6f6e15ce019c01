//! The settings, the rules by site, and what single sessions have been allowed.

use crate::dom::{Tag, by_id, control, fill, listen, on_submit};
use tabwire_consent::view::{Order, View};
use tabwire_consent::{Pass, Rule};
use tabwire_protocol::Level;
use web_sys::{HtmlInputElement, HtmlSelectElement};

/// A checkbox or radio button: its id, whether the settings tick it, and the order that it gives.
type Switch = (&'static str, fn(&View) -> bool, fn(bool) -> Order);

const SWITCHES: [Switch; 3] = [
    ("ask-first", |view| !view.settings.allow_all, |on| Order::AllowAll(!on)),
    ("allow-all", |view| view.settings.allow_all, Order::AllowAll),
    ("share-all", |view| view.settings.share_all, Order::ShareAll),
];

pub fn chosen_level(select: &str) -> Option<Level> {
    serde_json::from_value(control::<HtmlSelectElement>(select)?.value().into()).ok()
}

pub fn listen_to_forms() {
    for (id, _, order) in SWITCHES {
        let Some(input) = control::<HtmlInputElement>(id) else { continue };
        listen(&input.clone(), "change", move |_| crate::send(order(input.checked())));
    }
    on_submit("add-rule", || _ = add_rule());
}

fn add_rule() -> Option<()> {
    let typed = control::<HtmlInputElement>("rule-site")?;
    let subdomains = control::<HtmlInputElement>("rule-subdomains")?.checked();
    let site = typed.value().parse::<tabwire_consent::Site>();
    let problem = site.as_ref().err().map(ToString::to_string);
    by_id("rule-problem")?.set_text_content(problem.as_deref());
    let subdomains = subdomains || typed.value().contains("*.");
    let rule = Rule { site: site.ok()?, subdomains, level: chosen_level("rule-level")? };
    typed.set_value("");
    crate::send(Order::SetRule(rule));
    Some(())
}

pub fn draw(view: &View) {
    for (id, is_on, _) in SWITCHES {
        control::<HtmlInputElement>(id).inspect(|input| input.set_checked(is_on(view)));
    }
    fill("rules", view.settings.rules.iter().map(rule));
    fill("passes", view.passes.sites.iter().map(pass));
}

fn chip(level: Level) -> Tag {
    Tag::text("span", &format!("level {level}"), level.to_string())
}

fn rule(rule: &Rule) -> Tag {
    let remove = Tag::button("quiet", "Remove", &Order::RemoveRule(rule.clone()));
    let remove = remove.label(&format!("Remove the rule for {}", rule.site));
    let reach = if rule.subdomains { "and its subdomains" } else { "this site alone" };
    Tag::row(rule.site.as_str(), reach, [chip(rule.level), remove])
}

fn pass(pass: &Pass) -> Tag {
    let revoke = Tag::button("quiet", "Withdraw", &Order::Revoke(pass.clone()));
    let revoke = revoke.label(&format!("Withdraw {} from {}", pass.site, pass.session));
    Tag::row(
        pass.site.as_str(),
        &format!("for session {}", pass.session),
        [chip(pass.level), revoke],
    )
}
