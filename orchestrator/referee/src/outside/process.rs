//! An outside game's running program: a call goes in as a line, and its answer comes out as one.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use humantime::format_duration;
use mazearena_sandbox::{
    Exit, HostFault, LIMIT_CHECK_INTERVAL, QUICK_REPLY, Reactor, Sandbox, TemporaryFolder, Usage,
};
use mazearena_text::printable;

use super::answer::{Described, Envelope, TraceEntry, parse};
use super::fault::{FaultCode, GameError, GameFault};
use super::program::GameProgram;
use crate::forfeit::{Breakdown, with_subject};
use crate::host_paths::HostPaths;

const MAX_ANSWER_BYTES: usize = 64 << 20;
/// A process is then replaced, so that a game that leaks memory does not reach its limit.
const MAX_MATCHES: u32 = 200;
/// A longer gap between two looks at the game was the machine's, and counts for this much.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// One run of a game's program. It has an event loop of its own, since it may outlast a match.
pub struct GameProcess<'h> {
    pub(super) program: GameProgram<'h>,
    sandbox: Box<dyn Sandbox + 'h>,
    reactor: Box<dyn Reactor<'h> + 'h>,
    _scripts: Option<TemporaryFolder>,
    /// What has come on stdout and is not yet taken as an answer.
    received: Vec<u8>,
    next_limit_check: Instant,
    places: BTreeMap<String, String>,
    /// Whether its program can begin one match after another.
    restarts: bool,
    pub(super) matches_begun: u32,
    /// What a traced game has reported since this was last emptied.
    pub trace: Vec<TraceEntry>,
}

/// How long one call has taken, less the time that the host kept it from a core.
struct CallClock {
    read_at: Instant,
    wall: Duration,
    is_metered: bool,
}

impl CallClock {
    fn charged(&mut self, now: Instant, sandbox: &mut dyn Sandbox) -> Duration {
        self.wall += (now - self.read_at).min(LONGEST_GAP);
        self.read_at = now;
        // Most calls are over long before a meter would be worth starting.
        let usage = match sandbox.meter() {
            Some(meter) if self.is_metered => meter.read(),
            Some(meter) if self.wall > LIMIT_CHECK_INTERVAL => {
                self.is_metered = true;
                meter.start(now, false);
                meter.resume();
                Usage::default()
            }
            _ => Usage::default(),
        };
        let not_waiting = self.wall.saturating_sub(usage.longest_wait);
        not_waiting.max(usage.cpu).min(self.wall)
    }
}

