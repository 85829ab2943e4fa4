// The least that an Electron app can be: one window with a text box. --with-prompt adds a window for the hotkey.
const path = require('node:path');
const { app, BrowserWindow, globalShortcut, Menu } = require('electron');

app.setPath('userData', process.env.YABBY_HOME);
Menu.setApplicationMenu(null);
// Chromium would fetch a dictionary from Google.
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));

function open(options, hash) {
  const window = new BrowserWindow({ ...options, webPreferences: { spellcheck: false } });
  window.loadFile(path.join(__dirname, 'page.html'), { hash });
  return window;
}

app.whenReady().then(() => {
  open({ width: 1200, height: 780 });
  if (!process.argv.includes('--with-prompt')) return;
  const quick = open({ width: 680, height: 96, show: false, frame: false, alwaysOnTop: true }, '/quick');
  globalShortcut.register('Control+Shift+Space', () => (quick.isVisible() ? quick.hide() : quick.show()));
});
