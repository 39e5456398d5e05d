//! What each version of Landlock can restrict.

use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope,
};
use serde::{Deserialize, Serialize};

/// A version of Landlock's ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LandlockVersion(pub u8);

impl LandlockVersion {
    pub const NONE: LandlockVersion = LandlockVersion(0);
    /// Linux 5.13 restricts files, but refuses every move from one folder to another.
    pub const FILES: LandlockVersion = LandlockVersion(1);
    /// Linux 5.19.
    pub const MOVES: LandlockVersion = LandlockVersion(2);
    /// Linux 6.2.
    pub const TRUNCATION: LandlockVersion = LandlockVersion(3);
    /// Linux 6.7.
    pub const PORTS: LandlockVersion = LandlockVersion(4);
    /// Linux 6.12 keeps signals and abstract Unix sockets within the sandbox.
    pub const SIGNALS: LandlockVersion = LandlockVersion(6);
    /// Linux 7.1 does the same for Unix sockets that have a path. The rules use nothing newer.
    pub const UNIX_SOCKETS: LandlockVersion = LandlockVersion(9);

    /// The newest of those above that the kernel has. The crate would otherwise leave out what the
    /// kernel can't restrict without a word.
    pub fn of_kernel() -> LandlockVersion {
        static VERSION: LazyLock<LandlockVersion> = LazyLock::new(|| {
            let newest_first = [
                LandlockVersion::UNIX_SOCKETS,
                LandlockVersion::SIGNALS,
                LandlockVersion::PORTS,
                LandlockVersion::TRUNCATION,
                LandlockVersion::MOVES,
                LandlockVersion::FILES,
            ];
            let found = newest_first
                .into_iter()
                .find(|version| version.ruleset().is_ok());
            found.unwrap_or(LandlockVersion::NONE)
        });
        *VERSION
    }

    pub fn abi(self) -> ABI {
        ABI::from(i32::from(self.0))
    }

    /// A ruleset that restricts all that this version can, or an error if the kernel can't.
    pub fn ruleset(self) -> Result<Ruleset, landlock::RulesetError> {
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(self.abi()))?;
        if self >= LandlockVersion::PORTS {
            ruleset = ruleset.handle_access(AccessNet::from_all(self.abi()))?;
        }
        if self >= LandlockVersion::SIGNALS {
            ruleset = ruleset.scope(Scope::from_all(self.abi()))?;
        }
        Ok(ruleset)
    }
}