impl<'h> GameProcess<'h> {
    /// Starts the program. The caller must hold a lease of descriptors for it.
    pub fn launch(program: GameProgram<'h>) -> Result<GameProcess<'h>, GameError> {
        GameProcess::launch_and_describe(program).map(|(process, _)| process)
    }

    pub(super) fn launch_and_describe(
        program: GameProgram<'h>,
    ) -> Result<(GameProcess<'h>, Described), GameError> {
        let mut reactor = program.host.reactor()?;
        let (config, scripts) = program.config()?;
        let mut sandbox = reactor.open(&config)?;
        sandbox.launch()?;
        let mut process = GameProcess {
            program,
            sandbox,
            reactor,
            _scripts: scripts,
            received: Vec::new(),
            next_limit_check: Instant::now() + LIMIT_CHECK_INTERVAL,
            places: BTreeMap::new(),
            restarts: false,
            matches_begun: 0,
            trace: Vec::new(),
        };
        let line = process.call("describe", b"{\"call\":\"describe\"}\n", &mut || {})?;
        let mut described: Described = parse("describe", &line)?;
        process.restarts = described.restarts;
        process.places = std::mem::take(&mut described.places);
        Ok((process, described))
    }

    pub(crate) fn sandbox(&mut self) -> &mut dyn Sandbox {
        &mut *self.sandbox
    }

    /// Whether it is fit for another match, if its last one has gone well.
    pub fn can_play_again(&self) -> bool {
        self.restarts && self.matches_begun < MAX_MATCHES
    }

    /// Ends the program, and starts it afresh.
    pub(super) fn relaunch(&mut self) -> Result<(), GameError> {
        self.sandbox.close();
        *self = GameProcess::launch(self.program.clone())?;
        Ok(())
    }

    /// The file and line of one of the game's methods, if it has said.
    pub fn place_of(&self, method: &str) -> Option<String> {
        Some(printable(self.places.get(method)?, 200))
    }

    /// Sends the `line` of the call named `call`, and gives the answer unless that is an error.
    /// `on_slow` is called once if the answer does not come at once.
    pub(super) fn call(
        &mut self,
        call: &str,
        line: &[u8],
        on_slow: &mut dyn FnMut(),
    ) -> Result<String, GameError> {
        self.sandbox.send(line);
        let answer = self.wait_for_line(call, on_slow)?;
        // Looking for these keys is far quicker than parsing every answer twice.
        let has = |key: &str| memchr::memmem::find(answer.as_bytes(), key.as_bytes()).is_some();
        if has("\"error\"") || has("\"trace\"") {
            let envelope: Envelope = parse(call, &answer)?;
            let fault = envelope.fault();
            self.trace.extend(envelope.trace);
            if let Some(fault) = fault {
                return Err(fault.into());
            }
        }
        Ok(answer)
    }

    fn wait_for_line(
        &mut self,
        call: &str,
        on_slow: &mut dyn FnMut(),
    ) -> Result<String, GameError> {
        let began = Instant::now();
        let mut clock = CallClock {
            read_at: began,
            wall: Duration::ZERO,
            is_metered: false,
        };
        let mut now = began;
        let mut is_slow = false;
        let mut searched = 0;
        loop {
            if let Some(newline) = memchr::memchr(b'\n', &self.received[searched..]) {
                return Ok(self.take_line(searched + newline));
            }
            searched = self.received.len();
            self.check_running(call)?;
            if !is_slow && now - began >= QUICK_REPLY {
                is_slow = true;
                on_slow();
            }
            let limit = self.program.time_limit();
            if is_slow && clock.charged(now, &mut *self.sandbox) > limit {
                let limit = format_duration(limit);
                let problem = format!(
                    "it did not answer `{call}` within {limit}; the `game_time` rule sets that"
                );
                return Err(self.last_words(FaultCode::Hang, problem).into());
            }
            let until = if is_slow {
                now + LIMIT_CHECK_INTERVAL
            } else {
                began + QUICK_REPLY
            };
            now = self.reactor.wait(now, until).now;
            self.sandbox.receive(&mut self.received);
            if now >= self.next_limit_check {
                self.next_limit_check = now + LIMIT_CHECK_INTERVAL;
                self.check_limits()?;
            }
        }
    }

    fn take_line(&mut self, newline: usize) -> String {
        let line = String::from_utf8_lossy(&self.received[..newline]).into_owned();
        self.received.drain(..=newline);
        line
    }

    fn check_running(&mut self, call: &str) -> Result<(), GameError> {
        if self.program.cancellation.is_cancelled() {
            return Err(HostFault("the game was interrupted".into()).into());
        }
        if let Some(fault) = self.sandbox.failure() {
            return Err(fault.clone().into());
        }
        if self.received.len() > MAX_ANSWER_BYTES {
            let limit = ByteSize(MAX_ANSWER_BYTES as u64);
            let problem = format!("its answer to `{call}` is over the limit of {limit}");
            return Err(self.last_words(FaultCode::BadAnswer, problem).into());
        }
        let Some(exit) = self.sandbox.exit().cloned() else {
            return Ok(());
        };
        self.check_limits()?;
        let problem = match exit {
            Exit::Code(0) => format!("it exited without answering `{call}`"),
            exit => with_subject(&Breakdown::from(exit).to_string()),
        };
        Err(self.last_words(FaultCode::Crash, problem).into())
    }

    fn check_limits(&mut self) -> Result<(), GameError> {
        let Some(breach) = self.sandbox.breach()? else {
            return Ok(());
        };
        let problem = format!("it {}", Breakdown::PassedLimit(breach));
        Err(self.last_words(FaultCode::Crash, problem).into())
    }

    /// Ends the program, and gives a fault that quotes the end of its stderr.
    fn last_words(&mut self, code: FaultCode, problem: String) -> GameFault {
        let program = &self.program;
        let paths = HostPaths::new(&program.rules, &program.folder).in_sandbox(&*self.sandbox);
        GameFault::new(code, problem).quoting(&paths.hide_in(self.sandbox.close()))
    }
}
