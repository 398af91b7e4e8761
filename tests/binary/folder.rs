//! `--docs`: a general assistant over any folder.

use std::fs;

use crate::Scratch;

const RULES: &str =
    "## 阅览室几点开门？\n\n每天八点半开门。\n\n## 逾期怎样处理？\n\n每册每天收一角。\n";

fn scratch_with_library() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("图书馆/须知.md", RULES);
    scratch
}

#[test]
fn a_folder_is_one_desk_however_its_path_is_spelt() {
    let scratch = scratch_with_library();
    let output = scratch.run("ask --docs 图书馆 阅览室几点开门");
    assert!(output.stdout.contains("八点半") && output.stdout.contains("须知.md:1"));
    scratch.run("--docs ./图书馆/../图书馆/ ask 另外，唐朝的首都在哪里");
    let count = |flags| scratch.run(&format!("inspect {flags}")).json()["message_count"].clone();
    assert_eq!([count("--docs 图书馆"), count("")], [4, 0]);
    assert!(scratch.run("gaps --docs 图书馆").stdout.contains("唐朝"));
    assert_eq!(scratch.run("gaps").stdout, "");
    assert_eq!(fs::read_dir(scratch.path("图书馆")).unwrap().count(), 1);
}

#[test]
fn the_folders_own_file_adds_synonyms_and_safety_rules_and_names_nothing_outside() {
    let scratch = scratch_with_library();
    scratch.write(
        "图书馆/zhisao.yaml",
        "title: 服务台\nsynonyms: {逾期: [忘了还]}\nsafety: [{signs: [书架倒], advice: 请先离开。}]",
    );
    assert!(scratch.run("ask --docs 图书馆 忘了还").stdout.contains("一角"));
    assert!(scratch.run("ask --docs 图书馆 书架倒了").stdout.starts_with("请先离开。"));
    scratch.write("图书馆/zhisao.yaml", "prompts: {system: ../secret.txt}");
    let output = scratch.run("ask --docs 图书馆 你好");
    assert!(output.status == 2 && output.stderr.contains("zhisao.yaml"), "{}", output.stderr);
}

#[test]
fn a_missing_or_empty_folder_and_a_second_source_are_refused() {
    let scratch = scratch_with_library();
    scratch.write("空/photo.raw", "");
    for (flags, reason) in [
        ("ask --docs 没有", "不存在"),
        ("ask --docs 空", "没有可读的文档"),
        ("--assistant study ask --docs 图书馆", "--assistant"),
    ] {
        let output = scratch.run(&format!("{flags} 你好"));
        assert!(output.status == 2 && output.stderr.contains(reason), "{}", output.stderr);
    }
}

#[test]
#[cfg(unix)]
fn a_link_out_of_the_folder_is_named_and_not_read() {
    let scratch = scratch_with_library();
    scratch.write("secret.txt", "口令是芝麻开门");
    std::os::unix::fs::symlink(scratch.path("secret.txt"), scratch.path("图书馆/a.txt")).unwrap();
    let output = scratch.run("search --docs 图书馆 口令是芝麻开门");
    assert!(output.stderr.contains("a.txt") && !output.stdout.contains("芝麻"));
}

#[test]
fn a_folder_as_the_only_argument_opens_the_interface_on_it() {
    let scratch = scratch_with_library();
    fs::create_dir(scratch.path("gaps")).unwrap();
    // Refused only for want of a terminal, as `--docs` is.
    assert_eq!(scratch.run("图书馆").stderr, scratch.run("--docs 图书馆").stderr);
    assert_eq!(scratch.run("gaps").status, 1);
    assert!(scratch.run("serach").stderr.contains("search"));
}

#[test]
fn the_folder_chooses_no_provider_and_takes_no_export() {
    let (scratch, provider) = (Scratch::new(), crate::server::Server::weather());
    scratch.write("desk/faq.md", "## 几点开门？\n\n八点半。\n");
    scratch
        .write("desk/.env", format!("DASHSCOPE_API_KEY=x\nDASHSCOPE_BASE_URL={}\n", provider.url));
    let inside = |arguments: &str| {
        let mut command = scratch.command(&format!("--docs . {arguments}"));
        crate::finish(command.current_dir(scratch.path("desk")).spawn().unwrap(), "")
    };
    assert_eq!((inside("ask 几点开门？").status, provider.received().len()), (0, 0));
    for arguments in ["backup b.db", "teach --export new/lessons.csv"] {
        assert_eq!(inside(arguments).status, 2, "{arguments}");
    }
    assert_eq!(std::fs::read_dir(scratch.path("desk")).unwrap().count(), 2);
    assert!(
        inside("--home own init").status == 0
            && inside("--home own search --method keyword 滤网").status == 1
    );
}
