use crate::uploads::LOOSE_INPUT;
use crate::{SENDER, received};
use tabwire_harness::*;

#[test]
fn what_would_open_outside_the_page_is_explained_and_the_page_goes_on() {
    let t = rig!();
    t.serve("/received", Response::text("ok"));
    t.page(format!(
        "{SENDER}{LOOSE_INPUT}<input id=day type=date><input id=scan type=file>
         <button id=picker onclick='day.showPicker()'>Day</button>
         <button id=files onclick='scan.showPicker()'>Scan</button>
         <button id=system onclick='showOpenFilePicker().catch(() => {{}})'>Open</button>
         <button id=paper onclick=\"print(); record('printed')\">Print</button>
         <button id=place onclick='navigator.geolocation.getCurrentPosition(() => {{}})'>Near me</button>"
    ));
    t.write("note.txt", "hello");
    t.fails("upload chooser note.txt").says("no file chooser is open");
    assert_has!(t.ok("click #loose"), "`tabwire upload chooser PATH`");
    t.tab("/page/").send("HeapProfiler.collectGarbage", json!({}));
    t.ok("upload chooser note.txt");
    assert_eq!(received(&t, 1)[0].1, b"hello");
    t.fails("upload chooser note.txt").says("no file chooser is open");

    assert_has!(t.ok("click #files"), "a file chooser opened");
    assert_has!(t.ok("click #system"), "only the user can answer");
    assert_has!(t.ok("click #picker"), "picker", "`fill`");
    assert_has!(t.ok("click #paper"), "asked to print");
    assert_eq!(t.recorded(), ["printed"]);
    // The browser is asked whether it will prompt, and may say so after the reply has gone.
    let mut said = t.ok("click #place");
    wait_until("word of the prompt", || {
        said += &t.run("status").to_string();
        said.contains("asked for the location")
    });
    t.ok("fill #day 2031-04-09");
}

#[test]
fn a_user_who_works_in_the_tab_keeps_its_chooser_and_its_downloads() {
    let t = rig!();
    t.serve(
        "/file",
        Response::text("mine").header("Content-Disposition", "attachment; filename=mine.txt"),
    );
    t.page(
        "<input type=file><a id=served href=/file>Served</a>
         <a id=made download=made.txt href='data:text/plain,made'>Made</a>",
    );
    assert_has!(t.ok("click input"), "a file chooser opened");
    t.ok("tab show");
    assert_has!(t.ok("click input"), "a file chooser opened");

    let user = t.tab("/page/");
    for (link, name) in [("#served", "mine.txt"), ("#made", "made.txt")] {
        user.click(link);
        wait_until("the browser to save it", || t.home().join("Downloads").join(name).exists());
    }
    user.click("input");
    wait_until("the browser's own chooser", || {
        t.program("xdotool", ["search", "--name", "Open File"]).run().status == 0
    });
    assert_lacks!(t.run("status"), "chooser");
}
