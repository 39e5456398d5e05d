//! Sets up a new database or migrates an old one, even while other processes try the same.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::PATIENCE;
use crate::Result;

/// Each version's changes. A released one is never edited.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
];

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection
        .pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        .map(|version| version as usize)
}

/// If two connections switch at once, SQLite refuses one of them without waiting out its busy timeout.
fn switch_to_wal(connection: &Connection) -> rusqlite::Result<()> {
    let began = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && began.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(5))
            }
            outcome => return outcome,
        }
    }
}

pub(super) fn bring_up_to_date(connection: &mut Connection, path: &Path) -> Result<()> {
    let latest = MIGRATIONS.len();
    let found = match version(connection) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
            return Err(BadInput::at(path, "this is not a mazearena database").into());
        }
        found => found?,
    };
    if found > latest {
        let cause =
            format!("this database is of version {found}, newer than {latest}; upgrade mazearena");
        return Err(BadInput::at(path, cause).into());
    }
    if found < latest {
        switch_to_wal(connection)?;
        // If another process is at the same migration, this one waits for it, fails, and finds the work done.
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        let migrated = Migrations::from_slice(MIGRATIONS).to_latest(connection);
        connection.set_transaction_behavior(TransactionBehavior::Deferred);
        if let Some(error) = migrated.err().filter(|_| version(connection) != Ok(latest)) {
            return Err(HostFault(format!("can't set up {}: {error}", path.display())).into());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::store::{DATABASE, Store};

    #[test]
    fn a_new_or_old_folder_can_be_opened_by_many_at_once() {
        for version in (0..MIGRATIONS.len()).flat_map(|version| [version; 15]) {
            let folder = tempfile::tempdir().unwrap();
            let start = Barrier::new(6);
            let mut old = Connection::open(folder.path().join(DATABASE)).unwrap();
            Migrations::from_slice(MIGRATIONS)
                .to_version(&mut old, version)
                .unwrap();
            drop(old);
            let identities = std::thread::scope(|scope| {
                let open = || {
                    (
                        start.wait(),
                        Store::create(folder.path()).unwrap().identity().unwrap(),
                    )
                        .1
                };
                [(); 6]
                    .map(|()| scope.spawn(open))
                    .map(|opener| opener.join().unwrap())
            });
            assert!(
                identities.iter().all(|identity| *identity == identities[0]),
                "{identities:?}"
            );
        }
    }
}
