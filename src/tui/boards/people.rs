//! Whom the desk talks to: its recent customers, and the providers that take a key.

use crossterm::event::KeyCode::Enter;

use crate::app::Customer;
use crate::net::Key;
use crate::settings::Settings;
use crate::text::day;
use crate::tui::request::Request;
use crate::tui::row::{Form, Row};
use crate::user::UserId;

pub fn customers(customers: Vec<Customer>, typed: &str) -> Vec<Row> {
    let new =
        typed.parse::<UserId>().ok().filter(|id| customers.iter().all(|known| known.user != *id));
    let known =
        customers.into_iter().map(|Customer { user, last_question, last_seen, waits_for }| {
            let when = day::local_time(last_seen).strftime("%m-%d %H:%M").to_string();
            let (mark, why) =
                waits_for.map_or(("", String::new()), |reason| ("⚑ ", reason.label()));
            Row::new(format!("{mark}{user}"), format!("{when}  {last_question}"))
                .naming(t!("waiting.because"), why)
                .naming(t!("customers.last_asked"), last_question)
                .on(Enter, t!("keys.open_customer"), Request::SwitchUser(user))
        });
    let new = new.map(|id| {
        Row::new(t!("customers.new", user = id), "").on(
            Enter,
            t!("keys.open_customer"),
            Request::SwitchUser(id),
        )
    });
    known.filter(|row| row.holds(typed)).chain(new).collect()
}

pub fn providers(settings: &Settings) -> Vec<Row> {
    let row = |(name, server): (&str, String)| {
        let provider = name.to_owned();
        let form = Form::new([(t!("key.paste", provider = name), String::new())], move |texts| {
            Ok(Request::SaveKey {
                key: Key::new(&provider, &texts[0])?,
                provider: provider.clone(),
            })
        });
        Row::new(name, &server).saying(t!("key.explained", server = server)).on(
            Enter,
            t!("keys.choose"),
            Form { is_secret: true, ..form },
        )
    };
    settings.providers.keyed().map(row).collect()
}
