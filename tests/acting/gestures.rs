use tabwire_harness::*;

#[test]
fn drags_html5_items_and_pointer_driven_sliders() {
    let t = rig!();
    t.page(
        "<div id=item draggable=true ondragstart=\"event.dataTransfer.setData('text/plain', 'parcel')\">Item</div>
         <div id=wall style='height: 90px'>Wall</div>
         <div id=thumb style='position: relative; width: 30px; height: 30px; background: red'></div>
         <div style='height: 3000px'></div>
         <div id=bin style='height: 90px' ondragover='return false'
              ondrop=\"record(event.dataTransfer.getData('text/plain')); return false\">Bin</div><script>
         thumb.onpointerdown = e => thumb.setPointerCapture(e.pointerId);
         thumb.onpointermove = e => { if (e.buttons) thumb.style.left = e.clientX + 'px' };
         thumb.onpointerup = () => record(thumb.style.left);
         </script>",
    );
    t.ok("drag #thumb 300,130");
    t.fails("drag #item #wall").says("did not accept the drop");
    t.ok("drag #item #bin");
    assert_eq!(t.take_recorded(), ["300px", "parcel"]);

    t.ok("scroll top");
    for step in ["mouse move 320 130", "mouse down", "mouse move 200 130", "mouse up"] {
        t.ok(step);
    }
    assert_eq!(t.recorded(), ["200px"]);
}

#[test]
fn a_drag_ends_at_the_middle_of_a_target_that_it_already_overlaps() {
    let t = rig!();
    t.page(
        "<style>div { position: absolute }</style>
         <div id=tray style='left: 0; top: 0; width: 200px; height: 200px'></div>
         <div id=piece style='left: 90px; top: 90px; width: 60px; height: 60px'></div><script>
         onmouseup = e => record(Math.hypot(e.clientX - 100, e.clientY - 100) < 6);
         </script>",
    );
    t.ok("drag #piece #tray");
    assert_eq!(t.recorded(), ["true"]);
}

#[test]
fn a_drag_names_what_came_to_cover_its_target() {
    let t = rig!();
    t.page(
        "<style>div { position: absolute; top: 0; width: 40px; height: 40px }</style>
         <div id=from style='left: 0' onmousedown='toast.hidden = false'></div>
         <div id=to style='left: 200px'></div>
         <div id=toast style='left: 150px; width: 200px' hidden>Saved</div>
         <script>onmouseup = e => record(e.target.id)</script>",
    );
    let reply = t.ok("drag #from #to");
    assert_eq!(t.recorded(), ["toast"]);
    assert_has!(reply, r#"it is where it was, and by then #to is covered by div#toast "Saved""#);
}

#[test]
fn scrolls_the_pane_that_holds_the_content() {
    let t = rig!();
    t.page(
        "<body style='margin: 0; overflow: hidden; display: flex; height: 100vh'>
         <nav id=side style='width: 100px; overflow: auto'><div style='height: 3000px'>Menu</div></nav>
         <main id=list style='flex: 1; overflow: auto; scroll-behavior: smooth'>
           <div style='height: 30000px'>Rows</div><p id=last>Last</p></main>",
    );
    assert_has!(t.ok("scroll down 500"), "down 500px");
    assert_eq!(t.judge("[list.scrollTop, side.scrollTop]"), json!([500, 0]));
    assert_has!(t.ok("scroll bottom -s #side"), "to the bottom");
    assert_has!(t.ok("scroll down -s #side"), "did not move");
    t.ok("scrollintoview #last");
    assert_eq!(t.judge("list.scrollTop > 29000"), true);
    t.ok("scroll top");
    t.ok("mouse move 400 200");
    t.ok("mouse wheel 240");
    t.tab("/page/").wait_for("list.scrollTop == 240");
    t.ok("highlight #last");
    assert_eq!(t.judge("getComputedStyle(last).outlineStyle"), "solid");
}
