use tabwire_harness::*;

#[test]
fn fill_reaches_the_apps_state_and_its_listeners() {
    let t = rig!();
    t.page(
        "<input id=a value=old><output id=mirror></output><script>
         a.oninput = e => mirror.value = e.isTrusted ? a.value : 'untrusted';
         for (const type of ['change', 'blur', 'keyup']) a.addEventListener(type, () => record(type));
         </script>",
    );
    t.ok("fill #a new");
    assert_eq!(t.take_recorded(), ["change", "blur", "keyup"]);
    assert_eq!(t.judge("[mirror.value, document.activeElement.id]"), json!(["new", "a"]));
    t.ok("fill #a ''");
    assert_eq!(t.judge("mirror.value"), "");
    assert_has!(t.take_recorded().join(" "), "change blur");

    t.call("fill #a --stdin").stdin("piped\n").ok();
    assert_eq!(t.judge("a.value"), "piped");
    t.fails("fill #a hi --bogus").exits(2);
    t.ok("fill #a -- --x");
    assert_eq!(t.judge("a.value"), "--x");
}

#[test]
fn an_edit_that_ends_on_blur_is_left_open() {
    let t = rig!();
    t.page(
        "<input id=a value=name onblur=\"record('committed')\" onkeydown=\"event.key == 'Enter' && record(value)\">
         <script>a.focus()</script>",
    );
    t.ok("fill #a renamed");
    t.ok("press Enter");
    assert_eq!(t.recorded(), ["renamed"]);
}

#[test]
fn what_a_field_refuses_is_an_error() {
    let t = rig!();
    t.page(
        "<input id=fixed readonly value=kept><input id=off disabled value=kept><input id=short maxlength=5>
         <input id=count type=number><input id=secret type=password maxlength=4><button>Go</button>
         <input id=phone oninput=\"value = value.replace(/\\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')\">",
    );
    t.fails("fill #fixed x --timeout 900").says("read-only");
    t.fails("fill #off x --timeout 900").says("disabled");
    assert_eq!(t.judge("fixed.value + off.value"), "keptkept");
    t.fails("fill #short abcdefg").says("holds \"abcde\"");
    t.fails("fill #count many").says("did not take");
    assert_eq!(t.code("fill button x"), "wrong_kind");
    assert_has!(t.ok("fill #phone 5551234567"), "holds \"(555) 123-4567\"");
    assert_lacks!(t.fails("fill #secret hunter2"), "hunt\"");
    assert_lacks!(t.call("fill #short --env WORD").env("WORD", "opensesame").fails(), "opens");
}

#[test]
fn pickers_take_iso_values_in_any_language() {
    let t = rig!(language("de"));
    let values = [
        ("date", "2031-04-09"),
        ("time", "14:30"),
        ("month", "2031-04"),
        ("datetime-local", "2031-04-09T14:30"),
        ("range", "70"),
        ("color", "#336699"),
    ];
    t.page(
        values.map(|(kind, _)| format!("<input type={kind} onchange='record(value)'>")).concat(),
    );
    for (kind, value) in values {
        let target = format!("[type={kind}]");
        t.ok(["fill", &target, value]);
        t.fails(["fill", &target, "nonsense"]).says("does not take");
        assert_eq!(t.take_recorded(), [value]);
    }
    t.fails("fill [type=range] 900").says("does not take");
}

#[test]
fn keys_enter_exactly_what_was_asked() {
    let t = rig!();
    t.page("<form onsubmit=\"record('submit'); return false\"><input id=a></form><textarea id=b></textarea>");
    let ascii: String = (' '..='~').collect();
    t.ok(["type", "#a", "--", &ascii]);
    assert_eq!(t.judge("a.value"), ascii);
    t.ok("press Control+a Backspace");
    assert_eq!(t.judge("a.value"), "");
    let scripts = "東京 12 한글 é 👩‍👩‍👧";
    t.ok(["fill", "#a", scripts]);
    t.ok(["type", "#a", scripts]);
    assert_eq!(t.judge("a.value"), scripts.repeat(2));
    t.ok("press Enter");
    assert_eq!(t.recorded(), ["submit"]);

    t.ok("focus #b");
    t.ok(["keyboard", "type", "one\n\ttwo"]);
    t.ok("keyboard inserttext ' three'");
    for line in ["keydown Shift", "press a 1", "keyup Shift", "press a"] {
        t.ok(line);
    }
    assert_eq!(t.judge("b.value"), "one\n\ttwo threeA!a");
    t.fails("press Hyper+x").exits(2);
}

