use tabwire_harness::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// A saved picture, as ffmpeg decodes it.
struct Image {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn load(t: &Rig, path: &str) -> Self {
        t.program("ffmpeg", ["-v", "error", "-y", "-i", path, "-pix_fmt", "rgb24", "out.ppm"]).ok();
        let file = std::fs::read(t.path("out.ppm")).unwrap();
        let parts: Vec<_> = file.splitn(5, u8::is_ascii_whitespace).collect();
        let number = |part: usize| str::from_utf8(parts[part]).unwrap().parse().unwrap();
        Self { width: number(1), height: number(2), pixels: parts[4].as_chunks().0.to_vec() }
    }

    /// Where the pixels of about this colour are.
    fn places_of(&self, colour: [u8; 3]) -> Vec<(f64, f64)> {
        let is_near = |pixel: &[u8; 3]| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 40);
        let found = self.pixels.iter().enumerate().filter(|(_, pixel)| is_near(pixel));
        found
            .map(|(at, _)| ((at % self.width) as f64 + 0.5, (at / self.width) as f64 + 0.5))
            .collect()
    }

    fn share_of(&self, colour: [u8; 3]) -> f64 {
        self.places_of(colour).len() as f64 / self.pixels.len() as f64
    }
}

/// Takes a screenshot, and turns the middle of its red marker into a point by the reply's figures.
fn marker_in(t: &Rig, arguments: &str) -> (Image, f64, f64) {
    let reply = t.json(format!("screenshot {arguments}"));
    let data = &reply["data"];
    let image = Image::load(t, data["path"].as_str().unwrap_or_else(|| panic!("{reply}")));
    assert_eq!((&data["width"], &data["height"]), (&json!(image.width), &json!(image.height)));
    let places = image.places_of(RED);
    assert!(!places.is_empty(), "no marker in {reply}");
    let [scale, left, top] = ["scale", "left", "top"].map(|name| data[name].as_f64().unwrap());
    let (x, y) = places.iter().fold((0.0, 0.0), |(x, y), place| (x + place.0, y + place.1));
    let count = places.len() as f64;
    (image, left + x / count / scale, top + y / count / scale)
}

#[test]
fn a_background_tab_is_captured_fresh_while_the_users_tab_stays_in_front() {
    let t = rig!();
    let front = t.browser().front_url();
    t.page("<body><script>onresize = () => record('resized')</script>");
    for (name, colour) in [("red", RED), ("lime", GREEN), ("red", RED), ("lime", GREEN)] {
        t.judge(&format!("document.body.style.background = '{name}'"));
        let reply = t.ok("screenshot shot.png");
        assert_has!(reply, "shot.png\n", "scale 1: pixel X,Y is click X,Y");
        assert!(Image::load(&t, "shot.png").share_of(colour) > 0.99, "not {name}");
    }
    assert_eq!(t.browser().front_url(), front);

    t.ok("screenshot photos/shot.JPG --quality 50");
    assert!(std::fs::read(t.path("photos/shot.JPG")).unwrap().starts_with(b"\xff\xd8"));
    let unnamed = t.ok("screenshot");
    assert!(
        std::path::Path::new(unnamed.lines().next().unwrap()).starts_with(t.state()),
        "{unnamed}"
    );
    t.fails("screenshot --format jpeg shot.png").exits(2);
    t.fails("screenshot --full body").exits(2);
    t.fails("screenshot #absent").says("nothing matches");
}

#[test]
fn pixels_map_to_clicks_at_any_zoom_and_pixel_ratio() {
    let t = rig!(scale(2.0), zoom(0.8));
    t.page(
        "<body style='margin:0;height:12000px'>
        <div id=marker style='position:absolute;left:900px;top:5300px;width:60px;height:60px;background:red'
          onclick='record(event.isTrusted)'></div><script>scrollTo(0, 5000)</script>",
    );
    assert_eq!(t.judge("devicePixelRatio.toFixed(1)"), "1.6");
    for (arguments, most, slack) in
        [("", 2000, 1.0), ("--max-side 500", 500, 4.0), ("#marker", 60, 1.0), ("--full", 2000, 7.0)]
    {
        let (image, x, y) = marker_in(&t, arguments);
        assert!(
            image.width.max(image.height) <= most,
            "{arguments}: {}x{}",
            image.width,
            image.height
        );
        assert!((x - 930.0).abs() <= slack && (y - 330.0).abs() <= slack, "{arguments}: {x},{y}");
        t.ok(["click", &format!("{x},{y}")]);
        assert_eq!(t.take_recorded(), ["true"], "{arguments}");
    }
    assert_has!(t.ok("screenshot --full"), "scale 0.166: pixel X,Y is click X/0.166,Y/0.166-5000");
    assert_eq!(t.judge("scrollY"), 5000);
}

