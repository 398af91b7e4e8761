//! The flags that every command accepts.

use std::path::PathBuf;

use crate::audience::Audience;
use crate::text::locale::Language;
use crate::user::UserId;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Flags {
    /// Keep config, data and logs under this folder
    #[arg(long, global = true, env = "ZHISAO_HOME", value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Answer from this folder, with a general assistant and no set-up
    #[arg(long, global = true, value_name = "DIR", conflicts_with_all = ["assistant", "corpus"])]
    pub docs: Option<PathBuf>,
    /// support, study, or an assistant of your own
    #[arg(long, global = true, value_name = "NAME")]
    pub assistant: Option<String>,
    /// Whose conversations, profile and records to use
    #[arg(long, global = true, value_name = "ID")]
    pub user: Option<UserId>,
    /// Who the answers are for [default: customer for serve, mcp, ask --jsonl and ask -, else staff]
    #[arg(long, global = true, ignore_case = true)]
    pub audience: Option<Audience>,
    /// Answer from this folder in place of the assistant's own
    #[arg(long, global = true, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
    /// Usage records (CSV, TSV or XLSX) in place of the samples
    #[arg(long, global = true, value_name = "FILE")]
    pub records: Option<PathBuf>,
    /// builtin, dashscope, deepseek, siliconflow, openai, ollama or custom [default: the first with a key, else builtin]
    #[arg(long, global = true, value_name = "NAME")]
    pub provider: Option<String>,
    /// The provider's chat model
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Option<String>,
    /// An OpenAI-compatible server; alone, it means --provider custom
    #[arg(long, global = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// Interface language
    #[arg(long, global = true, ignore_case = true)]
    pub lang: Option<Language>,
}
