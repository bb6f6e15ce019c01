//! The client's end of a host's socket. It blocks, so that a command starts no runtime or thread.

use crate::{Endpoint, frame};
use interprocess::local_socket::{Stream, prelude::*};
use std::io::{self, Write};
use std::{sync::Arc, time::Duration};

#[derive(Debug)]
pub struct Socket(Arc<Stream>);

impl Socket {
    pub fn connect(endpoint: &Endpoint) -> io::Result<Self> {
        let stream = Stream::connect(endpoint.name()?)?;
        require_same_user(&stream)?;
        Ok(Self(Arc::new(stream)))
    }

    /// After an error the socket may be in the middle of a frame, and must be dropped.
    pub fn send(&self, message: &[u8], patience: Duration) -> io::Result<()> {
        if cfg!(unix) {
            self.0.set_send_timeout(Some(patience))?;
        }
        (&*self.0).write_all(&frame::encode(message)?).map_err(name_timeout)
    }

    /// After an error the socket may be in the middle of a frame, and must be dropped.
    #[cfg(unix)]
    pub fn receive(&self, patience: Duration) -> io::Result<String> {
        self.0.set_recv_timeout(Some(patience))?;
        frame::read(&mut &*self.0).map_err(name_timeout)
    }

    /// Named pipes have no timeouts, so a thread does the waiting.
    #[cfg(windows)]
    pub fn receive(&self, patience: Duration) -> io::Result<String> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let stream = Arc::clone(&self.0);
        std::thread::spawn(move || sender.send(frame::read(&mut &*stream)));
        receiver.recv_timeout(patience).map_err(|_| io::ErrorKind::TimedOut)?
    }
}

/// Unix reports a socket's timeout as "would block".
fn name_timeout(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::WouldBlock => io::ErrorKind::TimedOut.into(),
        _ => error,
    }
}

#[cfg(unix)]
pub(crate) fn require_same_user(
    stream: &impl interprocess::local_socket::traits::StreamCommon,
) -> io::Result<()> {
    if stream.peer_creds()?.euid() == Some(crate::private::user_id()) {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "the socket's other end is another user"))
}

/// The pipe's access list has already kept other users out.
#[cfg(windows)]
pub(crate) fn require_same_user<S>(_: &S) -> io::Result<()> {
    Ok(())
}
