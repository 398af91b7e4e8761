//! The folder of converted models: what is in it, and how a model gets there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::convert::{self, Role};
use super::download::download;
use super::pinned::Pinned;
use crate::files;
use crate::net::http::{self, Http};
use crate::progress::{OnProgress, Progress, Stage};
use crate::settings::{ModelSettings, Settings};

/// Raise this whenever the converter's output changes.
const FORMAT: u32 = 1;

const CHECKSUM_FILE: &str = "checksums";
/// Holds the pinned revision, if the download was verified against it.
const REVISION_FILE: &str = "revision";

pub struct Cache<'a> {
    pub settings: &'a Settings,
    pub http: &'a Http,
}

pub struct Converted {
    /// Names the model and every choice that affects its output.
    pub id: String,
    pub folder: PathBuf,
    is_packaged: bool,
}

impl Converted {
    /// Without its graph, the next start takes the folder for damaged and replaces it.
    pub fn give_up(&self) {
        if !self.is_packaged {
            let _ = fs::remove_file(self.folder.join(convert::GRAPH_FILE));
        }
    }

    pub fn describe(&self, name: &str) -> String {
        let is_verified = self.folder.join(REVISION_FILE).exists();
        t!(if is_verified { "doctor.verified" } else { "doctor.unverified" }, name = name)
    }
}

impl Cache<'_> {
    /// The converted model, downloading and converting it first if this is its first use.
    pub fn fetch(
        &self,
        name: &str,
        role: Role,
        wanted: &ModelSettings,
        progress: OnProgress,
    ) -> Result<Converted> {
        let own_folder = Some(self.settings.resources.root.join(name)).filter(|path| path.is_dir());
        let model = match &own_folder {
            Some(folder) => folder_identity(folder)?,
            None => {
                let is_hub_name = regex!(r"^\w[\w.-]*(/\w[\w.-]*)?$").is_match(name);
                ensure!(is_hub_name, t!("models.bad_name", name = name));
                name.replace('/', "--")
            }
        };
        let languages = if wanted.all_languages { "all" } else { "zh-en" };
        let pinned = Pinned::named(name).filter(|_| own_folder.is_none());
        let delta = pinned.as_ref().and_then(|pinned| pinned.delta);
        let trained = delta.map(|delta| format!("-{}", &blake3::hash(delta).to_hex()[..8]));
        let kind = format!("{}-{languages}-", role.name());
        let variant = format!("{kind}v{FORMAT}{}", trained.unwrap_or_default());
        let home = self.settings.folders.models.join(&model);
        let id = format!("{model}/{variant}");
        if let Some(folder) = packaged(&id) {
            if is_sound(&folder) {
                progress(Stage::LoadingModels.started());
                return Ok(Converted { id, folder, is_packaged: true });
            }
            progress(Progress::Notice(t!("models.damaged", path = folder.display())));
        }

        let converted = Converted { id, folder: home.join(variant), is_packaged: false };
        if converted.folder.is_dir() && !is_sound(&converted.folder) {
            progress(Progress::Notice(t!("models.damaged", path = converted.folder.display())));
            fs::remove_dir_all(&converted.folder)?;
        }
        if !converted.folder.is_dir() {
            files::create_folder(&home)?;
            let lock = files::lock_file(&home.join("lock"))?;
            if lock.try_lock().is_err() {
                progress(Stage::WaitingForWriter.started());
                lock.lock()?;
            }
            if !converted.folder.is_dir() {
                let downloads = home.join("download");
                let short_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
                if has_entry_starting(&home, &kind) {
                    progress(Progress::Notice(t!("models.outdated", name = short_name)));
                }
                if own_folder.is_none() {
                    self.download_checkpoint(name, short_name, &downloads, progress)?;
                }
                progress(Stage::Converting(short_name.to_owned()).started());
                let staging = home.join("converting");
                let checkpoint = own_folder.as_ref().unwrap_or(&downloads);
                let outcome =
                    convert::convert(checkpoint, delta, &staging, role, wanted.all_languages);
                // The download is four times the size of the result. After a failure it goes
                // too, since it may be the cause.
                let _ = fs::remove_dir_all(&downloads);
                outcome.with_context(|| t!("models.unconvertible", name = name))?;
                files::replace(&staging.join(CHECKSUM_FILE), checksums(&staging)?.as_bytes())?;
                if let Some(pinned) = pinned {
                    files::replace(&staging.join(REVISION_FILE), pinned.revision.as_bytes())?;
                }
                fs::rename(&staging, &converted.folder)?;
            }
        }
        progress(Stage::LoadingModels.started());
        Ok(converted)
    }

    fn download_checkpoint(
        &self,
        name: &str,
        label: &str,
        folder: &Path,
        progress: OnProgress,
    ) -> Result<()> {
        let pinned = Pinned::named(name);
        let revision = pinned.as_ref().map_or("main", |pinned| pinned.revision);
        let fetch = |file: &str| {
            let url = http::join(&self.settings.hub, &format!("{name}/resolve/{revision}/{file}"));
            let report =
                |done, total| progress(Stage::Downloading(label.to_owned()).at(done, total));
            let found = self.http.block_on(download(self.http, &url, &folder.join(file), &report));
            found.with_context(|| t!("models.unreachable", hub = http::origin(&url), name = name))
        };
        for file in convert::OPTIONAL_FILES {
            fetch(file)?;
        }
        for file in convert::REQUIRED_FILES {
            ensure!(fetch(file)?, t!("models.missing_file", name = name, file = file));
            // Refuse an unsupported model before fetching hundreds of megabytes of it. What came
            // may be a proxy's error page, which must not be taken for the file next time.
            convert::Config::read(folder).inspect_err(|_| _ = fs::remove_dir_all(folder))?;
        }
        let verified = pinned.map_or(Ok(()), |pinned| pinned.verify(folder));
        verified.inspect_err(|_| _ = fs::remove_dir_all(folder))
    }
}

/// A release archive keeps its models beside the program.
fn packaged(id: &str) -> Option<PathBuf> {
    let program = dunce::canonicalize(std::env::current_exe().ok()?).ok()?;
    Some(program.with_file_name("models").join(id)).filter(|folder| folder.is_dir())
}

fn has_entry_starting(folder: &Path, prefix: &str) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
}

fn checksums(folder: &Path) -> Result<String> {
    let each = [convert::GRAPH_FILE, convert::TOKENIZER_FILE, convert::LIMITS_FILE]
        .map(|name| files::checksum(&folder.join(name)));
    Ok(each.into_iter().collect::<Result<Vec<_>>>()?.join("\n"))
}

/// Damaged weights would load, and give wrong answers in silence.
fn is_sound(folder: &Path) -> bool {
    checksums(folder).is_ok_and(|now| {
        fs::read(folder.join(CHECKSUM_FILE)).is_ok_and(|then| then == now.as_bytes())
    })
}

/// Changes when the folder's weights do, so that a retrained model is converted again.
fn folder_identity(folder: &Path) -> Result<String> {
    let weights = folder.join(convert::WEIGHTS_FILE);
    let metadata =
        fs::metadata(&weights).with_context(|| t!("file.missing", path = weights.display()))?;
    let stamp =
        format!("{:?} {} {:?}", weights.canonicalize()?, metadata.len(), metadata.modified()?);
    Ok(format!("folder--{}", &blake3::hash(stamp.as_bytes()).to_hex()[..16]))
}
