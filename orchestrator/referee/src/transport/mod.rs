//! Transports carry messages, and decide nothing: deadlines, faults and forfeits belong to the match loop.

pub(crate) mod files;
pub(crate) mod http;
mod inline;
pub(crate) mod library;
mod message;
mod once;
mod stdio;

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_games::{Play, Protocol};
use mazearena_sandbox::{
    Access, Cancellation, Host, HostFault, Program, Reactor, Sandbox, SandboxConfig,
};

pub(crate) use self::message::{Message, Request};
use crate::bot::{Launch, toolchain};
use crate::forfeit::{Breakdown, ForfeitReason, NoAnswer, StartFailure, StartSign};
use crate::spec::MatchSpec;

/// Why a transport can't go on.
#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    Bot(ForfeitReason),
    Host(HostFault),
}

impl From<Breakdown> for Trouble {
    fn from(breakdown: Breakdown) -> Trouble {
        Trouble::Bot(ForfeitReason::BrokeDown(breakdown))
    }
}

impl From<HostFault> for Trouble {
    fn from(fault: HostFault) -> Trouble {
        Trouble::Host(fault)
    }
}

/// Something that a bot did.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Signal {
    /// It sent a line.
    Line(String),
    /// It sent a line that takes the place of whatever it has answered in this step.
    Instead(String),
    /// It sent all its actions at once, the first for this step.
    Plan(Vec<String>),
    /// It sent a reply that can't hold an action.
    Malformed(String),
    /// It ended its turn without an action.
    Pass,
    /// It will not answer this step, though it may the next.
    GaveUp(NoAnswer),
}

/// What a transport has heard.
#[derive(Default)]
pub(crate) struct Inbox {
    pub signals: Vec<Signal>,
    /// When the bot wrote them, if the transport can tell.
    pub stamp: Option<Instant>,
}

impl Inbox {
    /// Adds each line of `text` that is not blank.
    fn add_lines(&mut self, text: &[u8]) {
        for line in text.split(|&byte| byte == b'\n') {
            let line = line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(line)
                .trim_ascii();
            if !line.is_empty() {
                let line = String::from_utf8(line.into())
                    .unwrap_or_else(|_| String::from_utf8_lossy(line).into_owned());
                self.signals.push(Signal::Line(line));
            }
        }
    }
}

/// How a transport's exchange goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// A call on the match's own thread: the answer is there as soon as the request is delivered.
    Call,
    /// A request, then a reply. A late reply belongs to its own step, and is dropped.
    Exchange,
    /// The state is published, and the bot acts when it has moved. There is no `ready`, and a late action is played.
    Publish,
    /// One run answers the whole match. There is no `ready`.
    Once,
}

pub(crate) trait Transport {
    fn manner(&self) -> Manner;

