import { needsSandbox } from '../../test/programs.ts';
import { writeFiles } from '../../test/temporary.ts';
import { dropTool } from '../../test/users-tools.ts';
import { expect, needsChromium, skipWithout, test, using } from './yabby.ts';

needsChromium();
skipWithout(needsSandbox());

test('a tool is dropped in, reviewed, given its key, used, and stops when it changes', async ({ page, startYabby }) => {
  const yabby = await startYabby({ settings: { setupDone: true, secretStore: 'file' } });
  const { dataFolder } = await yabby.call('status.get');
  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Tools' }).click();
  await expect(page.getByRole('region', { name: 'Always offered' })).toContainText('read_file');

  dropTool(dataFolder, 'typo', '', { host: 'api.example.com' });
  const folder = dropTool(dataFolder, 'forecast', `echo Sunny >"$to"; echo '{"text": "", "summary": "Sunny"}'`, {
    description: 'Write the weather forecast for a city to a file.',
    paths: { write: ['to'] },
    hosts: ['api.example.com'],
    secrets: ['API_KEY'],
  });
  const card = page.getByRole('region', { name: 'forecast' });
  await expect(page.getByRole('region', { name: 'typo' })).toContainText('line 9: "host" is not known');
  await card.getByRole('button', { name: 'Review' }).click();
  await expect(page.getByRole('dialog')).toContainText('Send its arguments to api.example.com');
  await yabby.picture('tool-review');
  await yabby.button('Accept').click();
  await expect(card).toContainText('Needs a key');
  await yabby.picture('tools');
  await card.getByLabel('API_KEY').fill('a-key-for-tests');
  await yabby.button('Save').click();
  await expect(card).toContainText('Ready');

  const call = using('more_tools', { name: 'forecast', arguments: { to: 'weather.txt' } });
  yabby.claude.reply(using('more_tools', { find: 'weather' }), call, 'It will be sunny.');
  await yabby.button('New conversation').click();
  await yabby.send('What will the weather be?');
  await expect(yabby.transcript).toContainText('It will be sunny.');
  await expect(yabby.button('Undo')).toBeVisible();
  await yabby.picture('tool-used');

  writeFiles(folder, { 'main.sh': 'echo 1' });
  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Tools' }).click();
  await expect(card).toContainText('Changed');
});
