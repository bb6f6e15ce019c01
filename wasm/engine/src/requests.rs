//! The life of a request: its place in the session's queue, its deadline, and its reply.

use crate::clock;
use crate::context::Context;
use crate::link::Client;
use crate::user::{activity, halt};
use std::rc::Rc;
use tabwire_protocol::{
    Answer, ClientMessage, Code, Command, Dispatch, EngineMessage, Error, Millis, Reply, Request,
    Result,
};

pub fn receive(client: &Rc<Client>, message: &str) {
    match serde_json::from_str(message) {
        Ok(ClientMessage::Request(request)) => {
            let client = client.clone();
            client.want(request.id);
            wasm_bindgen_futures::spawn_local(async move {
                let reply = reply_to(request, &client).await;
                client.stop_wanting(reply.id);
                client.send(&EngineMessage::Reply(reply));
            });
        }
        Ok(ClientMessage::Input { id, text }) => client.on_input(id, text),
        Ok(ClientMessage::Cancel { id }) => client.stop_wanting(id),
        Err(error) => {
            let hint = "Send it with a tabwire of the same release as the extension.";
            let error = Error::new(Code::Usage, format!("malformed request: {error}"), hint);
            client.send(&EngineMessage::Reply(Reply::failure(0, error)));
        }
    }
}

async fn reply_to(request: Request, client: &Rc<Client>) -> Reply {
    let mut command = match request.command() {
        Ok(command) => command,
        Err(error) => return Reply::failure(request.id, error),
    };
    let cx = Context::new(request.id, client.clone(), request.options, command.behaviour());
    let session = cx.session.clone();
    let _in_use = session.begin_use();
    let cut_short = async { Err(clock::race(cx.expires(), cx.is_cancelled()).await) };
    let is_exempt = halt::is_exempt(&command);
    let running = (!is_exempt).then(|| activity::Running::begin(&cx, &mut command));
    let doing = crate::flows::Doing::begin(&cx, &command);
    let outcome =
        clock::race(halt::govern(&cx, is_exempt, Box::pin(run(&cx, command))), cut_short).await;
    if let Some(running) = running {
        running.end(&cx, &outcome);
    }
    if let Some(doing) = doing {
        doing.end(&cx, &outcome);
    }
    let reply = cx.reply(outcome).await;
    session.save().await;
    reply
}

async fn run(cx: &Context, command: Command) -> Result<Answer> {
    let _turn = if cx.behaviour.queued { Some(cx.wait_for_turn().await) } else { None };
    if cx.behaviour.queued {
        halt::pass(cx).await?;
    }
    loop {
        match command.clone().dispatch(cx, cx.options.json).await {
            // Nothing was changed, so the page as it is now can be asked instead.
            Err(error) if error.code == Code::PageChanged && !cx.has_committed() => {
                cx.waiting_for(error);
                clock::sleep(Millis(5)).await;
            }
            Err(error) if cx.has_committed() && loses_the_answer(error.code) => {
                return Err(Error::outcome_unknown(error));
            }
            outcome => return outcome,
        }
    }
}

fn loses_the_answer(code: Code) -> bool {
    matches!(code, Code::PageChanged | Code::Detached | Code::TabGone | Code::Browser)
}
