//! Sets up a new database or migrates an old one, even while other processes try the same.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::error::Result;

/// How long a connection waits for another to finish writing.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// Each version's changes. A released one is never edited.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
    M::up(include_str!("schema-3.sql")),
    M::up(include_str!("schema-4.sql")),
    M::up(include_str!("schema-5.sql")),
    M::up(include_str!("schema-6.sql")),
    M::up(include_str!("schema-7.sql")),
    M::up(include_str!("schema-8.sql")),
];
const LATEST: usize = MIGRATIONS.len();

pub(super) fn bring_up_to_date(connection: &mut Connection, path: &Path) -> Result<()> {
    let found = match version(connection) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
            return Err(BadInput::at(path, "this is not a mazearena database").into());
        }
        found => found?,
    };
    if found > LATEST {
        let cause =
            format!("this database is of version {found}, newer than {LATEST}; upgrade mazearena");
        return Err(BadInput::at(path, cause).into());
    }
    if found < LATEST {
        switch_to_wal(connection)?;
        migrate(connection, path)?;
    }
    Ok(())
}

pub(super) fn version(connection: &Connection) -> rusqlite::Result<usize> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(version as usize)
}

/// If two connections switch at once, SQLite refuses one of them without waiting out its busy
/// timeout.
fn switch_to_wal(connection: &Connection) -> rusqlite::Result<()> {
    let began = Instant::now();
    loop {
        let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") else {
            return Ok(());
        };
        let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        if !is_busy || began.elapsed() >= BUSY_TIMEOUT {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn migrate(connection: &mut Connection, path: &Path) -> std::result::Result<(), HostFault> {
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    let migrated = Migrations::from_slice(MIGRATIONS).to_latest(connection);
    connection.set_transaction_behavior(TransactionBehavior::Deferred);
    match migrated {
        Ok(()) => Ok(()),
        // If another process is at the same migration, this one waits for it, fails, and finds the
        // work done.
        Err(_) if version(connection) == Ok(LATEST) => Ok(()),
        Err(error) => Err(HostFault(format!(
            "can't set up {}: {error}",
            path.display()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::store::connection::Store;
    use crate::store::errors::DATABASE;

    #[test]
    fn a_new_or_old_folder_can_be_opened_by_many_at_once() {
        for version in (0..LATEST).flat_map(|version| [version; 15]) {
            let folder = tempfile::tempdir().unwrap();
            let start = Barrier::new(6);
            let mut old = Connection::open(folder.path().join(DATABASE)).unwrap();
            Migrations::from_slice(MIGRATIONS)
                .to_version(&mut old, version)
                .unwrap();
            drop(old);
            let open = || {
                start.wait();
                Store::create(folder.path()).unwrap().identity().unwrap()
            };
            let identities = std::thread::scope(|scope| {
                let openers = [(); 6].map(|()| scope.spawn(open));
                openers.map(|opener| opener.join().unwrap())
            });
            assert!(
                identities.iter().all(|identity| *identity == identities[0]),
                "{identities:?}"
            );
        }
    }
}
