export const permissionTables = `
CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

-- Which keys are in the system keychain, and under what account. Never the keys themselves.
CREATE TABLE keychain_entries (
  name TEXT PRIMARY KEY,
  account TEXT NOT NULL
) STRICT;

CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  rule TEXT NOT NULL,
  conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_conversation ON grants (conversation_id);

CREATE TABLE approvals (
  id TEXT PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  run_id TEXT NOT NULL,
  call_id TEXT NOT NULL,
  -- Binds the answer to exactly what was asked.
  fingerprint TEXT NOT NULL,
  question TEXT NOT NULL,
  -- The rules behind the question's wider grants, by choice.
  offers TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'pending',
  answer TEXT,
  asked_at INTEGER NOT NULL
) STRICT;
CREATE INDEX approvals_by_call ON approvals (call_id);
CREATE INDEX approvals_by_conversation ON approvals (conversation_id, state);
CREATE INDEX approvals_pending ON approvals (asked_at) WHERE state = 'pending';

-- URLs that the model did not write: the owner typed them, or a search result or a fetched page linked them.
CREATE TABLE vouched_urls (
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  url TEXT NOT NULL,
  PRIMARY KEY (conversation_id, url)
) STRICT, WITHOUT ROWID;
`;
