export const memoryTables = `
-- AUTOINCREMENT, because models and scripts hold ids: one must never come to mean another memory.
CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  layer TEXT NOT NULL,
  agent_id TEXT REFERENCES agents,
  day TEXT,
  section TEXT NOT NULL,
  -- Its place in an exported file.
  position INTEGER NOT NULL,
  kept INTEGER NOT NULL,
  replaces INTEGER REFERENCES memories ON DELETE SET NULL,
  -- The newest version.
  version_id INTEGER
) STRICT;
CREATE INDEX memories_by_layer ON memories (kept, layer, day, version_id);
CREATE INDEX memories_by_position ON memories (position);
CREATE INDEX memories_replacing ON memories (replaces) WHERE replaces IS NOT NULL;

CREATE TABLE memory_versions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  text TEXT NOT NULL,
  -- The same for texts that differ only in case, spacing or a final stop.
  gist TEXT NOT NULL,
  origin TEXT NOT NULL,
  conversation_id INTEGER REFERENCES conversations ON DELETE SET NULL,
  call_id TEXT,
  file TEXT,
  untrusted_source TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX memory_versions_by_memory ON memory_versions (memory_id);
CREATE INDEX memory_versions_by_gist ON memory_versions (gist);
CREATE INDEX memory_versions_by_conversation ON memory_versions (conversation_id);

-- What a file held when it was last exported or imported, which is how a hand edit is told from a change in Yabby.
CREATE TABLE memory_file_lines (
  file TEXT NOT NULL,
  version_id INTEGER NOT NULL REFERENCES memory_versions ON DELETE CASCADE,
  PRIMARY KEY (file, version_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_file_lines_by_version ON memory_file_lines (version_id);

-- Conversations that may say something forgotten in other words. A summary of one could bring it back.
CREATE TABLE forgotten_in (
  conversation_id INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE
) STRICT;

-- What searches have shown a model of a message, so that erasing it or its conversation can take those copies too.
CREATE TABLE quotations (
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  message_id INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (conversation_id, message_id, text)
) STRICT, WITHOUT ROWID;

CREATE TABLE import_quotations (
  conversation INTEGER NOT NULL REFERENCES imported_conversations ON DELETE CASCADE,
  text TEXT NOT NULL,
  UNIQUE (conversation, text) ON CONFLICT REPLACE
) STRICT;

CREATE TABLE shared_instructions (text TEXT NOT NULL) STRICT;
INSERT INTO shared_instructions VALUES ('');
`;
