import type { FileBroker } from '../files/broker.ts';
import { agentHandlers } from './agents.ts';
import { changeHandlers } from './changes.ts';
import { channelHandlers } from './channels.ts';
import { chatHandlers } from './chat.ts';
import type { Handlers, HostMethod } from './core.ts';
import { mcpHandlers } from './mcp.ts';
import { memoryHandlers } from './memory.ts';
import { movingInHandlers } from './moving-in.ts';
import { officeHandlers } from './office.ts';
import { permissionHandlers } from './permissions.ts';
import { providerHandlers } from './providers.ts';
import { recallHandlers } from './recall.ts';
import { routineHandlers } from './routine.ts';
import { runHandlers } from './runs.ts';
import { scheduleHandlers } from './schedules.ts';
import type { Services } from './services.ts';
import { sessionHandlers } from './sessions.ts';
import { setupHandlers } from './setup.ts';
import { skillHandlers } from './skills.ts';
import { taskHandlers } from './tasks.ts';
import { terminalHandlers } from './terminals.ts';
import { toolHandlers } from './tools.ts';

/** Every method but those that a host answers itself. */
export const allHandlers = (services: Services, broker: FileBroker): Omit<Handlers, HostMethod> => ({
  ...chatHandlers(services),
  ...sessionHandlers(services),
  ...memoryHandlers(services, broker),
  ...recallHandlers(services),
  ...officeHandlers(services),
  ...channelHandlers(services),
  ...runHandlers(services),
  ...scheduleHandlers(services),
  ...routineHandlers(services),
  ...movingInHandlers(services),
  ...terminalHandlers(services),
  ...taskHandlers(services),
  ...permissionHandlers(services),
  ...setupHandlers(services),
  ...toolHandlers(services),
  ...mcpHandlers(services),
  ...skillHandlers(services),
  ...agentHandlers(services),
  ...providerHandlers(services),
  ...changeHandlers({ broker, tell: (conversationId, text) => services.queue.tell(conversationId, text) }),
});
