//! The commands. Help and shell completions are made from these definitions.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};

use crate::app::{Format, Mastery, Method};
use crate::settings::{Flags, Retrieval};
use crate::text::month::Month;

const EXAMPLES: &str = "\
Examples:
  zhisao --docs ./manuals                  Chat with your own documents
  zhisao                                   Chat with the support assistant
  zhisao --assistant study                 Chat with the study tutor
  zhisao ask \"报 E07 是什么意思\"           One answer, on standard output
  zhisao --docs ./manuals search 保修      Find passages
  zhisao report --month 2026-03 -o 3.md    Save a usage report

Exit status: 0 done, 1 nothing found (or files skipped), 2 error.";

/// Chat with your documents in the terminal, with or without an API key
#[derive(Parser)]
#[command(name = "zhisao", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Engine(EngineCommand),
    /// Write short config files to edit, or copies of the bundled files that you name
    Init {
        /// Such as prompts/service.txt, assets/templates or corpus/support
        names: Vec<PathBuf>,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  zhisao completions bash > ~/.local/share/bash-completion/completions/zhisao"
    )]
    Completions { shell: clap_complete::Shell },
}

/// The commands that need the settings.
#[derive(Subcommand)]
pub enum EngineCommand {
    /// Answer one message, continuing the user's latest conversation
    #[command(
        after_help = "Examples:\n  zhisao ask --new 怎样开发票\n  echo '{\"user_id\": \"1002\", \"message\": \"你好\"}' | zhisao ask --jsonl"
    )]
    Ask(Ask),
    /// Find passages, with no chat model
    #[command(
        after_help = "Examples:\n  zhisao search -k 5 --explain 退货运费\n  zhisao search --method keyword --files '*.pdf' E07"
    )]
    Search(Search),
    /// Sync the corpus now, and list the files that were skipped
    Index,
    /// Print the entries that one file becomes, to see why a question misses
    Show {
        /// From the working directory, or from the documents folder
        file: PathBuf,
    },
    /// Write a usage report, or the tutor's progress report
    #[command(
        after_help = "Examples:\n  zhisao --user 1003 report --month 2026-05\n  zhisao --records usage.xlsx report --all -o reports"
    )]
    Report(Report),
    /// Print what is stored about the user, as JSON
    Inspect,
    /// Correct the user's profile, and print it
    #[command(
        after_help = "Examples:\n  zhisao profile --city 苏州\n  zhisao --assistant study profile --topic RAG --state learning"
    )]
    Profile(Profile),
    /// Erase the user's conversations and profiles, in every assistant
    Erase {
        /// Confirm that this cannot be undone
        #[arg(long)]
        yes: bool,
    },
    /// List the questions that the documents did not answer, most frequent first
    Gaps {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Add an answer, or another way to ask for an entry
    #[command(
        after_help = "Examples:\n  zhisao teach 周末开门吗 --answer 周六开门，周日休息。\n  zhisao teach 书弄丢了 --source 遗失赔偿"
    )]
    Teach(Teach),
    /// Make drafts of solved tickets or chats; they answer nothing until approved under /gaps
    Import {
        /// A table with a column of questions and one of answers, or a chat log
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List past questions whose answer has changed, and entries that contradict each other
    Audit {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Take all that it lists as right, so that it is not listed again
        #[arg(long)]
        accept: bool,
    },
    /// Have a chat model write how customers ask for each entry; the desk then needs no key
    #[command(
        after_help = "Examples:\n  zhisao --docs ./manuals prepare\n  zhisao --docs ./manuals prepare --export wordings.jsonl"
    )]
    Prepare(Prepare),
    /// Show questions by day, what came of them, and the commonest
    Stats {
        /// How many days to look back, today included
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=3660))]
        days: u16,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the folders that have been used as desks, or say which desk this folder is
    Desks {
        /// Make the --docs folder the desk with this number
        #[arg(long = "use", value_name = "N")]
        chosen: Option<i64>,
    },
    /// Copy the users' database, with all that was taught, to a file
    Backup { file: PathBuf },
    /// Replace the users' database with a backup, keeping the one that it replaces
    Restore { file: PathBuf },
    /// Score search on questions with known answers, and suggest thresholds
    Eval(Eval),
    /// Check the config, provider, models, index and records
    Doctor,
    /// Answer over HTTP: a chat page, a JSON route, and OpenAI's chat route
    #[command(
        after_help = "Any address that is not loopback needs --public or ZHISAO_SERVE_TOKEN."
    )]
    Serve {
        /// Port 0 picks one
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8001")]
        listen: String,
        /// Open the chat page to anyone. The other routes stay closed to the network without the token
        #[arg(long)]
        public: bool,
    },
    /// Serve search and reports to other agents over MCP, on standard input and output
    Mcp,
}

