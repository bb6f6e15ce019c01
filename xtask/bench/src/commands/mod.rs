//! Each command through each way in, on a small page and a large one.

mod list;

use crate::doors::{Door, Doors};
use crate::pages;
use crate::tools::{self, PAUSE, Run, Side, Tool};
use list::{COMMANDS, Proof, Timed};
use tabwire_harness::Response;

const SIZES: [(&str, usize); 2] = [("Small", 20), ("Large", 1_000)];

/// One command's time, and how many times as long agent-browser took if it has the command.
struct Cell {
    millis: f64,
    ratio: Option<f64>,
}

struct Column {
    title: String,
    cells: Vec<Cell>,
}

/// Times the commands that start with any of `wanted`, or else all of them.
pub fn markdown(tools: &[Tool; 2], doors: &[Door], wanted: &[String], runs: u32) -> String {
    let is_wanted = |it: &&Timed| {
        wanted.is_empty() || wanted.iter().any(|start| it.lines.starts_with(start.as_str()))
    };
    let commands: Vec<_> = COMMANDS.iter().filter(is_wanted).collect();
    let sides = tools.each_ref().map(Doors::open);
    tools[0].rig.serve("/commands/export", Response::text("An export"));
    // These two get a library on first use.
    for line in ["a11y", "vitals"] {
        tools[0].call(line).with_npm().run();
    }
    let mut columns = Vec::new();
    for (size, rows) in SIZES {
        let path = format!("/commands/{rows}");
        tools[0].rig.serve(&path, pages::table(rows).response());
        for &door in doors {
            for tool in tools {
                tool.open_with_controls(&path);
                tool.judge(include_str!("controls.js"));
                // Only tabwire's log has what the browser said of earlier pages.
                tool.run("console --clear");
            }
            let cell = |command: &&Timed| {
                eprintln!("table-{rows}, {}: {}", door.title(), command.lines);
                measure(&sides, door, &path, command, runs)
            };
            let cells = commands.iter().map(cell).collect();
            columns.push(Column { title: format!("{size}: {}", door.title()), cells });
        }
    }
    let row = |name: &str, cell: &dyn Fn(&Column) -> String| {
        format!("| {name} | {} |\n", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut table =
        "\n### Each command: tabwire's ms, and how many times as fast that is\n\n".to_owned();
    table += &row("Command", &|column| column.title.clone());
    table += &format!("|---|{}\n", "--:|".repeat(columns.len()));
    // A mean would be flattered by the few commands in which agent-browser waits for a fixed time.
    table += &row("The median ratio", &|Column { cells, .. }| {
        let ratios: Vec<_> = cells.iter().filter_map(|cell| cell.ratio).collect();
        if ratios.is_empty() {
            return String::new();
        }
        format!("{:.2}", tools::median_by(ratios, f64::total_cmp))
    });
    for (index, command) in commands.iter().enumerate() {
        let name = format!("`{}`", command.lines.replace('%', "WORD").replace("; ", "`, `"));
        table += &row(&name, &|Column { cells, .. }| match cells[index] {
            Cell { millis, ratio: Some(ratio) } => format!("{millis:.1} ({ratio:.2})"),
            Cell { millis, ratio: None } => format!("{millis:.1}"),
        });
    }
    table
}

fn measure(sides: &[Doors; 2], door: Door, path: &str, command: &Timed, runs: u32) -> Cell {
    let medians = tools::take_turns(runs, |side, turn| {
        let has_it = command.is_shared || sides[side].tool.side == Side::Tabwire;
        if has_it { attempt(&sides[side], door, path, command, turn) } else { Run::default() }
    });
    let [ours, theirs] = medians.map(|run| run.took.as_secs_f64() * 1e3);
    Cell { millis: ours, ratio: command.is_shared.then_some(theirs / ours) }
}

fn attempt(doors: &Doors, door: Door, path: &str, command: &Timed, turn: u32) -> Run {
    let (tool, Timed { lines, before, proof, .. }) = (doors.tool, command);
    let attachment = tool.rig.write("attachment.txt", "An upload");
    let folder = tempfile::tempdir_in(tool.rig.path("")).expect("a folder for what is written");
    let filled = |text: &str| {
        text.replace('%', &format!("Mark{turn}"))
            .replace("HERE", &tool.url(path))
            .replace("ATTACHMENT", &attachment.to_string_lossy())
            .replace("FILE", &folder.path().join("file").to_string_lossy())
    };
    let tab = tool.rig.tab(&tool.url("/"));
    let judge = |script: &str| {
        let (script, rounds) = (filled(script), door.rounds());
        tab.eval(&format!(
            "{{ const $ = (id) => document.getElementById(id), rounds = {rounds}; {script} }}"
        ))
    };
    // Reading a size lays the page out now, in neither tool's time.
    judge(&format!(
        "window.seen = {{}}; document.activeElement.blur(); scrollTo(0, 0); {before}; \
         window.seen = {{}}; document.body.offsetWidth"
    ));
    let flag = if tool.side == Side::Tabwire { " --no-observe" } else { "" };
    let calls: Vec<_> = lines.split("; ").map(|line| filled(line) + flag).collect();
    std::thread::sleep(PAUSE);
    let run = doors.run(door, &calls);
    let is_proved = match proof {
        Proof::Says(words) => run.reply.contains(&filled(words)),
        Proof::Holds(script) => judge(script) == true,
        Proof::Writes => folder.path().read_dir().is_ok_and(|mut files| files.next().is_some()),
    };
    assert!(is_proved, "{:?}: {lines}: {:.2000}", tool.side, run.reply);
    tab.wait_for("document.readyState === 'complete'");
    run
}
