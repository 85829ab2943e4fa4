import type { Tool } from '../../tools/tool.ts';
import type { Team } from '../team.ts';
import { manageTool } from './manage.ts';
import { taskTool } from './task.ts';
import { workTools } from './work.ts';

/** The team needs the queue, which needs the tools, so these get it only when they are used. */
export function taskTools(team: () => Team, shell: Tool): Tool[] {
  const parts = () => team().parts;
  return [taskTool(team), manageTool(parts), ...workTools(parts, shell)];
}
