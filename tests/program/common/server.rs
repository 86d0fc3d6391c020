//! A running `aided serve`, and a client that is just enough of a browser for it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use super::{Folder, binary};

/// It is killed when it is dropped.
pub struct Server {
    child: Child,
    pub host: String,
    /// The paths of the links that it printed.
    pub organiser: String,
    pub crowd: Option<String>,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = Command::new(binary());
        command.arg("serve").args(shlex::split(arguments).unwrap());
        Self::of(folder, command)
    }

    pub fn of(folder: &Folder, mut command: Command) -> Self {
        let mut child =
            command.current_dir(folder.path("")).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let lines = Vec::from_iter(lines.take_while(|line| !line.contains("aided gate")));
        let link = |kind: &str| {
            let line =
                lines.iter().find(|line| line.contains(kind))?.trim().strip_prefix("http://")?;
            Some(line.split_at(line.find('/')?))
        };
        let (host, organiser) = link("/o/").expect("the server prints the organiser's link");
        Self {
            child,
            host: host.into(),
            organiser: organiser.into(),
            crowd: link("/join/").map(|it| it.1.into()),
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        request(&self.host, path, &[], None).unwrap()
    }

    pub fn post(&self, path: &str, form: &str) -> Reply {
        request(&self.host, path, &[], Some(form)).unwrap()
    }

    /// Takes a person through at most so many tasks. `answer` sees each page.
    pub fn work(&self, link: &str, tasks: usize, mut answer: impl FnMut(&Reply) -> String) {
        assert_eq!(self.post(link, "consent=on").status, 303);
        for _ in 0..tasks {
            let page = self.get(link);
            let Some(step) = page.step() else { return };
            assert_eq!(
                self.post(link, &format!("step={step}&answer={}", answer(&page))).status,
                303
            );
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Reply {
    pub fn between(&self, start: &str, end: &str) -> Option<&str> {
        Some(self.body.split_once(start)?.1.split_once(end)?.0)
    }

    pub fn step(&self) -> Option<usize> {
        self.between("name=\"step\" value=\"", "\"")?.parse().ok()
    }
}

/// The path of each person's link.
pub fn links(folder: &Folder) -> Vec<String> {
    folder
        .read("links.csv")
        .lines()
        .filter_map(|line| Some(line[line.find("/p/")?..].into()))
        .collect()
}

pub fn request(host: &str, path: &str, headers: &[&str], form: Option<&str>) -> io::Result<Reply> {
    let mut stream = TcpStream::connect(host)?;
    let mut text = format!(
        "{} {path} HTTP/1.1\r\nConnection: close\r\n",
        if form.is_some() { "POST" } else { "GET" }
    );
    text.extend(
        headers.iter().all(|it| !it.starts_with("Host")).then(|| format!("Host: {host}\r\n")),
    );
    text.extend(headers.iter().map(|it| format!("{it}\r\n")));
    let form = form.unwrap_or_default();
    stream.write_all(format!("{text}Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n\r\n{form}", form.len()).as_bytes())?;
    let mut bytes = Vec::new();
    // A server that refuses a body may reset the connection after it has answered.
    let ended = stream.read_to_end(&mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    let Some((head, body)) = text.split_once("\r\n\r\n") else {
        return Err(ended.err().unwrap_or(io::ErrorKind::UnexpectedEof.into()));
    };
    Ok(Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() })
}
