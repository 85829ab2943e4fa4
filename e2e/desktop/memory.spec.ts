import { filesHolding } from '../../test/memory.ts';
import { expect, send, test } from './app.ts';

// Electron's Node is older than the one that the other tests run on.
test('the app recalls, exports, imports and forgets a memory', async ({ computer }) => {
  const { page, call } = await computer.open();
  const { id } = await call('memory.add', { text: 'The boat is moored at Wrzesnia', layer: 'journal' });
  computer.claude.reply('At its mooring.');
  await send(page, 'Where is my boat?');
  await expect(page.getByText('At its mooring.')).toBeVisible();
  expect(computer.claude.rawRequests.at(-1)).toContain('Wrzesnia');

  await call('memory.exportFiles', { path: computer.folder });
  expect(await call('memory.importFiles', { path: computer.folder })).toMatchObject({ unchanged: 1 });
  await call('memory.forget', { ids: [id] });
  expect(filesHolding(computer.env.YABBY_HOME, 'Wrzesnia')).toEqual([]);
});
