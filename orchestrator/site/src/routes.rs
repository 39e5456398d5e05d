//! The table of routes. Adding a route also describes it, from its handler's types, so the OpenAPI document can't
//! drift from what is served.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path, Query, Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use bytesize::ByteSize;
use mazearena_games::json::tree;
use mazearena_text::printable;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::sync::Semaphore;

use super::Site;
use super::call::{Access, Call, Refusal, Reply};

/// The largest body, other than an upload's.
const MAX_BODY: usize = 1 << 20;
const BODY_TIME: Duration = Duration::from_secs(30);
/// Requests that may read the store at once, which bounds the memory and the cores that they take.
static READERS: Semaphore = Semaphore::const_new(3);

/// What a handler takes from a request.
pub(super) trait Input: Sized + Send + 'static {
    fn read(uri: &Uri, body: Bytes) -> Reply<Self>;
    /// Adds to the route's OpenAPI operation.
    fn describe(_operation: &mut Value, _schemas: &mut SchemaGenerator) {}
}

impl Input for () {
    fn read(_: &Uri, _: Bytes) -> Reply<()> {
        Ok(())
    }
}

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Query<T> {
    fn read(uri: &Uri, _: Bytes) -> Reply<Self> {
        Query::try_from_uri(uri).map_err(|error| Refusal::bad(printable(&error.body_text(), 300)))
    }

    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
        let schema = tree(T::json_schema(schemas));
        let fields = schema["properties"].as_object().into_iter().flatten();
        let parameters =
            fields.map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema}));
        operation["parameters"]
            .as_array_mut()
            .into_iter()
            .for_each(|known| known.extend(parameters.clone()));
    }
}

/// A body of JSON, whatever its stated type, so that a plain `curl -d` works.
pub(super) struct Json<T>(pub T);

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Json<T> {
    fn read(_: &Uri, body: Bytes) -> Reply<Self> {
        let parsed = serde_json::from_slice(if body.is_empty() { b"{}" } else { &body });
        parsed.map(Json).map_err(|error| {
            Refusal::bad(format!("the body: {}", printable(&error.to_string(), 300)))
        })
    }

    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
        operation["requestBody"] =
            json!({"content": {"application/json": {"schema": schemas.subschema_for::<T>()}}});
    }
}

/// A file as the whole body.
impl Input for Bytes {
    fn read(_: &Uri, body: Bytes) -> Reply<Bytes> {
        Ok(body)
    }

    fn describe(operation: &mut Value, _: &mut SchemaGenerator) {
        operation["requestBody"] =
            json!({"required": true, "content": {"application/octet-stream": {}}});
    }
}

/// What a handler gives.
pub(super) trait Output: IntoResponse + Send + 'static {
    /// The OpenAPI `content` of the answer.
    fn content(schemas: &mut SchemaGenerator) -> Value;
}

/// JSON that is described as a `T`.
pub(super) struct Data<T>(pub Bytes, PhantomData<fn() -> T>);

impl<T> Data<T> {
    pub fn of(value: &T) -> Reply<Data<T>>
    where
        T: Serialize,
    {
        Data::like(value)
    }

    /// For a `T` that has been edited as a tree.
    pub fn like(value: &impl Serialize) -> Reply<Data<T>> {
        serde_json::to_vec(value)
            .map(|bytes| Data::ready(bytes.into()))
            .map_err(Refusal::failed)
    }

    pub fn ready(bytes: Bytes) -> Data<T> {
        Data(bytes, PhantomData)
    }
}

impl<T> IntoResponse for Data<T> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

impl<T: JsonSchema + 'static> Output for Data<T> {
    fn content(schemas: &mut SchemaGenerator) -> Value {
        json!({"application/json": {"schema": schemas.subschema_for::<T>()}})
    }
}

impl Output for String {
    fn content(_: &mut SchemaGenerator) -> Value {
        json!({"text/plain": {}})
    }
}

/// A file to save: its name and its content.
pub(super) struct Download(pub String, pub Vec<u8>);

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let name = self.0.replace(
            |symbol: char| !symbol.is_ascii_alphanumeric() && !".-".contains(symbol),
            "_",
        );
        let disposition = format!("attachment; filename=\"{name}\"");
        (
            [
                (CONTENT_TYPE, "application/octet-stream"),
                (CONTENT_DISPOSITION, &disposition),
            ],
            self.1,
        )
            .into_response()
    }
}

impl Output for Download {
    fn content(_: &mut SchemaGenerator) -> Value {
        json!({"application/octet-stream": {}})
    }
}

/// Runs `work` off the executor's thread.
pub(super) async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Reply<T> + Send + 'static,
) -> Reply<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(Refusal::failed)?
}

/// Like [`apart`], in turn with the other readers of the store.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
    let turn = READERS.acquire().await.map_err(Refusal::failed)?;
    apart(move || (work(), turn).0).await
}

