//! Shows with a real store, and with matches whose results are made up.

mod made_up_matches;
mod model;
mod rig;
mod scenarios;
