import { fakeClock } from './clock.ts';
import { until } from './until.ts';
import { startYabby } from './yabby.ts';

export const MINUTE = 60_000;

const calling = (name, input) => ({ calls: [{ name, input }] });
export const manage = (action, input) => calling('task_manage', { action, ...input });
export const report = (summary = 'Done.', more = {}) => calling('task_report', { status: 'success', summary, ...more });
export const tell = (text) => calling('task_message', { text });
export const onBoard = (action, input) => calling('task', { action, ...input });
export const together = (...turns) => ({ calls: turns.flatMap((turn) => turn.calls) });
export { calling };

const textOf = ({ content }) =>
  typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n');
const resultsIn = ({ content }) => (Array.isArray(content) ? content.filter(({ type }) => type === 'tool_result') : []);

/** Accepts whatever is up for review, and reports once everything has ended. */
export function agreeable({ said, results }) {
  if (results.length > 0) return /action finish/.test(results.at(-1)) ? manage('finish', { text: 'All done.' }) : 'OK';
  const ids = [...said.matchAll(/^(\w+) \[in_review.*\n(?:.+\n)*?Accept it/gm)].map(([, id]) => id);
  if (ids.length > 0) return together(...ids.map((id) => manage('accept', { id })));
  return /action finish/.test(said) ? manage('finish', { text: 'All done.' }) : 'OK';
}

/**
 * Scripts each role apart. A script gets `first` and `said`, the first and the newest message that the model was sent,
 * and the `results` of the calls that it has made since the newest. With no answer, the model ends its turn.
 */
export const scriptedTeam =
  ({ manager = agreeable, worker = ({ results }) => results.length === 0 && report(), assistant = () => 'OK' }) =>
  async (request) => {
    const has = (name) => request.tools?.some((tool) => tool.name === name);
    const script = has('task_manage') ? manager : has('task_report') ? worker : assistant;
    const { messages } = request;
    const newest = messages.findLastIndex((message) => message.role === 'user' && textOf(message).trim());
    const results = messages
      .slice(newest + 1)
      .flatMap(resultsIn)
      .map(textOf);
    return (await script({ first: textOf(messages[0]), said: textOf(messages[newest]), results, request })) || 'OK';
  };

/** Yabby with a scripted team and a clock that `pass` moves. */
export async function startTeam(t, scripts = {}, options = {}) {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock, ...options });
  yabby.claude.respond(scriptedTeam(scripts));
  const get = (id) => yabby.call('tasks.get', { id });
  return Object.assign(yabby, {
    clock,
    get,
    add: async (title, more) => (await yabby.call('tasks.add', { title, ...more })).id,
    /** Waits for a state, or for what a function tells. */
    reaches: (id, wanted) =>
      until(async () => {
        const task = await get(id);
        return (typeof wanted === 'string' ? task.state === wanted : wanted(task)) && task;
      }),
    /** Lets the team go round, as its timer would. */
    async look() {
      yabby.core.publish('stale', { topic: 'tasks' });
      for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
    },
    /** In steps, since one leap would be taken for a sleep of the machine. */
    async pass(minutes, eachMinute) {
      for (let minute = 0; minute < minutes; minute++) {
        clock.advance(MINUTE);
        await eachMinute?.();
        await yabby.look();
      }
    },
    async idle() {
      await yabby.look();
      await until(async () => (await yabby.call('runs.list')).every(({ endedAt }) => endedAt));
    },
  });
}
