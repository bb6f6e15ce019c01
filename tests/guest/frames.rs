//! A frame has its page's grant, unless a rule names its site.

use crate::denied;
use tabwire_harness::*;

/// A frame's page, all red, that records whatever input reaches it.
fn inner(name: &str) -> String {
    format!(
        r#"<body style="margin:0;background:red;height:900px"><input id={name} style="display:block;height:60px;width:100%;opacity:.1">
        <p>words of {name}</p><iframe srcdoc="<p>nested in {name}"></iframe><script>
        for (const type of ['pointerdown', 'pointerup', 'keydown', 'wheel', 'input'])
            addEventListener(type, () => record('{name} ' + type), true)</script>"#
    )
}

/// The colour of one pixel of a saved picture.
fn pixel(t: &Rig, path: &str, x: u32, y: u32) -> Vec<u8> {
    let crop = format!("format=rgb24,crop=1:1:{x}:{y}");
    t.program("ffmpeg", ["-v", "error", "-y", "-i", path, "-vf", &crop, "-f", "rawvideo", "rgb"])
        .ok();
    std::fs::read(t.path("rgb")).unwrap()
}

#[test]
fn a_rule_keeps_a_frame_from_the_agents_eyes_and_hands() {
    let t = rig!();
    t.grant("bank.test", "none");
    t.grant("news.test", "read");
    let frame = |name: &str, left: u32| {
        t.serve(&format!("/{name}"), inner(name));
        let url = t.url_on(&format!("{name}.test"), &format!("/{name}"));
        format!(
            "<iframe id=in-{name} src='{url}' style='position:absolute;border:0;top:100px;left:{left}px;width:200px;height:300px'></iframe>"
        )
    };
    let frames = [frame("bank", 0), frame("news", 250), frame("chat", 500)].concat();
    t.page(format!("<input id=own><script>onload = () => record('loaded')</script>{frames}"));
    t.wait_recorded("loaded");
    t.take_recorded();

    let snapshot = t.ok("snapshot");
    let mut seen = snapshot.clone() + &t.ok("get text") + &t.ok("read") + &t.ok("frames");
    assert_has!(seen, "words of news", "words of chat", "nested in chat");
    seen += &denied(&t, "frame #in-bank");
    seen += &denied(&t, "eval --frame #in-bank document.body.innerText");
    seen += &denied(&t, "describe 50,120");
    assert_lacks!(seen, "words of bank", "nested in bank", "/bank");
    assert_eq!(t.ok("get count #bank"), "0");

    for line in ["screenshot s.png", "screenshot --full s.png"] {
        t.run(line).says("painted over").ok();
        assert!(pixel(&t, "s.png", 150, 185).iter().all(|part| part.abs_diff(128) < 3), "{line}");
        assert_eq!(pixel(&t, "s.png", 400, 185), [255, 0, 0], "{line}");
    }
    t.tab(&t.url("/page/")).wait_for("document.getAnimations().length === 0");

    for x in [50, 300] {
        denied(&t, &format!("click {x},120"));
        denied(&t, &format!("drag {x},120 700,50"));
        denied(&t, &format!("mouse move {x} 120"));
        for line in ["mouse down", "mouse up", "mouse wheel 200"] {
            denied(&t, line);
        }
    }
    for line in [
        "click #news",
        "fill #news x",
        "eval --frame #in-news 1",
        "scroll down --selector #in-news",
    ] {
        denied(&t, line);
    }
    // Tab moves the focus into the frame, and no key follows it there.
    t.ok("focus #own");
    // A busy frame takes the focus late, and until then the page says that nothing has it.
    let busy = "setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); })";
    t.tab("bank.test").eval(busy);
    denied(&t, "press Tab x");
    denied(&t, "keyboard type x");
    assert_eq!(t.recorded(), [""; 0]);

    // The rest of the page, and the frame that no rule names, are as usable as ever.
    t.ok("fill #own mine");
    t.ok("click 550,120");
    t.ok("press y");
    t.wait_recorded("chat input");
    assert_eq!(
        t.take_recorded(),
        ["chat pointerdown", "chat pointerup", "chat keydown", "chat input"]
    );
    assert_eq!(t.judge("own.value"), "mine");

    t.tab("bank.test").eval("setTimeout(() => { record('throwing'); throw new Error('of bank') })");
    t.wait_recorded("throwing");
    t.tab("chat.test").eval("setTimeout(() => { throw new Error('of chat') })");
    let mut news = String::new();
    wait_until("the error of chat", || {
        news += &t.run("get title").stderr;
        news.contains("of chat")
    });
    assert_lacks!(news, "of bank");

    t.judge("document.querySelector('#in-bank').style.setProperty('filter', 'none', 'important')");
    denied(&t, "screenshot t.png");
}
