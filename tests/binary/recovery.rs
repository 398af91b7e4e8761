//! Backups, and what happens when a file is damaged.

use std::fs;
use std::path::PathBuf;

use crate::Scratch;

impl Scratch {
    fn message_count(&self) -> u64 {
        self.run("inspect").json()["message_count"].as_u64().unwrap()
    }

    fn files_under(&self, folder: &str) -> Vec<PathBuf> {
        let found = ignore::WalkBuilder::new(self.path(folder)).standard_filters(false).build();
        found.map(|file| file.unwrap().into_path()).filter(|path| path.is_file()).collect()
    }
}

fn ruined(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len();
    bytes[length / 4..length * 3 / 4].fill(0xa5);
    bytes
}

#[test]
fn a_restore_brings_back_turns_and_lessons_and_keeps_what_it_replaced() {
    let scratch = Scratch::new();
    scratch.run("ask E07");
    scratch.run("teach 周末上班吗 --answer 周六上班。");
    assert_eq!(scratch.run("backup a.db").status, 0);
    scratch.run("ask E70");
    scratch.run("teach --forget 周末上班吗");
    assert_eq!((scratch.run("restore a.db").status, scratch.message_count()), (0, 2));
    assert!(scratch.run("ask 周末上班吗").stdout.starts_with("周六上班。"));

    let is_replaced = |path: &PathBuf| path.to_str().unwrap().contains("replaced-");
    let kept = scratch.files_under("home/data/backups").into_iter().find(is_replaced).unwrap();
    fs::copy(kept, scratch.path("b.db")).unwrap();
    scratch.run("restore b.db");
    assert_eq!((scratch.message_count(), scratch.run("teach --list").status), (4, 1));
}

#[test]
fn a_backup_that_is_damaged_foreign_or_newer_changes_nothing() {
    let scratch = Scratch::new();
    scratch.run("ask E07");
    scratch.run("backup a.db");
    scratch.run("ask E70");
    let whole = fs::read(scratch.path("a.db")).unwrap();
    let mut newer = whole.clone();
    // Where SQLite keeps `user_version`.
    newer[63] = 99;
    for (bytes, reason) in
        [(ruined(whole), "已损坏"), (Vec::new(), "已损坏"), (newer, "更新的版本")]
    {
        scratch.write("b.db", bytes);
        let output = scratch.run("restore b.db");
        assert!(output.status == 2 && output.stderr.contains(reason), "{}", output.stderr);
        assert_eq!(scratch.message_count(), 4);
    }
}

#[test]
fn a_damaged_or_emptied_database_is_named_with_the_copy_that_restores_it() {
    for damage in [|bytes: Vec<u8>| vec![0xa5; bytes.len()], |_| Vec::new()] {
        let scratch = Scratch::new();
        scratch.run("ask E07");
        // As on the next day.
        let _ = fs::remove_dir_all(scratch.path("home/data/backups"));
        assert_eq!(scratch.message_count(), 2);
        scratch.write(
            "home/data/users.db",
            damage(fs::read(scratch.path("home/data/users.db")).unwrap()),
        );
        let refusal = scratch.run("inspect").stderr;
        let copy = scratch.files_under("home/data/backups").remove(0);
        assert!(refusal.contains(&format!("zhisao restore {}", copy.display())), "{refusal}");
        assert!(scratch.command("restore").arg(copy).status().unwrap().success());
        assert_eq!(scratch.message_count(), 2);
    }
}

#[test]
fn damage_to_any_file_of_the_index_ends_in_a_rebuild() {
    let scratch = Scratch::new();
    scratch.run("index");
    for position in 0.. {
        let mut files = scratch.files_under("home/data/indexes");
        files.retain(|path| path.metadata().unwrap().len() > 100);
        files.sort_by_key(|path| path.extension().map(ToOwned::to_owned));
        let Some(path) = files.get(position) else { return assert!(position > 3) };
        fs::write(path, ruined(fs::read(path).unwrap())).unwrap();
        let repair = scratch.run("index");
        assert!(
            repair.status == 0 && !repair.stderr.contains("panicked"),
            "{path:?}: {}",
            repair.stderr
        );
        assert!(scratch.run("search E70").stdout.contains("风机过热"), "{path:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_do_not_collide_and_the_database_is_private() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    for (name, text) in [(b"\xb0\xa1.txt", "电梯在东侧。"), (b"\xb0\xa2.txt", "食堂在三楼。")]
    {
        let name = std::ffi::OsStr::from_bytes(name);
        fs::write(scratch.path("home/corpus/support").join(name), text).unwrap();
    }
    assert!(scratch.run("index").stdout.starts_with("3 个文件"));
    scratch.run("ask 你好");
    let mode = scratch.path("home/data/users.db").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_refused_argument_is_echoed_as_text() {
    let output = Scratch::new().run("search --method \x1b]2;x\x07 E07");
    assert!(output.status == 2 && !output.stderr.contains(['\x1b', '\x07']));
}

#[test]
fn a_database_that_has_gone_is_told_of_at_each_start() {
    let scratch = Scratch::new();
    scratch.run("ask E07");
    scratch.run("inspect");
    fs::remove_file(scratch.path("home/data/users.db")).unwrap();
    assert!(scratch.run("inspect").stderr.contains("before-loss"));
    assert_eq!(scratch.message_count(), 0);
    assert!(scratch.run("inspect").stderr.contains("before-loss"));
}
