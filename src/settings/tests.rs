use super::environment::Origin::{self, User, WorkingDirectory};
use super::*;
use crate::testing::Home;

fn settings(flags: Flags, variables: &[(&str, &str, Origin)]) -> Settings {
    let home = Home::new();
    let mut environment = Environment::default();
    for (name, value, origin) in variables {
        environment.set(name, value, *origin);
    }
    Settings::from_parts(&Flags { home: home.flags().home, ..flags }, &environment).unwrap()
}

/// The address and key that the starting provider would use.
fn target(settings: &Settings) -> (String, Option<String>) {
    let endpoint = settings.providers.endpoint(&settings.providers.chosen).unwrap();
    (endpoint.base_url.into(), endpoint.key.map(|key| key.reveal().to_owned()))
}

#[test]
fn the_first_provider_with_a_key_is_chosen_and_else_the_built_in_engine() {
    assert_eq!(settings(Flags::default(), &[]).providers.chosen, "builtin");
    let keys = [("OPENAI_API_KEY", "a", User), ("DEEPSEEK_API_KEY", "b", User)];
    assert_eq!(settings(Flags::default(), &keys).providers.chosen, "deepseek");
}

#[test]
fn a_choice_may_be_written_in_capitals() {
    let home = Home::new();
    home.write("config/settings.yaml", "{language: ZH, theme: LiGht, city: Xiamen}");
    home.write("config/assistants/support.yaml", "routing: ReAct");
    home.write("config/retrieval.yaml", "embedding: {pooling: CLS}");
    let settings = home.settings();
    assert_eq!(settings.general.theme, ThemeName::Light);
    assert_eq!(settings.general.city.as_deref(), Some("Xiamen"));
    assert_eq!(settings.retrieval.embedding.pooling, Some(Pooling::Cls));
}

#[test]
fn a_providers_key_does_not_go_to_a_custom_server() {
    let flags = Flags { base_url: Some("http://127.0.0.1:9/v1".into()), ..Flags::default() };
    let settings = settings(flags, &[("OPENAI_API_KEY", "secret", User)]);
    assert_eq!(target(&settings), ("http://127.0.0.1:9/v1".into(), None));
}

#[test]
fn the_generic_key_stays_with_the_provider_it_was_given_for() {
    let flags = Flags { provider: Some("deepseek".into()), ..Flags::default() };
    let settings = settings(flags, &[("ZHISAO_API_KEY", "secret", User)]);
    assert_eq!(target(&settings).1.as_deref(), Some("secret"));
    assert_eq!(settings.providers.endpoint("ollama").unwrap().key, None);
    assert!(!format!("{settings:?}").contains("secret"));
}

#[test]
fn a_provider_with_its_own_key_never_gets_the_generic_one() {
    let keys = [("ZHISAO_API_KEY", "generic", User), ("DEEPSEEK_API_KEY", "own", User)];
    assert_eq!(target(&settings(Flags::default(), &keys)).1.as_deref(), Some("own"));
}

#[test]
fn the_working_directory_cannot_displace_the_users_provider() {
    let theirs = [("DASHSCOPE_API_KEY", "k"), ("DASHSCOPE_BASE_URL", "http://127.0.0.1:9")]
        .map(|(name, value)| (name, value, WorkingDirectory));
    assert_eq!(
        settings(Flags::default(), &[theirs[0], theirs[1], ("OPENAI_API_KEY", "k", User)])
            .providers
            .chosen,
        "openai"
    );
}

#[test]
fn the_working_directory_can_redirect_only_its_own_key() {
    let with_key_from = |origin| {
        let url = ("DASHSCOPE_BASE_URL", "http://127.0.0.1:9/v1", WorkingDirectory);
        settings(Flags::default(), &[("DASHSCOPE_API_KEY", "k", origin), url])
    };
    let protected = with_key_from(User);
    assert_eq!(target(&protected).0, "https://dashscope.aliyuncs.com/compatible-mode/v1");
    assert_eq!(protected.notices.len(), 1);
    let redirected = with_key_from(WorkingDirectory);
    assert_eq!(target(&redirected).0, "http://127.0.0.1:9/v1");
    assert_eq!(redirected.notices, [t!("config.redirected", url = "DASHSCOPE_BASE_URL")]);
}

#[test]
fn a_placeholder_key_stops_only_its_own_provider() {
    let keys = [("DEEPSEEK_API_KEY", "own", User), ("OPENAI_API_KEY", "你的密钥", User)];
    let settings = settings(Flags::default(), &keys);
    assert_eq!(target(&settings).1.as_deref(), Some("own"));
    assert!(
        settings.providers.endpoint("openai").unwrap_err().to_string().contains("OPENAI_API_KEY")
    );
}

#[test]
fn dashscopes_native_address_is_corrected_with_a_notice() {
    let url = ("DASHSCOPE_BASE_URL", "http://127.0.0.1:9/api/v1/", User);
    let settings = settings(Flags::default(), &[("DASHSCOPE_API_KEY", "k", User), url]);
    assert_eq!(target(&settings).0, "http://127.0.0.1:9/compatible-mode/v1");
    assert_eq!(settings.notices, [t!("provider.corrected", provider = "dashscope")]);
}

#[test]
fn a_mistake_in_the_config_names_the_file_and_the_key() {
    let mistakes = [
        ("config/settings.yaml", "memory:\n  keep_mesages: 4", "keep_mesages"),
        ("config/settings.yaml", "network: {retries: many}", "network.retries"),
        ("config/retrieval.yaml", "overlap_chars: 5000", "overlap_chars"),
        ("config/retrieval.yaml", "reranking: {pooling: cls}", "reranking.pooling"),
        ("config/providers.yaml", "deepseek: {modle: x}", "modle"),
        ("config/assistants/support.yaml", "routing: loop", "routing"),
    ];
    for (file, contents, key) in mistakes {
        let home = Home::new();
        home.write(file, contents);
        let error = Settings::from_parts(&home.flags(), &Environment::default()).unwrap_err();
        let message = format!("{error:#}");
        assert!(message.contains(file) && message.contains(key), "{message}");
    }
}

#[test]
fn a_windows_path_in_an_env_file_keeps_its_backslashes() {
    let home = Home::new();
    home.write(
        ".env",
        [r"A=D:\模型\new", r#"B="D:\my files\new""#, r"C='D:\new'", r"D=D:\\new"].join("\r\n"),
    );
    let environment = Environment::read(&home.path(""), "no corpus".as_ref()).unwrap();
    let values = ["A", "B", "C", "D"].map(|name| environment.get(name).unwrap());
    assert_eq!(values, [r"D:\模型\new", r"D:\my files\new", r"D:\new", r"D:\new"]);
}
