//! What the unit tests share: a scratch home, a runtime, the real models and a loopback server.

#[path = "../tests/binary/server.rs"]
mod server;

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub use server::{End, Response, Server};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::files;
use crate::models::Models;
use crate::net::http::Http;
use crate::progress::Progress;
use crate::settings::{Environment, Flags, Settings};

pub const MANUAL: &str = include_str!("../tests/manual.md");

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// The default models, from the user's cache. The first run downloads them.
pub fn real_models() -> Arc<Models> {
    static LOADED: LazyLock<Arc<Models>> = LazyLock::new(|| {
        let home = Home::new();
        let models = unloaded_models(Settings::load(&home.flags()).unwrap());
        // A cache from an earlier version gives a notice.
        let ((), notices) = with_notices(|progress| models.load(progress));
        assert!(!models.are_wanting(), "{notices:?}");
        models
    });
    LOADED.clone()
}

pub fn unloaded_models(settings: Settings) -> Arc<Models> {
    let http = http(&settings);
    Arc::new(Models::new(Arc::new(settings), http))
}

pub fn http(settings: &Settings) -> Http {
    Http::new(settings.general.network, RUNTIME.handle().clone())
}

pub fn no_notices(progress: Progress) {
    assert!(!matches!(progress, Progress::Notice(_)), "{progress:?}");
}

/// Runs work, and returns its result with the notices that it gave.
pub fn with_notices<T>(work: impl FnOnce(crate::progress::OnProgress) -> T) -> (T, Vec<String>) {
    let notices = std::sync::Mutex::new(Vec::new());
    let result = work(&|progress| {
        if let Progress::Notice(notice) = progress {
            notices.lock().unwrap().push(notice);
        }
    });
    (result, notices.into_inner().unwrap())
}

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        files::create_folder(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn flags(&self) -> Flags {
        Flags { home: Some(self.0.path().to_owned()), ..Flags::default() }
    }

    /// Reads nothing from the environment, so a developer's keys never reach a test.
    pub fn settings(&self) -> Settings {
        Settings::from_parts(&self.flags(), &Environment::default()).unwrap()
    }
}
