//! A server for tests, which gives prepared replies in turn.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{Receiver, channel},
};

pub struct Server {
    pub url: String,
    requests: Receiver<String>,
}

impl Server {
    /// `{url}` in a reply's headers stands for the server's own address.
    pub fn start(replies: impl Into<Vec<String>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let replies =
            Vec::from_iter(replies.into().iter().map(|reply| reply.replace("{url}", &url)));
        let (sender, requests) = channel();
        std::thread::spawn(move || {
            for reply in replies {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                sender.send(head[0].split(' ').nth(1).unwrap().to_owned()).unwrap();
                stream.write_all(reply.as_bytes()).unwrap();
            }
        });
        Self { url, requests }
    }

    /// The paths asked for since the last call.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

/// A whole reply, with `headers` one to a line.
pub fn reply(status: u16, headers: &str, body: &str) -> String {
    let headers: String = headers.lines().map(|line| format!("{line}\r\n")).collect();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    )
}
