export const scheduleTables = `
-- 'trial' or 'silent': nobody is asked anything in this conversation.
ALTER TABLE conversations ADD COLUMN unattended TEXT;

CREATE TABLE schedules (
  id TEXT PRIMARY KEY,
  -- Given by whatever made it, so that an import or a package makes it once.
  key TEXT UNIQUE,
  -- Names the code that a built-in schedule runs.
  job TEXT,
  name TEXT NOT NULL,
  text TEXT NOT NULL,
  definition TEXT NOT NULL,
  maker TEXT NOT NULL,
  untrusted_source TEXT,
  paused TEXT,
  next_at INTEGER,
  -- When next_at was worked out. If that lies in the future, the clock has been set back.
  reckoned_at INTEGER NOT NULL,
  -- A backup was restored, which cannot know what ran up to this time.
  restored_at INTEGER,
  failures INTEGER NOT NULL DEFAULT 0,
  failing_since INTEGER,
  -- A question expired, so runs ask nothing until the owner has had a look.
  unanswered INTEGER NOT NULL DEFAULT 0,
  -- What the folder gate saw before the last run that ended well.
  seen TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX schedules_by_next ON schedules (next_at);
CREATE INDEX schedules_by_reckoning ON schedules (reckoned_at);

CREATE TABLE occurrences (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
  state TEXT NOT NULL,
  due_at INTEGER NOT NULL,
  last_due_at INTEGER NOT NULL,
  times INTEGER,
  manual INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  retry_at INTEGER,
  -- What its gate found.
  finding TEXT,
  run_id TEXT,
  result TEXT NOT NULL DEFAULT '',
  problem TEXT,
  untrusted_source TEXT,
  cost REAL DEFAULT 0,
  ended_at INTEGER
) STRICT;
CREATE UNIQUE INDEX one_run_when_due ON occurrences (schedule_id, due_at)
  WHERE NOT manual AND state NOT IN ('missed', 'skipped', 'idle');
CREATE INDEX occurrences_by_schedule ON occurrences (schedule_id, id);
CREATE UNIQUE INDEX one_open_occurrence ON occurrences (schedule_id) WHERE ended_at IS NULL;
`;
