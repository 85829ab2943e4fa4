export const unattendedTables = `
ALTER TABLE conversations ADD COLUMN reach TEXT NOT NULL DEFAULT 'all';
-- No foreign key: work whose origin was deleted must not come to look as if it had none.
ALTER TABLE conversations ADD COLUMN parent_id INTEGER;
ALTER TABLE conversations ADD COLUMN circle TEXT;
CREATE INDEX conversations_by_parent ON conversations (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE alerts (
  key TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  detail TEXT NOT NULL,
  place TEXT NOT NULL,
  sealed INTEGER NOT NULL,
  said_in INTEGER,
  -- The row stays until its cause is gone, so that the same thing is not said twice.
  dismissed INTEGER NOT NULL DEFAULT 0,
  raised_at INTEGER NOT NULL
) STRICT;
`;
