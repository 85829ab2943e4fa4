export const itemTables = `
-- The items of one call are one list.
CREATE TABLE confirmed_items (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  call_id TEXT NOT NULL,
  place INTEGER NOT NULL,
  title TEXT NOT NULL,
  text TEXT NOT NULL,
  confirmed_at INTEGER NOT NULL,
  UNIQUE (call_id, place)
) STRICT;
CREATE INDEX confirmed_items_by_conversation ON confirmed_items (conversation_id);
`;
