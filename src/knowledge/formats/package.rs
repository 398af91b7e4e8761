//! What is checked of an Office file before any parser sees it.

use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

/// Of its XML, pictures aside. A workbook of a million cells has about 60 MB.
const MAX_UNPACKED_MEGABYTES: u64 = 200;

pub fn check(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"PK") {
        // Office wraps a password-protected file in a container with a stream of this name.
        let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        ensure!(!bytes.windows(name.len()).any(|part| part == name), t!("document.encrypted"));
        return Ok(());
    }
    let corrupt = || t!("document.corrupt");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).with_context(corrupt)?;
    let mut room = MAX_UNPACKED_MEGABYTES << 20;
    for index in 0..archive.len() {
        let part = archive.by_index(index).with_context(corrupt)?;
        // What has not been squeezed is as large as the file, which has its own limit.
        if part.size() / 2 > part.compressed_size() || part.size() < part.compressed_size() {
            // The size that a part declares may be a lie.
            room -= io::copy(&mut part.take(room), &mut io::sink()).with_context(corrupt)?;
        }
        ensure!(room > 0, t!("document.unpacks_too_large", limit = MAX_UNPACKED_MEGABYTES));
    }
    Ok(())
}
