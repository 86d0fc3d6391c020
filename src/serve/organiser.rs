//! What the organiser's link leads to.

use axum::Form;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::guard::Holder;
use super::pages::{OrganiserPage, Refusal, html};
use super::{Shared, now};
use crate::base::error::{Error, Result};
use crate::engine::{Report, Verdict, gate_recorded};
use crate::render::page::report;
use crate::store::{Recorded, Store};

const REPORT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

#[derive(Deserialize)]
pub(super) struct Choice {
    /// A person's place, or the people of the look at which the study stops.
    number: Option<u32>,
}

fn recorded(store: &Store) -> Result<Recorded> {
    store.recorded("the study", &Default::default())
}

async fn gate(recorded: Recorded) -> Result<Report> {
    tokio::task::spawn_blocking(|| gate_recorded(recorded))
        .await
        .map_err(|cause| Error::new(cause.to_string()))?
}

pub(super) async fn page(
    State(study): Shared,
    Path(token): Path<String>,
) -> Result<Response, Refusal> {
    study.admit(&token, Holder::Organiser)?;
    let (progress, look) = study
        .keeper
        .run(|store| {
            let progress = store.progress()?;
            let may_look = store.may_stop_early() && !progress.is_over() && progress.in_look() > 1;
            Ok((progress, may_look.then(|| recorded(store)).transpose()?))
        })
        .await?;
    let mut may_stop_at = None;
    if let Some(look) = look {
        let has_verdict = gate(look)
            .await
            .is_ok_and(|it| matches!(it.verdict, Some(Verdict::Pass | Verdict::Fail)));
        may_stop_at = has_verdict.then(|| progress.in_look());
    }
    Ok(html(OrganiserPage {
        token: &token,
        setup: &study.setup,
        progress,
        may_stop_at,
        now: now(),
    }))
}

pub(super) async fn mark_as_left(
    State(study): Shared,
    Path(token): Path<String>,
    Form(choice): Form<Choice>,
) -> Result<Redirect, Refusal> {
    study.admit(&token, Holder::Organiser)?;
    let person = choice.number.ok_or(StatusCode::NOT_FOUND)?;
    study.keeper.run(move |store| store.mark_as_left(person as usize)).await?;
    Ok(Redirect::to(&format!("../{token}")))
}

pub(super) async fn end(
    State(study): Shared,
    Path(token): Path<String>,
    Form(choice): Form<Choice>,
) -> Result<Redirect, Refusal> {
    study.admit(&token, Holder::Organiser)?;
    study.keeper.run(move |store| store.end(choice.number.map(|it| it as usize))).await?;
    Ok(Redirect::to(&format!("../{token}")))
}

pub(super) async fn decisions(
    State(study): Shared,
    Path(token): Path<String>,
) -> Result<Response, Refusal> {
    study.admit(&token, Holder::Organiser)?;
    let mut file = Vec::new();
    study.keeper.run(recorded).await?.table.write_csv(&mut file).map_err(Error::from)?;
    Ok((
        [
            (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
            (header::CONTENT_DISPOSITION, "attachment"),
        ],
        file,
    )
        .into_response())
}

pub(super) async fn results(
    State(study): Shared,
    Path(token): Path<String>,
) -> Result<Response, Refusal> {
    study.admit(&token, Holder::Organiser)?;
    let whole = study
        .keeper
        .run(|store| store.progress()?.is_over().then(|| recorded(store)).transpose())
        .await?;
    let whole = whole
        .ok_or(Refusal(StatusCode::CONFLICT, "The results stay hidden until the study is over."))?;
    Ok(match gate(whole).await {
        Ok(found) => {
            ([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(report::page(&found).html()))
                .into_response()
        }
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    })
}
