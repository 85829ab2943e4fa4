import { until } from './until.ts';
import { startYabby } from './yabby.ts';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

export const using = (name, input) => ({ calls: [{ name, input }] });
export const cron = (expression) => ({ kind: 'cron', cron: expression });
export const every = (minutes) => ({ kind: 'every', minutes });

/** What a test does with schedules, for a Yabby whose time `setTime` moves. */
export function scheduling(yabby, clock, setTime) {
  const history = async ({ id }) => (await yabby.call('schedules.history', { id, limit: 1000 })).occurrences.reverse();
  const isBusy = ({ state, retryAt, sessionKey }, approvals) =>
    state === 'running'
      ? !approvals.some((approval) => approval.sessionKey === sessionKey)
      : state === 'queued' && !(retryAt > clock.now());
  const tools = {
    history,
    add: (draft) => yabby.call('schedules.create', { name: 'Job', text: 'Do the job.', zone: 'UTC', ...draft }),
    get: async ({ id }) => (await yabby.call('schedules.list')).find((each) => each.id === id),
    /** Each entry as its state, with how many due times it stands for if that is not one. */
    states: async (schedule) =>
      (await history(schedule)).map(({ state, times }) => (times === 1 ? state : `${state} ${times}`)),
    /** Sets the clock, and waits until all that is due has ended or waits for something. */
    async goTo(time) {
      setTime(typeof time === 'string' ? Date.parse(time) : time);
      await until(async () => {
        const all = await yabby.call('schedules.list');
        const entries = (await Promise.all(all.map(history))).flat();
        const approvals = await yabby.call('approvals.list');
        return (
          all.every(({ nextAt }) => !nextAt || nextAt > clock.now()) && !entries.some((each) => isBusy(each, approvals))
        );
      });
    },
    pass: (milliseconds) => tools.goTo(clock.now() + milliseconds),
    /** What has been delivered to a conversation. */
    said: async (key) =>
      (await yabby.call('sessions.get', { key, limit: 1000 })).messages
        .filter(({ role }) => role === 'assistant')
        .map(({ content }) => content),
  };
  return tools;
}

/** Yabby with a clock that moves only when it is told to. It starts on a Monday. */
export async function startScheduling(t, { at = '2027-01-11T08:00Z', ...options } = {}) {
  let now = Date.parse(at);
  const clock = { now: () => now, sleep: async (_, signal) => signal?.throwIfAborted() };
  const yabby = await startYabby(t, { clock, ...options });
  const setTime = (time) => {
    now = time;
  };
  return { yabby, claude: yabby.claude, clock, setTime, ...scheduling(yabby, clock, setTime) };
}
