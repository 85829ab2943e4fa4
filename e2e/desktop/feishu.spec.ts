import { pairFeishu } from '../../test/feishu-scene.ts';
import { startFeishu } from '../../test/feishu-server.ts';
import { calls, expect, test } from './app.ts';

// The SDK is bundled, and Electron's Node is older than the one that the other tests run on.
test('the app answers on Feishu, takes an approval from there, and sends a file', async ({ computer, t }) => {
  const [app, feishu] = await Promise.all([computer.open(), startFeishu(t)]);
  await pairFeishu(app, feishu);
  computer.claude.reply(
    calls('set_up', { action: 'settings', values: { theme: 'dark' } }),
    calls('write_file', { path: 'note.txt', content: 'Hello' }),
    calls('send_message', { files: ['note.txt'] }),
    'All done.',
  );
  await feishu.say('Go dark, and send me a note');
  await feishu.press(await feishu.next(/Approval needed/), 'Allow once');
  expect(`${(await feishu.next(/^note\.txt$/)).file.bytes}`).toBe('Hello');
  await feishu.next(/^All done\.$/);
  expect((await app.call('settings.get')).theme).toBe('dark');
  await app.quit();
});
