export const mcpTables = `
-- No column holds a key. \`offered\` is what the server last listed, and \`accepted\` what the user has read of that.
CREATE TABLE mcp_servers (
  name TEXT PRIMARY KEY,
  settings TEXT NOT NULL,
  offered TEXT NOT NULL DEFAULT '[]',
  accepted TEXT NOT NULL DEFAULT '[]'
) STRICT;
`;
