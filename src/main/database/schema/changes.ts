export const changeTables = `
-- What one run changed. It refers to no other table, because it outlives its conversation.
CREATE TABLE change_sets (
  id INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL UNIQUE,
  conversation_id INTEGER NOT NULL,
  total INTEGER NOT NULL DEFAULT 0,
  undone INTEGER NOT NULL DEFAULT 0,
  -- Counts by action and type, so that a list of runs reads none of their changes.
  tally TEXT NOT NULL DEFAULT '{}',
  not_covered TEXT NOT NULL DEFAULT '[]',
  held_bytes INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL UNIQUE,
  -- The latest change, undo or redo. Expiry counts from here.
  touched_at INTEGER NOT NULL
) STRICT;
CREATE INDEX change_sets_by_touch ON change_sets (touched_at);

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  set_id INTEGER NOT NULL,
  -- The call of the command that made it. Null for a file tool.
  command TEXT,
  path TEXT NOT NULL,
  moved_from TEXT,
  before TEXT,
  after TEXT,
  state TEXT NOT NULL DEFAULT 'done',
  -- Where the version that is out of place waits, and its size.
  held TEXT,
  held_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX changes_by_set ON changes (set_id);

-- File operations and commands that have begun. A row that is here at start was cut off.
CREATE TABLE file_intents (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;

-- Holding areas on other volumes than the data folder's.
CREATE TABLE holding_areas (path TEXT PRIMARY KEY) STRICT;

-- The owner's answers about folders that commands cannot simply save. Conversation 0 stands for all.
CREATE TABLE folder_choices (
  path TEXT NOT NULL,
  conversation_id INTEGER NOT NULL,
  choice TEXT NOT NULL,
  PRIMARY KEY (path, conversation_id, choice)
) STRICT;
`;
