export const skillTables = `
CREATE TABLE skills (
  name TEXT PRIMARY KEY,
  origin TEXT NOT NULL CHECK (origin IN ('added', 'saved')),
  source TEXT,
  -- Whether reading it leaves a conversation clean.
  trusted INTEGER NOT NULL,
  -- Its package as JSON, as it was last applied.
  manifest TEXT
) STRICT;

-- Each file as its author last gave it, which is the base of a three-way merge. Only small text files keep their text.
CREATE TABLE skill_files (
  skill TEXT NOT NULL REFERENCES skills ON DELETE CASCADE,
  path TEXT NOT NULL,
  hash TEXT NOT NULL,
  text TEXT,
  PRIMARY KEY (skill, path)
) STRICT;

-- Bundled skills too.
CREATE TABLE skills_off (name TEXT PRIMARY KEY) STRICT;

-- The renames of an install that has begun. Rows that outlive it are rolled back.
CREATE TABLE skill_moves (origin TEXT NOT NULL, destination TEXT NOT NULL) STRICT;

-- A conversation can read the folders of the skills that it has loaded.
CREATE TABLE loaded_skills (
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  name TEXT NOT NULL,
  PRIMARY KEY (conversation_id, name)
) STRICT;
`;
