export const PROGRAMS = { openclaw: 'OpenClaw', nanoclaw: 'NanoClaw', 'claude-desktop': 'Claude Desktop' };
