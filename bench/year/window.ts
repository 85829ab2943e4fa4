import { words } from '../../src/main/system/words.ts';

const TABS = words('general models agents tools mcp heartbeat mail channels language permissions limits network data');

/** Each screen's address, and something that shows only once its content has come. */
export const screensOf = ({ schedule }) => [
  ['a conversation', 'chat/talk-1', '.run-facts'],
  ['dashboard', 'dashboard', '.run-row'],
  ['the long conversation', 'chat/long', '.run-facts'],
  ['tasks', 'tasks', '.task-card'],
  ['schedules', 'schedules', '.next-due'],
  ['changes', 'changes', '.card.list .figure'],
  ['a schedule', `schedules/${schedule}`, '.occurrence'],
  ['memory', 'memory', '.memory-wording'],
  ['skills', 'skills', '.skill-row'],
  ['spending', 'spending', '.breakdown td'],
  ['logs', 'logs', '.log-line'],
  ...TABS.map((tab) => [`settings, ${tab}`, `settings/${tab}`, '.settings .page > *']),
];

/** From an empty conversation to the frame after the one in which the screen has its content and nothing is loading. */
export const timeScreen = (page, address, content) =>
  page.evaluate(
    async ([address, content]) => {
      const frame = () => new Promise(requestAnimationFrame);
      location.hash = '#/chat';
      while (!document.querySelector('.welcome')) await frame();
      await frame();
      const start = performance.now();
      location.hash = `#/${address}`;
      while (!document.querySelector(`.screen ${content}`) || document.querySelector('.pending')) {
        if (performance.now() - start > 20_000) throw new Error(`${address} never showed ${content}`);
        await frame();
      }
      await frame();
      return performance.now() - start;
    },
    [address, content],
  );

export async function load(page, link) {
  await page.goto('about:blank');
  await page.goto(link);
  await page.locator('.conversation').first().waitFor();
}