#[test]
fn one_command_enters_a_split_code() {
    let t = rig!();
    let boxes =
        "<input maxlength=1 oninput='requestAnimationFrame(() => nextElementSibling?.focus())'>";
    let code = "[...document.querySelectorAll('input')].map(i => i.value).join('')";
    for verb in ["fill", "type"] {
        t.page(boxes.repeat(6));
        t.ok([verb, "input:first-of-type", "481516"]);
        assert_eq!(t.judge(code), "481516");
    }
}

#[test]
fn an_editor_that_trusts_only_real_input_is_replaced() {
    let t = rig!();
    t.page(
        "<div id=e contenteditable style='white-space: pre'>old</div><script>
         let model = 'old';
         e.onbeforeinput = event => {
           event.preventDefault();
           if (!event.isTrusted) return;
           if (getSelection().toString()) model = '';
           e.textContent = model += event.data ?? '';
           getSelection().collapse(e, e.childNodes.length);
         };
         e.onkeydown = event => { if (event.key == 'Enter') record('sent') };
         </script>",
    );
    t.ok(["fill", "#e", "first\nsecond"]);
    assert_eq!(t.judge("model"), "first\nsecond");
    assert!(t.recorded().is_empty());
}

#[test]
fn select_chooses_or_lists_the_options() {
    let t = rig!();
    t.page(
        "<select id=one onchange='record(value)'><option value=cl>Chile<option value=pe>Republic of Peru</select>
         <select id=many multiple><option>red<option>green<option>blue</select>
         <div id=box role=combobox aria-expanded=false tabindex=0>Pick</div><script>
         box.onclick = () => setTimeout(() => {
           box.ariaExpanded = true;
           document.body.insertAdjacentHTML('beforeend', '<ul id=menu role=listbox><li role=option>Lima<li role=option>Cusco</ul>');
           menu.onclick = e => { record(box.innerText = e.target.innerText); shut() };
         }, 200);
         const shut = box.onkeydown = () => { menu.remove(); box.ariaExpanded = false };
         </script>",
    );
    t.ok("select #one peru");
    t.fails("select #one Brazil --timeout 900").says("\"Chile\", \"Republic of Peru\"");
    t.ok("select #many red");
    t.ok("select #many blue --add");
    assert_eq!(t.judge("[...many.selectedOptions].map(o => o.value)"), json!(["red", "blue"]));
    t.fails("select #box Quito").says("\"Lima\", \"Cusco\"");
    assert_lacks!(t.ok("select #box Cusco"), "unverified");
    assert_eq!(t.recorded(), ["pe", "Cusco"]);
}

