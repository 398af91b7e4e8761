//! Files that are not what their name says: wikis export pages as `.doc`, and back offices tables as `.xls`.

use anyhow::{Context, Result, bail};

use super::html;
use crate::knowledge::document::Block;
use crate::text;

/// Whether it is one of Office's two containers.
pub fn is_office_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// `None` unless it is a web page, alone or in a web archive.
pub fn page(bytes: &[u8]) -> Result<Option<Vec<Block>>> {
    let opening = text::decode(&bytes[..bytes.len().min(2048)]);
    if regex!(r"(?im)^mime-version:").is_match(&opening) {
        return archive(bytes).map(Some);
    }
    if opening.starts_with(r"{\rtf") || opening.contains("<?mso-application") {
        bail!(t!("document.save_again"));
    }
    let is_page = regex!(r"(?i)^\s*<(!doctype|!--|\?xml|html|head|meta|body|table|div|style)");
    is_page.is_match(&opening).then(|| html::read_page(&text::decode(bytes), None)).transpose()
}

/// Excel saves each sheet as a page of its own.
pub fn archive(bytes: &[u8]) -> Result<Vec<Block>> {
    use mailparse::MailHeaderMap;
    let corrupt = || t!("document.corrupt");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let (archive, mut blocks) = (mailparse::parse_mail(bytes).with_context(corrupt)?, Vec::new());
    for part in archive.parts().filter(|part| part.ctype.mimetype == "text/html") {
        let source = text::decode(&part.get_body_raw().with_context(corrupt)?);
        let address = part.headers.get_first_value("Content-Location");
        blocks.extend(html::read_page(&source, address.as_deref())?);
    }
    Ok(blocks)
}