/// A request's head, before its token is checked.
pub(super) struct Knock {
    site: Arc<Site>,
    token: Option<String>,
    parts: HashMap<String, String>,
    arrived: Instant,
    pub uri: Uri,
}

impl Knock {
    pub async fn of(site: Arc<Site>, request: Request) -> Reply<(Knock, Body)> {
        let (mut head, body) = request.into_parts();
        let parts: Result<Path<_>, PathRejection> = Path::from_request_parts(&mut head, &()).await;
        // Other schemes are for a proxy in front.
        let credentials = head
            .headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.into());
        let parts = parts.map_err(|_| Refusal::bad("the path is not UTF-8"))?.0;
        Ok((
            Knock {
                site,
                token,
                parts,
                arrived: Instant::now(),
                uri: head.uri,
            },
            body,
        ))
    }

    fn open(self, access: Access) -> Reply<Call> {
        Call::admit(
            self.site,
            access,
            self.token.as_deref(),
            self.parts,
            self.arrived,
        )
    }

    pub async fn admit(self, access: Access) -> Reply<Call> {
        in_turn(move || self.open(access)).await
    }
}

pub(super) async fn read_body(body: Body) -> Reply<Bytes> {
    let read = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(body, MAX_BODY)).await;
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a body may have at most {}", ByteSize(MAX_BODY as u64)),
        )
    };
    read.map_err(|_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the body took too long to arrive",
        )
    })?
    .map_err(|_| too_large())
}

type Handler = Arc<dyn Fn(&Call, &Uri, Bytes) -> Reply<Response> + Send + Sync>;

async fn dispatch(
    site: Arc<Site>,
    request: Request,
    access: Access,
    handler: Handler,
) -> Reply<Response> {
    let is_read = request.method().is_safe();
    let (knock, body) = Knock::of(site, request).await?;
    let uri = knock.uri.clone();
    if is_read {
        return in_turn(move || handler(&knock.open(access)?, &uri, Bytes::new())).await;
    }
    // Nothing is taken in from somebody who has no token, and a write does not queue behind the readers.
    let call = apart(move || knock.open(access)).await?;
    let body = read_body(body).await?;
    apart(move || handler(&call, &uri, body)).await
}

/// A route's method, path, access and summary.
pub(super) struct Route(pub Method, pub &'static str, pub Access, pub &'static str);

pub(super) struct Routes {
    router: Router<Arc<Site>>,
    paths: Map<String, Value>,
    schemas: SchemaGenerator,
}

impl Routes {
    pub fn new() -> Routes {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| settings.definitions_path = "/components/schemas".into());
        Routes {
            router: Router::new(),
            paths: Map::new(),
            schemas: settings.into_generator(),
        }
    }

    /// Adds a route whose handler runs off the executor's thread.
    pub fn add<I: Input, O: Output>(&mut self, route: Route, handler: fn(&Call, I) -> Reply<O>) {
        let handler: Handler =
            Arc::new(
                move |call, uri, body| Ok(handler(call, I::read(uri, body)?)?.into_response()),
            );
        let service = Routes::service(&route, handler);
        self.add_own(route, I::describe, O::content, service);
    }

    fn service(Route(method, _, access, _): &Route, handler: Handler) -> MethodRouter<Arc<Site>> {
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
        let access = *access;
        on(filter, move |State(site), request| {
            dispatch(site, request, access, handler)
        })
    }

    /// Adds a route that checks its own access and reads its own input.
    pub fn add_own(
        &mut self,
        Route(method, path, access, summary): Route,
        input: fn(&mut Value, &mut SchemaGenerator),
        output: fn(&mut SchemaGenerator) -> Value,
        service: MethodRouter<Arc<Site>>,
    ) {
        let names = path
            .split('/')
            .filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters =
            names.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}));
        let mut operation = json!({
            "summary": summary,
            "parameters": parameters.collect::<Vec<_>>(),
            "security": if access == Access::Anyone { json!([{}, {"token": []}]) } else { json!([{"token": []}]) },
            "responses": {
                "200": {"description": "Done", "content": output(&mut self.schemas)},
                "default": {"description": "Refused", "content": Data::<Refusal>::content(&mut self.schemas)},
            },
        });
        input(&mut operation, &mut self.schemas);
        self.paths.entry(path).or_insert(json!({}))[method.as_str().to_lowercase()] = operation;
        self.router = std::mem::take(&mut self.router).route(path, service);
    }

    /// The router, and the OpenAPI document.
    pub fn finish(mut self) -> (Router<Arc<Site>>, Value) {
        let mut schemas = self.schemas.take_definitions(true);
        for seed in schemas
            .values_mut()
            .filter_map(|schema| schema.pointer_mut("/properties/seed"))
        {
            *seed = json!({"type": ["integer", "null"], "description": "Null while it would predict an unplayed match."});
        }
        let document = json!({
            "openapi": "3.1.0",
            "info": {"title": "mazearena", "version": env!("CARGO_PKG_VERSION")},
            "paths": self.paths,
            "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        });
        (self.router, document)
    }
}
