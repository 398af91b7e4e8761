-- What staff corrected in the interface. It is laid over what the desk's own files say.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assistant TEXT NOT NULL,
    -- As JSON.
    correction TEXT NOT NULL,
    UNIQUE (assistant, correction)
);

-- Answers from `import`. One that is approved or rejected stays, so that it is not imported again.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assistant TEXT NOT NULL,
    -- As in `lessons`.
    key TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    -- How many tickets or chats asked it.
    count INTEGER NOT NULL,
    is_open INTEGER NOT NULL DEFAULT 1,
    UNIQUE (assistant, key)
);

-- The answer that staff accepted in an audit, in place of the one that the turn gave. NULL is no answer.
CREATE TABLE accepted_answers (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    answer TEXT,
    accepted_at TEXT NOT NULL
);

-- Entries that disagree and may, by the hash of their texts.
CREATE TABLE accepted_conflicts (
    assistant TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (assistant, hash)
);

-- The assistants and folders that were chosen in the interface. The last row is the latest.
CREATE TABLE chosen_desks (name TEXT PRIMARY KEY);
