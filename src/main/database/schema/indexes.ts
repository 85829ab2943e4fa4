export const indexesForLongUse = `
-- In the order of the spending report, which then sorts nothing.
DROP INDEX model_calls_by_day;
CREATE INDEX model_calls_by_day ON model_calls (day, conversation_id, agent_id, model);
CREATE INDEX memories_newest ON memories (day, version_id);
`;
