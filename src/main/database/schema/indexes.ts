const textOf = (row: string) =>
  `(SELECT json_group_array(value ->> 'text') FROM json_each(${row}.body, '$.blocks') WHERE value ->> 'type' = 'text')`;

export const indexesForLongUse = `
-- In the order of the spending report, which then sorts nothing.
DROP INDEX model_calls_by_day;
CREATE INDEX model_calls_by_day ON model_calls (day, conversation_id, agent_id, model);
CREATE INDEX memories_newest ON memories (day, version_id);

-- Only what was said is indexed. Forgetting mostly rewrites the memories that rode along, all through the year.
DROP TRIGGER recall_changed_message;
CREATE TRIGGER recall_changed_message AFTER UPDATE OF body, role, conversation_id ON messages
WHEN old.role != new.role OR old.conversation_id != new.conversation_id OR ${textOf('old')} != ${textOf('new')} BEGIN
  UPDATE recall_segments SET data = NULL, version = version + 1 WHERE last >= old.id AND id = (
    SELECT id FROM recall_segments WHERE shelf = 'message' AND first <= old.id ORDER BY first DESC LIMIT 1);
  UPDATE recall_vectors SET signs = NULL, vector = NULL WHERE shelf = 'message' AND entry = old.id;
END;
`;
