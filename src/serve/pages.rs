//! The pages that the server fills in. The templates escape all text.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use crate::base::error::Error;
use crate::store::Setup;
use crate::store::progress::{Participant, Progress};
use crate::store::session::{Case, MOST_ANSWER_CHARACTERS, Screen, SeenPart};

#[derive(Template)]
#[template(path = "serve/participant.html")]
pub(super) struct ParticipantPage<'a> {
    pub token: &'a str,
    pub setup: &'a Setup,
    /// None during a break.
    pub screen: Option<Screen>,
    pub notice: &'a str,
}

#[derive(Template)]
#[template(path = "serve/organiser.html")]
pub(super) struct OrganiserPage<'a> {
    pub token: &'a str,
    pub setup: &'a Setup,
    pub progress: Progress,
    /// The people on whom the policy has a verdict, if it lets the study stop there.
    pub may_stop_at: Option<usize>,
    pub now: i64,
}

/// A request that gets nothing. It is plain text, since it may be at any depth of the site.
pub(super) struct Refusal(pub StatusCode, pub &'static str);

impl From<StatusCode> for Refusal {
    fn from(status: StatusCode) -> Self {
        Self(
            status,
            match status {
                StatusCode::NOT_FOUND => {
                    "There is nothing here. Check that you have the whole link."
                }
                StatusCode::FORBIDDEN => {
                    "This study cannot be reached by this address. Use the link that you were given."
                }
                StatusCode::TOO_MANY_REQUESTS => {
                    "This link has been used too often. Wait for a minute."
                }
                _ => "The request took too long. Try again.",
            },
        )
    }
}

impl From<Error> for Refusal {
    fn from(_: Error) -> Self {
        Self(
            StatusCode::SERVICE_UNAVAILABLE,
            "This could not be saved. Your earlier answers are safe. Tell the organiser, and try again later.",
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

pub(super) fn html(page: impl Template) -> Response {
    Html(page.to_string()).into_response()
}

impl Case {
    fn heading(&self) -> String {
        format!(
            "{} {} of {}",
            if self.is_practice { "Practice" } else { "Case" },
            self.number,
            self.count
        )
    }
}

impl SeenPart {
    fn label(&self) -> String {
        match &*self.name {
            "output" => "The system suggests".into(),
            name => crate::base::wording::capitalised(&name.replace('_', " ")),
        }
    }

    fn is(&self, kind: &str) -> bool {
        self.media_type.is_some_and(|it| it.starts_with(kind))
    }
}

impl Setup {
    fn goes_on_to_address(&self) -> bool {
        ["https://", "http://"].iter().any(|it| self.completion.starts_with(it))
    }
}

impl OrganiserPage<'_> {
    /// The free places of a crowd are only counted.
    fn listed(&self) -> Vec<&Participant> {
        self.progress
            .people
            .iter()
            .filter(|it| self.setup.open_token.is_none() || it.joined.is_some())
            .collect()
    }

    fn count(&self, of: fn(&Participant) -> usize) -> usize {
        self.progress.people.iter().map(of).sum()
    }

    fn answered(&self) -> [usize; 2] {
        [self.count(|it| it.answered), self.count(|it| it.tasks)]
    }

    fn finished(&self) -> usize {
        self.count(|it| usize::from(it.answered == it.tasks))
    }

    fn state(&self, person: &Participant) -> String {
        match person.last_active.map(|then| (self.now - then).max(0) / 60_000) {
            _ if person.answered == person.tasks => "Finished".into(),
            _ if person.has_left => "Left".into(),
            None => "Not begun".into(),
            Some(0) => "Working".into(),
            Some(minutes) => {
                format!("Last seen {} ago", crate::base::wording::duration(60.0 * minutes as f64))
            }
        }
    }
}
