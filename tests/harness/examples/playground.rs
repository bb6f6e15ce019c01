//! A test rig to try things in from a shell: `cargo xtask playground [FOLDER]`.

use tabwire_harness::Rig;

fn main() {
    let mut arguments = std::env::args().skip(1);
    let binary = arguments.next().expect("the path of the tabwire binary");
    let rig = Rig::start(&binary);
    let folder = arguments.next().map_or_else(|| rig.path(""), Into::into);
    let site = rig.serve_folder("/", &folder);
    println!(
        "# Serving {} at $SITE. Stop process {} to end it all.",
        folder.display(),
        std::process::id()
    );
    let ours = rig
        .environment()
        .into_iter()
        .filter(|(name, _)| name.starts_with("TABWIRE") || name == "DISPLAY");
    let more = [("SITE", site), ("DEBUGGING_PORT", rig.browser().port.to_string())];
    for (name, value) in ours.chain(more.map(|(name, value)| (name.to_owned(), value))) {
        println!("export {name}={}", shell_words::quote(&value));
    }
    println!("tabwire() {{ {} \"$@\"; }}", shell_words::quote(&binary));
    loop {
        for entry in rig.take_recorded() {
            println!("# recorded: {entry:?}");
        }
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
}
