//! Runs a bot's build command in the sandbox, once for each version of the bot.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use mazearena_sandbox::{
    Access, Cancellation, Exit, Host, HostFault, LIMIT_CHECK_INTERVAL, Limits, SandboxConfig,
    copy_folder,
};

use super::snapshots::Ready;
use super::{Entrant, FailedBuild, toolchain};
use crate::forfeit::{Breakdown, ForfeitReason};
use crate::rules::Rules;

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// Compilers need more than bots do. A larger limit in the rules still counts.
const LEAST_LIMITS: Limits = Limits {
    memory: 4 << 30,
    processes: 1024,
    disk: 4 << 30,
};

/// Builds in `folder` itself, since build tools record their paths. A marker beside it says that the build finished.
pub(super) fn once(
    host: &Host,
    entrant: &Entrant,
    rules: &Rules,
    snapshot: &Path,
    folder: &Path,
    cancellation: &Cancellation,
) -> Result<Ready, HostFault> {
    let fault = |error: io::Error| {
        HostFault(format!(
            "can't build {} in {}: {error}",
            entrant.id,
            folder.display()
        ))
    };
    fs::create_dir_all(folder.parent().unwrap_or(folder)).map_err(fault)?;
    let lock = File::create(folder.with_extension("lock")).map_err(fault)?;
    lock.lock().map_err(fault)?;
    let marker = folder.with_extension("built");
    if !(marker.exists() && folder.is_dir()) {
        tracing::info!("building {}", entrant.id);
        if folder.exists() {
            fs::remove_dir_all(folder).map_err(fault)?;
        }
        fs::create_dir(folder)
            .and_then(|()| copy_folder(snapshot, folder))
            .map_err(fault)?;
        if let Some((reason, output)) = run(host, entrant, rules, folder, cancellation)? {
            return Ok(Ready::Failed(FailedBuild {
                reason: ForfeitReason::BrokeDown(Breakdown::BuildFailed(Box::new(reason))),
                output,
            }));
        }
        File::create(marker).map_err(fault)?;
    }
    Ok(Ready::Folder(folder.into()))
}

/// Returns why the command failed, with its output, if it did.
fn run(
    host: &Host,
    entrant: &Entrant,
    rules: &Rules,
    folder: &Path,
    cancellation: &Cancellation,
) -> Result<Option<(Breakdown, String)>, HostFault> {
    let program = match toolchain::resolve(&entrant.build, folder, rules, true) {
        Ok(program) => program,
        Err(reason) => return Ok(Some((reason, String::new()))),
    };
    let limits = Limits {
        memory: rules.limits.memory.max(LEAST_LIMITS.memory),
        processes: rules.limits.processes.max(LEAST_LIMITS.processes),
        disk: rules.limits.disk.max(LEAST_LIMITS.disk),
    };
    let mut reactor = host.reactor()?;
    let mut sandbox = reactor.open(&SandboxConfig {
        program,
        folder,
        access: Access::Build,
        talks: false,
        port: None,
        sandbox: entrant.sandbox(rules),
        limits,
    })?;
    sandbox.launch()?;
    let began = Instant::now();
    let reason = loop {
        let now = reactor
            .wait(Instant::now(), Instant::now() + 5 * LIMIT_CHECK_INTERVAL)
            .now;
        sandbox.receive(&mut Vec::new());
        if cancellation.is_cancelled() {
            return Err(HostFault("interrupted while building".into()));
        }
        sandbox.failure().cloned().map_or(Ok(()), Err)?;
        match (sandbox.exit().cloned(), sandbox.breach()) {
            (_, Some(breach)) => break Breakdown::PassedLimit(breach),
            (Some(Exit::Code(0)), _) => return Ok(None),
            (Some(exit), _) => break exit.into(),
            _ if now - began > TIME_LIMIT => {
                break Breakdown::RanTooLong(TIME_LIMIT);
            }
            _ => {}
        }
    };
    Ok(Some((reason, sandbox.close())))
}
