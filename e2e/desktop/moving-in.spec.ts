import path from 'node:path';
import { filesHolding } from '../../test/memory.ts';
import { KEYS, writeOpenClaw } from '../../test/old-homes.ts';
import { expect, test } from './app.ts';

test('an import puts its keys in the keychain, and its checklist can be looked at', async ({ computer }) => {
  const root = path.join(computer.env.HOME, '.openclaw');
  writeOpenClaw(root).close();
  const app = await computer.launch();
  const { moves } = await app.call('import.run', { path: root });
  expect(moves.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  const [{ keys }] = await app.call('mcp.list');
  expect(keys).toContainEqual(expect.objectContaining({ name: 'NOTES_API_KEY', source: 'keychain' }));
  expect(filesHolding(computer.env.YABBY_HOME, KEYS.server)).toEqual([]);

  await app.call('schedules.run', { id: 'heartbeat' });
  await expect.poll(() => computer.claude.rawRequests.join()).toMatch(/Pinch.*Is the disk full/);
  await app.quit();
});
