import { SERVICE_KEY, startService } from '../../test/openai-server.ts';
import { expect, needsChromium, test } from './yabby.ts';

needsChromium();

const services = [];
const serve = async (name) => services[services.push(await startService(null, name)) - 1];
test.afterEach(() => {
  for (const service of services.splice(0)) service.close();
});

const pick = (page, name) => page.getByRole('menuitemradio', { name }).click();

test('a new user adds DeepSeek during set-up, talks to it, and removes it', async ({ page, startYabby }) => {
  const yabby = await startYabby({ settings: { secretStore: 'file' }, env: { ANTHROPIC_API_KEY: undefined } });
  const deepseek = await serve('deepseek');
  await yabby.button('Add a provider').click();
  await page.getByRole('menuitem', { name: 'DeepSeek' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Address').fill(deepseek.url);
  await dialog.getByLabel('API key').fill('mistyped-key');
  await yabby.button('Test and add').click();
  await expect(dialog.getByRole('alert')).toContainText('wants a valid API key');
  await yabby.picture('provider-dialog');
  await dialog.getByLabel('API key').fill(SERVICE_KEY);
  await yabby.button('Test and add').click();
  await expect(yabby.button(`Model: ${deepseek.model}`)).toBeVisible();
  await yabby.picture('setup-provider');
  await page.getByRole('link', { name: 'Safety' }).click();
  await expect(page.getByText('Your messages go to deepseek')).toBeVisible();
  await expect(page.getByText('stops at 1,000,000 tokens a day')).toBeVisible();
  await yabby.button('Skip set-up').click();

  deepseek.reply({ thinking: 'A greeting', text: 'Hello to you' });
  await yabby.send('Hello');
  await expect(yabby.transcript).toContainText('Hello to you');

  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Models' }).click();
  const card = page.getByRole('region', { name: 'deepseek' });
  await card.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByLabel('Window').fill('64000');
  await yabby.button('Save').click();
  await card.getByRole('button', { name: 'Test' }).click();
  await expect(card.getByRole('status')).toHaveText('It answered, and offers 1 model.');
  expect((await yabby.call('models.list')).models[0].window).toBe(64_000);
  await yabby.picture('settings-providers');
  deepseek.close();
  await card.getByRole('button', { name: 'Test' }).click();
  await expect(card.getByRole('status')).toContainText('is not running at');
  await card.getByRole('button', { name: 'Remove' }).click();
  await expect(card).toHaveCount(0);
});

test('an agent gets fallbacks in order, becomes local only, and starts a conversation', async ({
  page,
  startYabby,
}) => {
  const yabby = await startYabby();
  const [vllm, studio] = [await serve('vllm'), await serve('lmstudio')];
  await yabby.call('providers.save', { ...vllm.settings, local: true });
  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Models' }).click();
  await yabby.button('Add a provider').click();
  await page.getByRole('menuitem', { name: 'LM Studio' }).click();
  await page.getByRole('dialog').getByLabel('Address').fill(studio.url);
  await page.getByRole('checkbox', { name: /my own hardware/ }).check();
  await yabby.picture('provider-dialog-local');
  await yabby.button('Test and add').click();

  await page.getByRole('radio', { name: 'Agents' }).click();
  await page.getByLabel('Name of a new agent').fill('Client files');
  await yabby.button('Add an agent').click();
  const agent = page.getByRole('region', { name: 'Client files' });
  await agent.getByRole('button', { name: 'The default model', exact: true }).click();
  await pick(page, vllm.model);
  for (const [at, name] of [/Sonnet 5\.6/, studio.model].entries()) {
    await agent.getByRole('button', { name: 'Add a fallback' }).click();
    await pick(page, name);
    await expect(agent.getByRole('listitem')).toHaveCount(at + 1);
  }
  await yabby.button(`Try ${studio.model} earlier`).click();
  await expect(agent.getByRole('listitem')).toContainText([studio.model, 'sonnet']);
  const localOnly = agent.getByRole('switch', { name: 'Local only' });
  await localOnly.click();
  await expect(agent.getByRole('alert')).toContainText('counts as a cloud model');
  await agent.getByLabel('Name', { exact: true }).scrollIntoViewIfNeeded();
  await expect(agent.getByRole('alert')).toBeInViewport();
  await yabby.picture('settings-agents');
  await agent.getByRole('button', { name: /Remove claude/ }).click();
  await expect(agent.getByRole('listitem')).toHaveCount(1);
  await localOnly.click();
  await expect(localOnly).toBeChecked();

  await page
    .getByRole('link', { name: /New conversation/ })
    .or(page.getByRole('button', { name: /New conversation/ }))
    .click();
  await yabby.button('Agent: Assistant').click();
  await pick(page, /Client files/);
  await yabby.button(`Model: ${vllm.model}`).click();
  await expect(page.getByRole('menuitemradio')).toContainText([vllm.model, studio.model]);
  await expect(page.getByRole('menuitemradio')).toHaveCount(2);
  await page.keyboard.press('Escape');
  vllm.close();
  await yabby.send('Something private');
  await expect(yabby.transcript).toContainText(`Switched from ${vllm.model} to ${studio.model}`);
  await expect(yabby.transcript).toContainText('Hello from the service');
  await expect(page.getByTitle(/agent, which is local only/)).toHaveText('Client files');
  await yabby.picture('chat-agent');
  expect(yabby.claude.requests).toEqual([]);
});

test('no download is offered while Ollama is not running', async ({ page, startYabby }) => {
  await startYabby({ settings: {}, env: { ANTHROPIC_API_KEY: undefined } });
  const card = page.getByRole('region', { name: 'Ollama' });
  await expect(card.getByRole('link', { name: 'Get Ollama' })).toBeVisible();
  await expect(card).toContainText('ollama serve');
  await expect(card.getByRole('button', { name: 'Download' })).toBeHidden();
});
