/** A change to a row empties the segment that indexed it and its vector, in the same transaction. */
function follow(shelf: string, table: string, columns: string) {
  const emptySegment = `UPDATE recall_segments SET data = NULL, version = version + 1 WHERE last >= old.id AND id = (
    SELECT id FROM recall_segments WHERE shelf = '${shelf}' AND first <= old.id ORDER BY first DESC LIMIT 1)`;
  const itsVector = `WHERE shelf = '${shelf}' AND entry = old.id`;
  return `
CREATE TRIGGER recall_deleted_${shelf} AFTER DELETE ON ${table} BEGIN
  ${emptySegment};
  DELETE FROM recall_vectors ${itsVector};
END;
CREATE TRIGGER recall_changed_${shelf} AFTER UPDATE OF ${columns} ON ${table} BEGIN
  ${emptySegment};
  UPDATE recall_vectors SET signs = NULL, vector = NULL ${itsVector};
END;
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
  ref INTEGER NOT NULL UNIQUE,
  agent TEXT,
  -- Only a journal entry is about a day.
  time INTEGER,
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

-- A row's embedding: a bit for each dimension, and a byte. Without them, it waits to be made again.
CREATE TABLE recall_vectors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  shelf TEXT NOT NULL,
  entry INTEGER NOT NULL,
  model TEXT NOT NULL,
  signs BLOB,
  vector BLOB,
  UNIQUE (shelf, entry)
) STRICT;
CREATE INDEX recall_vectors_waiting ON recall_vectors (shelf, entry) WHERE signs IS NULL;

-- Has a row from a deletion until the file has been rewritten.
CREATE TABLE rewrite_due (id INTEGER PRIMARY KEY) STRICT;

CREATE INDEX set_aside_messages ON messages (id) WHERE set_aside;
CREATE INDEX unshared_conversations ON conversations (agent_id, private);
${follow('message', 'messages', 'body, role, conversation_id')}
${follow('title', 'conversations', 'title')}
${follow('import', 'imported_messages', 'time, speaker, text')}
${follow('memory', 'recall_memories', 'time, text')}
`;
