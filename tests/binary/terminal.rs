//! The interface on a real pseudo-terminal.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::Scratch;
use crate::server::{End, Response, Server};

/// Reached only when a test fails.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    original_modes: String,
}

impl Terminal {
    fn open(command: &Command) -> Self {
        let pty = portable_pty::native_pty_system()
            .openpty(PtySize { rows: 30, cols: 100, ..PtySize::default() })
            .unwrap();
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        for (name, value) in command.get_envs() {
            builder.env(name, value.unwrap_or_default());
        }
        let original_modes = format!("{:?}", pty.master.get_termios());
        let child = pty.slave.spawn_command(builder).unwrap();
        let (mut reader, (sender, output)) =
            (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let (keys, parser) =
            (pty.master.take_writer().unwrap(), vt100::Parser::new(cells(30), cells(100), 0));
        let mut terminal = Self { master: pty.master, child, keys, output, parser, original_modes };
        terminal.expect("F1");
        terminal
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn expect(&mut self, text: &str) -> &mut Self {
        self.wait(text, |screen| screen.contents().contains(text))
    }

    fn wait(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.parser.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(_) => panic!("never saw {what} in\n{}", self.parser.screen().contents()),
            }
        }
        self
    }

    fn signal(&mut self, name: &str) -> &mut Self {
        let script = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
        self
    }

    fn expect_restored_exit(&mut self) {
        self.wait("a restored screen", |screen| {
            !screen.alternate_screen()
                && !screen.bracketed_paste()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        assert!(self.child.wait().unwrap().success());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.original_modes);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn cells(count: u16) -> NonZeroU16 {
    count.try_into().unwrap()
}

#[test]
fn a_question_a_report_and_two_exports() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.press("滤网多久更换\r").expect("120 天").expect("✓ rag_summarize").expect("› 滤网");
    terminal.press("\x12").expect("✓ fetch_external_data").expect("Ctrl+E 导出为");
    terminal.press("\x05").expect("已保存到");
    terminal
        .press("\x05")
        .press("\x1b[F")
        .wait("a second export", |screen| screen.contents().matches("• 已保存到").count() == 2);
    terminal.press("\x03").expect_restored_exit();

    let exports: Vec<String> = fs::read_dir(scratch.path(""))
        .unwrap()
        .filter_map(|file| fs::read_to_string(file.unwrap().path()).ok())
        .collect();
    assert_eq!(
        exports.iter().map(|text| text.lines().next().unwrap()).collect::<Vec<_>>(),
        ["# 智扫通扫地机器人使用情况报告与保养建议"; 2]
    );
}

#[test]
fn a_paste_is_sent_whole_and_only_on_enter() {
    for paste in ["\x1b[200~第一行\r第二行\x1b[201~", "第一行\r第二行"] {
        let (scratch, provider) = (Scratch::new(), Server::scripted([Response::says("收到了")]));
        let mut terminal =
            Terminal::open(&scratch.command(&format!("--base-url {}", provider.url)));
        terminal.press(paste).expect("第二行").press("\r").expect("收到了");
        assert_eq!(
            provider
                .streamed()
                .iter()
                .map(|request| request["messages"][1]["content"]
                    .as_str()
                    .unwrap()
                    .split("\n\n")
                    .next()
                    .unwrap())
                .collect::<Vec<_>>(),
            ["第一行\n第二行"]
        );
    }
}

#[test]
fn escape_stops_a_reply_while_typing_goes_on() {
    let scratch = Scratch::new();
    let provider =
        Server::scripted([Response::begins("说到一半", End::Hanging), Response::says("接着说")]);
    let mut terminal = Terminal::open(&scratch.command(&format!("--base-url {}", provider.url)));
    terminal.press("你好\r").expect("说到一半").press("草稿").expect("草稿");
    terminal.press("\x1b").expect("■ 已停止").press("\r").expect("接着说");
}

#[test]
fn a_retry_replaces_an_answer_only_with_a_whole_one() {
    let scratch = Scratch::new();
    let provider = Server::scripted([
        Response::says("第一稿"),
        Response::says("第二稿"),
        Response::begins("说到一半", End::Hanging),
    ]);
    let mut terminal = Terminal::open(&scratch.command(&format!("--base-url {}", provider.url)));
    let is_idle = |screen: &vt100::Screen| !screen.contents().contains("Esc");
    terminal.press("你好\r").expect("第一稿").wait("the end", is_idle);
    terminal.press("/retry\r").expect("第二稿").wait("the end", is_idle);
    terminal.press("/retry\r").expect("说到一半").press("\x1b").expect("■ 已停止").expect("第二稿");
    assert_eq!(scratch.run("inspect").json()["message_count"], 4);
    assert!(
        provider.streamed().iter().all(|request| !request["messages"].to_string().contains("稿\""))
    );
}

#[test]
fn editing_a_statement_takes_back_its_progress() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch.command("--assistant study"));
    terminal.press("RAG 学完了\r").expect("● RAG").press("/edit\r").expect("RAG 学完了");
    terminal.press("\x15MCP 学完了\r").expect("● MCP").expect("○ RAG");
}

