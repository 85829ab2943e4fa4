export const taskTables = `
-- tasks/rows.ts says what each column means. AUTOINCREMENT, so that a deleted task's id is not given out again.
CREATE TABLE tasks (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE COLLATE NOCASE,
  key TEXT UNIQUE,
  title TEXT NOT NULL,
  details TEXT NOT NULL DEFAULT '',
  priority INTEGER NOT NULL DEFAULT 2,
  type TEXT,
  domain TEXT,
  is_goal INTEGER NOT NULL DEFAULT 0,
  goal TEXT REFERENCES tasks (id) ON DELETE CASCADE COLLATE NOCASE,
  agent TEXT,
  folder TEXT,
  command TEXT,
  command_from TEXT,
  origin INTEGER,
  by_owner INTEGER NOT NULL DEFAULT 0,
  sealed INTEGER NOT NULL DEFAULT 0,
  untrusted_source TEXT,
  state TEXT NOT NULL DEFAULT 'pending',
  blockers INTEGER NOT NULL DEFAULT 0,
  needed INTEGER NOT NULL DEFAULT 0,
  lease INTEGER NOT NULL DEFAULT 0,
  worker TEXT,
  token TEXT,
  imported INTEGER NOT NULL DEFAULT 0,
  conversation INTEGER,
  manager INTEGER,
  due_at INTEGER,
  asked TEXT,
  refused_call TEXT,
  relayed_call TEXT,
  attention INTEGER NOT NULL DEFAULT 0,
  told_worker INTEGER NOT NULL DEFAULT 0,
  told_manager INTEGER NOT NULL DEFAULT 0,
  nudges INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  rejections INTEGER NOT NULL DEFAULT 0,
  stopped_by TEXT,
  problem TEXT,
  result TEXT,
  evidence TEXT,
  extra TEXT,
  created_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER
) STRICT;
-- A claim reads the first entry of one of these, so it costs the same on any board.
CREATE INDEX tasks_ready ON tasks (agent, priority, created_at) WHERE state = 'pending' AND NOT is_goal AND blockers = 0;
CREATE INDEX tasks_needed ON tasks (agent, priority, created_at)
  WHERE state = 'pending' AND NOT is_goal AND blockers = 0 AND needed > 0;
CREATE INDEX tasks_pending ON tasks (agent, priority) WHERE state = 'pending';
CREATE INDEX tasks_held ON tasks (worker, token) WHERE state = 'processing';
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_for_manager ON tasks (priority, created_at) WHERE attention AND (blockers = 0 OR NOT is_goal);
CREATE INDEX tasks_to_check ON tasks (priority, created_at) WHERE state = 'in_review' AND evidence IS NULL;
CREATE INDEX tasks_on_board ON tasks (state, ended_at DESC, priority, created_at);
CREATE INDEX tasks_by_goal ON tasks (goal) WHERE goal IS NOT NULL;

CREATE TABLE task_needs (
  task TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE COLLATE NOCASE,
  needs TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE COLLATE NOCASE,
  UNIQUE (task, needs)
) STRICT;
CREATE INDEX task_needs_reversed ON task_needs (needs);

CREATE TRIGGER task_need_added AFTER INSERT ON task_needs BEGIN
  UPDATE tasks SET needed = needed + 1 WHERE id = new.needs;
  UPDATE tasks SET blockers = blockers + 1
    WHERE id = new.task AND (SELECT state FROM tasks WHERE id = new.needs) != 'completed';
END;
CREATE TRIGGER task_need_removed AFTER DELETE ON task_needs BEGIN
  UPDATE tasks SET needed = needed - 1 WHERE id = old.needs;
  UPDATE tasks SET blockers = (SELECT count(*) FROM task_needs JOIN tasks other ON other.id = needs
    WHERE task = old.task AND other.state != 'completed') WHERE id = old.task;
END;
CREATE TRIGGER task_completion_changed AFTER UPDATE OF state ON tasks
WHEN (old.state = 'completed') != (new.state = 'completed') BEGIN
  UPDATE tasks SET blockers = blockers + iif(new.state = 'completed', -1, 1)
    WHERE id IN (SELECT task FROM task_needs WHERE needs = new.id);
END;

CREATE TABLE task_messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE COLLATE NOCASE,
  key TEXT UNIQUE,
  role TEXT NOT NULL,
  sender TEXT NOT NULL,
  content TEXT NOT NULL,
  question INTEGER NOT NULL DEFAULT 0,
  extra TEXT,
  at INTEGER
) STRICT;
CREATE INDEX task_messages_by_task ON task_messages (task, id);

-- No foreign keys: a run is stopped after its task is deleted, and its changes are undone after its conversation is.
CREATE TABLE task_runs (
  run_id TEXT PRIMARY KEY,
  conversation_id INTEGER NOT NULL,
  task TEXT NOT NULL,
  role TEXT NOT NULL,
  lease INTEGER NOT NULL,
  going INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX task_runs_by_task ON task_runs (task);
CREATE INDEX task_runs_by_conversation ON task_runs (conversation_id);
CREATE INDEX task_runs_going ON task_runs (task) WHERE going;

-- Reports and questions that wait for the conversation in which their goal was stated to be idle.
CREATE TABLE task_posts (
  id INTEGER PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  text TEXT NOT NULL,
  untrusted_source TEXT
) STRICT;

CREATE TABLE worker_tokens (
  name TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  trusted INTEGER NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
`;
