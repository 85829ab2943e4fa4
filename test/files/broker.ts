import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { changeHandlers } from '../../src/main/api/changes.ts';
import { openDatabase } from '../../src/main/database/open.ts';
import { FileBroker } from '../../src/main/files/broker.ts';
import { Journal } from '../../src/main/journal/journal.ts';
import { SettingsStore } from '../../src/main/settings/settings.ts';
import { systemClock } from '../../src/main/system/clock.ts';
import { pathsIn } from '../../src/main/system/paths.ts';

export const DAY = 24 * 60 * 60 * 1000;

/** The broker over a real database, working in `folder`. A question fails the test unless `answers` has one for it. */
export function openBroker({ data, home = data, folder }) {
  const paths = pathsIn(data, home);
  const journal = new Journal(openDatabase(paths));
  journal.run(`INSERT OR IGNORE INTO conversations (id, key, agent_id, title, created_at, updated_at)
               VALUES (1, 'main', 'default', 'Main', 0, 0), (2, 'other', 'default', 'Other', 0, 0)`);
  const settings = new SettingsStore(journal);
  const logged = [];
  const note = (message, fields) => logged.push({ message, ...fields });
  const clock = { ...systemClock, ahead: 0, now: () => Date.now() + clock.ahead };
  const broker = new FileBroker({ journal, paths, settings, clock, log: { info: note, warn: note, error: note } });
  const told = [];
  const api = changeHandlers({ broker, tell: (conversationId, text) => told.push({ conversationId, text }) });
  const at = (name) => path.resolve(folder, name);
  const authorOf = ({ runId = 'run', conversationId = 1 }) => ({ runId, conversationId, callId: crypto.randomUUID() });

  const asker = {
    signal: new AbortController().signal,
    begin: () => void rig.begun++,
    async ask(question) {
      rig.questions.push(question);
      const next = rig.answers.shift();
      if (!next) throw new Error(`Unexpected question: ${question.title}`);
      const choice = typeof next === 'function' ? await next() : next;
      if (choice === 'deny') return { decision: 'deny' };
      if (!question.choices.some(({ id }) => id === choice)) throw new Error(`${choice} is not offered`);
      return { decision: 'allow', choice };
    },
  };

  /** ['write', path, text], ['move', from, to], ['delete', path] and so on. */
  const operationOf = ([action, name, more]) => {
    if (action === 'write') return { action, path: at(name), content: () => Buffer.from(more) };
    return more === undefined ? { action, path: at(name) } : { action, path: at(name), to: at(more) };
  };

  const rig = {
    ...{ broker, journal, paths, settings, clock, api, asker, folder, at, told, logged, authorOf },
    begun: 0,
    questions: [],
    answers: [],
    apply: (rows, options = {}) => broker.apply(rows.map(operationOf), authorOf(options), asker),
    /** Watches a shell script, or a function, as the shell tool would. */
    async command(script, { writes = [], ...options } = {}) {
      const watch = await broker.watch({ working: folder, writes: writes.map(at) }, authorOf(options), asker);
      try {
        await (typeof script === 'function' ? script(watch) : sh(script, folder));
      } catch (error) {
        await watch.finish();
        throw error;
      }
      return { ...watch, changes: await watch.finish() };
    },
    undo: (which = {}) => api['changes.undo'](which),
    redo: (which = {}) => api['changes.redo'](which),
    get: (runId = 'run') => api['changes.get']({ runId, offset: 0, limit: 1000 }),
    async close() {
      await broker.close();
      journal.close();
    },
  };
  return rig;
}

const GIT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  ...{ GIT_AUTHOR_NAME: 'test', GIT_AUTHOR_EMAIL: 'test@example.com' },
  ...{ GIT_COMMITTER_NAME: 'test', GIT_COMMITTER_EMAIL: 'test@example.com' },
  ...{ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'gc.auto', GIT_CONFIG_VALUE_0: '0' },
};

export function sh(script, cwd) {
  const env = { PATH: process.env.PATH, ...GIT };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${script} failed: ${stderr}`);
  return stdout;
}
