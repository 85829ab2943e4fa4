import { z } from 'zod';
import { SCHEDULE_LIMITS } from '../../contract/schedules.ts';
import { defineTool, type Tool } from '../tools/tool.ts';
import type { Scheduler } from './scheduler.ts';

const word = z.string().max(400).optional();

const scheduleInput = z.strictObject({
  action: z.enum(['create', 'list', 'history', 'update', 'pause', 'resume', 'run', 'remove']),
  id: word.describe('For all but create and list'),
  entry: z.int().optional().describe('For history: one result, whole'),
  name: z.string().max(80).optional(),
  remind: z.string().max(SCHEDULE_LIMITS.textChars).optional().describe('A message that is delivered as it is'),
  prompt: z
    .string()
    .max(SCHEDULE_LIMITS.textChars)
    .optional()
    .describe(
      'Or: the work of one run, for a model that knows nothing of this conversation. Leave out when and where to',
    ),
  cron: word.describe('Like 0 9 * * 1-5'),
  every: word.describe('Or: like 15m, 2h, 1d'),
  at: word.describe('Or: once, like 2027-03-28 09:00'),
  in: word.describe('Or: once, after a delay like 20m'),
  zone: word.describe("Like Europe/Berlin; default: the user's"),
  deliver: word.describe("here (default), notification, telegram, feishu, or a group's name"),
  watch: z.string().max(4096).optional().describe('Run only if this folder has changed'),
  script: z.string().max(10_000).optional().describe('Run only if this read-only, offline bash script exits 0'),
});
export type ScheduleInput = z.infer<typeof scheduleInput>;

const activityInput = z.strictObject({
  day: z.string().max(100).describe('today, yesterday or YYYY-MM-DD'),
  days: z.int().min(1).max(31).optional().describe('How many days, ending with that one; default 1'),
  zone: word,
});
export type ActivityInput = z.infer<typeof activityInput>;

/** The scheduler is made after the tools, since it runs them. */
export const scheduleTools = (scheduler: () => Scheduler): Tool[] => [
  defineTool({
    name: 'schedule',
    description:
      'Set a reminder, or have work done later or repeatedly; list and manage these. The host delivers each result, and asks the user before it saves.',
    keywords:
      'remind reminders cron recurring repeat every daily weekly monthly hourly weekday morning evening tomorrow tonight minutes timer alarm later digest watch monitor routine 提醒 定时 每天',
    onDemand: true,
    input: scheduleInput,
    plan: async (input, context) => (await import('./managing.ts')).planFor(scheduler(), input, context),
  }),
  defineTool({
    name: 'activity',
    description: 'What happened on a day: what the user asked and was answered, files changed, and journal entries.',
    keywords: 'yesterday today week summary recap review did done',
    onDemand: true,
    input: activityInput,
    plan: async (input, context) => (await import('./activity.ts')).planFor(scheduler().parts, input, context),
  }),
];
