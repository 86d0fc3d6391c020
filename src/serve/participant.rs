//! What a person's link and the link of a crowd lead to.

use std::collections::HashMap;

use axum::Form;
use axum::extract::{Path, Query, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::guard::Holder;
use super::pages::{ParticipantPage, Refusal, html};
use super::{Shared, now};
use crate::store::session::Answered;

/// The names under which Prolific, Mechanical Turk and others send a person's id.
const ID_PARAMETERS: [&str; 4] = ["PROLIFIC_PID", "workerId", "person", "id"];
/// An SVG that is opened on its own is a document, and must run nothing.
const MEDIA_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

#[derive(Deserialize)]
pub(super) struct Submission {
    /// The form that begins the study has none.
    step: Option<u32>,
    #[serde(default)]
    answer: String,
    consent: Option<String>,
    pause: Option<String>,
}

pub(super) async fn page(
    State(study): Shared,
    Path(token): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let person = study.person(&token)?;
    let screen = match query.as_deref() {
        Some("pause") => None,
        _ => Some(study.keeper.run(move |store| store.screen(person, now())).await?),
    };
    let notice = if query.as_deref() == Some("late") {
        "That case was no longer open, so your last answer was not used. An answer is final."
    } else {
        ""
    };
    Ok(html(ParticipantPage { token: &token, setup: &study.setup, screen, notice }))
}

pub(super) async fn submit(
    State(study): Shared,
    Path(token): Path<String>,
    Form(form): Form<Submission>,
) -> Result<Redirect, Refusal> {
    let (person, arrived) = (study.person(&token)?, now());
    let invalid = |words| Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, words));
    let Some(step) = form.step else {
        if !study.setup.consent.is_empty() && form.consent.is_none() {
            return invalid("To take part, tick the box to say that you agree.");
        }
        study.keeper.run(move |store| store.begin(person)).await?;
        return Ok(Redirect::to(&token));
    };
    match study
        .keeper
        .run(move |store| store.answer(person, step as usize, &form.answer, arrived))
        .await?
    {
        Answered::Stored if form.pause.is_some() => Ok(Redirect::to(&format!("{token}?pause"))),
        Answered::Stored => Ok(Redirect::to(&token)),
        Answered::NotDue => Ok(Redirect::to(&format!("{token}?late"))),
        Answered::Invalid => {
            invalid("That is not an answer that this case can take. Give another.")
        }
    }
}

pub(super) async fn media(
    State(study): Shared,
    Path((token, step, part)): Path<(String, String, String)>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let person = study.person(&token)?;
    let (step, part) =
        step.parse::<u32>().ok().zip(part.parse().ok()).ok_or(StatusCode::NOT_FOUND)?;
    let found = study.keeper.run(move |store| store.media(person, step as usize, part)).await?;
    let (media_type, bytes) = found.ok_or(StatusCode::NOT_FOUND)?;
    let about = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, MEDIA_POLICY),
        (header::ACCEPT_RANGES, "bytes"),
    ];
    // Safari plays sound only from a server that gives ranges. Any other form of range gets the whole.
    let range = headers.get(header::RANGE).and_then(|range| {
        let (first, last) = range.to_str().ok()?.strip_prefix("bytes=")?.split_once('-')?;
        let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? }
            .min(bytes.len().checked_sub(1)?);
        Some((first.parse::<usize>().ok().filter(|&first| first <= last)?, last))
    });
    Ok(match range {
        Some((first, last)) => {
            let which = [(header::CONTENT_RANGE, format!("bytes {first}-{last}/{}", bytes.len()))];
            (StatusCode::PARTIAL_CONTENT, about, which, bytes[first..=last].to_vec())
                .into_response()
        }
        None => (about, bytes).into_response(),
    })
}

pub(super) async fn join(
    State(study): Shared,
    Path(token): Path<String>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Redirect, Refusal> {
    study.admit(&token, Holder::Crowd)?;
    // A template that was not filled in, such as `{{%PROLIFIC_PID%}}`, would make everybody one person.
    let is_id = |id: &&str| {
        (1..=100).contains(&id.len())
            && id.starts_with(char::is_alphanumeric)
            && id.chars().all(|it| it.is_alphanumeric() || "-_.@".contains(it))
    };
    let id =
        ID_PARAMETERS.iter().find_map(|name| query.get(*name)).map(|it| it.trim()).filter(is_id);
    let id = id
        .ok_or(Refusal(
            StatusCode::BAD_REQUEST,
            "This link does not say who you are. Open it from the site that sent you.",
        ))?
        .to_owned();
    let own = study.keeper.run(move |store| store.place_for(&id)).await?;
    let own = own.ok_or(Refusal(
        StatusCode::GONE,
        "This study has no places left. Thank you for your interest.",
    ))?;
    Ok(Redirect::to(&format!("../p/{own}")))
}
