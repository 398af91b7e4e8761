//! Fetching one file from a model hub, carrying on from where an earlier try stopped.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use reqwest::header::{ETAG, IF_RANGE, RANGE};
use reqwest::{StatusCode, Url};

use crate::files;
use crate::net::http::{self, Http};

/// Told megabytes done and megabytes in all.
type OnMegabytes<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// The hub, or a gateway before it, may answer if it is tried again later.
#[derive(Debug)]
struct Busy {
    status: StatusCode,
    retry_after: Option<Duration>,
}

impl std::fmt::Display for Busy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "HTTP {}", self.status)
    }
}

impl std::error::Error for Busy {}

/// Returns false if the hub has no such file.
pub async fn download(
    http: &Http,
    url: &Url,
    target: &Path,
    report: OnMegabytes<'_>,
) -> Result<bool> {
    if target.exists() {
        return Ok(true);
    }
    files::create_folder(target.parent().unwrap_or(target))?;
    let partial = target.with_added_extension("part");
    let mut retry = 0;
    loop {
        let size_before = size_of_file(&partial);
        match append_rest(http, url, &partial, report).await {
            Ok(false) => return Ok(false),
            Ok(true) => return Ok(fs::rename(&partial, target).map(|()| true)?),
            // A transfer that broke is worth continuing; a hub that gave nothing is not.
            Err(error) if size_of_file(&partial) <= size_before && !error.is::<Busy>() => {
                return Err(error);
            }
            Err(error) => {
                retry += 1;
                let asked = error.downcast_ref().and_then(|busy: &Busy| busy.retry_after);
                tokio::time::sleep(http.network.backoff(retry, asked).ok_or(error)?).await;
            }
        }
    }
}

async fn append_rest(
    http: &Http,
    url: &Url,
    partial: &Path,
    report: OnMegabytes<'_>,
) -> Result<bool> {
    let broken = |error| anyhow!(http::cause(error));
    let client = http.client_for(url)?;
    let version_file = partial.with_extension("etag");
    let mut request = client.get(url.clone());
    if let offset @ 1.. = size_of_file(partial) {
        request = request.header(RANGE, format!("bytes={offset}-"));
        // If the file has changed since, the server sends all of it instead.
        if let Ok(version) = fs::read(&version_file) {
            request = request.header(IF_RANGE, version);
        }
    }
    let mut response = request.send().await.map_err(broken)?;
    if response.status() == StatusCode::RANGE_NOT_SATISFIABLE {
        response = client.get(url.clone()).send().await.map_err(broken)?;
    }
    let mut file = match response.status() {
        StatusCode::PARTIAL_CONTENT => File::options().append(true).open(partial)?,
        StatusCode::OK => File::create(partial)?,
        // The hub does not tell a private model from one that does not exist.
        StatusCode::NOT_FOUND | StatusCode::UNAUTHORIZED => return Ok(false),
        status if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() => {
            bail!(Busy { status, retry_after: http::retry_after(response.headers()) })
        }
        status => bail!("HTTP {status}"),
    };
    if let Some(version) = response.headers().get(ETAG) {
        fs::write(&version_file, version)?;
    }

    let megabytes = |bytes: u64| (bytes / 1_000_000) as usize;
    let mut done = size_of_file(partial);
    let total = response.content_length().map_or(0, |rest| megabytes(done + rest));
    report(megabytes(done), total);
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        file.write_all(&chunk)?;
        let shown = megabytes(done);
        done += chunk.len() as u64;
        if megabytes(done) > shown {
            report(megabytes(done), total);
        }
    }
    Ok(true)
}

fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}
