//! Files reach the page and come back from it, byte for byte.

mod downloads;
mod prompts;
mod sizes;
mod uploads;

/// Bytes that are no text, and in which a lost or repeated piece would show.
fn noise(length: usize) -> Vec<u8> {
    (0..length as u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

/// Defines `send(files)`, which posts each file to `/received`, with its name and type as the query.
const SENDER: &str = "<script>async function send(files) {
    for (const file of [...files])
        await fetch(`/received?${encodeURIComponent(file.name)}&${file.type}`, { method: 'POST', body: file });
}</script>";

/// The names, types and bytes that the server has had, once there are `count` of them.
fn received(t: &tabwire_harness::Rig, count: usize) -> Vec<(String, Vec<u8>)> {
    tabwire_harness::wait_until("the files", || t.requests("/received").len() >= count);
    t.requests("/received").into_iter().map(|request| (request.query, request.body)).collect()
}
