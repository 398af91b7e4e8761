-- What a desk was taught. `user` is set where the question came from that user's messages.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assistant TEXT NOT NULL,
    -- The question without case, spaces or punctuation.
    key TEXT NOT NULL,
    question TEXT NOT NULL,
    -- As JSON: a typed answer, or the entry that answers.
    target TEXT NOT NULL,
    user TEXT,
    created_at TEXT NOT NULL,
    UNIQUE (assistant, key)
);

-- Gaps that need no answer, by the hash of their key, so that no user's words are kept here.
CREATE TABLE dismissed (
    assistant TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (assistant, hash)
);