#[derive(Args)]
pub struct Ask {
    /// The message; `-` reads it from standard input
    #[arg(
        required_unless_present = "jsonl",
        conflicts_with = "jsonl",
        allow_negative_numbers = true
    )]
    pub text: Vec<String>,
    /// Answer each {"user_id", "message"} line of standard input with one JSON line
    #[arg(long)]
    pub jsonl: bool,
    /// Start a new conversation
    #[arg(long)]
    pub new: bool,
}

#[derive(Args)]
pub struct Search {
    /// The question; `-` reads it from standard input
    #[arg(
        required_unless_present = "jsonl",
        conflicts_with = "jsonl",
        allow_negative_numbers = true
    )]
    pub text: Vec<String>,
    /// Answer each {"query"} line of standard input with one JSON line
    #[arg(long)]
    pub jsonl: bool,
    /// How many passages to return [default: from the config]
    #[arg(short, value_name = "N", value_parser = hit_count())]
    pub k: Option<usize>,
    /// How much of the pipeline to run
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// Search only the files whose path or name matches
    #[arg(long, value_name = "GLOB")]
    pub files: Option<String>,
    /// Show each stage's rank, score and time
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).args(["answer", "source", "jsonl", "list", "forget", "export", "import"]))]
pub struct Teach {
    /// As a customer would ask it. Teaching it again replaces what it had.
    #[arg(conflicts_with_all = ["jsonl", "list", "forget", "export", "import"])]
    pub question: Option<String>,
    /// The answer to give
    #[arg(long, value_name = "TEXT", requires = "question", allow_hyphen_values = true)]
    pub answer: Option<String>,
    /// A phrase that only the answering entry holds
    #[arg(long, value_name = "PHRASE", requires = "question", allow_hyphen_values = true)]
    pub source: Option<String>,
    /// Read lines of {"question", "answer"} or {"question", "source"} from standard input
    #[arg(long)]
    pub jsonl: bool,
    /// Print what has been taught
    #[arg(long)]
    pub list: bool,
    /// Remove what was taught for this question
    #[arg(long, value_name = "QUESTION")]
    pub forget: Option<String>,
    /// Write what has been taught as an FAQ sheet
    #[arg(long, value_name = "FILE.csv")]
    pub export: Option<PathBuf>,
    /// Merge such a sheet from a colleague; your own lessons stand
    #[arg(long, value_name = "FILE.csv")]
    pub import: Option<PathBuf>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Prepare {
    /// Say how many requests it would take, and send none
    #[arg(long)]
    pub dry_run: bool,
    /// Read lines of {"source": PHRASE, "questions": [...]}, with no chat model
    #[arg(long, value_name = "FILE.jsonl")]
    pub import: Option<PathBuf>,
    /// Write the wordings as such lines
    #[arg(long, value_name = "FILE.jsonl")]
    pub export: Option<PathBuf>,
}

#[derive(Args)]
pub struct Report {
    /// [default: the current month, or the latest that has a record]
    #[arg(long, value_name = "YYYY-MM")]
    pub month: Option<Month>,
    /// The file to write (.md, .docx or .html), or with --all the folder
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The format of the files in a folder
    #[arg(long, value_enum, default_value_t, ignore_case = true, requires = "output")]
    pub format: Format,
    /// One report for each user in the records, and an overview
    #[arg(long, requires = "output")]
    pub all: bool,
}

#[derive(Args)]
pub struct Profile {
    /// The user's city; an empty name forgets it
    #[arg(long, value_name = "NAME")]
    pub city: Option<String>,
    /// A topic of the curriculum
    #[arg(long, value_name = "NAME", requires = "state")]
    pub topic: Option<String>,
    /// How far the user has come with --topic
    #[arg(long, requires = "topic")]
    pub state: Option<Mastery>,
    /// Take back the latest change of progress
    #[arg(long, conflicts_with = "topic")]
    pub undo: bool,
}

#[derive(Args)]
pub struct Eval {
    /// Lines of {"question", "answers": [text that a right passage holds]}; no answers means
    /// that the corpus has none [default: the assistant's bundled set]
    pub file: Option<PathBuf>,
    /// How many hits count [default: from the config]
    #[arg(short, value_name = "N", value_parser = hit_count())]
    pub k: Option<usize>,
    /// Score one method only
    #[arg(long)]
    pub method: Option<Method>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn hit_count() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=Retrieval::MAX_K as u64).into()
}
