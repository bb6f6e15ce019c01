use super::*;
use crate::rows::{Rows, Value};
use crate::tools::crawl::scope::{self, Scope, ScopeOptions};
use proptest::prelude::*;
use std::collections::BTreeSet;
use tabwire_protocol::commands::crawling::Link;
use url::Url;

fn url(page: impl std::fmt::Display) -> Url {
    scope::parse(&format!("https://a.example/{page}")).unwrap()
}

fn link(to: impl std::fmt::Display, label: &str, marker: &str) -> Link {
    Link {
        url: format!("{}#part", url(to)),
        labels: vec![label.into()],
        markers: vec![marker.into()],
    }
}

fn read(url: Url, links: Vec<Link>) -> Outcome {
    let row = vec![url.to_string().into(), Value::List(vec!["a".into()])];
    let rows =
        Rows { columns: Recipe::Titles.columns().unwrap(), rows: vec![row], notes: Vec::new() };
    let (title, remark) = Default::default();
    Outcome::Read(Box::new(ReadPage {
        url,
        status: 200,
        title,
        is_signed_in: false,
        links,
        rows,
        remark,
    }))
}

fn begin(path: Option<&Path>, options: ScopeOptions) -> (Store, Scope) {
    let (store, scope) =
        (Store::open(path, &Recipe::Titles).unwrap(), Scope::new(options, [url(0)].iter()));
    store.begin_run(&scope, &[url(0)], &[]).unwrap();
    (store, scope)
}

fn queue(store: &Store) -> Vec<String> {
    let mut queued: Vec<Entry> = Vec::new();
    while let Some(entry) = store.next(|id| queued.iter().any(|it| it.id == id)).unwrap() {
        queued.push(entry);
    }
    queued.iter().map(|entry| entry.url.path().to_owned()).collect()
}

#[test]
fn a_hazard_sticks_to_its_address_and_a_button_does_not() {
    let (store, scope) = begin(None, ScopeOptions::default());
    let links = vec![
        link("a", "", ""),
        link("a", "Sign out", ""),
        link("a", "More", ""),
        link("b", "Delete", "data-method=delete"),
        link("b", "Show", ""),
        link("c", "Delete", "data-method=delete"),
    ];
    store.record(&scope, &store.next(|_| false).unwrap().unwrap(), read(url(0), links)).unwrap();
    assert_eq!(queue(&store), ["/b"]);
    store.begin_run(&scope, &[url("a")], &[url("logout")]).unwrap();
    assert_eq!(queue(&store), ["/a", "/b"]);
}

#[test]
fn only_a_crawls_own_file_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path: &Path| Store::open(Some(path), &Recipe::Titles).err().unwrap().message;
    let path = |name| folder.path().join(name);
    Connection::open(path("other")).unwrap().execute_batch("CREATE TABLE mine (a)").unwrap();
    assert!(refusal(&path("other")).ends_with("is not a crawl's file"));
    std::fs::write(path("text"), "no database").unwrap();
    assert!(refusal(&path("text")).contains("not a database"));
    assert_eq!(std::fs::read_to_string(path("text")).unwrap(), "no database");
    begin(Some(&path("newer")), ScopeOptions::default())
        .0
        .db()
        .pragma_update(None, "user_version", 2)
        .unwrap();
    assert!(refusal(&path("newer")).contains("another release"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded() })]

    /// Each run stops early, with a page under way, and goes one level deeper than the last.
    #[test]
    fn every_page_is_stored_once_however_often_it_stops(
        site in prop::collection::vec(prop::collection::vec(0..12usize, 0..4), 12),
        pages_a_run in 1..5usize,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("crawl.db");
        // The last two redirect.
        let landing = |page: usize| page % 10;
        let mut printed = Vec::new();
        for depth in 0..25 {
            let mut options = ScopeOptions::default();
            options.depth = Some(depth);
            let (store, scope) = begin(Some(&path), options);
            for _ in 0..pages_a_run {
                let Some(entry) = store.next(|_| false).unwrap() else { break };
                let page = landing(entry.url.path()[1..].parse().unwrap());
                let links = site[page].iter().map(|to| link(to, "", "")).collect();
                printed.extend(store.record(&scope, &entry, read(url(page), links)).unwrap().map(|page| page.rows.rows[0].clone()));
            }
            if depth > 12 && queue(&store).is_empty() {
                break;
            }
        }
        let (mut reached, mut pending) = (BTreeSet::new(), vec![0]);
        while let Some(page) = pending.pop() {
            pending.extend(site[page].iter().map(|to| landing(*to)).filter(|to| reached.insert(*to)));
        }
        reached.insert(0);
        let mut stored = Vec::new();
        begin(Some(&path), ScopeOptions::default()).0.each_row(|row| { stored.push(row.to_vec()); Ok(()) }).unwrap();
        prop_assert_eq!(&stored, &printed);
        prop_assert_eq!(stored.len(), reached.len());
        prop_assert!(reached.iter().all(|page| stored.iter().any(|row| row[0] == url(page).to_string().into())));
    }
}
