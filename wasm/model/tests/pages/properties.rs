//! What holds for any page.

use crate::{Agent, look, markup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex_lite::Regex;
use std::sync::LazyLock;
use tabwire_model::{Refs, Role};
use tabwire_protocol::Ref;

/// Text that tries to pass for ours, in pieces that may meet across nodes.
fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "[",
        "]",
        "[ref=",
        "ref=",
        "e99999",
        "e99999]",
        "](@",
        "(@",
        "@",
        "e99999)",
        "\\",
        "\"",
        "|",
        " ",
        "\n",
        "\r",
        "- ",
        "\n… ",
        "\n+ ",
        "\u{1b}[2J",
        "\u{2028}",
        "\u{85}",
        "\u{202e}",
        "\u{200b}",
        "é",
        "word",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..5)
        .prop_map(|pieces| pieces.concat())
}

/// Records in any order, well formed or not.
fn report() -> impl Strategy<Value = String> {
    let tags = [
        "<bp",
        "<ia\x7f=href",
        "<kbutton",
        "<bh2",
        "<btr",
        "<btd",
        "<btable",
        "<bul",
        "<bli",
        "<kselect",
        "<boption\x7f:k",
        "<kinput",
        "<ktextarea",
        "<ilabel\x7f&f3",
        "<iimg",
        "<ibr",
        "<bdiv\x7f:p",
        "<bdiv\x7f=role alert",
        "<bdiv\x7f=contenteditable",
        "<bnav",
        "<biframe",
        ">",
        ">",
        ">",
        ">",
        ":z",
        ":i",
        ":M",
        ":w",
        ":x\x7f@0 0 1000 800",
        "!0 2",
        "!3 4",
        "&l2",
        "&d4",
        "^0 900 0 0",
        "#2",
        "*3",
    ];
    let kinds = [
        "'",
        "'",
        "'",
        "~",
        "$",
        "=aria-label ",
        "=alt ",
        "=placeholder ",
        "=href ",
        "=problem ",
        "?id ",
        "+i\"",
    ];
    let record = prop_oneof![
        prop::sample::select(tags.to_vec()).prop_map(str::to_owned),
        (prop::sample::select(kinds.to_vec()), hostile_text())
            .prop_map(|(kind, text)| kind.to_owned() + &text),
    ];
    prop::collection::vec(record, 0..60)
        .prop_map(|records| format!("V1000 800\x7f<bbody\x7f{}", records.join("\x7f")))
}

fn assert_cannot_be_forged(text: &str, refs: &Refs) {
    static REF: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^\\])(?:\[ref=|\]\(@)(e\d+)?").unwrap());
    for found in REF.captures_iter(text) {
        let reference = found.get(1).and_then(|digits| digits.as_str().parse::<Ref>().ok());
        assert!(
            reference.is_some_and(|reference| refs.get(reference).is_ok()),
            "{:?} in:\n{text}",
            &found[0]
        );
    }
    let marks =
        ["- ", "|", "+ ", "~ ", "gone: ", "in ", "… ", "(no", "no change", "now on screen:", "t1 "];
    for line in text.split('\n') {
        assert!(
            marks.iter().any(|mark| line.trim_start_matches(' ').starts_with(mark)),
            "{line:?} in:\n{text}"
        );
        assert!(
            !line.contains(|c: char| c.is_control() && c != '\t' || "\u{2028}\u{202e}".contains(c)),
            "{line:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn page_text_never_passes_for_ours(before in report(), now in report()) {
        let (mut agent, before, now) = (Agent::default(), look(&before), look(&now));
        let mut texts = Vec::from(["", "-i", "--all -u", "--max-bytes 200", "-c -d 2"].map(|flags| agent.snapshot(&before, flags)));
        texts.extend([agent.changes(Some(&before), &now), agent.changes(None, &now)]);
        texts.extend(now.tree.nodes().filter(|node| node.element().is_some()).map(|node| format!("- {}", agent.viewer().line(node))));
        texts.iter().for_each(|text| assert_cannot_be_forged(text, &agent.refs));
    }

    #[test]
    fn a_page_does_not_differ_from_itself(facts in report()) {
        prop_assert_eq!(Agent::default().changes(Some(&look(&facts)), &look(&facts)), "no change");
    }

    #[test]
    fn any_bytes_make_a_tree(facts in "([<>'~+#=&:@^$*!/?a-z0-9 é-]{0,6}\x7f){0,30}") {
        Agent::default().snapshot(&look(&facts), "--all");
    }

    #[test]
    fn reading_on_gives_every_line_once_and_within_budget(rows in 1..40, budget in 300..900usize) {
        let page = look(&markup::facts(&format!("<main><table>\n{{{rows}}}<tr><td><a href>Order %</></><td>$%</></>\n</></>")));
        let (mut agent, mut read, mut from) = (Agent::default(), Vec::new(), Some("1".to_owned()));
        while let Some(line) = from {
            let part = agent.snapshot(&page, &format!("--max-bytes {budget} --from {line}"));
            prop_assert!(part.len() <= budget, "{part}");
            read.extend(part.lines().filter(|line| line.contains("[Order")).map(str::to_owned));
            from = part.rsplit_once("below: snapshot --from ").map(|(_, next)| next.to_owned());
        }
        let whole = agent.snapshot(&page, "--all");
        prop_assert_eq!(read, whole.lines().skip(2).collect::<Vec<_>>());
    }
}

#[test]
fn depth_takes_no_stack() {
    let levels = 50_000;
    let nest =
        "<bdiv\x7f=role group\x7f=aria-label Level\x7f<bul\x7f<bli\x7f'Item\x7f".repeat(levels / 3);
    let page = look(&format!("{nest}<kbutton\x7f'Deepest"));
    let mut agent = Agent::default();
    assert!(agent.snapshot(&page, "--all").ends_with("- button \"Deepest\" [ref=e1]"));
    assert!(agent.snapshot(&page, "").len() < 17_000);
    assert!(agent.changes(None, &page).len() < 4_200);
}

#[test]
fn refs_survive_being_saved_and_forget_what_is_long_gone() {
    let links =
        |first: u32| look(&markup::facts(&format!("<p #{first}>\n{{500}}<a href>Link %</>\n</>")));
    let mut agent = Agent::default();
    let first = agent.snapshot(&links(10), "--all");
    agent.refs = serde_json::from_str(&serde_json::to_string(&agent.refs).unwrap()).unwrap();
    assert_eq!(agent.snapshot(&links(10), "--all"), first);

    for rebuild in 1..40 {
        let page = links(rebuild * 1000);
        agent.snapshot(&page, "--all");
        agent.refs.forget_absent(page.page.tab, &page.tree);
        assert_eq!(page.tree.nodes().filter(|node| node.role() == Role::Link).count(), 500);
    }
    let kept = (1..=20_000).filter(|&number| agent.refs.get(Ref(number)).is_ok()).count();
    assert!((500..=5_000).contains(&kept), "{kept} refs are kept");
    assert!(agent.refs.get(Ref(20_000)).is_ok() && agent.refs.get(Ref(1)).is_err());
}
