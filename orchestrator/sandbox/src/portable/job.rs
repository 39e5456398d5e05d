//! A Windows job object, which holds a program and every process that it starts.
#![expect(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

/// How long to wait for killed processes to go. Their folder can't be removed until they have.
const MAX_EXIT_TIME: Duration = Duration::from_secs(2);
const LOOK_INTERVAL: Duration = Duration::from_millis(1);

// The standard library closes the handle of a child's first thread, which `ResumeThread` would need.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A program's processes. Windows ends them when this is closed, even if mazearena is killed.
pub(super) struct ProcessFamily(OwnedHandle);

fn check(result: i32) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

impl ProcessFamily {
    /// The program runs only once it is in the job, so that none of its children is outside. A
    /// group of its own keeps Ctrl-C from it.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessFamily)> {
        let family = ProcessFamily::new()?;
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        if let Err(error) = family.take_in(&child) {
            // It has not run, so there is nothing else to end.
            _ = child.kill();
            return Err(error);
        }
        Ok((child, family))
    }

    fn new() -> io::Result<ProcessFamily> {
        // SAFETY: both arguments may be null.
        let handle = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is new, and nothing else owns it.
        let job = unsafe { OwnedHandle::from_raw_handle(handle) };

        // Without the second flag, a crash would open a dialog and look like a time-out.
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the structure is the one for this class, and has the size that is given.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                ptr::from_ref(&limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(ProcessFamily(job))
    }

    fn take_in(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })?;
        // SAFETY: the handle is open, and is a process's.
        let status = unsafe { NtResumeProcess(child.as_raw_handle()) };
        if status < 0 {
            return Err(io::Error::other(format!("status {status:#x} on resuming")));
        }
        Ok(())
    }

    /// Ends every process, and waits for them to go.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        let began = Instant::now();
        while self.has_processes() && began.elapsed() < MAX_EXIT_TIME {
            std::thread::sleep(LOOK_INTERVAL);
        }
    }

    fn has_processes(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one for this class, and has the size that is given.
        let result = unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                ptr::from_mut(&mut counts).cast(),
                size_of_val(&counts) as u32,
                ptr::null_mut(),
            )
        };
        check(result).is_ok() && counts.ActiveProcesses > 0
    }
}
