//! One question with the answer that solved it.

#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub question: String,
    pub answer: String,
}

/// An exchange as it was written, with the names and addresses that its file gives for it.
pub struct Solved {
    pub exchange: Exchange,
    pub people: Vec<String>,
}
