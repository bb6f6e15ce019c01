//! A site of any size behind a login, for crawls.

use crate::{Request, Response, Rig, Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const COOKIE: &str = "member=7";

/// Items `0..pages`, each linked to five more, back to two others, and to what must not be followed.
pub struct Shop<'a> {
    rig: &'a Rig,
    pages: usize,
    is_open: Arc<AtomicBool>,
}

fn name(item: usize) -> String {
    format!("Lamp {item}")
}

fn cents(item: usize) -> usize {
    100_001 + item * 7_918 % 90_000 / 100 * 100
}

fn item_page(item: usize, pages: usize) -> Response {
    let related = (item * 5 + 1..pages.min(item * 5 + 6)).chain([item / 2, item.saturating_sub(1)]);
    let related: String =
        related.map(|to| format!("<li><a href='{to}#from-{item}'>{}</a>", name(to))).collect();
    let about = "<p>It has a steel arm, a linen shade and two metres of cord.</p>".repeat(12);
    let (name, cents) = (name(item), cents(item));
    let price = format!("${},{:03}.{:02}", cents / 100_000, cents / 100 % 1_000, cents % 100);
    // A script writes the price, so that to fetch the page is not enough.
    let page = Response::html(format!(
        "<!doctype html><html lang=en><title>{name}</title><link rel=stylesheet href=/shop/style.css>
        <nav><a href=/shop/item/0>Home</a> <a href=/shop/logout>Sign out</a></nav>
        <main><h1>{name}</h1><p class=price></p>{about}<ul>{related}</ul>
        <a href=/shop/delete/{item}>Delete</a></main>
        <script>document.querySelector('.price').textContent = '{price}'</script>"
    ));
    page.header("Cache-Control", "private, no-cache")
}

impl<'a> Shop<'a> {
    pub fn serve(rig: &'a Rig, pages: usize) -> Self {
        let is_open = Arc::new(AtomicBool::new(false));
        let [to_enter, to_check] = [(); 2].map(|()| Arc::clone(&is_open));
        rig.serve(
            "/shop/style.css",
            Response::bytes("text/css", "main { max-width: 40em }")
                .header("Cache-Control", "max-age=3600"),
        );
        rig.serve("/shop/login", "<title>Sign in</title><form method=post action=/shop/enter><input type=password><button>Go</button></form>");
        rig.route("/shop/enter", move |_| {
            to_enter.store(true, Ordering::SeqCst);
            Response::html("Welcome")
                .header("Set-Cookie", &format!("{COOKIE}; HttpOnly; SameSite=Strict; Path=/"))
        });
        rig.route("/shop/item/*", move |request: &Request| {
            let is_member =
                request.header("cookie") == Some(COOKIE) && to_check.load(Ordering::SeqCst);
            match request.path.rsplit('/').next().and_then(|item| item.parse().ok()) {
                Some(item) if is_member && item < pages => item_page(item, pages),
                _ => Response::redirect("/shop/login"),
            }
        });
        Self { rig, pages, is_open }
    }

    /// The user signs in by hand, in a tab that they then close.
    pub fn sign_in(&self, host: &str) {
        let tab = self.rig.browser().user_opens(&self.rig.url_on(host, "/shop/login"));
        tab.click("button");
        tab.wait_for("document.body?.innerText == 'Welcome'");
        tab.close();
        let is_open =
            || self.rig.browser().devtools.tab_urls().iter().any(|url| url.contains("/shop/enter"));
        crate::wait_until("that tab to close", || !is_open());
    }

    /// The server ends the login.
    pub fn expire(&self) {
        self.is_open.store(false, Ordering::SeqCst);
    }

    /// The command that crawls it into `shop.db`, and prints JSON lines.
    pub fn crawl(&self) -> String {
        let options = "--parallel 4 --delay 0 --db shop.db --format jsonl";
        format!("crawl {} --field name=h1 --field price:number=.price {options}", self.url(0))
    }

    fn url(&self, item: usize) -> String {
        self.rig.url(&format!("/shop/item/{item}"))
    }

    pub fn row(&self, item: usize) -> Value {
        json!({ "url": self.url(item), "name": name(item), "price": cents(item) as f64 / 100.0 })
    }

    /// Panics unless both what a crawl printed and its file have each item's row once and nothing
    /// else, and it followed no link that acts.
    #[track_caller]
    pub fn check(&self, printed: &str) {
        let stored = self.rig.ok(["query", "shop.db", "SELECT * FROM rows", "--format", "jsonl"]);
        let sorted = |rows: &mut dyn Iterator<Item = Value>| {
            let mut rows: Vec<_> = rows.collect();
            rows.sort_by_cached_key(|row| row["url"].to_string());
            rows
        };
        let expected = sorted(&mut (0..self.pages).map(|item| self.row(item)));
        for lines in [printed, &stored] {
            let rows =
                sorted(&mut lines.lines().map(|line| serde_json::from_str(line).expect("JSON")));
            let wrong = rows.iter().zip(&expected).find(|(row, expected)| row != expected);
            assert_eq!((rows.len(), wrong), (self.pages, None), "the rows are wrong");
        }
        for acting in ["/shop/logout", "/shop/delete/*"] {
            assert_eq!(self.rig.requests(acting).len(), 0, "{acting} was followed");
        }
    }
}
