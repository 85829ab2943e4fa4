import { expect, needsChromium, test } from './yabby.ts';

needsChromium();

const cardIn = (page, column, name) => page.getByRole('region', { name: column }).getByRole('link', { name });

test('tasks are added, dragged and moved by keyboard on the board', async ({ page, startYabby }) => {
  const yabby = await startYabby();
  await yabby.open('Tasks');
  await expect(page.getByText('No tasks yet')).toBeVisible();
  await yabby.picture('board-empty');
  await yabby.button('Task').click();
  await page.getByLabel('What is to be done?').fill('Write the <b>tag</b> page');
  await page.getByLabel('Waits for').fill('#999');
  await yabby.button('Assigned to: Worker').click();
  await page.getByRole('menuitemradio', { name: 'An outside worker' }).click();
  await yabby.button('Add task').click();
  await expect(page.getByRole('alert')).toContainText('999');
  await yabby.picture('board-new');
  await page.getByLabel('Waits for').clear();
  await yabby.button('Add task').click();
  await expect(cardIn(page, 'Pending', 'Write the <b>tag</b> page')).toBeVisible();
  const second = await yabby.call('tasks.add', { title: 'Test the tag page' });

  await cardIn(page, 'Pending', 'Write the').dragTo(page.getByRole('region', { name: 'In review' }));
  await cardIn(page, 'Pending', 'Write the').dragTo(page.getByRole('region', { name: 'Completed' }));
  await expect(cardIn(page, 'Completed', 'Write the')).toBeVisible();

  await cardIn(page, 'Pending', 'Test the').focus();
  await page.keyboard.press('0');
  await expect(cardIn(page, 'Pending', 'Test the')).toContainText('P0');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Shift+ArrowRight');
  await expect(cardIn(page, 'Failed', 'Write the')).toBeFocused();

  yabby.claude.reply({ text: 'On it', hang: true });
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Shift+ArrowRight');
  await expect(cardIn(page, 'Processing', 'Test the')).toContainText('Worker');
  await yabby.picture('board');

  await yabby.open('Dashboard');
  await expect(page.getByRole('region', { name: 'Agents' })).toContainText(/Worker.*Working/);
  await yabby.picture('dashboard-team');
  await page.getByRole('region', { name: 'Running' }).getByRole('link', { name: 'Test the tag page' }).click();
  await expect(page.getByText('On it', { exact: true })).toBeVisible();
  await expect(page.getByText('No conversations yet')).toBeVisible();
  await yabby.open('Dashboard');
  await yabby.button('Stop everything').click();
  await expect(page.getByRole('region', { name: 'Running' })).toContainText('Nothing is running');
  await expect.poll(() => yabby.claude.active).toBe(0);
  expect(await yabby.call('tasks.get', { id: second.id })).toMatchObject({
    state: 'processing',
    runs: [{ state: 'stopped' }],
  });
  await page.getByRole('region', { name: 'Done' }).getByRole('button', { name: 'Logs of this run' }).click();
  await expect(page.getByRole('log')).toContainText('A run ended: stopped');
  yabby.claude.reply({ text: 'On it again', hang: true });
  await yabby.button('Resume').first().click();
  await expect
    .poll(() => yabby.call('tasks.get', { id: second.id }))
    .toMatchObject({ runs: [{ state: 'stopped' }, { state: 'running' }] });
});

test("an outside worker's question and result are answered from the task", async ({ page, startYabby }) => {
  const yabby = await startYabby();
  const { id } = await yabby.call('tasks.add', { title: 'Port the importer', details: 'Keep **all** fields.' });
  await yabby.open('Tasks');
  await yabby.button('Workers').click();
  await page.getByLabel("Worker's name").fill('builder');
  await yabby.button('Make a token').click();
  await expect(page.getByText('This token is shown only once.')).toBeVisible();
  await yabby.picture('board-workers');
  await page.keyboard.press('Escape');

  await yabby.call('settings.update', { dailyCap: 0 });
  const worker = 'builder';
  await yabby.call('tasks.claim', { worker });
  await yabby.call('tasks.message', { id, worker, content: 'Which database?' });
  await cardIn(page, 'Processing', 'Port the importer').click();
  await page.getByLabel('Answer the question').fill('SQLite');
  await yabby.button('Send').click();
  await expect
    .poll(async () => (await yabby.call('tasks.file', { id })).messages.map((each) => each.content))
    .toContain('SQLite');

  await yabby.call('tasks.complete', { id, worker, summary: 'Ported.', deliverables: [yabby.path('gone.txt')] });
  await expect(page.getByRole('region', { name: 'What Yabby saw' })).toContainText(/gone\.txt\s*missing/);
  await yabby.picture('board-task');
  await yabby.button('Send back').click();
  await page.getByLabel('What should change?').fill('The file is missing.');
  await page
    .getByRole('dialog', { name: /^Send back/ })
    .getByRole('button', { name: 'Send back' })
    .click();
  await expect(yabby.button('State: Pending')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText('The file is missing.');
});

test('a long column loads the cards that are scrolled to', async ({ page, startYabby }) => {
  const yabby = await startYabby();
  const files = Array.from({ length: 500 }, (_, at) => ({
    name: `pending/${1000 + at}.json`,
    content: { task_id: `${1000 + at}`, task: `Chore ${at}.`, created_at: new Date(at * 1000).toISOString() },
  }));
  await yabby.call('tasks.import', { files });
  await yabby.open('Tasks');
  await cardIn(page, 'Pending', 'Chore 0.').hover();
  await page.mouse.wheel(0, 100_000);
  await expect(cardIn(page, 'Pending', 'Chore 499.')).toBeVisible();
  expect(await page.locator('.task-card').count()).toBeLessThan(30);
  await page.getByLabel('Find tasks').fill('Chore 250.');
  await expect(page.locator('.task-card')).toHaveText([/Chore 250\./]);
});
