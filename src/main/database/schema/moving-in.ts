export const movingInTables = `
-- What imports have brought. A row outlives what it stands for, so that what the user deletes does not come back.
CREATE TABLE moved_in (
  -- A fingerprint of where it came from.
  key TEXT PRIMARY KEY,
  -- Fingerprints of its content, or an agent's id.
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`;
