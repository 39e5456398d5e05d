//! Makes the transport that a bot's `Launch` calls for.

use std::path::Path;

use mazearena_games::{Play, Protocol};
use mazearena_sandbox::{
    Access, Cancellation, Host, Messages, Program, Reactor, Sandbox, SandboxConfig,
};

use super::files::{Files, Layout};
use super::http::{Http, PortLease};
use super::in_process::InProcess;
use super::interface::{Transport, TransportError};
use super::library::{HOST_COMMAND, Library};
use super::one_shot::{self, OneShot};
use super::stdio::Stdio;
use crate::bot::toolchain::{self, Purpose};
use crate::bot::unbuffered::unbuffer_stdout;
use crate::bot::{FileOptions, Launch, MapOptions, built_names};
use crate::forfeit::{Breakdown, StartFailure};
use crate::host_paths::HostPaths;
use crate::spec::MatchSpec;

type Opened<'h> = Result<Box<dyn Transport + 'h>, TransportError>;

/// What is needed to make one seat's transport.
pub(crate) struct Opener<'a, 'h> {
    pub host: &'h Host,
    pub reactor: &'a mut dyn Reactor<'h>,
    pub spec: &'a MatchSpec,
    pub seat: usize,
    /// The bot's folder, built and ready.
    pub folder: &'a Path,
    pub cancellation: &'a Cancellation,
}

impl<'h> Opener<'_, 'h> {
    /// Makes the transport. Its bot does not start until it is sent a message.
    pub fn open(mut self, play: &dyn Play) -> Opened<'h> {
        let spec = self.spec;
        match &spec.bots[self.seat].launch {
            Launch::Broken { reason } => Err(Breakdown::unusable(reason).into()),
            Launch::House { bot } => self.house(bot),
            Launch::Stdio { command } => self.stdio(self.resolve(command)?),
            Launch::Library { library, trusted } => self.library(library, *trusted),
            Launch::Url { url } => Ok(Box::new(Http::at_url(
                url,
                self.reactor.sockets(),
                self.posts_bare_view(),
            )?)),
            Launch::Http { command, port } => self.server(command, *port),
            Launch::Once { command, map } => self.one_shot(command, map, play),
            Launch::Files { command, files } => self.files(command, files),
        }
    }

    fn house(&self, name: &str) -> Opened<'h> {
        let bot = mazearena_bots::find(self.spec.game, name).map_err(Breakdown::unusable)?;
        Ok(Box::new(InProcess::new((bot.make)())))
    }

    fn stdio(&mut self, program: Program) -> Opened<'h> {
        let sandbox = self.sandbox(program, Access::Read, None)?;
        Ok(Box::new(Stdio::new(sandbox)))
    }

    /// A library that is not trusted is loaded by a child process, which then speaks as a stdio bot does.
    fn library(&mut self, name: &str, is_trusted: bool) -> Opened<'h> {
        let folder = self.folder.join(self.directory());
        let Some(path) = built_names::find_library(&folder, name) else {
            return Err(Breakdown::CouldNotStart(StartFailure::NotInFolder(name.into())).into());
        };
        if is_trusted {
            let library = Library::load(&folder.join(path)).map_err(|cause| {
                Breakdown::unusable(HostPaths::new(&self.spec.rules, self.folder).hide_in(cause))
            })?;
            return Ok(Box::new(InProcess::new(Box::new(library))));
        }
        let arguments = vec![HOST_COMMAND.into(), path.into()];
        self.stdio(toolchain::native(
            self.host.own_program.clone(),
            arguments,
            &self.spec.rules,
        ))
    }

    fn server(&mut self, command: &[String], fixed_port: Option<u16>) -> Opened<'h> {
        let mut lease = None;
        let port = match fixed_port {
            Some(port) => port,
            None => lease.insert(PortLease::any()?).port(),
        };
        let command: Vec<String> = command
            .iter()
            .map(|word| word.replace("{port}", &port.to_string()))
            .collect();
        let mut program = self.resolve(&command)?;
        program.environment.push(("PORT", port.to_string().into()));
        let sandbox = self.sandbox(program, Access::Read, Some(port))?;
        if lease.is_none() && !sandbox.has_own_network() {
            lease = Some(PortLease::fixed(port, self.cancellation)?);
        }
        Ok(Box::new(Http::in_sandbox(
            sandbox,
            port,
            lease,
            self.reactor.sockets(),
            self.posts_bare_view(),
        )))
    }

    fn one_shot(
        &mut self,
        command: &[String],
        options: &MapOptions,
        play: &dyn Play,
    ) -> Opened<'h> {
        let puzzle = play
            .one_shot()
            .ok_or(Breakdown::UnsuitedTransport("one-shot solver"))?;
        let question = puzzle.question(options.form);
        let program = self.resolve(&one_shot::fill_in(command, options, &question))?;
        let sandbox = self.sandbox(program, Access::Copy, None)?;
        let solver = OneShot::new(sandbox, self.directory(), options, &question)?;
        Ok(Box::new(solver))
    }

    fn files(&mut self, command: &[String], options: &FileOptions) -> Opened<'h> {
        let layout = Layout::new(options, self.directory(), &self.spec.names(), self.seat)
            .map_err(Breakdown::unusable)?;
        let program = self.resolve(&layout.fill_in(command))?;
        let sandbox = self.sandbox(program, Access::Copy, None)?;
        let watch = |files| self.host.watch_files(files, self.reactor);
        Ok(Box::new(Files::new(sandbox, layout, watch)?))
    }

    fn posts_bare_view(&self) -> bool {
        self.spec.game.description().offers(Protocol::BareViewHttp)
    }

    fn directory(&self) -> &str {
        &self.spec.bots[self.seat].directory
    }

    fn resolve(&self, command: &[String]) -> Result<Program, Breakdown> {
        let folder = self.folder.join(self.directory());
        toolchain::resolve(command, &folder, &self.spec.rules, Purpose::Play)
    }

    fn sandbox(
        &mut self,
        mut program: Program,
        access: Access,
        port: Option<u16>,
    ) -> Result<Box<dyn Sandbox + 'h>, TransportError> {
        let bot = &self.spec.bots[self.seat];
        program.directory = self.directory().into();
        // A stdio bot's stdout holds its answers, and flushing them is part of the protocol.
        if !matches!(bot.launch, Launch::Stdio { .. }) {
            unbuffer_stdout(&mut program);
        }
        let config = SandboxConfig {
            program,
            folder: self.folder,
            access,
            messages: match bot.launch {
                Launch::Files { .. } | Launch::Http { .. } => Messages::None,
                Launch::Library { .. } => Messages::SharedMemory,
                _ => Messages::Pipes,
            },
            port,
            sandbox: bot.sandbox_policy(&self.spec.rules),
            limits: self.spec.rules.limits,
        };
        Ok(self.reactor.open(&config)?)
    }
}
