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

/** In the page. Resolves after a frame that shows a typed character, and nothing that still waits for the core. */
async function showsTyping() {
  do await new Promise(requestAnimationFrame);
  while (!document.activeElement.value || document.querySelector('.pending'));
  await new Promise((resolve) => setTimeout(resolve));
}

electron.app.once('browser-window-created', (_event, window) => {
  const page = window.webContents;
  const inFront = new Promise((resolve) => window.once('focus', resolve));
  page.once('dom-ready', async () => {
    await page.mainFrame.executeJavaScript(`(${focused})()`);
    await inFront;
    page.sendInputEvent({ type: 'char', keyCode: 'x' });
    await page.mainFrame.executeJavaScript(`(${showsTyping})()`);
    process.send({ result: performance.timeOrigin + performance.now() });
  });
});
