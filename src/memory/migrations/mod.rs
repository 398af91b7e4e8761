//! The formats of `users.db`. The list is append only: a released migration never changes.

mod format_3;
mod format_4;

pub use format_3::separate_answers_from_askers;
use rusqlite_migration::{HookError, M, Migrations};

pub const NEWEST_FORMAT: usize = 7;

pub fn all() -> Migrations<'static> {
    Migrations::new(vec![
        M::up(include_str!("1.sql")),
        M::up(include_str!("2.sql")),
        M::up_with_hook(include_str!("3.sql"), |transaction| {
            format_3::rewrite(transaction).map_err(|error| HookError::Hook(format!("{error:#}")))
        }),
        M::up_with_hook("", |transaction| {
            format_4::rewrite(transaction).map_err(|error| HookError::Hook(format!("{error:#}")))
        }),
        M::up(include_str!("5.sql")),
        M::up(include_str!("6.sql")),
        M::up(include_str!("7.sql")),
    ])
}
