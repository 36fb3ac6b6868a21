//! GET requests that outlast a busy server.

use std::{thread::sleep, time::Duration};

use anyhow::{Context, Result, anyhow};
use ureq::{
    Agent,
    http::{HeaderMap, StatusCode},
    tls::{RootCerts, TlsConfig},
};

const RETRIES: u32 = 5;
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_WAIT: Duration = Duration::from_secs(300);
const MAX_BODY_BYTES: u64 = 64 << 20;

pub struct Client {
    agent: Agent,
    /// The wait before the first retry; it doubles with each.
    backoff: Duration,
}

pub struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl Client {
    pub fn new() -> Self {
        // ring builds many times faster than the cryptography that ureq would choose.
        #[allow(deprecated, reason = "public data needs no post-quantum secrecy")]
        let ring = rustls::crypto::ring::default_provider().into();
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
        let config = Agent::config_builder()
            .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .user_agent("plastiloc-xtask");
        let backoff = Duration::from_millis(if cfg!(test) { 1 } else { 1000 });
        Self { agent: config.build().into(), backoff }
    }

    /// Tries again after a broken connection, a timeout, 429 or a server error.
    pub fn get(&self, url: &str) -> Result<Reply> {
        let mut retries = 0;
        loop {
            let mut wait = self.backoff * (1 << retries);
            let (error, may_pass) = match self.try_get(url) {
                Ok(reply) if reply.status == StatusCode::OK => return Ok(reply),
                Ok(reply @ Reply { status, .. }) => {
                    let asked =
                        reply.header("retry-after").and_then(|seconds| seconds.parse().ok());
                    wait = wait.max(Duration::from_secs(asked.unwrap_or(0))).min(MAX_WAIT);
                    let said = String::from_utf8_lossy(&reply.body[..reply.body.len().min(300)]);
                    let busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
                    (anyhow!("the server answered {status}: {}", said.escape_debug()), busy)
                }
                Err(error) => {
                    use ureq::Error::{ConnectionFailed, Io, Protocol, Timeout};
                    let broken =
                        matches!(error, Io(_) | Timeout(_) | ConnectionFailed | Protocol(_));
                    (error.into(), broken)
                }
            };
            if !may_pass || retries == RETRIES {
                return Err(error).with_context(|| format!("cannot fetch {url:.200}"));
            }
            eprintln!("{error}; trying again in {wait:?}");
            sleep(wait);
            retries += 1;
        }
    }

    fn try_get(&self, url: &str) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.agent.get(url).call()?.into_parts();
        let body = body.with_config().limit(MAX_BODY_BYTES).read_to_vec()?;
        Ok(Reply { status: head.status, headers: head.headers, body })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::loopback::{Server, reply};

    #[test]
    fn outlasts_busy_and_broken_replies() {
        let cut_short = "HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nhalf".to_owned();
        let replies = [
            reply(429, "retry-after: 0", ""),
            reply(503, "", ""),
            cut_short,
            String::new(),
            reply(200, "", "whole"),
        ];
        let server = Server::start(replies);
        assert_eq!(Client::new().get(&server.url).unwrap().body, b"whole");
    }

    #[test]
    fn gives_up_at_once_on_a_bad_request_and_in_the_end_on_a_failing_server() {
        for (status, tries) in [(400, 1), (500, 6)] {
            let server = Server::start(vec![reply(status, "", "the reason"); 9]);
            let error = format!("{:#}", Client::new().get(&server.url).err().unwrap());
            assert!(error.contains(&status.to_string()) && error.contains("the reason"), "{error}");
            assert_eq!(server.requests().len(), tries);
        }
    }
}
