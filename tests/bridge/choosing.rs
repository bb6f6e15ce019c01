//! Which browser a session works in.

use crate::stand_in::{StandIn, hello, install};
use tabwire_harness::*;
use tabwire_protocol::link::Envelope;

#[test]
fn a_session_stays_with_its_profile_and_nothing_is_guessed() {
    let t = rig!(no_browser());
    install(&t);
    let mut work = StandIn::start(&t, hello("a1", "Work"));
    work.serves(t.call("status --session early"));
    let mut home = StandIn::start(&t, hello("b2", "home"));

    assert_eq!(t.code("status"), "ambiguous_browser");
    t.fails("status").says("Work (id a1), home (id b2)").says("--browser");
    t.fails("status --browser school").exits(3).says("Work (id a1)");
    work.serves(t.call("status --session early").env("TABWIRE_BROWSER", "home"));
    home.serves(t.call("status").env("TABWIRE_SESSION", "late").env("TABWIRE_BROWSER", "b2"));
    work.serves(t.call("status --browser work"));
    work.serves(t.call("status"));
    assert_eq!(
        t.ok("browsers").lines().map(|line| line.ends_with("[this session]")).collect::<Vec<_>>(),
        [true, false]
    );

    // A profile whose host was killed may be back in a moment, but is never swapped for another.
    drop(work);
    t.fails("status").exits(3).says("works in Work, which is not connected");
    t.fails("close").exits(3);
    home.serves(t.call("status"));
}

#[test]
fn a_copied_profile_is_a_second_browser() {
    let t = rig!(no_browser());
    install(&t);
    let mut original = StandIn::start(&t, hello("a1", "work"));
    let mut copy = StandIn { host: StandIn::spawn(&t), endpoint: original.endpoint.clone() };
    copy.post(&Envelope::Hello(hello("a1", "work")));
    wait_until("the copy to listen", || t.ok("browsers").lines().count() == 2);

    assert_eq!(t.code("status --browser work"), "ambiguous_browser");
    original.serves(t.call("status --browser a1"));
    copy.serves(t.call("status --browser a1-2"));
}
