import { agentTables } from './schema/agents.ts';
import { changeTables } from './schema/changes.ts';
import { channelTables } from './schema/channels.ts';
import { conversationTables } from './schema/conversations.ts';
import { indexesForLongUse } from './schema/indexes.ts';
import { itemTables } from './schema/items.ts';
import { mcpTables } from './schema/mcp.ts';
import { memoryTables } from './schema/memory.ts';
import { movingInTables } from './schema/moving-in.ts';
import { permissionTables } from './schema/permissions.ts';
import { providerTables } from './schema/providers.ts';
import { recallTables } from './schema/recall.ts';
import { routineTables } from './schema/routine.ts';
import { scheduleTables } from './schema/schedules.ts';
import { skillTables } from './schema/skills.ts';
import { taskTables } from './schema/tasks.ts';
import { terminalTables } from './schema/terminals.ts';
import { toolTables } from './schema/tools.ts';
import { unattendedTables } from './schema/unattended.ts';

/** Entry N takes a database from version N to N + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  conversationTables +
    permissionTables +
    changeTables +
    recallTables +
    memoryTables +
    providerTables +
    toolTables +
    itemTables +
    terminalTables,
  [
    // In the order in which they are made.
    unattendedTables,
    skillTables,
    routineTables,
    movingInTables,
    agentTables,
    mcpTables,
    channelTables,
    taskTables,
    scheduleTables,
    indexesForLongUse,
  ].join(''),
];
