//! The one table of commands. Keys, slash commands, completion, the footer and help all read it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Command {
    Help,
    Report,
    Export,
    Save,
    Handoff,
    Stop,
    Retry,
    Edit,
    Dislike,
    Wrong,
    Gaps,
    Desks,
    Understood,
    Browse,
    Lessons,
    Audit,
    Import,
    Key,
    Stats,
    Panel,
    Source,
    Open,
    Thinking,
    Find,
    Copy,
    Plain,
    Code,
    New,
    History,
    User,
    Assistant,
    Model,
    Profile,
    City,
    Progress,
    Quiz,
    Undo,
    Erase,
    Theme,
    Quit,
}

pub struct Spec {
    pub command: Command,
    pub name: &'static str,
    pub arguments: &'static str,
    key: Option<(KeyModifiers, KeyCode)>,
}

const fn spec(
    command: Command,
    name: &'static str,
    arguments: &'static str,
    key: Option<(KeyModifiers, KeyCode)>,
) -> Spec {
    Spec { command, name, arguments, key }
}

const fn control(letter: char) -> Option<(KeyModifiers, KeyCode)> {
    Some((KeyModifiers::CONTROL, KeyCode::Char(letter)))
}

const fn alt(letter: char) -> Option<(KeyModifiers, KeyCode)> {
    Some((KeyModifiers::ALT, KeyCode::Char(letter)))
}

const fn function(number: u8) -> Option<(KeyModifiers, KeyCode)> {
    Some((KeyModifiers::NONE, KeyCode::F(number)))
}

pub const TABLE: &[Spec] = &[
    spec(Command::Help, "help", "", function(1)),
    spec(Command::Report, "report", "[MONTH]", control('r')),
    spec(Command::Export, "export", "[PATH]", control('e')),
    spec(Command::Save, "save", "[PATH]", None),
    spec(Command::Handoff, "handoff", "", None),
    spec(Command::Stop, "stop", "", Some((KeyModifiers::NONE, KeyCode::Esc))),
    spec(Command::Retry, "retry", "", function(5)),
    spec(Command::Edit, "edit", "", Some((KeyModifiers::ALT, KeyCode::Up))),
    spec(Command::Dislike, "dislike", "", function(8)),
    spec(Command::Wrong, "wrong", "", control('x')),
    spec(Command::Undo, "undo", "", alt('z')),
    spec(Command::Gaps, "gaps", "", function(10)),
    spec(Command::Desks, "desks", "[FOLDER]", control('l')),
    spec(Command::Understood, "understood", "", alt('u')),
    spec(Command::Browse, "browse", "[TEXT]", control('s')),
    spec(Command::Lessons, "lessons", "", alt('l')),
    spec(Command::Audit, "audit", "", alt('a')),
    spec(Command::Import, "import", "FILE", None),
    spec(Command::Stats, "stats", "", None),
    spec(Command::Panel, "panel", "", control('b')),
    spec(Command::Source, "source", "[N]", control('o')),
    spec(Command::Open, "open", "[N]", control('g')),
    spec(Command::Thinking, "thinking", "", control('t')),
    spec(Command::Find, "find", "[TEXT]", function(3)),
    spec(Command::Copy, "copy", "", function(6)),
    spec(Command::Plain, "plain", "", function(7)),
    spec(Command::Code, "code", "[N]", None),
    spec(Command::New, "new", "", function(9)),
    spec(Command::History, "history", "[TEXT]", function(2)),
    spec(Command::User, "user", "[ID]", alt('c')),
    spec(Command::Assistant, "assistant", "[NAME]", None),
    spec(Command::Model, "model", "[PROVIDER] [MODEL]", function(4)),
    spec(Command::Key, "key", "", None),
    spec(Command::Profile, "profile", "", None),
    spec(Command::City, "city", "[NAME]", None),
    spec(Command::Progress, "progress", "TOPIC", None),
    spec(Command::Quiz, "quiz", "[TOPIC]", None),
    spec(Command::Erase, "erase", "", None),
    spec(Command::Theme, "theme", "", None),
    spec(Command::Quit, "quit", "", control('c')),
];

impl Command {
    pub fn for_key(key: KeyEvent) -> Option<Self> {
        TABLE
            .iter()
            .find(|spec| spec.key == Some((key.modifiers, key.code)))
            .map(|spec| spec.command)
    }

    /// Whether it would pull the session from under a reply.
    pub fn must_wait_for_reply(self) -> bool {
        use Command::*;
        matches!(
            self,
            Report
                | Handoff
                | Quiz
                | Retry
                | Edit
                | Dislike
                | Wrong
                | Gaps
                | Desks
                | Understood
                | Browse
                | Lessons
                | Audit
                | Import
                | Key
                | Stats
                | New
                | History
                | User
                | Assistant
                | Model
                | Erase
        )
    }

    /// The key and the short name, for the footer.
    pub fn hint(self) -> (String, String) {
        let spec = TABLE.iter().find(|spec| spec.command == self);
        spec.map(|spec| (spec.key_name(), t!(&format!("command.{}_short", spec.name))))
            .unwrap_or_default()
    }
}

impl Spec {
    pub fn description(&self) -> String {
        t!(&format!("command.{}", self.name))
    }

    pub fn usage(&self) -> String {
        format!("/{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    pub fn key_name(&self) -> String {
        match self.key {
            Some((KeyModifiers::CONTROL, KeyCode::Char(letter))) => {
                format!("Ctrl+{}", letter.to_ascii_uppercase())
            }
            Some((KeyModifiers::ALT, KeyCode::Char(letter))) => {
                format!("Alt+{}", letter.to_ascii_uppercase())
            }
            Some((KeyModifiers::ALT, code)) => format!("Alt+{code}"),
            Some((_, code)) => code.to_string(),
            None => String::new(),
        }
    }
}

/// The name and arguments of a draft that is a slash command. A path or a pasted log is not one.
pub fn parse(draft: &str) -> Option<(String, &str)> {
    let (_, [name, arguments]) =
        regex!(r"^[/／]([A-Za-z]*)((?:[ \u{3000}].*)?)$").captures(draft.trim())?.extract();
    Some((name.to_lowercase(), arguments.trim()))
}

/// The commands that a name still being typed could become.
pub fn completions(draft: &str) -> Vec<&'static Spec> {
    let typed = parse(draft).filter(|_| !draft.trim_start().contains(char::is_whitespace));
    TABLE
        .iter()
        .filter(|spec| typed.as_ref().is_some_and(|(name, _)| spec.name.starts_with(name)))
        .collect()
}