    /// Does all that can be done before the bot's clock starts.
    fn prepare(&mut self, message: &Message<'_>) -> Result<(), Trouble>;

    /// Puts the prepared message before the bot.
    fn deliver(&mut self) -> Result<(), Trouble>;

    /// Collects what the bot has done, without blocking. What came before any trouble is still in the inbox.
    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble>;

    /// After an answer: how much longer the bot may take to finish its turn, if it is expected to do more.
    fn settling(&self) -> Option<Duration> {
        None
    }

    /// That time has passed.
    fn stop_settling(&mut self) {}

    /// Whether the bot may be one that acts only after it has moved, and so falls silent when it is blocked.
    fn waits_to_move(&self) -> bool {
        false
    }

    /// Whether each reply comes back paired with its request, so that a `step` in it need not be heeded.
    fn pairs_replies(&self) -> bool {
        self.manner() == Manner::Call
    }

    /// What shows that the bot has started.
    fn start_sign(&self) -> StartSign {
        StartSign::SaysReady
    }

    /// Whether news can come without waking the reactor, so that it must be polled for.
    fn needs_polling(&self) -> bool {
        false
    }

    /// How many times the bot has been started, for a transport that may do that more than once.
    fn launches(&self) -> u64 {
        0
    }

    /// Lets go of whatever looks into the sandbox, which is about to be ended.
    fn stop_listening(&mut self) {}

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox>;
}

/// Makes the transport for one seat. `folder` is the bot's, built and ready.
pub(crate) fn open<'h>(
    host: &'h Host,
    reactor: &mut dyn Reactor<'h>,
    cancellation: &Cancellation,
    spec: &MatchSpec,
    play: &dyn Play,
    seat: usize,
    folder: &Path,
) -> Result<Box<dyn Transport + 'h>, Trouble> {
    let rules = &spec.rules;
    let policy = spec.bots[seat].sandbox(&spec.rules);
    let waker = reactor.waker();
    let sockets = reactor.sockets();
    let launch = &spec.bots[seat].launch;
    let mut sandbox = |program: Program, access: Access, port: Option<u16>| {
        let talks = port.is_none() && !matches!(launch, Launch::Files { .. });
        reactor.open(&SandboxConfig {
            program,
            folder,
            access,
            talks,
            port,
            sandbox: policy,
            limits: rules.limits,
        })
    };
    let resolve = |command: &[String]| {
        toolchain::resolve(command, folder, rules, false).map_err(Trouble::from)
    };
    Ok(match launch {
        Launch::Broken { reason } => {
            return Err(Breakdown::unusable(reason).into());
        }
        Launch::House { bot } => Box::new(inline::Inline::new((mazearena_bots::find(
            spec.game.description().name,
            bot,
        )
        .map_err(Breakdown::unusable)?
        .make)())),
        Launch::Stdio { command } => Box::new(stdio::Stdio::new(sandbox(
            resolve(command)?,
            Access::Read,
            None,
        )?)),
        Launch::Library { library, .. } if !folder.join(library).is_file() => {
            return Err(
                Breakdown::CouldNotStart(StartFailure::NotInFolder(library.clone())).into(),
            );
        }
        Launch::Library {
            library,
            trusted: true,
        } => {
            let loaded = library::Library::load(&folder.join(library));
            Box::new(inline::Inline::new(Box::new(
                loaded.map_err(Breakdown::unusable)?,
            )))
        }
        Launch::Library {
            library,
            trusted: false,
        } => {
            let program = &host.own_program;
            let arguments = vec![
                library::HOST_COMMAND.into(),
                Path::new(".").join(library).into(),
            ];
            Box::new(stdio::Stdio::new(sandbox(
                toolchain::native(program.into(), arguments, rules),
                Access::Read,
                None,
            )?))
        }
        Launch::Url { url } => Box::new(http::Http::at(
            url,
            sockets,
            spec.game.description().offers(Protocol::BareViewHttp),
        )?),
        Launch::Http { command, port } => {
            let open = |port: u16| {
                let mut program = resolve(
                    &command
                        .iter()
                        .map(|word| word.replace("{port}", &port.to_string()))
                        .collect::<Vec<_>>(),
                )?;
                program.environment.push(("PORT", port.to_string().into()));
                Ok(sandbox(program, Access::Read, Some(port))?)
            };
            Box::new(http::Http::started(
                cancellation,
                *port,
                open,
                sockets,
                spec.game.description().offers(Protocol::BareViewHttp),
            )?)
        }
        Launch::Once { command } => {
            let question = play
                .one_shot()
                .ok_or(Breakdown::UnsuitedTransport("one-shot solver"))?
                .question();
            let sandbox = sandbox(
                resolve(&once::fill_in(command, &question))?,
                Access::Copy,
                None,
            )?;
            Box::new(once::Once::new(sandbox, play, &question)?)
        }
        Launch::Files { command, files } => {
            let names: Vec<String> = spec.bots.iter().map(|bot| bot.name.clone()).collect();
            let layout = files::Layout::new(files, &names, seat);
            let sandbox = sandbox(resolve(&layout.fill_in(command))?, Access::Copy, None)?;
            Box::new(files::Files::new(sandbox, layout, host.watcher(), waker)?)
        }
    })
}

/// The trouble, if a sandbox's program has ended or its host has failed.
fn ended(sandbox: &mut dyn Sandbox) -> Result<(), Trouble> {
    if let Some(failure) = sandbox.failure() {
        return Err(failure.clone().into());
    }
    match sandbox.exit().cloned() {
        Some(exit) => Err(sandbox
            .breach()
            .map_or_else(|| exit.into(), Breakdown::PassedLimit)
            .into()),
        None => Ok(()),
    }
}
