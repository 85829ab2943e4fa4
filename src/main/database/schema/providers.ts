export const providerTables = `
-- The OpenAI-compatible servers that the user added. Their keys are in the secret store.
CREATE TABLE providers (
  id TEXT PRIMARY KEY,
  settings TEXT NOT NULL
) STRICT;
`;
