//! The locators that a saved flow gives.

use crate::{look, markup::facts};
use tabwire_model::{Landmark, Role};
use tabwire_protocol::Wording;

/// The locator of each control, with buttons as `B`.
fn locators(page: &str) -> Vec<String> {
    let tree = look(&facts(page)).tree;
    let controls = tree.nodes().filter(|node| node.is_control());
    let locators = controls.map(|node| node.lasting_target().unwrap().to_string());
    locators.map(|it| it.replace(r#"role=button[name="Go"]"#, "B").replace('"', "")).collect()
}

#[test]
fn a_twin_is_named_by_its_own_text_and_only_then_by_its_place() {
    let row = |text: &str| format!("<tr><td>1</><td>Paid</><td>{text}</><td><button>Go</></></>");
    let table =
        |title: &str| format!("<section><h2>{title}</><table>{}{}</></>", row("Ada"), row("Bob"));
    for (page, expected) in [
        (
            format!("<table>{}{}</>", row("Ada"), row("Bob")),
            &["B >> near=Ada", "B >> near=Bob"][..],
        ),
        (
            "<h3>One</><button>Go</><h3>Two</><button>Go</>".into(),
            &["B >> near=One", "B >> near=Two"],
        ),
        ("<button>Go</><button>Go</>".into(), &["B >> nth=0", "B >> nth=1"]),
        ("<ul><li>Milk<input type=checkbox/></></>".into(), &["role=checkbox >> near=Milk"]),
    ] {
        assert_eq!(locators(&page), expected, "{page}");
    }
    assert_eq!(locators(&(table("New") + &table("Old")))[3], "B >> near=Bob >> near=Old");
}

#[test]
fn a_text_whose_control_has_gone_is_near_no_other() {
    for page in [
        "<table><tr><td>Ada</><td></></><tr><td>Bob</><td><button>Go</></></></>",
        "<div><div><p>Ada</></><div><p>Bob</><button>Go</></></>",
        "<section><h2>Ada</><p>Sold out</></><section><h2>Bob</><button>Go</></>",
        "<h3>Ada</><h3>Bob</><button>Go</>",
        "<h3>Bob</><button>Go</><h3>Ada</>",
    ] {
        let tree = look(&facts(page)).tree;
        let button = tree.by_role(Role::Button, None)[0].0;
        let is_near = |name| Landmark::new(&tree, &Wording::new(name, true)).is_near(button);
        assert_eq!((is_near("Ada"), is_near("Bob")), (false, true), "{page}");
    }
}
