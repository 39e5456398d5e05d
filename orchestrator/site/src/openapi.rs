//! The OpenAPI document. aide makes it from the handlers' types, so it can't drift from what is
//! served.

use aide::axum::ApiRouter;
use aide::generate;
use aide::openapi::{OpenApi, SecurityScheme, Server};
use aide::transform::TransformOpenApi;
use axum::Router;
use axum::body::Bytes;
use axum::routing::get;
use mazearena_games::json::tree;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::base_path::BasePath;
use crate::error::ApiError;
use crate::request::TOKEN_SCHEME;
use crate::response::JsonResponse;

/// The router of `routes`, with one more route at `path` that gives their OpenAPI document.
///
/// `routes` is a function because aide describes each route as it is added, with settings that
/// must be in place by then.
pub fn router_with_document<S>(
    base_path: &BasePath,
    path: &str,
    routes: fn() -> ApiRouter<S>,
) -> Router<S>
where
    S: Clone + Send + Sync + 'static,
{
    configure_aide();
    let mut document = OpenApi::default();
    let router = routes().finish_api_with(&mut document, describe_whole_api);
    make_seeds_nullable(&mut document);
    if !base_path.is_root() {
        document.servers.push(Server {
            url: base_path.to_string(),
            ..Server::default()
        });
    }
    let bytes = Bytes::from(tree(&document).to_string());
    let handler = async move || JsonResponse::<Value>::from_bytes(bytes);
    router.route(path, get(handler))
}

fn configure_aide() {
    // OpenAPI 3.1 uses this draft of JSON Schema, but aide's default is draft 7.
    let mut settings = SchemaSettings::draft2020_12();
    settings.definitions_path = "/components/schemas".into();
    generate::in_context(|context| context.schema = settings.into_generator());
    generate::strip_query_null_types(false);
}

fn describe_whole_api(api: TransformOpenApi<'_>) -> TransformOpenApi<'_> {
    let bearer_token = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: None,
        extensions: Default::default(),
    };
    api.title("mazearena")
        .version(env!("CARGO_PKG_VERSION"))
        .security_scheme(TOKEN_SCHEME, bearer_token)
        .default_response::<ApiError>()
}

/// The types always hold a seed, but the handlers blank that of a sealed match.
fn make_seeds_nullable(document: &mut OpenApi) {
    let Some(components) = &mut document.components else {
        return;
    };
    for schema in components.schemas.values_mut() {
        if let Some(seed) = schema.json_schema.pointer_mut("/properties/seed") {
            *seed = json!({
                "type": ["integer", "null"],
                "description": "Null while it would predict an unplayed match.",
            });
        }
    }
}
