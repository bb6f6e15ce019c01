use tabwire_harness::*;

#[test]
fn new_tabs_join_the_session_and_stay_behind_the_users() {
    let t = rig!();
    let front = t.browser().front_url();
    t.serve("/child", "<title>Child</title><button onclick=\"record('child')\">Go</button>");
    t.page(
        "<a href=/child target=_blank>Link</a>
         <button onclick=\"setTimeout(() => window.open('/child?late'), 50)\">Script</button>",
    );
    assert_has!(t.ok("click a"), "new tab: t2", "/child");
    let said = t.run("click button").to_string();
    let said = eventually("the late tab", || {
        Some(said.clone() + &t.run("status").to_string())
            .filter(|said| said.contains("new tab: t3"))
    });
    assert_has!(said, "/child?late");
    wait_until("the user's tab to be back", || t.browser().front_url() == front);

    assert_has!(t.ok("tab"), "* t1", "- t2 Child", "- t3 Child");
    assert_lacks!(t.ok("tab list"), "user");
    assert_has!(t.ok("click a --new-tab"), "t4 Child");
    t.ok("tab t2");
    t.ok("click button");
    assert_eq!(t.recorded(), ["child"]);
    assert_has!(t.ok("tab close"), "closed t2");
    assert_eq!(t.code("tab t2"), "tab_gone");
    assert_has!(t.ok(["tab", "new", &t.url("/child")]), "t5 Child");
    assert_eq!(t.browser().front_url(), front);
    t.ok("tab show t1");
    assert_has!(t.browser().front_url(), "/page/");
    assert_has!(t.ok(["window", "new", &t.url("/child")]), "t6 Child");
}

#[test]
fn work_returns_to_the_opener_when_a_sign_in_pop_up_closes() {
    let t = rig!();
    t.serve(
        "/consent",
        "<button onclick=\"opener.postMessage('token', '*'); window.close()\">Allow</button>",
    );
    let consent = t.url_on("id.localhost", "/consent");
    t.page(format!(
        "<button onclick=\"window.open('{consent}', 'login', 'width=400,height=400')\">Sign in</button>
         <script>onmessage = e => record(e.data)</script>"
    ));
    assert_has!(t.ok("click button"), "new tab: t2");
    t.ok("tab t2");
    assert_has!(t.ok("click button"), "back in t1");
    t.wait_recorded("token");
    assert_has!(t.ok("tab"), "* t1");
}

#[test]
fn a_pop_up_that_alerts_as_the_debugger_arrives_is_not_left_stuck() {
    let t = rig!();
    t.page(
        "<button onclick='setTimeout(nag, 0, window.open())'>Pop</button><script>
        function nag(popup) {
            for (const end = Date.now() + 1000; Date.now() < end; ) popup.alert('Hello');
            popup.document.body.textContent = 'Still here';
            record('went on');
        }</script>",
    );
    t.ok("click button --no-observe --timeout 30s");
    t.wait_recorded("went on");
    assert_eq!(t.ok("--tab t2 get text"), "Still here");
}

#[test]
fn a_page_that_commits_as_the_debugger_arrives_is_known_by_its_address() {
    let t = rig!();
    let [may_open, may_commit] = ["/wait", "/stall"].map(|path| t.serve_held(path, ""));
    // The first pop-up stalls the process that the second one moves to.
    t.serve(
        "/first",
        "<script>onmessage = () => {
            const request = new XMLHttpRequest(); request.open('GET', '/stall', false); request.send();
        }; record('listening')</script>",
    );
    t.serve("/second", "<script>record('arrived')</script>");
    let [first, second] = ["/first", "/second"].map(|path| t.url_on("far.localhost", path));
    t.page(format!(
        r#"<button id=first onclick="popup = window.open('{first}')">First</button>
        <button id=second onclick="popup.postMessage(1, '*');
            fetch('/wait').then(() => window.open('{second}'))">Second</button>"#
    ));
    t.ok("click #first");
    t.wait_recorded("listening");
    t.ok("click #second --no-observe");
    t.wait_request("/stall");

    // The debugger is kept away until the answer has come.
    let worker = t.browser().worker();
    worker.eval(
        "globalThis.held = Promise.withResolvers();
        for (const name of ['attach', 'getTargets']) {
            const call = chrome.debugger[name];
            chrome.debugger[name] = (...args) => held.promise.then(() => call(...args));
        }",
    );
    may_open.open();
    t.wait_request("/second");
    // Chrome gives no sign of either step. If one comes late, the test is only an easier one.
    let pause = "new Promise(resolve => setTimeout(resolve, 300))";
    worker.eval(&format!("{pause}.then(held.resolve).then(() => {pause})"));
    may_commit.open();
    t.wait_recorded("arrived");
    wait_until("its address", || t.ok("--tab t3 frames").contains(&second));
}

#[test]
fn a_closed_tab_is_gone_and_no_other_takes_its_place() {
    let t = rig!();
    let html = "<button onclick='record(location.pathname)'>Pay</button>";
    t.ok(["open", &t.serve("/other", html)]);
    t.ok(["tab", "new", &t.serve("/mine", html)]);
    t.tab("/mine").close();
    t.browser().user_opens(&t.serve("/decoy", html));
    assert_eq!(t.code("click button"), "tab_gone");
    assert!(t.recorded().is_empty());
}

#[test]
fn input_to_a_tab_in_front_waits_for_the_debugging_bar() {
    let t = rig!();
    t.page(
        r#"<button onpointerdown="seen.push('press')">Menu</button>
        <script>seen = []; onresize = () => seen.push('resize')</script>"#,
    );
    let page = t.tab("/page/");
    t.ok("tab show");
    for _ in 0..4 {
        t.ok("batch reload 'click button'");
        page.wait_until_still();
        assert_eq!(page.eval("seen.at(-1)"), "press");
    }
}
