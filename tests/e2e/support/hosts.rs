//! Running the binary as other users and other hosts would.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::paths::BINARY;
use super::process::run;
use super::scratch::Scratch;

const NOBODY: u32 = 65534;

impl Scratch {
    /// Writes a self-signed `cert.pem` for this machine, and its `key.pem`.
    pub fn make_certificate(&self) {
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
                       -subj /CN=lab -keyout key.pem -out cert.pem \
                       -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        run(self.command_for("openssl").args(request.split_whitespace())).ok();
    }

    /// A command that runs the binary as a user with no privileges, who is given this folder.
    pub fn as_ordinary_user(&self) -> Command {
        let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
        if !is_root {
            return self.command_for(BINARY);
        }
        // That user may have no way into the folder that it was built in.
        if !self.path("mazearena").exists() {
            fs::copy(BINARY, self.path("mazearena")).unwrap();
        }
        let owner = format!("{NOBODY}:{NOBODY}");
        self.run_program("chown", &["-R", &owner, "."]).ok();
        let mut command = self.command_for("sh");
        command
            .args(["-c", "exec ./mazearena \"$@\"", "sh"])
            .uid(NOBODY)
            .gid(NOBODY)
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", self.path(""));
        command
    }

    /// A command that runs the binary with no cgroup, where the kernel refuses new user namespaces.
    pub fn where_namespaces_are_refused(&self) -> Command {
        let are_refused_already = self.run_program("unshare", &["-Ur", "true"]).code != Some(0);
        let mut command = if are_refused_already {
            self.command_for(BINARY)
        } else {
            let script = "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"";
            let mut command = self.command_for("unshare");
            command.args(["-Ur", "sh", "-c", script, "sh", BINARY]);
            command
        };
        command.env("MAZEARENA_WITHOUT", "cgroups");
        command
    }

    /// A command that runs the binary with at most `limit` descriptors.
    pub fn with_descriptors(&self, limit: u32) -> Command {
        let mut command = self.command_for("sh");
        command.args([
            "-c",
            &format!("ulimit -n {limit}; exec \"$@\""),
            "sh",
            BINARY,
        ]);
        command
    }
}

/// The number of a core that the tests may use.
pub fn first_allowed_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, list) = status.split_once("Cpus_allowed_list:").unwrap();
    list.trim_start()
        .chars()
        .take_while(char::is_ascii_digit)
        .collect()
}
