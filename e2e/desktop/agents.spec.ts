import { delegating, scripts } from '../../test/delegating.ts';
import { expect, send, test } from './app.ts';

// Electron's Node is older than the one that the other tests run on.
test('the app hands a job to an agent with limits', async ({ computer }) => {
  const { page, call } = await computer.open();
  await call('agents.save', { id: 'worker', tools: ['read_file'], folders: [], budget: 3 });
  const toolsOf = ({ tools }) => `I have ${tools.map(({ name }) => name).join(' and ')}.`;
  computer.claude.respond(scripts({ Goal: [delegating('Job', 'worker')], Job: [toolsOf] }));
  await send(page, 'Goal');
  await page.getByRole('link', { name: "Open the sub-agent's conversation" }).click();
  await expect(page.getByText('I have read_file and more_tools.')).toBeVisible();
});
