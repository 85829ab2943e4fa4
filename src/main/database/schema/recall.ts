/** A change to a row empties the segment that indexed it and drops its vector, in the same transaction. */
function follow(shelf: string, table: string, columns: string) {
  const drop = `BEGIN
  UPDATE recall_segments SET data = NULL, version = version + 1 WHERE last >= old.id AND id = (
    SELECT id FROM recall_segments WHERE shelf = '${shelf}' AND first <= old.id ORDER BY first DESC LIMIT 1);
  DELETE FROM recall_vectors WHERE shelf = '${shelf}' AND entry = old.id;
END;`;
  return `
CREATE TRIGGER recall_deleted_${shelf} AFTER DELETE ON ${table} ${drop}
CREATE TRIGGER recall_changed_${shelf} AFTER UPDATE OF ${columns} ON ${table} ${drop}
`;
}

export const recallTables = `
CREATE TABLE imported_conversations (
  id INTEGER PRIMARY KEY,
  name ANY NOT NULL UNIQUE
) STRICT;

-- AUTOINCREMENT here and below, because a segment stands for a range of ids that no new row may enter.
CREATE TABLE imported_messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation INTEGER NOT NULL REFERENCES imported_conversations ON DELETE CASCADE,
  -- The id that it came with: a string or a number.
  ref ANY NOT NULL,
  time INTEGER,
  speaker TEXT,
  text TEXT NOT NULL,
  UNIQUE (conversation, ref)
) STRICT;

-- The memories that can be recalled.
CREATE TABLE recall_memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  ref ANY NOT NULL UNIQUE,
  agent TEXT,
  time INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;

-- The index of the words in a range of one shelf's rows. Without data, it waits to be built.
CREATE TABLE recall_segments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  shelf TEXT NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  -- The share of a full segment that it holds.
  fill REAL NOT NULL,
  version INTEGER NOT NULL DEFAULT 0,
  data BLOB,
  UNIQUE (shelf, first)
) STRICT;

CREATE TABLE recall_vectors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  shelf TEXT NOT NULL,
  entry INTEGER NOT NULL,
  signs BLOB NOT NULL,
  vector BLOB NOT NULL,
  UNIQUE (shelf, entry)
) STRICT;

-- How far a model has embedded each shelf.
CREATE TABLE recall_embedded (
  shelf TEXT PRIMARY KEY,
  model TEXT NOT NULL,
  last INTEGER NOT NULL
) STRICT;
${follow('message', 'messages', 'body, role, conversation_id')}
${follow('title', 'conversations', 'title')}
${follow('import', 'imported_messages', 'time, speaker, text')}
${follow('memory', 'recall_memories', 'time, text')}
`;
