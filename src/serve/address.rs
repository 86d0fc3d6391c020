//! Where the server listens, and the names by which it may be reached.

use std::net::{SocketAddr, TcpListener};

use axum::http::{HeaderMap, HeaderValue, Uri, header};

use crate::base::error::{Error, ErrorKind, Result};

pub(crate) struct Address {
    pub socket: SocketAddr,
    /// What every link starts with. It does not end in `/`.
    pub base: String,
    /// Each scheme with its host, as a browser gives them in `Origin`.
    origins: Vec<String>,
}

impl Address {
    /// `url` is the address of a proxy in front of the server.
    pub(crate) fn bind(listen: &str, url: Option<&str>) -> Result<(TcpListener, Self)> {
        let listener = TcpListener::bind(listen).map_err(|cause| {
            let fix = "stop whatever has that port, or give another as --listen HOST:PORT";
            Error::new(format!("cannot listen on {listen}: {cause}"))
                .of_kind(ErrorKind::Io)
                .fix(fix)
        })?;
        let socket = listener.local_addr()?;
        if socket.ip().is_unspecified() && url.is_none() {
            return Err(Error::new(format!("no link can lead to {socket}"))
                .fix("give --url with the address that people will open"));
        }
        let is_local = socket.ip().is_loopback() || socket.ip().is_unspecified();
        let local = ["localhost", "127.0.0.1", "[::1]"]
            .into_iter()
            .filter(|_| is_local)
            .map(|host| format!("{host}:{}", socket.port()));
        let own = local
            .chain([socket.to_string(), listen.to_owned()])
            .map(|host| format!("http://{host}"));
        let origins =
            own.chain(url.map(str::to_owned)).map(|it| origin(&it)).collect::<Result<_>>()?;
        let base = url.map_or(format!("http://{socket}"), |url| url.trim_end_matches('/').into());
        Ok((listener, Self { socket, base, origins }))
    }

    /// A foreign host may be another site's name that leads here, and a foreign origin another site's page.
    pub(super) fn admits(&self, headers: &HeaderMap) -> bool {
        let is =
            |given: &HeaderValue, own: &str| given.as_bytes().eq_ignore_ascii_case(own.as_bytes());
        let mut hosts = self.origins.iter().filter_map(|it| Some(it.split_once("://")?.1));
        headers.get(header::HOST).is_some_and(|given| hosts.any(|own| is(given, own)))
            && headers
                .get(header::ORIGIN)
                .is_none_or(|given| self.origins.iter().any(|own| is(given, own)))
    }
}

fn origin(url: &str) -> Result<String> {
    let uri =
        url.parse::<Uri>().ok().filter(|it| it.query().is_none() && !url.contains(['#', '@']));
    match uri.as_ref().map(|it| (it.scheme_str(), it.host(), it.port_u16())) {
        Some(
            (Some(scheme @ "http"), Some(host), None | Some(80))
            | (Some(scheme @ "https"), Some(host), None | Some(443)),
        ) => Ok(format!("{scheme}://{host}")),
        Some((Some(scheme @ ("http" | "https")), Some(host), Some(port))) => {
            Ok(format!("{scheme}://{host}:{port}"))
        }
        _ => Err(Error::new(format!("`{url}` is no web address"))
            .fix("give --url as in https://study.example.org")),
    }
}
