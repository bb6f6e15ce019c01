//! Native messaging: Chrome starts this process, and frames travel on its standard streams.

use crate::{Transport, frame, route};
use std::{io, path::Path};
use tabwire_protocol::link::Envelope;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

/// Serves the profile that started this process, until Chrome closes the port.
pub fn run(run_folder: &Path) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let end = runtime.block_on(async {
        let (input, output) = standard_streams()?;
        let (router, chrome) = Transport::pair();
        tokio::spawn(receive(input, chrome.outgoing));
        tokio::spawn(send(output, chrome.incoming));
        route(run_folder, "", router).await
    });
    // A thread that is blocked on standard input would otherwise keep the process alive.
    runtime.shutdown_background();
    end
}

async fn receive(input: impl AsyncRead + Unpin, router: mpsc::Sender<Envelope>) {
    let mut input = BufReader::with_capacity(64 * 1024, input);
    while let Ok(text) = frame::read_async(&mut input).await {
        match serde_json::from_str(&text) {
            Ok(envelope) => drop(router.send(envelope).await),
            // The error's own text could quote a page, and Chrome may log this stream.
            Err(error) => eprintln!("tabwire host: skipped a message ({:?})", error.classify()),
        }
    }
}

async fn send(
    mut output: impl AsyncWrite + Unpin,
    mut router: mpsc::Receiver<Envelope>,
) -> io::Result<()> {
    while let Some(envelope) = router.recv().await {
        output.write_all(&frame::encode(&serde_json::to_vec(&envelope)?)?).await?;
        output.flush().await?;
    }
    Ok(())
}

/// Polled directly: tokio's own standard streams cost two thread switches for each message.
#[cfg(unix)]
fn standard_streams() -> io::Result<(impl AsyncRead + Unpin, impl AsyncWrite + Unpin)> {
    use std::os::fd::AsFd;
    use tokio::net::unix::pipe;

    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    Ok((pipe::Receiver::from_owned_fd(input)?, pipe::Sender::from_owned_fd(output)?))
}

#[cfg(windows)]
fn standard_streams() -> io::Result<(impl AsyncRead + Unpin, impl AsyncWrite + Unpin)> {
    Ok((tokio::io::stdin(), tokio::io::stdout()))
}
