//! Carries each client's messages to the extension and back.

use crate::{endpoint::Claim, frame, socket::require_same_user};
use interprocess::local_socket::tokio::{Stream, prelude::*};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{io, mem, path::Path};
use tabwire_protocol::link::{Envelope, Greeting, Hello, MESSAGE_BYTES, UNCARRIED};
use tabwire_protocol::{Code, EngineMessage, Error, PROTOCOL, Reply, VERSION};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::{AbortHandle, JoinSet};

/// How much may wait for a client that does not read, before it is dropped.
const BACKLOG_BYTES: usize = 2 * MESSAGE_BYTES;

/// One end of the link to the extension, whatever carries it.
pub struct Transport {
    pub incoming: mpsc::Receiver<Envelope>,
    pub outgoing: mpsc::Sender<Envelope>,
}

impl Transport {
    /// Two ends: one for [`route`], and one for the code that does the carrying.
    pub fn pair() -> (Self, Self) {
        // Short queues make clients take turns, so a large upload does not hold up a click.
        let (there, back) = (mpsc::channel(4), mpsc::channel(4));
        (Self { incoming: back.1, outgoing: there.0 }, Self { incoming: there.1, outgoing: back.0 })
    }
}

/// Listens in `run_folder` for the profile that says hello, until its extension goes. The
/// endpoint's id is the profile's and then `suffix`.
pub async fn route(run_folder: &Path, suffix: &str, mut extension: Transport) -> io::Result<()> {
    let hello = match extension.incoming.recv().await {
        Some(Envelope::Hello(hello)) => hello,
        Some(_) => return Err(io::Error::other("the extension did not start with a hello")),
        None => return Ok(()),
    };
    let claim = Claim::take(run_folder, &hello.profile, suffix).await?;
    let mut router = Router::new(hello, extension.outgoing);
    let mut inspection = tokio::time::interval(Duration::from_secs(1));
    loop {
        tokio::select! {
            envelope = extension.incoming.recv() => match envelope {
                Some(envelope) => router.deliver(envelope)?,
                None => break,
            },
            stream = claim.listener.accept() => match stream {
                Ok(stream) => router.admit(stream)?,
                // Out of descriptors, most likely. The clients that are here carry on.
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            },
            Some(_) = router.tasks.join_next() => router.forget_departed(),
            // The extension then starts another host, if there is still one to start.
            _ = inspection.tick() => if claim.is_lost() { break },
        }
    }
    drop(claim);
    router.flush().await;
    Ok(())
}

/// A frame or a piece of one, on its way to a client.
struct Queued {
    bytes: Vec<u8>,
    ends_frame: bool,
    _share_of_backlog: OwnedSemaphorePermit,
}

struct Client {
    /// How many bytes are still to come of a frame that has begun.
    owed: usize,
    queue: mpsc::UnboundedSender<Queued>,
    backlog: Arc<Semaphore>,
    task: AbortHandle,
}

impl Client {
    /// Passes on a part of a message. It never waits, so a slow client cannot stall the others.
    fn enqueue(&mut self, part: Vec<u8>, left: usize) {
        let bytes = match mem::replace(&mut self.owed, left) {
            0 => frame::encode_start(&part, left).ok(),
            // After a frame that breaks off, the client could make sense of nothing more.
            owed => (owed.checked_sub(left) == Some(part.len())).then_some(part),
        };
        let queued = bytes.and_then(|bytes| {
            let share = Arc::clone(&self.backlog).try_acquire_many_owned(bytes.len() as u32);
            Some(Queued { bytes, ends_frame: left == 0, _share_of_backlog: share.ok()? })
        });
        match queued {
            Some(queued) => drop(self.queue.send(queued)),
            None => self.task.abort(),
        }
    }
}

struct Router {
    hello: Hello,
    extension: mpsc::Sender<Envelope>,
    clients: HashMap<u32, Client>,
    tasks: JoinSet<()>,
    last_id: u32,
}

