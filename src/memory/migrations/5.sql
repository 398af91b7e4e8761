-- The wordings that `prepare` wrote or imported. They hold for whichever entry has this text.
CREATE TABLE prepared (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assistant TEXT NOT NULL,
    -- The first 16 bytes of the text's BLAKE3 hash.
    text_hash BLOB NOT NULL,
    -- A JSON list.
    questions TEXT NOT NULL,
    UNIQUE (assistant, text_hash)
);
