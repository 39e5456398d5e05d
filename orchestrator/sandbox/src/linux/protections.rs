//! The record of what contains a bot.

/// The mechanisms that are in force in one sandbox.
#[derive(Clone, Copy)]
pub(super) struct Protections {
    pub namespaces: bool,
    pub network: bool,
    pub landlock: bool,
    pub seccomp: bool,
    pub cgroup: bool,
    /// Whether memory and processes are counted through `/proc`.
    pub polling: bool,
}

impl Protections {
    /// Their names, as a log lists them.
    pub fn names(self) -> Vec<String> {
        let all = [
            ("namespaces", self.namespaces),
            ("network", self.network),
            ("landlock", self.landlock),
            ("seccomp", self.seccomp),
            ("cgroup", self.cgroup),
            ("polling", self.polling),
        ];
        let mut names = Vec::new();
        for (name, is_in_force) in all {
            if is_in_force {
                names.push(name.into());
            }
        }
        names
    }
}