impl Router {
    fn new(hello: Hello, extension: mpsc::Sender<Envelope>) -> Self {
        // Ids start from the clock, so a late answer to the last host's client reaches nobody.
        let last_id = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32 >> 1;
        Self { hello, extension, clients: HashMap::new(), tasks: JoinSet::new(), last_id }
    }

    fn admit(&mut self, stream: Stream) -> io::Result<()> {
        if require_same_user(&stream).is_err() {
            return Ok(());
        }
        self.last_id = self.last_id.wrapping_add(1);
        let (queue, queued) = mpsc::unbounded_channel();
        let task = self.tasks.spawn(serve(self.last_id, stream, queued, self.extension.clone()));
        let backlog = Arc::new(Semaphore::new(BACKLOG_BYTES));
        let mut client = Client { owed: 0, queue, backlog, task };
        let greeting =
            Greeting { protocol: PROTOCOL, version: VERSION.into(), extension: self.hello.clone() };
        client.enqueue(serde_json::to_vec(&greeting)?, 0);
        self.clients.insert(self.last_id, client);
        Ok(())
    }

    fn deliver(&mut self, envelope: Envelope) -> io::Result<()> {
        match envelope {
            Envelope::Hello(hello) => self.hello = hello,
            Envelope::Beat => {}
            Envelope::Crashed { cause } => {
                let message = format!("the extension's engine crashed and is restarting ({cause})");
                let reply = uncarried(Error::internal(message))?;
                self.clients.values_mut().for_each(|client| client.enqueue(reply.clone(), 0));
            }
            Envelope::Gone { client } => {
                self.clients.get(&client).iter().for_each(|c| c.task.abort())
            }
            Envelope::Part { client, text, left } => {
                if let Some(client) = self.clients.get_mut(&client) {
                    client.enqueue(text.into_bytes(), left);
                }
            }
        }
        Ok(())
    }

    fn forget_departed(&mut self) {
        for (client, _) in self.clients.extract_if(|_, client| client.task.is_finished()) {
            let extension = self.extension.clone();
            tokio::spawn(async move { extension.send(Envelope::Gone { client }).await });
        }
    }

    /// Lets clients take the answers that came just before the extension went.
    async fn flush(mut self) {
        self.clients.clear();
        let _ = tokio::time::timeout(Duration::from_secs(1), self.tasks.join_all()).await;
    }
}

/// Runs until the client hangs up, sends what is not a frame, or has no more to hear.
async fn serve(
    id: u32,
    stream: Stream,
    mut queued: mpsc::UnboundedReceiver<Queued>,
    extension: mpsc::Sender<Envelope>,
) {
    let mut mid_frame = false;
    let downstream = async {
        while let Some(piece) = queued.recv().await {
            mid_frame = true;
            (&stream).write_all(&piece.bytes).await?;
            mid_frame = !piece.ends_frame;
        }
        Ok(())
    };
    let upstream = async {
        let mut parts = frame::PartReader::new(BufReader::new(&stream));
        loop {
            let (text, left) = parts.next().await?;
            // If the extension has gone, the router is about to close the queue.
            let _ = extension.send(Envelope::Part { client: id, text, left }).await;
        }
    };
    let end: io::Result<()> =
        tokio::select! { biased; end = downstream => end, end = upstream => end };
    if let Err(cause) = end
        && matches!(cause.kind(), io::ErrorKind::FileTooLarge | io::ErrorKind::InvalidData)
        && !mid_frame
        && let Ok(frame) = refusal(&cause)
    {
        let _ = tokio::time::timeout(Duration::from_secs(1), (&stream).write_all(&frame)).await;
    }
}

fn refusal(cause: &io::Error) -> io::Result<Vec<u8>> {
    let error = if cause.kind() == io::ErrorKind::FileTooLarge {
        Error::new(Code::TooLarge, cause.to_string(), "Send or ask for less at a time.")
    } else {
        Error::new(Code::Usage, cause.to_string(), "Send a u32 length, then that much JSON.")
    };
    frame::encode(&uncarried(error)?)
}

fn uncarried(error: Error) -> io::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&EngineMessage::Reply(Reply::failure(UNCARRIED, error)))?)
}
