//! A reply waits for what the action began, and for nothing else.

use std::sync::mpsc;
use tabwire_harness::*;

/// Suggestions with no ARIA roles, made on `keyup` after a debounce.
const SUGGESTIONS: &str = "
    <input id=city aria-label=City style='display: block'><p id=hint></p><p id=clock></p>
    <ul id=list style='position: absolute; top: 30px; margin: 0; cursor: pointer; background: white'></ul><script>
    let timer;
    setInterval(() => clock.textContent = Date.now(), 40);
    city.onkeyup = () => {
      hint.textContent = 'Searching';
      clearTimeout(timer);
      timer = setTimeout(() => list.innerHTML = ['Lima', 'Lisbon', 'Oslo']
        .filter(name => name.startsWith(city.value)).map(name => `<li>${name}`).join(''), 200);
    };
    list.onclick = e => { record(city.value = e.target.innerText); list.innerHTML = '' };
    </script>";

#[test]
fn debounced_suggestions_are_listed_and_can_be_chosen() {
    let t = rig!();
    for verb in ["type", "fill"] {
        t.page(SUGGESTIONS);
        let reply = t.ok([verb, "#city", "Li"]);
        assert_has!(reply, "\"Lima\" [ref=");
        assert_lacks!(reply, "Oslo");
        t.ok(["click", &ref_of(&reply, "\"Lisbon\"")]);
    }
    assert_lacks!(t.ok("select #city Oslo"), "unverified");
    assert_eq!(t.recorded(), ["Lisbon", "Lisbon", "Oslo"]);
    t.fails("select #city Quito").says("typed into #city, but no option matches");
}

#[test]
fn something_that_is_fading_out_is_not_taken_for_the_answer() {
    let t = rig!();
    t.page(format!(
        "{SUGGESTIONS}<p id=toast style='opacity: 1'>Saved</p><script>
         city.addEventListener('keyup', () => setTimeout(function fade() {{
           toast.style.opacity -= 0.25;
           if (toast.style.opacity > 0) setTimeout(fade, 20); else toast.style.display = 'none';
         }}, 60));
         </script>"
    ));
    assert_has!(t.ok("fill #city Li"), "\"Lima\" [ref=");
}

#[test]
fn a_panel_that_a_script_slides_open_is_in_the_reply() {
    let t = rig!();
    t.page(
        "<button id=more>More</button><div id=panel style='display: none; overflow: hidden'>Sizes</div>
         <script>more.onclick = async () => {
           more.textContent = 'Less';
           Object.assign(panel.style, { display: '', height: 0 });
           for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
           panel.style.height = '20px';
         }</script>",
    );
    assert_has!(t.ok("click #more"), "Sizes");
}

#[test]
fn a_field_that_tells_its_app_after_half_a_second_has_done_so_by_the_next_click() {
    let t = rig!();
    t.page(
        "<input id=title oninput='setTimeout(() => window.held = value, 500)'>
         <button onclick='record(window.held)'>Rename</button>",
    );
    t.ok(["batch", "fill #title Draft", "click button"]);
    assert_eq!(t.recorded(), ["Draft"]);
}

#[test]
fn what_comes_a_moment_later_is_in_the_reply() {
    let t = rig!();
    t.page(
        "<div id=file onmouseenter=\"parentNode.className = 'lit'; setTimeout(() => recent.hidden = false, 250)\">File</div>
         <button id=recent hidden>Recent</button>
         <button id=tools onclick=\"parentNode.className = 'dim'; setTimeout(() => more.hidden = false, 150)\">Tools</button>
         <button id=more hidden>More</button>
         <button id=add onclick=\"requestAnimationFrame(() => this.after(Object.assign(document.createElement('input'), {title: 'Note'})))\">Add</button>
         <button id=load onclick=\"rows.textContent = 'Skeleton'; fetch('/rows').then(r => r.text()).then(text => rows.textContent = text)\">Load</button>
         <button id=broken onclick='cart.total'>Pay</button><p id=rows></p>",
    );
    assert_has!(t.ok("hover #file"), "+ button \"Recent\"");
    assert_has!(t.ok("click #tools"), "+ button \"More\"");
    assert_has!(t.ok("click #add"), "+ textbox \"Note\"");
    assert_has!(t.ok("click #broken"), "page error: ReferenceError: cart is not defined");

    let gate = t.serve_held("/rows", Response::text("Twelve orders"));
    assert_has!(t.ok("click #load"), "Skeleton", "still loading: ", "/rows");
    gate.open();
    assert_has!(t.ok("wait --change"), "Twelve orders");
}

