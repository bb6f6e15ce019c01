//! The other commands that both tools have, under the same words, on a small page and a large one.

use crate::pages;
use crate::tools::{self, Run, Side, Tool};

/// Beside the controls that every page gets.
const MORE_CONTROLS: &str = r#"document.getElementById('bench-field').insertAdjacentHTML('afterend',
    `<input type=checkbox id=box><input type=file id=file>
     <select id=size><option>Small<option>Large</select>`);
    for (const type of ['dblclick', 'mouseover', 'keydown']) {
      addEventListener(type, (event) => (window.seen[type] = event.target.id || true));
    }
    document.body.style.minHeight = '5000px'"#;

enum Proof {
    /// The reply holds this.
    Says(&'static str),
    /// This is then true in the page.
    Holds(&'static str),
}
use Proof::{Holds, Says};

/// The command, a script to run before it, and the proof that it worked. In each, `%` stands for a
/// word that is new on each run.
const COMMANDS: &[(&str, &str, Proof)] = &[
    ("get url", "history.replaceState(null, '', '?%')", Says("%")),
    ("get text #bench-mark", "$('bench-mark').textContent = '%'", Says("%")),
    ("get text body", "$('bench-mark').textContent = '%'", Says("%")),
    ("get html #bench-mark", "$('bench-mark').textContent = '%'", Says("%")),
    ("get value #bench-field", "$('bench-field').value = '%'", Says("%")),
    ("get attr #bench-mark title", "$('bench-mark').title = '%'", Says("%")),
    ("get count table", "", Says("1")),
    ("get box #bench-button", "", Says("width")),
    ("is visible #bench-button", "", Says("true")),
    ("wait #%", "$('bench-result').innerHTML = '<b id=%>Here</b>'", Says("")),
    ("wait --text %", "$('bench-mark').textContent = '%'", Says("")),
    ("read", "$('bench-mark').textContent = '%'", Says("%")),
    ("dblclick #bench-button", "", Holds("seen.dblclick === 'bench-button'")),
    ("hover #bench-mark", "", Holds("$('bench-mark').matches(':hover')")),
    (
        "focus #bench-field",
        "$('box').focus()",
        Holds("document.activeElement.id === 'bench-field'"),
    ),
    ("type #bench-field %", "$('bench-field').value = ''", Holds("$('bench-field').value === '%'")),
    ("press ArrowLeft", "", Holds("Boolean(seen.keydown)")),
    ("check #box", "$('box').checked = false", Holds("$('box').checked")),
    ("select #size Large", "$('size').value = 'Small'", Holds("$('size').value === 'Large'")),
    ("upload #file FILE", "$('file').value = ''", Holds("$('file').files.length === 1")),
    ("scroll down 300", "scrollTo(0, 0)", Holds("scrollY > 0")),
    (
        "find role button click --name 'Bench button'",
        "$('bench-result').textContent = ''",
        Holds("$('bench-result').textContent !== ''"),
    ),
    ("console", "console.log('%')", Says("%")),
    ("cookies", "document.cookie = '%=1'", Says("%")),
    ("storage local", "localStorage.setItem('%', 1)", Says("%")),
    ("tab list", "", Says("Orders")),
    ("reload", "", Holds("!window.seen")),
];

pub fn markdown(tools: &[Tool; 2], runs: u32) -> String {
    let [small, large] = [20, 1_000].map(|rows| {
        let path = format!("/commands/{rows}");
        tools[0].rig.serve(&path, pages::table(rows).response());
        for tool in tools {
            tool.open_with_controls(&path);
            tool.judge(MORE_CONTROLS);
            // Only tabwire's log has what the browser said of earlier pages.
            tool.run("console --clear");
        }
        let cells = |command: &(&str, &str, Proof)| {
            eprintln!("table-{rows}: {}", command.0);
            let medians =
                tools::take_turns(runs, |side, turn| attempt(&tools[side], command, turn));
            let [ours, theirs] = medians.map(|run| run.took.as_secs_f64() * 1e3);
            format!("{ours:.1} | {theirs:.1} | {:.2}", theirs / ours)
        };
        COMMANDS.iter().map(cells).collect::<Vec<_>>()
    });
    let mut table = "\n### Other commands, with `--no-observe`, on tables of 20 and 1,000 rows\n\n\
        | Command | Small: tabwire, ms | agent-browser, ms | Times as fast \
        | Large: tabwire, ms | agent-browser, ms | Times as fast |\n|---|--:|--:|--:|--:|--:|--:|\n"
        .to_owned();
    for ((command, small), large) in COMMANDS.iter().zip(small).zip(large) {
        table += &format!("| `{}` | {small} | {large} |\n", command.0.replace('%', "WORD"));
    }
    table
}

fn attempt(tool: &Tool, (line, before, proof): &(&str, &str, Proof), turn: u32) -> Run {
    let file = tool.rig.write("upload.txt", "An upload");
    let filled = |text: &str| {
        text.replace('%', &format!("Mark{turn}")).replace("FILE", &file.to_string_lossy())
    };
    let judge = |script: &str| {
        tool.judge(&format!(
            "{{ const $ = (id) => document.getElementById(id); {} }}",
            filled(script)
        ))
    };
    // Reading a size lays the page out now, in neither tool's time.
    judge(&format!("window.seen = {{}}; {before}; document.body.offsetWidth"));
    let flag = if tool.side == Side::Tabwire { " --no-observe" } else { "" };
    let run = tool.run_after_pause(filled(line) + flag);
    match proof {
        Says(words) => assert!(run.reply.contains(&filled(words)), "{line}: {:.2000}", run.reply),
        Holds(script) => assert_eq!(judge(script), true, "{line}: {:.2000}", run.reply),
    }
    tool.wait_for_load();
    run
}