#[test]
fn a_password_managers_menu_does_not_stop_the_typing() {
    let t = rig!(extension(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/acting/password-manager")));
    let html = "<input id=user oninput='record(value)'><input id=word type=password>
                <button onclick='record(word.value)'>Sign in</button>";
    t.page(html);
    let mut said = t.run("type #user abcdef").to_string();
    assert_eq!(t.take_recorded(), ["a", "ab", "abc", "abcd", "abcde", "abcdef"], "{said}");
    for line in ["click #word", "fill #word correct-horse", "click button"] {
        let outcome = t.run(line);
        outcome.ok();
        said += &outcome.to_string();
    }
    assert_eq!(t.recorded(), ["correct-horse"]);
    assert_has!(said, "set aside another extension's frame");
}

#[test]
fn form_sets_each_kind_of_field_and_says_how_far_it_got() {
    let t = rig!();
    t.page(
        "<form id=f><label>Name <input name=who></label><label>Born <input name=born type=date></label>
         <label>Country <select name=land><option>Chile<option>Peru</select></label>
         <label><input name=news type=checkbox> Newsletter</label>
         <label>Code <input name=code maxlength=3></label></form>",
    );
    let sent = || t.judge("String(new URLSearchParams(new FormData(f)))");
    t.ok("form 'Name=Ana = Eva' Born=1990-02-03 Country=peru Newsletter=yes");
    assert_eq!(sent(), "who=Ana+%3D+Eva&born=1990-02-03&land=Peru&news=on&code=");
    t.fails("form Name=Bo Code=12345 Country=Chile").says("set 1 of 3 fields").says("cut the text");
    assert_eq!(sent(), "who=Bo&born=1990-02-03&land=Peru&news=on&code=123");
    t.fails("form Newsletter=maybe").says("takes true or false");
}

#[test]
fn text_that_does_not_stay_in_its_field_is_no_success() {
    let t = rig!();
    t.page(
        "<input id=robbed onkeydown='thief.focus()'><input id=thief>
         <input id=shy onfocus=\"record('focus'); blur()\"><input id=late onkeyup=\"value = ''\"><input id=redrawn oninput=\"outerHTML = '<input>'\">",
    );
    t.fails("type #robbed abc").says("holds nothing");
    t.fails("focus #shy").says("the page took it away");
    assert_eq!(t.recorded(), ["focus"]);
    t.fails("fill #late abc").says("holds nothing");
    assert_has!(t.ok("fill #redrawn abc"), "unverified");
}

/// Gives the page `soon(work)`, which runs as a reply begins to wait. A timer could run before the
/// value has been read back, on a busy machine.
fn answer_during_the_wait(t: &Rig) {
    t.judge("due = []; soon = (work) => due.push(work)");
    t.browser().worker().eval(
        "const send = chrome.debugger.sendCommand;
        chrome.debugger.sendCommand = (to, method, params) => {
            const expression = 'due.splice(0).forEach((work) => work())';
            if (params.functionDeclaration?.includes('nextFrame')) send(to, 'Runtime.evaluate', { expression });
            return send(to, method, params);
        }",
    );
}

#[test]
fn a_value_that_the_page_undoes_is_a_failure() {
    let t = rig!();
    t.page(
        r#"<script>undo = (how) => soon(() => { how(); said.textContent += 'Not saved. ' })</script>
        <label><input type=checkbox onchange="undo(() => checked = false)">Alerts</label>
        <label>Plan <select onchange="undo(() => value = 'Free')"><option>Free<option>Pro</select></label>
        <label>City <input value=Oslo oninput="undo(() => value = 'Oslo')"></label>
        <label>Zip <input id=zip></label>
        <label>Ship <select onchange="zip.value = ''"><option>Post<option>Courier</select></label>
        <p role=status id=said></p>"#,
    );
    answer_during_the_wait(&t);
    for line in ["check label=Alerts", "select label=Plan Pro", "fill label=City Lima"] {
        t.fails(line).says("and then lost it").says("Not saved.");
    }
    t.fails("form Zip=123 Ship=Courier --no-observe").says("label=Zip took its value");
    t.ok("form Ship=Post Zip=123");
    assert_eq!(t.judge("zip.value"), "123");
}

#[test]
fn a_form_picks_a_radio_button_by_its_group() {
    let t = rig!();
    let group = |name: &str| {
        let radio =
            |word| format!("<label><input type=radio name={name} value={word}>{word}</label>");
        format!("<fieldset><legend>{name}</legend>{}{}</fieldset>", radio("Yes"), radio("No"))
    };
    t.page(format!("<form>{}{}</form>", group("Smoker"), group("Driver")));
    t.ok("form Smoker=No Driver=Yes");
    let sent = "new URLSearchParams(new FormData(document.forms[0])).toString()";
    assert_eq!(t.judge(sent), "Smoker=No&Driver=Yes");
}

#[test]
fn a_page_that_uses_a_value_up_has_not_undone_it() {
    let t = rig!();
    t.page(
        r#"<label>Code <input oninput="soon(() => { record(value); value = ''; said.textContent = 'Added' })"></label>
        <label>Price <input value=10.00 oninput="soon(() => { value = (+value).toFixed(2); said.textContent = 'Kept' })"></label>
        <label><input type=checkbox onchange="soon(() => { checked = false; nextSibling.data = 'Eggs' })">Milk</label>
        <label>Language <select onchange="soon(() => options[1].text = 'Deutsch')"><option>English<option value=de>German</select></label>
        <li><label><input type=checkbox onchange="soon(() => { checked = false; closest('li').append('Not saved') })">Tea</label></li>
        <div id=box onchange="soon(() => { box.innerHTML = box.innerHTML; said.textContent = 'No' })"><input type=checkbox id=redrawn></div>
        <p role=status id=said></p>"#,
    );
    answer_during_the_wait(&t);
    assert_has!(t.ok("fill label=Code 4006"), "(unverified: the page then reset label=Code)");
    assert_eq!(t.recorded(), ["4006"]);
    for line in ["fill label=Price 10", "check label=Milk", "select label=Language German"] {
        assert_lacks!(t.ok(line), "unverified");
    }
    assert_has!(t.ok("check label=Tea"), "(unverified: the page then reset label=Tea)");
    t.fails("check #redrawn").says("and then lost it");
}

#[test]
fn a_box_on_the_next_page_is_not_the_one_that_was_checked() {
    let t = rig!();
    let question = "<form action=/next><label><input type=checkbox name=yes onchange='soon(() => form.submit())'>Yes";
    t.serve("/next", question);
    t.page(question);
    answer_during_the_wait(&t);
    assert_has!(t.ok("check label=Yes"), "/next?yes=on");
    assert_eq!(t.requests("/next").len(), 1);
}

#[test]
fn typing_goes_on_at_the_end_of_leftward_text() {
    let t = rig!();
    t.page("<meta charset=utf-8><div id=note dir=rtl contenteditable>שלום</div>");
    t.ok("type #note אב");
    assert_eq!(t.judge("note.textContent"), "שלוםאב");
}
