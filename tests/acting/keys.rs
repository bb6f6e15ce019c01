//! Keys that do more than enter text.

use tabwire_harness::*;

#[test]
fn keys_stop_when_one_of_them_leaves_the_page() {
    let t = rig!();
    t.serve("/results", "<title>Results</title><script>onkeydown = e => record(e.key)</script>");
    let search = "<form action=/results><input id=q name=q></form>";
    t.page(search);
    t.fails(["type", "#q", "ab\ndelete"]).says("typed 3 of 9 characters").says("another page");
    t.ok("wait --url q=ab");
    t.page(search);
    t.ok("focus #q");
    t.fails("press a Enter d").says("pressed a Enter but not d");
    t.ok("wait --url q=a");
    t.page(search);
    assert_has!(t.ok(["type", "#q", "abc\n"]), "typed into #q", "t1 Results");

    for verb in ["fill", "type"] {
        t.page("<form action=/results><input id=code oninput='value.length == 4 && form.submit()'></form>");
        assert_has!(t.ok([verb, "#code", "4815"]), "t1 Results");
    }
    assert_eq!(t.requests("/results").len(), 5);
    assert_eq!(t.recorded(), [""; 0]);
}

#[test]
fn a_tag_box_takes_its_tags_and_a_complaint_is_not_one() {
    let t = rig!();
    t.page(
        "<ul id=tags></ul><input id=tag><input id=digits><script>
         tag.onkeydown = e => {
           if (e.key != ',' && e.key != 'Enter') return;
           e.preventDefault();
           tags.insertAdjacentHTML('beforeend', `<li>${tag.value}`);
           record(tag.value);
           tag.value = '';
         };
         digits.oninput = () => { digits.value = ''; digits.insertAdjacentHTML('afterend', '<p>Digits only') };
         </script>",
    );
    assert_has!(t.ok("type #tag red,green,"), "as tags", "+ red", "+ green");
    assert_has!(t.ok(["type", "#tag", "blue\nblack\n"]), "+ blue", "+ black");
    assert_eq!(t.recorded(), ["red", "green", "blue", "black"]);
    t.fails("type #digits abc").says("did not take the text");
}
