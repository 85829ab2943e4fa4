export const conversationTables = `
CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  instructions TEXT NOT NULL DEFAULT '',
  model TEXT,
  -- A JSON list of models, tried in order.
  fallbacks TEXT NOT NULL DEFAULT '[]',
  local_only INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO agents (id, name) VALUES ('default', 'Assistant');

-- A system prompt and a tool list, frozen so that caches and signed thinking stay valid across upgrades.
CREATE TABLE prefixes (
  hash TEXT PRIMARY KEY,
  system TEXT NOT NULL,
  tools TEXT NOT NULL
) STRICT;

-- AUTOINCREMENT, because folders and changes that outlive a conversation are filed under its id.
CREATE TABLE conversations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  agent_id TEXT NOT NULL REFERENCES agents,
  title TEXT NOT NULL,
  model TEXT,
  folder TEXT,
  prefix_hash TEXT REFERENCES prefixes,
  untrusted_source TEXT,
  private INTEGER NOT NULL DEFAULT 0,
  -- What the model was last told about its folders.
  briefing TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_time ON conversations (updated_at);

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  origin TEXT NOT NULL,
  state TEXT NOT NULL,
  model TEXT,
  problem TEXT,
  context_tokens INTEGER,
  context_window INTEGER,
  crashes INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX runs_by_conversation ON runs (conversation_id, started_at);
CREATE INDEX runs_by_end ON runs (ended_at);
CREATE UNIQUE INDEX one_active_run ON runs (conversation_id) WHERE ended_at IS NULL;

-- Accepted messages. The body moves into the history between steps; the row stays, so that an id is accepted once.
CREATE TABLE inbox (
  position INTEGER PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  id TEXT NOT NULL,
  run_id TEXT NOT NULL,
  body TEXT,
  UNIQUE (conversation_id, id)
) STRICT;
CREATE INDEX inbox_waiting ON inbox (conversation_id) WHERE body IS NOT NULL;

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  run_id TEXT NOT NULL,
  role TEXT NOT NULL,
  body TEXT NOT NULL,
  -- An edit or a retry took its place. The user still sees it, and no model does.
  set_aside INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation_id, id);
CREATE INDEX summaries ON messages (conversation_id, id) WHERE role = 'summary';
CREATE INDEX messages_by_run ON messages (run_id, id);

CREATE TABLE calls (
  id TEXT PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  run_id TEXT NOT NULL,
  message_id INTEGER NOT NULL,
  block_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  input TEXT NOT NULL,
  verb TEXT NOT NULL,
  object TEXT NOT NULL DEFAULT '',
  effects TEXT,
  state TEXT NOT NULL DEFAULT 'pending',
  -- Set just before the side effect. After a crash, such a call is never run again.
  begun INTEGER NOT NULL DEFAULT 0,
  summary TEXT NOT NULL DEFAULT '',
  charts TEXT NOT NULL DEFAULT '[]',
  result TEXT,
  started_at INTEGER,
  ended_at INTEGER
) STRICT;
CREATE INDEX calls_by_message ON calls (conversation_id, message_id);
CREATE INDEX calls_by_run ON calls (run_id);

-- Spending outlives its conversation, or deleting one would lift the cap.
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  run_id TEXT,
  conversation_id INTEGER,
  agent_id TEXT NOT NULL,
  model TEXT NOT NULL,
  day TEXT NOT NULL,
  -- Until a call is settled, its figures are an estimate, which stands if Yabby crashes.
  settled INTEGER NOT NULL DEFAULT 0,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cache_read_tokens INTEGER NOT NULL DEFAULT 0,
  cache_write_tokens INTEGER NOT NULL DEFAULT 0,
  cost REAL
) STRICT;
CREATE INDEX model_calls_by_run ON model_calls (run_id);
CREATE INDEX model_calls_by_day ON model_calls (day);
CREATE INDEX model_calls_unsettled ON model_calls (id) WHERE NOT settled;
`;
