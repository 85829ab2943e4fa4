export const toolTables = `
-- The user's own tools, each with the digest that its folder had when the user accepted it.
CREATE TABLE accepted_tools (
  name TEXT PRIMARY KEY,
  digest TEXT NOT NULL
) STRICT;
`;
