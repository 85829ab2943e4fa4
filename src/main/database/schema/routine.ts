export const routineTables = `
CREATE TABLE routine (
  checklist TEXT NOT NULL,
  quiet_hours TEXT NOT NULL,
  -- The open tasks that the heartbeat was last shown, as a fingerprint.
  tasks_seen TEXT,
  -- The daily round reads nothing from before it and memory were both switched on.
  round_since INTEGER
) STRICT;
INSERT INTO routine (checklist, quiet_hours) VALUES ('', '{"from":"22:00","until":"08:00"}');

CREATE TABLE rounds (
  day TEXT PRIMARY KEY,
  left_out INTEGER NOT NULL,
  reverted INTEGER NOT NULL DEFAULT 0
) STRICT;

-- It holds no text, so what is forgotten or expires is gone from here too.
CREATE TABLE round_changes (
  version_id INTEGER PRIMARY KEY REFERENCES memory_versions ON DELETE CASCADE,
  day TEXT NOT NULL REFERENCES rounds
) STRICT;
CREATE INDEX round_changes_by_day ON round_changes (day);
`;
