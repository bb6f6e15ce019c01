//! The commands to time, and the proof that each did its job.
//!
//! `%` stands for a word that is new on each run, `FILE` for a path, and `HERE` for the page's
//! address. A command that changes a state comes with the one that changes it back, so that each
//! round of a batch has the same work.

pub struct Timed {
    /// Commands with `; ` between them, which are timed together.
    pub lines: &'static str,
    /// A script that runs in the page first.
    pub before: &'static str,
    pub proof: Proof,
    /// Whether agent-browser has the same words for it.
    pub is_shared: bool,
}

pub enum Proof {
    /// The reply holds this.
    Says(&'static str),
    /// This is then true in the page, where `rounds` is how often the commands ran.
    Holds(&'static str),
    /// `FILE` is then there.
    Writes,
}
use Proof::{Holds, Says, Writes};

const fn both(lines: &'static str, before: &'static str, proof: Proof) -> Timed {
    Timed { lines, before, proof, is_shared: true }
}

const fn ours(lines: &'static str, before: &'static str, proof: Proof) -> Timed {
    Timed { lines, before, proof, is_shared: false }
}

const MARK: &str = "$('bench-mark').textContent = '%'";
const FOCUS: &str = "$('bench-field').value = ''; $('bench-field').focus()";
/// Keeps the runs under the ten downloads a second that Chrome allows.
const LULL: &str = "for (const start = Date.now(); Date.now() < start + 500; );";
const FRAME: &str = "$('bench-result').innerHTML = '<iframe id=inner srcdoc=Inside></iframe>'";
const TYPED: Proof = Holds("$('bench-field').value === '%'.repeat(rounds)");
const CLICKED: Proof = Holds("seen.click === rounds");
/// Only its exit status shows that it worked.
const SUCCEEDS: Proof = Says("");

#[rustfmt::skip]
pub const COMMANDS: &[Timed] = &[
    both("snapshot", MARK, Says("%")),
    both("get title", "document.title = '%'", Says("%")),
    both("get url", "history.replaceState(null, '', '?%')", Says("%")),
    both("get text #bench-mark", MARK, Says("%")),
    both("get text body", MARK, Says("%")),
    both("get html #bench-mark", MARK, Says("%")),
    both("get value #bench-field", "$('bench-field').value = '%'", Says("%")),
    both("get attr #bench-mark title", "$('bench-mark').title = '%'", Says("%")),
    both("get count table", "", Says("1")),
    both("get box #bench-button", "", Says("width")),
    both("get styles #bench-button", "", Says("font-size")),
    both("is visible #bench-button", "", Says("true")),
    both("read", MARK, Says("%")),
    both("eval document.title", "document.title = '%'", Says("%")),
    both("wait #%", "$('bench-result').innerHTML = '<b id=%>Here</b>'", SUCCEEDS),
    both("wait --text %", MARK, SUCCEEDS),
    both("click #bench-button", "", CLICKED),
    both("find role button click --name 'Bench button'", "", CLICKED),
    both("dblclick #bench-button", "", Holds("seen.dblclick === rounds")),
    both("hover #card; hover #bench-mark", "", Holds("$('bench-mark').matches(':hover')")),
    both("focus #box; focus #bench-field", "$('size').focus()", Holds("seen.focusin >= 2 * rounds")),
    both("check #box; uncheck #box", "", Holds("seen.change === 2 * rounds")),
    both("drag #card #tray", "", Holds("seen.drop === rounds")),
    both("mouse move 600 400; mouse down; mouse up", "", Holds("seen.mouseup === rounds")),
    both("mouse wheel 100", "", SUCCEEDS),
    both("fill #bench-field Old; fill #bench-field %", "", Holds("$('bench-field').value === '%'")),
    both("type #bench-field %", FOCUS, TYPED),
    both("keyboard type %", FOCUS, TYPED),
    both("keyboard inserttext %", FOCUS, TYPED),
    both("press ArrowLeft", FOCUS, Holds("seen.keydown === rounds")),
    both("keydown Shift; keyup Shift", FOCUS, Holds("seen.keyup === rounds")),
    both("select #size Large; select #size Small", "", Holds("seen.change >= 2 * rounds")),
    both("upload #file ATTACHMENT", "$('file').value = ''", Holds("$('file').files.length === 1")),
    both("scroll down 300", "", Holds("scrollY === 300 * rounds")),
    both("scrollintoview #end; scrollintoview h1", "scrollTo(0, 900)", Holds("scrollY < 900")),
    both("highlight #bench-button", "", SUCCEEDS),
    both("screenshot FILE.png", MARK, Writes),
    both("pdf FILE.pdf", MARK, Writes),
    both("diff snapshot", MARK, Says("%")),
    both("screenshot FILE.png; diff screenshot --baseline FILE.png", "", Writes),
    both("trace start; trace stop FILE.json", "", Writes),
    both("profiler start; profiler stop FILE.json", "", Writes),
    both("a11y --selector h1", "", SUCCEEDS),
    both("webmcp list", "", SUCCEEDS),
    both("console", "console.log('%')", Says("%")),
    both("errors", "setTimeout(() => { throw new Error('%') })", SUCCEEDS),
    both("network requests", "", SUCCEEDS),
    both("network route /none --abort; network unroute", "", SUCCEEDS),
    both("network har start; network har stop FILE.har", "", Writes),
    both("cookies", "document.cookie = 'name%=1'", Says("%")),
    both("cookies set mark %", "", Holds("document.cookie.includes('mark=%')")),
    both("storage local", "localStorage.setItem('%', 1)", Says("%")),
    both("storage local set mark %", "", Holds("localStorage.mark === '%'")),
    both("state save FILE.json", "", Writes),
    both("set geo 51 0", "", SUCCEEDS),
    both("set offline on; set offline off", "", Holds("navigator.onLine")),
    both("set media light; set media dark", "", Holds("matchMedia('(prefers-color-scheme: dark)').matches")),
    both("dialog status", "", SUCCEEDS),
    both("tab list", "", Says("/commands/")),
    both("pushstate ?%", "", Holds("location.search === '?%'")),
    both("back; forward", "history.pushState(null, '', '?%')", Holds("location.search === '?%'")),
    ours("describe #bench-button", "", Says("Bench button")),
    ours("frames", "", Says("/commands/")),
    ours("expect text #bench-mark %", MARK, SUCCEEDS),
    ours("form 'Bench field=Old'; form 'Bench field=%'", "", Holds("$('bench-field').value === '%'")),
    ours("download #export FILE.txt", LULL, Writes),
    ours("fetch /commands/export", "", Says("An export")),
    ours("extract --table table", "", Says("Lagos")),
    ours("scrape --output FILE", MARK, Writes),
    ours("cdp Page.getLayoutMetrics", "", Says("clientWidth")),
    ours("status", "", SUCCEEDS),
    // agent-browser's loads the page again, which is other work.
    ours("vitals", "", Says("LCP")),
    ours("downloads", "", SUCCEEDS),
    ours("flow save FILE.flow --last 1", "", Writes),
    ours("notes add %; notes search %", "", Says("%")),
    ours("record start FILE.webm; record stop", MARK, Writes),
    both("frame #inner; frame main", FRAME, SUCCEEDS),
    // These leave a page without the controls.
    both("reload", "", Holds("!window.seen")),
    both("open HERE?%", "", Holds("location.search === '?%'")),
    both("tab new HERE?%; tab close", "", SUCCEEDS),
    // Last, since agent-browser's leaves the page.
    both("state save FILE.json; state load FILE.json", "", Writes),
];
