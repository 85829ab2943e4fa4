import { openDatabase } from '../../src/main/database/open.ts';
import { Journal } from '../../src/main/journal/journal.ts';
import { recordsIn } from '../../src/main/journal/records.ts';
import { systemClock } from '../../src/main/system/clock.ts';
import { pathsIn } from '../../src/main/system/paths.ts';
import { sentence } from '../measures.ts';
import { section } from './streaming.ts';

/** A conversation for each size, under that key. They end on the same messages. */
export function writeConversations(env, sizes) {
  const paths = pathsIn(env.YABBY_HOME, env.HOME);
  const journal = new Journal(openDatabase(paths));
  const { conversations, runs, messages } = recordsIn(journal, paths, systemClock);
  journal.commit(() => {
    for (const size of sizes) {
      const { id } = conversations.create({ key: `${size}`, title: `${size}`, agent: 'default', private: false });
      for (let left = size / 2; left > 0; left--) {
        const run = runs.create(id, 'chat');
        const reply = left % 3 === 1 ? section(left % 9) : `${sentence(left)}. **${sentence(left + 1)}**.`;
        messages.append(run, { role: 'user', blocks: [{ type: 'text', text: sentence(left) }] });
        messages.append(run, { role: 'assistant', blocks: [{ type: 'text', text: reply }] });
        runs.end(run.runId, { state: 'completed' });
      }
    }
  });
  journal.close();
}

/** In the page. From a click in the sidebar to the end of the frame that shows the last reply, formatted and in view. */
export async function openingMs(key) {
  const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  location.hash = '#/chat';
  const link = () => document.querySelector(`a[href="#/chat/${key}"]`);
  do await rest(500);
  while (!link());
  const start = performance.now();
  link().click();
  const lastTable = () => [...document.querySelectorAll('.markdown table')].at(-1);
  const isInView = () => lastTable()?.getBoundingClientRect().top < innerHeight;
  do await new Promise(requestAnimationFrame).then(() => rest(0));
  while (!(lastTable()?.closest('.markdown').nextSibling?.nextSibling === null && isInView()));
  return performance.now() - start;
}
