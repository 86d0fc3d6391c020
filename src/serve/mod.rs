//! `aided serve`: the pages of a study, over HTTP.

mod address;
mod guard;
mod keeper;
mod organiser;
mod pages;
mod participant;

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

pub(crate) use self::address::Address;
use self::guard::{Holder, Link};
use self::keeper::Keeper;
use self::pages::Refusal;
use crate::base::error::Result;
use crate::store::{Setup, Store};

const MOST_BODY_BYTES: usize = 16 << 10;

struct Study {
    keeper: Keeper,
    setup: Setup,
    address: Address,
    links: HashMap<String, Link>,
}

type Shared = axum::extract::State<Arc<Study>>;

/// Answers requests until the program is stopped.
pub(crate) fn run(listener: TcpListener, address: Address, store: Store) -> Result<()> {
    let setup = store.setup.clone();
    let people =
        store.progress()?.people.into_iter().map(|it| (it.token, Holder::Person(it.place)));
    let others = [(setup.organiser_token.clone(), Holder::Organiser)]
        .into_iter()
        .chain(setup.open_token.clone().map(|it| (it, Holder::Crowd)));
    let links = people.chain(others).map(|(token, holder)| (token, Link::new(holder))).collect();
    let study = Arc::new(Study { keeper: Keeper::new(store)?, setup, address, links });
    let file = |media_type: &'static str, text: &'static str| {
        get(async move || ([(header::CONTENT_TYPE, media_type)], text))
    };
    // Every address in a page is relative, so that a proxy can put them all under a path.
    let routes = Router::new()
        .route(
            "/study.css",
            file("text/css; charset=utf-8", include_str!("../../templates/serve/study.css")),
        )
        .route(
            "/study.js",
            file("text/javascript; charset=utf-8", include_str!("../../templates/serve/study.js")),
        )
        .route("/p/{token}", get(participant::page).post(participant::submit))
        .route("/p/{token}/{step}/{part}", get(participant::media))
        .route("/join/{token}", get(participant::join))
        .route("/o/{token}", get(organiser::page))
        .route("/o/{token}/left", post(organiser::mark_as_left))
        .route("/o/{token}/end", post(organiser::end))
        .route("/o/{token}/decisions.csv", get(organiser::decisions))
        .route("/o/{token}/results", get(organiser::results))
        .fallback(async || Refusal::from(StatusCode::NOT_FOUND))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(from_fn_with_state(study.clone(), guard::every_request))
        .with_state(study);
    listener.set_nonblocking(true)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    Ok(runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(
            axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true)),
            routes,
        )
        .await
    })?)
}

/// Milliseconds since 1970.
fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