#[test]
fn clocks_animations_and_long_polls_neither_hold_up_a_reply_nor_flood_it() {
    let t = rig!();
    t.serve("/poll", Response::never());
    t.serve("/events", Response::bytes("text/event-stream", ": open\n\n").never_ending());
    t.page(
        "<style>@keyframes spin { to { transform: rotate(1turn) } }</style>
         <i id=dot style='display: inline-block; animation: spin 1s infinite'>o</i>
         <button onclick=\"saved.hidden = false; new EventSource('/events')\">Save</button>
         <p id=saved hidden>Saved</p><div id=prices></div><script>
         fetch('/poll');
         for (let n = 0; n < 300; n++) prices.append(document.createElement('p'));
         const tick = () => {
           dot.style.marginRight = Math.random() / 9 + 'px';
           [...prices.children].forEach((p, n) => p.textContent = `Share ${n} costs ${Math.floor(Math.random() * 900) + 100}`);
           setTimeout(tick, 100);
         };
         tick();
         </script>",
    );
    let reply = t.ok("click button");
    assert_has!(reply, "+ Saved");
    assert_lacks!(reply, "still loading", "busy");
    assert!(reply.lines().count() < 15, "{reply}");
}

#[test]
fn a_workers_script_is_not_taken_for_a_request_that_never_ends() {
    let t = rig!();
    t.serve("/job.js", Response::script("self.postMessage?.('started')"));
    t.page(
        "<button onclick=\"new SharedWorker('/job.js'); new Worker('/job.js').onmessage = e => record(e.data)\">Go</button>",
    );
    assert_lacks!(t.ok("click button"), "still loading");
    t.wait_recorded("started");
    t.ok("wait --load networkidle");
    assert_has!(t.ok("network requests"), "/job.js (a worker's");
}

#[test]
fn an_answer_that_the_page_never_reads_is_not_waited_for() {
    let t = rig!();
    let uncached = |response: Response| response.header("Cache-Control", "no-store");
    t.serve("/save", uncached(Response::text("ok")));
    t.serve("/rows", uncached(Response::text("Twelve").never_ending()));
    t.page(
        "<button onclick=\"fetch('/save').then(answer => said.textContent = answer.status)\">Save</button>
         <button onclick=\"fetch('/rows').then(answer => answer.text())\">Load</button><p id=said></p>",
    );
    let saved = t.ok("click text=Save");
    assert_has!(saved, "+ 200");
    assert_lacks!(saved, "still loading");
    t.ok("wait --load networkidle");
    assert_has!(t.ok("click text=Load"), "still loading: ", "/rows");
}

#[test]
fn wait_for_a_change_returns_what_a_socket_brings_and_not_the_clock() {
    let t = rig!();
    let (send, messages) = mpsc::channel();
    let socket = serve_socket(messages);
    t.page(format!(
        "<p id=clock></p><div id=answer><p>Thinking</div><script>
         setInterval(() => clock.textContent = Date.now(), 50);
         new WebSocket('{socket}').onmessage = ({{data}}) => data.split(' ').forEach((word, at) =>
           setTimeout(() => answer.lastChild.append(' ' + word), 30 * at));
         </script>"
    ));
    t.fails("wait --change #answer --timeout 900").says("nothing has changed");
    let waiting = t.spawn("wait --change #answer");
    let answer = "the parcel left on Monday and will be with you soon";
    send.send(answer.to_owned()).unwrap();
    assert_has!(waiting.wait().ok(), answer);
}
