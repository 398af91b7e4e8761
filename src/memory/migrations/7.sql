-- The users who are known only by a cookie. Their conversations are erased in time, and no one else's.
CREATE TABLE visitors (user TEXT PRIMARY KEY, seen_at TEXT NOT NULL);
CREATE INDEX visitors_by_time ON visitors (seen_at);

ALTER TABLE turns ADD COLUMN liked INTEGER NOT NULL DEFAULT 0;

-- How often visitors' turns have called a chat model. Only the latest day is kept.
CREATE TABLE model_requests (day TEXT PRIMARY KEY, count INTEGER NOT NULL);

-- The conversations that have needed a person.
CREATE TABLE handoffs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    reason TEXT NOT NULL,
    created_at TEXT NOT NULL,
    -- Whether staff have opened the conversation since.
    is_seen INTEGER NOT NULL DEFAULT 0,
    -- As JSON, for as long as the webhook has yet to take it.
    note TEXT,
    failure_count INTEGER NOT NULL DEFAULT 0,
    -- In seconds since 1970.
    due_at INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX handoffs_by_conversation ON handoffs (conversation);