#[test]
fn an_element_is_captured_wherever_it_is() {
    let t = rig!();
    let block = |id: &str, height: u32| {
        format!("<div id={id} style='width:100px;height:{height}px;background:red'></div>")
    };
    let gap = "<div style='height:1500px'></div>";
    t.serve("/inner", format!("{gap}{}{gap}", block("framed", 40)));
    t.page(format!(
        "<div style='height:100px;overflow:auto'>{gap}{}</div>{gap}{}{gap}
        <iframe src={} style='border:7px solid;padding:5px;scale:0.5'></iframe>{gap}",
        block("paned", 40),
        block("tall", 1500),
        t.url_on("b.localhost", "/inner")
    ));
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    for (target, size) in [("#paned", (100, 40)), ("#tall", (100, 1500)), ("#framed", (50, 20))] {
        let (image, ..) = marker_in(&t, target);
        assert_eq!((image.width, image.height), size, "{target}");
        assert!(image.share_of(RED) > 0.9, "{target}: {}", image.share_of(RED));
    }
}

#[test]
fn a_thin_element_is_captured_every_time() {
    let t = rig!();
    t.page(
        "<style>div { background: red }</style><div id=wide style='width:1000px;height:20px'></div>
        <p><div id=narrow style='width:10px;height:1500px'></div>",
    );
    for (target, size) in [("#wide", (1000, 20)), ("#narrow", (10, 1500))] {
        for _ in 0..3 {
            let (image, ..) = marker_in(&t, target);
            assert_eq!(((image.width, image.height), image.share_of(RED)), (size, 1.0));
        }
    }
}

#[test]
fn labels_are_refs_and_are_drawn_without_touching_the_page() {
    const INK: [u8; 3] = [0xd6, 0x24, 0x9f];
    let t = rig!(scale(2.0));
    let button = |name: &str| {
        format!(
            "<button style='position:absolute;left:100px;top:100px;width:80px;height:30px' onclick=\"record('{name}')\">{name}</button>"
        )
    };
    t.serve("/inner", button("Framed"));
    t.page(format!(
        "{}<iframe src={} style='position:absolute;left:400px;top:200px;border:10px solid'></iframe>
        <button hidden>Hidden</button><button style='margin-top:3000px'>Far</button>
        <script>onload = () => new MutationObserver(() => record('mutated'))
          .observe(document, {{ subtree: true, childList: true, attributes: true }})</script>",
        button("Plain"),
        t.url_on("b.localhost", "/inner")
    ));
    t.tab("/page/").wait_for("document.readyState === 'complete'");
    let reply = t.ok("screenshot --annotate shot.png");
    assert_lacks!(reply, "Hidden", "Far");
    let ink = Image::load(&t, "shot.png").places_of(INK);
    let is_near = |(x, y): (f64, f64), left: f64, top: f64| {
        (left - 1.0..left + 81.0).contains(&x) && (top - 15.0..top + 31.0).contains(&y)
    };
    let count = |left, top| ink.iter().filter(|place| is_near(**place, left, top)).count();
    let (plain, framed) = (count(100.0, 100.0), count(510.0, 310.0));
    assert!(
        plain > 200 && framed > 200 && plain + framed == ink.len(),
        "{plain} + {framed} of {}",
        ink.len()
    );
    for name in ["Plain", "Framed"] {
        t.ok(["click", &ref_of(&reply, name)]);
    }
    assert_eq!(t.recorded(), ["Plain", "Framed"]);
}

#[test]
fn a_whole_page_is_captured_as_it_is_laid_out_and_keeps_its_scrollbar() {
    let t = rig!();
    t.page(
        "<!doctype html><body style='margin:0;height:1500px'>
        <div style='float:right;width:40px;height:40px;background:red'></div>",
    );
    let width = || t.judge("document.documentElement.clientWidth").as_f64().unwrap();
    for setting in ["set reset", "set viewport 900 600"] {
        t.ok(setting);
        let before = width();
        let (_, x, _) = marker_in(&t, "--full");
        assert_eq!(x, before - 20.0, "{setting}");
        wait_until("the scrollbar", || width() == before);
    }
}

#[test]
fn an_element_is_cut_to_its_pane_and_found_on_a_page_that_reads_leftwards() {
    let t = rig!();
    t.page(
        "<!doctype html><html dir=rtl><div style='width:3000px;height:9px'></div>
        <div style='width:100px;height:80px;overflow:hidden'><div id=tall style='height:400px;background:red'></div></div>",
    );
    let (image, ..) = marker_in(&t, "#tall");
    assert_eq!((image.width, image.height, image.share_of(RED)), (100, 80, 1.0));
    assert_has!(t.run("screenshot #tall").stderr, "only the part");
}
