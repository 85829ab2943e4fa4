export const terminalTables = `
-- The terminals that are running. A row that is here at start ended with the last process.
CREATE TABLE terminals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE
) STRICT;
`;
