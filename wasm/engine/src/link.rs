//! The connection to the host: keeps it up, and turns its envelopes into whole messages.

use crate::clock::{self, Instant};
use crate::engine::engine;
use crate::requests;
use event_listener::Event;
use futures_channel::mpsc::UnboundedSender;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use tabwire_chrome::Port;
use tabwire_protocol::link::{self, Envelope, MESSAGE_BYTES};
use tabwire_protocol::{Code, EngineMessage, Error, Millis, Reply};

const SOONEST_RETRY: Millis = Millis(50);
const LATEST_RETRY: Millis = Millis(1_000);

/// One connection to one host.
struct Link {
    port: Port,
    clients: RefCell<HashMap<u32, Rc<Client>>>,
}

/// One connection to the host from a CLI.
pub struct Client {
    id: u32,
    link: Weak<Link>,
    /// The parts of a message that has not yet all arrived.
    partial: RefCell<String>,
    /// The requests that are still wanted.
    wanted: RefCell<Vec<u32>>,
    /// Where the input goes of each request that streams.
    streams: RefCell<HashMap<u32, UnboundedSender<String>>>,
    changed: Event,
}

thread_local! {
    static LINKS: RefCell<Vec<Weak<Link>>> = const { RefCell::new(Vec::new()) };
}

/// Serves whatever host `connect` reaches, for ever. One that says nothing for `silence` is dead.
pub async fn stay_connected(connect: impl AsyncFn() -> Option<Port>, silence: Option<Millis>) {
    let mut pause = SOONEST_RETRY;
    loop {
        let mut was_sound = false;
        if let Some(port) = connect().await {
            let proves_sound = Instant::after(Millis(250));
            serve(port, silence).await;
            was_sound = proves_sound.has_passed();
        }
        pause = if was_sound { SOONEST_RETRY } else { Millis(pause.0 * 2).min(LATEST_RETRY) };
        clock::sleep(pause).await;
    }
}

/// Tells every host the profile's new name.
pub fn say_hello_again() {
    LINKS.with_borrow(|links| links.iter().filter_map(Weak::upgrade).for_each(|l| l.say_hello()));
}

/// Fails the commands that the last engine had under way, and hangs up on its hosts.
pub fn report_crash(cause: &str) {
    for port in Port::orphans() {
        _ = port.post(&Envelope::Crashed { cause: tabwire_protocol::text::inline(cause, 200) });
    }
}

/// Serves one host until it goes away.
async fn serve(port: Port, silence: Option<Millis>) {
    let link = Rc::new(Link { port, clients: RefCell::default() });
    LINKS.with_borrow_mut(|links| {
        links.retain(|link| link.strong_count() > 0);
        links.push(Rc::downgrade(&link));
    });
    link.say_hello();
    loop {
        let received = match silence {
            Some(silence) => clock::within(silence, link.port.receive()).await.flatten(),
            None => link.port.receive().await,
        };
        let Some(envelope) = received else { return };
        _ = envelope.map(|envelope| link.receive(envelope));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.clients.take().values().for_each(|client| client.hang_up());
    }
}

impl Link {
    fn say_hello(&self) {
        _ = self.port.post(&Envelope::Hello(engine().profile.borrow().hello()));
    }

    fn receive(self: &Rc<Self>, envelope: Envelope) {
        match envelope {
            Envelope::Part { client, text, left } => {
                let client = self.client(client);
                client.partial.borrow_mut().push_str(&text);
                if left == 0 {
                    requests::receive(&client, &client.partial.take());
                }
            }
            Envelope::Gone { client } => {
                self.clients.borrow_mut().remove(&client).inspect(|client| client.hang_up());
            }
            Envelope::Beat => _ = self.port.post(&Envelope::Beat),
            Envelope::Hello(_) | Envelope::Crashed { .. } => {}
        }
    }

    fn client(self: &Rc<Self>, id: u32) -> Rc<Client> {
        let new = || {
            let (partial, wanted, streams, changed) = Default::default();
            Rc::new(Client { id, link: Rc::downgrade(self), partial, wanted, streams, changed })
        };
        self.clients.borrow_mut().entry(id).or_insert_with(new).clone()
    }
}

impl Client {
    pub fn send(&self, message: &EngineMessage) {
        let Some(link) = self.link.upgrade() else { return };
        let json = serde_json::to_string(message).expect("messages hold only JSON's own types");
        if json.len() > MESSAGE_BYTES {
            let complaint = format!("the answer is larger than {} MB", MESSAGE_BYTES >> 20);
            let error = Error::new(Code::TooLarge, complaint, "Ask for it in smaller pieces.");
            return self.send(&EngineMessage::Reply(Reply::failure(message.id(), error)));
        }
        // A post only fails when the port has closed, and then there is nobody to tell.
        _ = link::parts(self.id, &json).try_for_each(|part| link.port.post(&part));
    }

    pub fn want(&self, request: u32) {
        self.wanted.borrow_mut().push(request);
    }

    /// Takes input for a request. The client holds its first message until it hears this.
    pub fn open_stream(&self, request: u32, input: UnboundedSender<String>) {
        self.streams.borrow_mut().insert(request, input);
        self.send(&EngineMessage::Output { id: request, text: String::new() });
    }

    pub fn on_input(&self, request: u32, text: String) {
        _ = self.streams.borrow().get(&request).map(|input| input.unbounded_send(text));
    }

    pub fn stop_wanting(&self, request: u32) {
        self.streams.borrow_mut().remove(&request);
        self.wanted.borrow_mut().retain(|&wanted| wanted != request);
        self.changed.notify(usize::MAX);
    }

    fn hang_up(&self) {
        self.wanted.take();
        self.changed.notify(usize::MAX);
    }

    /// Finishes when the client cancels the request or hangs up.
    pub async fn abandons(&self, request: u32) {
        while self.wanted.borrow().contains(&request) {
            self.changed.listen().await;
        }
    }
}
