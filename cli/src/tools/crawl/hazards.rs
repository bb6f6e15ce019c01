//! Links that would do something as the user, were they followed.
//!
//! In doubt a link counts as one. A page that is left out is recorded, and can be named as a seed;
//! what is deleted stays deleted.

use super::scope::{Cause, Skip};
use tabwire_protocol::commands::crawling::Link;
use tabwire_protocol::text::{find_term, inline, words};
use url::Url;

struct Hazard {
    name: &'static str,
    /// See [`find_term`].
    terms: &'static [&'static str],
    /// For scripts that put no spaces between words.
    fragments: &'static [&'static str],
    /// Whether its terms are everyday words, which count only near the start of a sentence.
    is_everyday: bool,
}

#[rustfmt::skip]
const SIGN_OUT: Hazard = Hazard {
    name: "sign-out",
    terms: &[
        "logout", "logoff", "signout", "signoff", "logmeout", "signmeout", "endsession", "deauth",
        "abmelden", "ausloggen", "déconnexion", "deconnexion", "déconnecter", "cerrarsesión",
        "cerrarsesion", "desconectar", "sair", "salir", "esci", "disconnetti", "uitloggen",
        "afmelden", "loggaut", "wyloguj", "выйти", "выход",
    ],
    fragments: &["logout", "signout", "退出", "登出", "注销", "ログアウト", "サインアウト", "로그아웃"],
    is_everyday: false,
};

#[rustfmt::skip]
const HAZARDS: [Hazard; 4] = [
    SIGN_OUT,
    Hazard {
        name: "unsubscribe",
        terms: &[
            "unsubscribe", "unsub", "optout", "unfollow", "unwatch", "abbestellen", "désabonner",
            "désinscrire", "debaja", "отписаться",
        ],
        fragments: &["unsubscribe", "退订", "取消订阅", "配信停止"],
        is_everyday: false,
    },
    Hazard {
        name: "delete",
        terms: &[
            "delete", "del", "remove", "destroy", "erase", "trash", "purge", "wipe", "discard",
            "löschen", "loeschen", "entfernen", "supprimer", "eliminar", "borrar", "excluir",
            "elimina", "verwijderen", "usuń", "удалить", "deleteaccount", "deleteall", "deleteuser",
            "deleteitem", "deletepost", "removeitem",
        ],
        fragments: &["删除", "刪除", "削除", "삭제"],
        is_everyday: true,
    },
    Hazard {
        name: "an action",
        terms: &[
            "cancel", "revoke", "deactivate", "disable", "disconnect", "terminate", "closeaccount",
            "approve", "reject", "upvote", "downvote", "markread", "markas", "markall", "addto",
        ],
        fragments: &[],
        is_everyday: true,
    },
];

/// What begins with one of these tells of an action, and is none.
const ARTICLE_LEADS: &[&str] =
    &["how", "howto", "why", "what", "when", "should", "guide", "tutorial"];

/// A link that carries one of these is meant to change something.
const TOKENS: &[&str] = &["csrf", "csrftoken", "xsrf", "authenticitytoken", "wpnonce", "sesskey"];

impl Hazard {
    fn is_in(&self, text: &str) -> bool {
        let words = words(text);
        if words.len() > 2 && ARTICLE_LEADS.contains(&words[0].as_str()) {
            return false;
        }
        let is_order =
            |at: usize| at < 3 || words.len() <= 5 || find_term(&words, &["here"]).is_some();
        let is_term = |at: usize| match words[at].as_str() {
            // Also Spanish and Italian for "of the".
            "del" => words.len() <= 2,
            _ => !self.is_everyday || is_order(at),
        };
        // Every place is tried, since a term that does not count may come before one that does.
        let begins_term =
            |at: usize| find_term(&words[at..words.len().min(at + 2)], self.terms) == Some(0);
        (0..words.len()).any(|at| begins_term(at) && is_term(at))
            || self
                .fragments
                .iter()
                .any(|fragment| words.iter().any(|word| word.contains(fragment)))
    }
}

/// Each segment of the path, and each name and value of the query.
fn parts(url: &Url) -> impl Iterator<Item = String> {
    let path = url.path().replace(['/', ';'], "&");
    let path: Vec<_> = url::form_urlencoded::parse(path.as_bytes()).into_owned().collect();
    // A value that is an address is where the user would go afterwards.
    let query = url.query_pairs().into_owned().filter(|(_, value)| !value.contains('/'));
    path.into_iter().chain(query).flat_map(|(name, value)| [name, value])
}

/// What its address alone says against a link.
pub fn of_url(url: &Url) -> Option<Skip> {
    let has_token = url.query_pairs().any(|(name, _)| find_term(&words(&name), TOKENS).is_some());
    let hazard = parts(url).find_map(|part| HAZARDS.iter().find(|hazard| hazard.is_in(&part)));
    let name = hazard.map(|hazard| hazard.name).or(has_token.then_some("an action"))?;
    Some(Skip::new(Cause::Risky, format!("its address looks like {name}")))
}

