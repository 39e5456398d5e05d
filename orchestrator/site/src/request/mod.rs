//! The extractors that handlers take as arguments. Each also describes itself for the OpenAPI
//! document.
//!
//! axum runs extractors in the order of the arguments, and the first to fail gives the response. A
//! handler lists its path, then who may call it, then its query or its body. So nothing is read
//! from a body until the token has been checked. Only an upload has its query checked first.

mod access;
mod body;
mod caller;
mod parameters;
mod request_id;
mod visitor;

pub use self::access::{Anyone, OrganiserOnly, TOKEN_SCHEME, TeamOrOrganiser};
pub use self::body::{FileBody, IgnoredBody, JsonBody};
pub use self::caller::Caller;
pub use self::parameters::{EventPath, MatchPath, Path, Query, TeamQuery};
pub use self::request_id::RequestId;
pub use self::visitor::Visitor;
