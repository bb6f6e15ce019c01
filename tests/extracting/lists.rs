use crate::{column_of, done};
use tabwire_harness::*;

/// Pages under `/NAME/`, each with a row for each letter and a link to the page of that number.
fn open_pages(t: &Rig, name: &str, pages: &[(&str, Option<usize>)]) {
    for (number, (letters, next)) in (1..).zip(pages) {
        let rows: String = letters.chars().map(|letter| format!("<li>{letter}")).collect();
        let link = match next {
            Some(next) => format!("<a href={next}>Next</a>"),
            None => "<p class=disabled><a href=#>Next</a>".to_owned(),
        };
        t.serve(&format!("/{name}/{number}"), format!("<ul>{rows}</ul>{link}"));
    }
    t.ok(["open", &t.url(&format!("/{name}/1"))]);
}

#[test]
fn next_follows_pages_and_says_where_it_stopped() {
    let t = rig!();
    let line = "extract --rows li --next text=Next";
    let pages = [("aa", Some(2)), ("aa", Some(3)), ("ab", None)];
    open_pages(&t, "plain", &pages);
    assert_eq!(column_of(done(&t, line).says("all 6 rows from 3 pages")), "a a a a a b");
    open_pages(&t, "limited", &pages);
    let limited = &t.json(format!("{line} --max-pages 2"))["data"];
    assert_eq!((&limited["complete"], &limited["pages"]), (&json!(false), &json!(2)));
    assert!(t.requests("/limited/3").is_empty());
    open_pages(&t, "loop", &[("ab", Some(2)), ("cd", Some(1))]);
    assert_eq!(column_of(done(&t, line).says("the pages loop")), "a b c d");
    open_pages(&t, "broken", &[("ab", Some(9))]);
    t.serve("/broken/9", Response::page("<li>Sorry").status(500));
    assert_eq!(column_of(t.fails(line).says("HTTP 500")), "a b");

    // An app that empties its list while it asks, and one that adds to it.
    t.route("/more*", |_| Response::text("").after(std::time::Duration::from_millis(150)));
    for change in ["list.innerHTML = rows", "list.insertAdjacentHTML('beforeend', rows)"] {
        t.page(format!(
            "<ul id=list><li>same<li>1</ul><button id=next>Next</button><script>
            let page = 1;
            next.onclick = async () => {{
              let rows = '';
              {change};
              await fetch('/more?' + ++page);
              rows = `<li>same<li>${{page}}`;
              {change};
              next.disabled = page === 3;
            }};
            </script>"
        ));
        assert_eq!(column_of(&done(&t, line)), "same 1 same 2 same 3", "{change}");
    }

    // One that shows a placeholder row on a timer, and whose button is never disabled.
    t.page(
        "<ul id=list><li>1<li>2</ul><button id=next>Next</button><script>
        next.onclick = () => {
          next.onclick = null;
          list.innerHTML = '<li>Loading';
          setTimeout(() => (list.innerHTML = '<li>3<li>4'), 300);
        };
        </script>",
    );
    assert_eq!(column_of(done(&t, line).says("changed no row")), "1 2 3 4");
}

#[test]
fn scroll_collects_each_row_of_a_long_list_once() {
    let t = rig!();
    t.grant("localhost", "read");
    let text = |n: usize| if (20..50).contains(&n) { "same".to_owned() } else { n.to_string() };
    let expected = (0..120).map(text).collect::<Vec<_>>().join(" ");
    let start = "<style>li { height: 30px; display: block }</style>
        <script>const text = (n) => n >= 20 && n < 50 ? 'same' : n</script>";

    // Twenty elements show all the rows, in turn, and the list is not at its top.
    t.page(format!(
        "{start}<div id=pane style='height: 450px; overflow: auto'><div id=list style='height: 3600px; position: relative'></div></div>
        <script>
        list.innerHTML = '<li style=position:absolute></li>'.repeat(20);
        pane.onscroll = () => {{
          const first = Math.min(100, Math.floor(pane.scrollTop / 30));
          for (let n = first; n < first + 20; n++) {{
            list.children[n % 20].textContent = text(n);
            list.children[n % 20].style.top = n * 30 + 'px';
          }}
        }};
        pane.scrollTop = 900;
        pane.onscroll();
        </script>"
    ));
    let line = "extract --rows li --scroll";
    assert_eq!(column_of(done(&t, line).says("all 120 rows")), expected);

    // Blank rows stand for those not drawn, and it draws only once the scrolling has paused.
    t.page(format!(
        "{start}<div id=list style='overflow-anchor: none'></div><script>
        const draw = () => {{
          const first = Math.min(80, Math.floor(scrollY / 30));
          const rows = Array.from({{ length: 40 }}, (_, i) => `<li>${{text(first + i)}}`).join('');
          list.innerHTML = `<li style='height: ${{first * 30 + 5}}px'>${{rows}}<li style='height: ${{(80 - first) * 30}}px'>`;
        }};
        let timer;
        onscroll = () => {{ clearTimeout(timer); timer = setTimeout(draw, 150) }};
        draw();
        </script>"
    ));
    assert_eq!(column_of(&done(&t, line)), expected);

    t.route("/feed*", |_| Response::text("").after(std::time::Duration::from_millis(150)));
    let feed = |rows: &str| {
        t.page(format!(
            "{start}<div id=list></div><p id=end>Loading</p><script>
            let n = 0;
            const add = () => {{ for (let i = 0; i < 40 && n < {rows}; i++) list.insertAdjacentHTML('beforeend', `<li>${{text(n++)}}`) }};
            add();
            new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('/feed?' + n).then(add)).observe(end);
            </script>"
        ))
    };
    feed("120");
    assert_eq!(column_of(&done(&t, line)), expected);
    feed("Infinity");
    let endless = done(&t, format!("{line} --limit 120"));
    assert_eq!(column_of(endless.says("stopped with 120 rows")), expected);
}

#[test]
fn scroll_reads_a_real_virtual_grid_to_its_end() {
    let t = rig!();
    t.widget("ag-grid");
    t.fails("extract --table").says("says that it has 1000");
    let line = "extract --table --scroll --field order=Order --field total=Total --format csv";
    let expected = (0..1000).map(|index| format!("{},{}", 1001 + index, index * 37 % 500));
    assert_eq!(column_of(&done(&t, line)), expected.collect::<Vec<_>>().join(" "));
}
