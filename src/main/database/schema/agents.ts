export const agentTables = `
-- JSON lists. Null sets no limit.
ALTER TABLE agents ADD COLUMN tools TEXT;
ALTER TABLE agents ADD COLUMN skills TEXT;
ALTER TABLE agents ADD COLUMN folders TEXT;
ALTER TABLE agents ADD COLUMN memory TEXT NOT NULL DEFAULT 'shared';
ALTER TABLE agents ADD COLUMN budget REAL;
INSERT OR IGNORE INTO agents (id, name) VALUES ('manager', 'Manager'), ('worker', 'Worker');

-- The group that a memory belongs to.
ALTER TABLE memories ADD COLUMN circle TEXT;
ALTER TABLE recall_memories ADD COLUMN circle TEXT;

-- For delegated work, a JSON list of the agents above, whose budgets it also spends.
ALTER TABLE model_calls ADD COLUMN payers TEXT;

-- A sub-agent's run, and the call that waits for it. The top run is the one at the head of a chain of these.
CREATE TABLE side_jobs (
  run_id TEXT PRIMARY KEY,
  call_id TEXT NOT NULL UNIQUE,
  top_run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  top_conversation_id INTEGER NOT NULL,
  depth INTEGER NOT NULL
) STRICT;
CREATE INDEX side_jobs_by_top_run ON side_jobs (top_run_id);
`;
