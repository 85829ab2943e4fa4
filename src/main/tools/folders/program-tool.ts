import type { FileBroker } from '../../files/broker.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Paths } from '../../system/paths.ts';
import type { CallContext, Tool } from '../tool.ts';
import type { Program } from './child.ts';
import type { ChildPlan, Workplace } from './plan.ts';
import { clearAway } from './staging.ts';

export interface ProgramTool extends Tool {
  plan(input: unknown, context: CallContext): Promise<ChildPlan>;
}

export function workplaceOf(parts: { sandbox: Sandbox; broker: FileBroker; paths: Paths }): Workplace {
  const { sandbox, broker, paths } = parts;
  let cleared: Promise<string> | undefined;
  // The first run clears away what a crash left.
  const stagingFolder = () => (cleared ??= clearAway(paths.staging).then(() => paths.staging));
  return { sandbox, broker, stagingFolder };
}

export function toolOf(program: Program, workplace: Workplace): ProgramTool {
  const { name, description, keywords, input, inputSchema } = program.manifest;
  return {
    ...{ name, description, keywords, input, inputSchema, onDemand: true },
    plan: async (given, context) => (await import('./plan.ts')).planChild(program, given, context, workplace),
  };
}
