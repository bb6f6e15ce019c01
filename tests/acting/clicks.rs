use tabwire_harness::*;

#[test]
fn input_reaches_a_background_tab_and_is_trusted() {
    let t = rig!();
    let front = t.browser().front_url();
    t.page(
        "<button id=a>A</button><script>
         for (const type of ['pointerover', 'pointerdown', 'click', 'dblclick', 'contextmenu', 'keydown'])
           a.addEventListener(type, e => { if (e.isTrusted) record(type + (e.shiftKey ? '+shift' : ''));
                                           if (type == 'contextmenu') e.preventDefault() })
         </script>",
    );
    t.ok("click #a");
    assert_eq!(t.take_recorded(), ["pointerover", "pointerdown", "click"]);
    t.ok("press Enter");
    assert_eq!(t.take_recorded(), ["keydown", "click"]);
    t.ok("dblclick #a");
    assert_eq!(t.take_recorded(), ["pointerdown", "click", "pointerdown", "click", "dblclick"]);
    t.ok("click #a --button right");
    assert_eq!(t.take_recorded(), ["pointerdown", "contextmenu"]);
    t.ok("click #a --modifiers Shift");
    assert_eq!(t.take_recorded(), ["pointerdown+shift", "click+shift"]);
    t.ok("click 15,15");
    assert_eq!(t.take_recorded(), ["pointerdown", "click"]);
    t.fails("click 15,90000").says("outside the viewport");
    assert_eq!(t.browser().front_url(), front);

    t.page(
        "<style>#menu a { display: none } #menu:hover a { display: block }</style>
         <div id=menu>Menu<a href=# onclick=\"record('item')\">Item</a></div><script>
         requestAnimationFrame(() => requestAnimationFrame(() => document.body.append(
           Object.assign(document.createElement('button'), {id: 'late', onclick: () => record('late')}))))
         </script>",
    );
    t.ok("click #late");
    t.ok("hover #menu");
    t.ok("click '#menu a'");
    assert_eq!(t.recorded(), ["late", "item"]);
}

