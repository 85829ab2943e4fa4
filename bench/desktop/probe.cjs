// Loaded with `electron -r` into both apps alike, so that neither needs a debugger. It runs what the benchmark sends.
const electron = require('electron');

process.on('message', async ({ source, values }) => {
  try {
    process.send({ result: await new Function(`return ${source}`)()(electron, ...values) });
  } catch (error) {
    process.send({ error: error.stack ?? String(error) });
  }
});

/** In the page. Resolves once the text box has the focus, in a window that has it too. */
function focused() {
  return new Promise((resolve) => {
    const look = () => document.hasFocus() && document.activeElement.matches('textarea') && resolve();
    addEventListener('focus', look, true);
    look();
  });
}

/** In the page. Resolves after the frame that shows a typed character. */
async function showsTyping() {
  do await new Promise(requestAnimationFrame);
  while (!document.activeElement.value);
  await new Promise((resolve) => setTimeout(resolve));
}

electron.app.once('browser-window-created', (_event, { webContents: page }) => {
  page.once('dom-ready', async () => {
    await page.mainFrame.executeJavaScript(`(${focused})()`);
    page.sendInputEvent({ type: 'char', keyCode: 'x' });
    await page.mainFrame.executeJavaScript(`(${showsTyping})()`);
    process.send({ result: performance.timeOrigin + performance.now() });
  });
});
