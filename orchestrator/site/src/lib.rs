//! The site and its API. It reads the store and copies of live logs, so no visitor is ever on a
//! bot's clock.
//!
//! `routes` lists every route, and `api` has the handlers, in a module for each subject. The pages
//! are scripts in the folder `web`, which draw what the API gives.

mod api;
mod assets;
mod base_path;
mod blocking;
mod cache;
mod change_notifier;
mod connections;
mod counters;
mod error;
mod job_limiter;
mod learn;
mod lock;
mod openapi;
mod request;
mod response;
mod routes;
mod server;
mod show;
mod site;
mod store_watcher;
mod subscriptions;
mod team_job;
mod upload_checks;

pub use self::base_path::BasePath;
pub use self::change_notifier::notify_spectators;
pub use self::server::serve;
pub use self::show::{ShowCommand, ShowPhase};
pub use self::site::Site;