#[test]
fn a_menu_that_opens_under_the_pointer_is_no_slip() {
    let t = rig!();
    t.page(
        "<button id=file style='width: 600px'>File</button><script>
         file.oncontextmenu = (e) => { e.preventDefault(); record('menu');
           document.body.insertAdjacentHTML('beforeend', `<div role=menu style='position: fixed;
             left: ${e.x - 9}px; top: 0; width: 90px; height: 90px'><p role=menuitem>Rename</div>`) }
         </script>",
    );
    let reply = t.ok("click #file --button right");
    assert_has!(reply, r#"menuitem "Rename""#);
    assert_lacks!(reply, "unverified");
    assert_eq!(t.recorded(), ["menu"]);
}

#[test]
fn reaches_targets_that_are_far_moving_wrapped_or_under_a_bar() {
    let t = rig!(zoom(0.8));
    t.page(
        "<style>html { scroll-behavior: smooth } @keyframes in { from { margin-left: 600px } }</style>
         <header style='position: fixed; top: 0; left: 0; right: 0; height: 60vh; background: red'></header>
         <div style='height: 5000px'></div>
         <button id=far style='animation: in .6s' onclick=\"record('far')\">Far</button>
         <p style='width: 20ch; font: 16px/3 monospace'>aaaaaaaaaaaaaaaa
           <a id=wrapped href=# onclick=\"record('wrapped'); return false\">bb cc</a> ddddddddddddd</p>
         <div id=card style='width: 300px; padding: 20px; text-align: center' onclick=\"record('card')\">
           <button onclick=\"record('delete'); event.stopPropagation()\">Delete</button></div>
         <input id=name onblur='message.remove()'><p id=message style='height: 80px'>Required</p>
         <button id=send onclick=\"record('send')\">Send</button><div style='height: 5000px'></div>",
    );
    for target in ["#far", "#wrapped", "#card", "#name", "#send"] {
        t.ok(["click", target]);
    }
    assert_eq!(t.recorded(), ["far", "wrapped", "card", "send"]);
}

#[test]
fn refuses_what_a_person_could_not_click() {
    let t = rig!();
    t.page(
        "<body onclick='record(event.target.id)'>
         <button id=off disabled>Off</button><button id=hid hidden>Hidden</button>
         <i class=twin>One</i><i class=twin>Two</i>
         <p style='position: relative'><button id=under>Under</button>
           <span id=veil style='position: absolute; inset: -5px'></span>",
    );
    t.fails("click #off --timeout 900").says("is disabled");
    t.fails("click #hid --timeout 900").says("is not visible");
    t.fails("click #under --timeout 900").says("covered by span#veil");
    t.fails("click #none --timeout 900").says("nothing matches");
    t.fails("click .twin").says("matches 2 elements");
    assert_eq!(t.code("click 'p >'"), "invalid_selector");
    assert_eq!(t.code("click @e999"), "unknown_ref");
    assert_has!(t.ok("click #none --if-present"), "absent");
    assert!(t.recorded().is_empty());

    t.judge("setTimeout(() => veil.remove(), 300)");
    t.ok("click #under");
    assert_eq!(t.recorded(), ["under"]);
}

#[test]
fn a_press_that_the_page_dodges_lands_on_nothing_else() {
    let t = rig!();
    t.page(
        "<div id=row><button id=keep onclick=\"record('keep')\">Keep</button><button
           id=erase onclick=\"record('erase')\">Erase</button></div>
         <script>keep.addEventListener('pointerover', () => row.append(keep), {once: true})</script>",
    );
    t.ok("click #keep");
    assert_eq!(t.recorded(), ["keep"]);
}

#[test]
fn a_release_follows_an_icon_that_is_redrawn_under_the_press() {
    let t = rig!();
    t.page(
        "<style>i { display: inline-block; width: 20px; height: 20px }</style>
         <i id=like onclick=\"record('like')\" onpointerdown=\"style.width = 0;
           setTimeout(() => style.cssText = 'width: 16px; margin-left: 50px', 100)\"></i>",
    );
    assert_lacks!(t.ok("click #like"), "unverified");
    assert_eq!(t.take_recorded(), ["like"]);

    // Until its other picture has loaded, hovering over this one takes it away.
    t.page(
        "<style>i { display: inline-block; width: 20px; height: 20px } .loading:hover { width: 0 }</style>
         <p><i id=like class=loading onclick=\"record('like')\"
               onpointerover=\"setTimeout(() => this.className = '', 200)\"></i>",
    );
    t.ok("click #like");
    assert_eq!(t.recorded(), ["like"]);
}

#[test]
fn input_reaches_a_new_page_that_has_painted_nothing_yet() {
    let t = rig!();
    t.page("<p>The page that Chrome goes on showing");
    let url =
        t.serve("/bare", "<div id=bare style='height: 50px' onclick=\"record('bare')\"></div>");
    t.ok(["batch", &format!("open {url}"), "click #bare"]);
    assert_eq!(t.recorded(), ["bare"]);
}

#[test]
fn the_pointer_stirs_where_it_rests_before_it_picks_another_item() {
    let t = rig!();
    t.page(
        "<ul id=list><li id=first>First<li id=second>Second</ul><script>
         list.onclick = e => record('click ' + e.target.id);
         </script>",
    );
    t.ok("hover #first");
    t.judge("addEventListener('mousemove', e => record('move ' + e.target.id), {once: true})");
    t.ok("click #second");
    assert_eq!(t.recorded(), ["move first", "click second"]);
}

#[test]
fn a_click_whose_answer_is_lost_happens_once() {
    let t = rig!();
    let gate = t.serve_held("/hold", Response::text(""));
    t.page(
        "<button onclick=\"record('paid'); const x = new XMLHttpRequest(); x.open('GET', '/hold', false); x.send()\">Pay</button>",
    );
    assert_eq!(t.code("click button --timeout 1500"), "outcome_unknown");
    gate.open();
    t.ok("eval 1");
    assert_eq!(t.recorded(), ["paid"]);
}

#[test]
fn acts_through_scrolled_scaled_and_nested_frames() {
    let t = rig!(scale(2.0));
    t.serve(
        "/inner",
        "<div style='height: 900px'></div><input id=deep oninput='record(value)'>
         <button id=goal onclick='record(`goal ${event.isTrusted}`)'>Goal</button>",
    );
    let inner = t.url_on("c.localhost", "/inner");
    t.serve(
        "/middle",
        format!("<div style='height: 700px'></div><iframe src={inner} style='border: 11px solid; padding: 7px'></iframe>"),
    );
    let middle = t.url_on("b.localhost", "/middle");
    t.page(format!(
        "<body onclick=\"record('decoy')\"><div style='height: 3000px'></div>
         <iframe src={middle} width=500 height=300 style='margin-left: 90px; transform: scale(.6)'></iframe>"
    ));
    t.ok("click #goal");
    t.ok("fill #deep typed");
    assert_eq!(t.recorded(), ["goal true", "typed"]);
}

#[test]
fn acts_two_shadow_roots_deep() {
    let t = rig!();
    t.page(
        "<div id=outer>Label</div><script>
         const first = outer.attachShadow({mode: 'closed'});
         first.innerHTML = '<div id=host><slot></slot></div><div id=box></div>';
         const second = first.firstChild.attachShadow({mode: 'open'});
         second.innerHTML = '<button><slot></slot></button>';
         second.firstChild.onclick = () => record('button');
         const third = first.lastChild.attachShadow({mode: 'closed'});
         third.innerHTML = '<input>';
         third.firstChild.oninput = e => record(e.target.value);
         </script>",
    );
    t.ok("click button");
    t.ok("fill #box wrapped");
    assert_eq!(t.take_recorded(), ["button", "wrapped"]);
    t.judge("document.body.insertAdjacentHTML('beforeend', '<div class=veil style=\"position:fixed;inset:0\">')");
    t.fails("click button --timeout 900").says("covered by div.veil");
}

#[test]
fn check_reads_the_state_back() {
    let t = rig!();
    t.page(
        "<div id=aria role=checkbox aria-checked=false onclick=\"ariaChecked = ariaChecked != 'true'; record(ariaChecked)\">Aria</div>
         <label><input id=far type=checkbox style='position: absolute; left: -999px' onchange='record(checked)'>
           I agree to <a href=/terms>the long terms and conditions</a></label>
         <label><input id=large type=radio hidden onchange=\"record('large')\">Large</label>
         <input id=stuck type=checkbox onclick='return false'><p id=text>Text</p>
         <i id=bare role=switch onclick=\"record('bare')\">Off</i>
         <i id=slow role=checkbox aria-checked=mixed onclick=\"record('slow')\">Some</i>",
    );
    for line in ["check #aria", "check #aria", "uncheck #aria", "check #far", "check #large"] {
        t.ok(line);
    }
    assert_eq!(t.recorded(), ["true", "false", "true", "large"]);
    t.fails("check #stuck").says("is not checked");
    assert_has!(t.ok("uncheck #bare"), "already unchecked");
    t.fails("check #slow").says("is not checked");
    assert_eq!(t.recorded()[4..], ["slow"]);
    t.fails("uncheck #large").says("radio button");
    assert_eq!(t.code("check #text"), "wrong_kind");
}