#[test]
fn the_layout_follows_a_resize() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.expect("过程");
    terminal.parser.screen_mut().set_size(cells(12), cells(40));
    terminal.master.resize(PtySize { rows: 12, cols: 40, ..PtySize::default() }).unwrap();
    let input_box_bottom = format!("╰{}╯", "─".repeat(38));
    terminal.wait("the narrow layout", |screen| {
        screen.rows(0, 40).nth(10) == Some(input_box_bottom.clone())
            && !screen.contents().contains("过程")
    });
}

#[test]
fn signals_restore_the_terminal_and_keep_the_reply_so_far() {
    for signal in ["TERM", "HUP"] {
        let (scratch, provider) =
            (Scratch::new(), Server::scripted([Response::begins("说到一半", End::Hanging)]));
        let mut terminal =
            Terminal::open(&scratch.command(&format!("--base-url {}", provider.url)));
        terminal.press("你好\r").expect("说到一半").signal(signal).expect_restored_exit();
        assert_eq!(scratch.run("inspect").json()["message_count"], 2);
    }
}

#[test]
fn a_source_opens_in_context_and_in_the_editor_at_its_line() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(
        scratch
            .command("")
            .env("VISUAL", r#"sh -c 'echo "$@" > opened; echo editing; read key' editor"#),
    );
    terminal
        .press("E70\r")
        .expect("[1] 测试手册 › E70")
        .press("\x0f")
        .expect("┃ ### E70")
        .expect("用干布擦净");
    terminal.press("\x07").expect("editing").press("\r").expect("┃ ### E70");
    let opened = fs::read_to_string(scratch.path("opened")).unwrap();
    assert!(opened.starts_with("+27 /") && opened.ends_with("手册.md\n"), "{opened}");
}

#[test]
fn a_passage_of_a_pdf_is_shown_among_its_neighbours() {
    let scratch = Scratch::new();
    scratch.write("docs/guide.pdf", include_bytes!("../documents/guide.pdf"));
    let mut terminal = Terminal::open(&scratch.command("--corpus docs"));
    terminal.press("整机保修\r").expect("[1] guide 第 2 页").press("\x0f");
    terminal.expect("┃ 2. 整机保修两年。").expect("   1. ");
}

#[test]
fn the_folder_is_followed_while_the_app_runs() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.press("E70\r").expect("[1] 测试手册 › E70");
    scratch.write("home/corpus/support/新.txt", "E99 表示尘盒没有装好。");
    // Its notice shows that a sync has seen both files.
    scratch.write("home/corpus/support/旧.doc", "");
    terminal.expect("旧.doc").press("E99\r").expect("尘盒没有装好");
}

#[test]
fn users_assistants_and_conversations_are_switched_in_place() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.press("E70\r").expect("[1] 测试手册 › E70").press("/new\r").expect("试着问");
    terminal.press("/history\r").expect("2 条").press("\r").expect("停机半小时");
    terminal.press("/user 1002\r").expect("用户 1002").expect("试着问");
    terminal
        .press("/assistant study\r")
        .expect("学习进度")
        .press("Python 学完了\r")
        .expect("● Python");
    terminal.press("/undo\r").expect("已掌握 → 未开始");
}

#[test]
fn a_chosen_folder_opens_at_the_next_start_and_an_edit_to_it_is_told() {
    let scratch = Scratch::new();
    scratch.write("泳池/须知.md", "## 单次票多少钱？\n\n单次票30元。");
    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.expect("选择文件夹").press("\r").expect("泳池/").press("泳池").expect("1 份资料");
    terminal.press("\r").expect("Alt+U").press("单次票多少钱\r").expect("30元");
    terminal.press("\x03").expect_restored_exit();

    let mut terminal = Terminal::open(&scratch.command(""));
    terminal.expect("30元");
    scratch.write("泳池/须知.md", "## 单次票多少钱？\n\n单次票35元。");
    terminal.expect("1 个回答和以前不同").press("\x1ba").expect("35元");
}
