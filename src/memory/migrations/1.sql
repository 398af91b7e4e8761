CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user TEXT NOT NULL,
    assistant TEXT NOT NULL,
    summary TEXT NOT NULL DEFAULT '',
    -- The last turn that the summary covers.
    summarized_through INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX conversations_by_owner ON conversations (user, assistant);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    disliked INTEGER NOT NULL DEFAULT 0,
    -- The whole turn as JSON: messages, reasoning, tool calls and sources.
    record TEXT NOT NULL
);
CREATE INDEX turns_by_conversation ON turns (conversation);

CREATE TABLE cities (
    user TEXT NOT NULL,
    assistant TEXT NOT NULL,
    city TEXT NOT NULL,
    PRIMARY KEY (user, assistant)
);

-- A log: a topic's state is its latest row, and undoing removes the latest batch.
CREATE TABLE progress (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user TEXT NOT NULL,
    assistant TEXT NOT NULL,
    batch INTEGER NOT NULL,
    topic TEXT NOT NULL,
    mastery TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX progress_by_owner ON progress (user, assistant);
