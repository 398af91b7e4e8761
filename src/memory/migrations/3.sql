-- Each `--docs` desk. Its name is what `assistant` holds in the other tables, and never changes.
CREATE TABLE desks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    -- Where its folder was last seen. Another desk's may have been there since.
    path TEXT NOT NULL,
    -- As JSON: what that folder held.
    fingerprint TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    -- The desk that this one may really be, until the user has chosen.
    may_be INTEGER REFERENCES desks
);

-- Format 2 named a desk by its path, and knew of its files only those that it had cited.
INSERT INTO desks (name, path, fingerprint, seen_at)
SELECT assistant, substr(assistant, 6), json_object('files', json_group_array(DISTINCT file)), max(created_at)
FROM (
    SELECT assistant, coalesce(iif(json_valid(record), record ->> '$.sources[0].file', NULL), '') AS file, created_at
    FROM conversations JOIN turns ON conversation = conversations.id
    UNION ALL SELECT assistant, coalesce(target ->> '$.entry.passage.file', ''), created_at FROM lessons
)
WHERE assistant LIKE 'docs:%'
GROUP BY assistant;
