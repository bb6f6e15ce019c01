//! Snapshots, refs, and the replies that say what changed.

mod budget;
mod changes;
mod chrome;
mod completeness;
mod refs;
mod scale;

/// The lines of a reply that hold `part`, without their indentation.
fn lines_with<'a>(reply: &'a str, part: &str) -> Vec<&'a str> {
    reply.lines().filter(|line| line.contains(part)).map(str::trim).collect()
}
