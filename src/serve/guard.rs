//! Who may ask for what, and how often.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::pages::Refusal;
use super::{Shared, Study};

const MOST_A_MINUTE: u32 = 3_000;
const PATIENCE: Duration = Duration::from_secs(60);
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
    img-src 'self' data:; media-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Person(usize),
    Organiser,
    Crowd,
}

pub(super) struct Link {
    holder: Holder,
    /// When the present minute began, and the requests in it.
    usage: Mutex<(Instant, u32)>,
}

impl Link {
    pub(super) fn new(holder: Holder) -> Self {
        Self { holder, usage: (Instant::now(), 0).into() }
    }
}

impl Study {
    pub(super) fn person(&self, token: &str) -> Result<usize, Refusal> {
        match self.holder(token)? {
            Holder::Person(place) => Ok(place),
            _ => Err(StatusCode::NOT_FOUND.into()),
        }
    }

    pub(super) fn admit(&self, token: &str, holder: Holder) -> Result<(), Refusal> {
        if self.holder(token)? == holder { Ok(()) } else { Err(StatusCode::NOT_FOUND.into()) }
    }

    fn holder(&self, token: &str) -> Result<Holder, Refusal> {
        let link = self.links.get(token).ok_or(StatusCode::NOT_FOUND)?;
        let mut usage = link.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *usage = if usage.0.elapsed().as_secs() >= 60 {
            (Instant::now(), 1)
        } else {
            (usage.0, usage.1.saturating_add(1))
        };
        if usage.1 > MOST_A_MINUTE {
            Err(StatusCode::TOO_MANY_REQUESTS.into())
        } else {
            Ok(link.holder)
        }
    }
}

pub(super) async fn every_request(State(study): Shared, request: Request, next: Next) -> Response {
    let mut response = match study.address.admits(request.headers()) {
        true => tokio::time::timeout(PATIENCE, next.run(request))
            .await
            .map_err(|_| Refusal::from(StatusCode::REQUEST_TIMEOUT))
            .into_response(),
        false => Refusal::from(StatusCode::FORBIDDEN).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::CACHE_CONTROL, "no-store"),
        // A link is its holder's key, so no other site may learn it.
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
