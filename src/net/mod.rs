//! The HTTP client, and what chat, hosted embedding and reranking share in talking to a provider.

mod endpoint;
mod failure;
pub mod http;
mod retries;
mod transport;

pub use endpoint::{Endpoint, Key};
pub use failure::{Failure, Fault};
pub use retries::Retries;
pub use transport::Connection;