/// What the rest of it does.
pub fn of_link(link: &Link) -> Option<Skip> {
    let markers = link.markers.iter().filter_map(|marker| marker.split_once('='));
    let marked = |is_it: &dyn Fn(&str, &str) -> bool| {
        markers.clone().find(|(name, value)| is_it(name, value))
    };
    // A script sends this one by another method, so to get the same address is another matter: in
    // Rails, that shows the record which the link would delete.
    let is_other_method = |name: &str, value: &str| {
        name.ends_with("method") && !value.eq_ignore_ascii_case("get")
            || name.contains("hx-") && !name.ends_with("confirm")
    };
    if let Some((name, value)) = marked(&is_other_method) {
        return Some(Skip::new(
            Cause::Button,
            format!("its link has {name}=\"{}\"", inline(value, 40)),
        ));
    }
    let asks_first = |name: &str, value: &str| {
        name.ends_with("confirm") || name == "onclick" && value.contains("confirm")
    };
    if marked(&asks_first).is_some() {
        return Some(Skip::new(Cause::Risky, "its link asks the user to confirm"));
    }
    for label in &link.labels {
        if let Some(hazard) = HAZARDS.iter().find(|hazard| hazard.is_in(label)) {
            let reason = format!("its link, \"{}\", looks like {}", inline(label, 60), hazard.name);
            return Some(Skip::new(Cause::Risky, reason));
        }
    }
    marked(&|name, _| name == "download")
        .map(|_| Skip::new(Cause::Button, "its link is a download"))
}

/// Whether a link shows that the user is signed in. A page that tells of signing out does not.
pub fn is_sign_out(link: &Link) -> bool {
    let is_it = |text: &String| words(text).len() <= 4 && SIGN_OUT.is_in(text);
    link.labels.iter().any(is_it)
        || Url::parse(&link.url).is_ok_and(|url| parts(&url).any(|part| is_it(&part)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn by_address(path: &str) -> bool {
        of_url(&Url::parse("https://delete.example").unwrap().join(path).unwrap()).is_some()
    }

    fn by_link(label: &str, marker: &str) -> Option<Cause> {
        let link =
            Link { url: String::new(), labels: vec![label.into()], markers: vec![marker.into()] };
        of_link(&link).map(|skip| skip.cause)
    }

    #[test]
    fn addresses_that_act_are_known() {
        let acting = "/logout /users/sign_out /LogOff.aspx /wp-login.php?action=logout /?logout /doDelete.php?id=1 \
            /items/5/delete /a/confirm_delete/ /list?del=4 /x?op=remove_item /%64elete/4 /mail/unsubscribe/ab12 \
            /prefs/opt-out /x?_wpnonce=1 /x?csrf_token=1 /?add-to-cart=7 /orders/7/cancel /userlogout /l%C3%B6schen";
        acting.split_whitespace().for_each(|path| assert!(by_address(path), "{path}"));
        let harmless = "/ /blog/how-to-delete-a-branch /deleted-scenes /delivery /catalog/outdoor /blog/outage \
            /login?next=/logout /news/council-meets-again-as-it-votes-to-remove-statue /design-outline \
            /noticias-del-dia /cancellation-policy /signs";
        harmless.split_whitespace().for_each(|path| assert!(!by_address(path), "{path}"));
    }

    #[test]
    fn links_that_act_are_known() {
        let acting = [
            "Sign out",
            "LOG OUT (ana)",
            "Delete",
            "Permanently delete this project and its data",
            "Abmelden",
            "Cerrar sesión",
            "Foto del perfil: eliminar",
            "退出登录",
            "fa fa-trash",
            "If you no longer want these, unsubscribe",
            "Click here if you wish to delete it",
        ];
        acting
            .iter()
            .for_each(|label| assert_eq!(by_link(label, ""), Some(Cause::Risky), "{label}"));
        for label in [
            "How to delete a branch",
            "Why we log out idle users",
            "Deleted items",
            "Outlet",
            "Orders",
        ] {
            assert_eq!(by_link(label, ""), None, "{label}");
        }
        assert_eq!(by_link("Delete", "data-method=delete"), Some(Cause::Button));
        assert_eq!(by_link("Star", "data-turbo-method=POST"), Some(Cause::Button));
        assert_eq!(by_link("Go", "onclick=return confirm('Sure?')"), Some(Cause::Risky));
        assert_eq!(by_link("Go", "data-method=get"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_around_a_segment_hides_it(
            before in "(/[a-zé0-9%.-]{1,8}){0,3}",
            verb in "delete|DELETE|Logout|log-out|unsubscribe",
            after in r"(\.php)?(/[0-9]{1,4})?(\?[a-z]=[0-9])?",
        ) {
            let path = format!("{before}/{verb}{after}");
            prop_assert!(by_address(&path), "{}", path);
        }
    }
}
