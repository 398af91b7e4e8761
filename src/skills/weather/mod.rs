//! The weather in the user's city, with the assistant's advice for it.

mod city;
mod home;
mod open_meteo;
mod reply;
mod skill;
mod tools;

pub use home::{home_city, set_home_city};
pub use skill::Weather;
