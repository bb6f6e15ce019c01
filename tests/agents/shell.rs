//! Completions, the man page and colour.

use crate::BINARY;
use tabwire_harness::*;

#[test]
fn bash_completes_commands_and_their_flags() {
    let t = rig!(no_browser());
    t.write("tabwire.bash", t.ok("completions bash"));
    let complete = |words: &str| {
        let script = format!(
            r#". ./tabwire.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _tabwire tabwire "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        t.program("bash", ["-c", &script]).ok()
    };
    assert_eq!(complete("tabwire snaps"), "snapshot");
    assert_eq!(complete("tabwire snapshot --inter"), "--interactive");
    assert_eq!(complete("tabwire dialog dis"), "dismiss");
    assert_eq!(complete("tabwire unpa"), "");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_has!(t.ok(["completions", shell]), "interactive");
    }
}

#[test]
fn the_man_page_has_every_command() {
    let t = rig!(no_browser());
    let page = t.ok("man");
    assert_has!(
        page,
        ".TH tabwire 1",
        r"\-\-session",
        r"\fBget attr TARGET NAME\fR",
        "tabwire back"
    );
    assert_lacks!(page, r"\fBunpack");
}

#[test]
fn colour_is_only_for_a_terminal() {
    let t = rig!(no_browser());
    for line in ["--help", "opne x"] {
        let piped = t.call(line).env("TERM", "xterm").run();
        assert_lacks!(piped.stdout + &piped.stderr, "\x1b");
        let on_terminal = || {
            t.program("script", ["-qc", &format!("'{BINARY}' {line}"), "/dev/null"])
                .env("TERM", "xterm")
        };
        assert_has!(on_terminal().run().stdout, "\x1b[1m");
        assert_lacks!(on_terminal().env("NO_COLOR", "1").run().stdout, "\x1b");
    }
}
