import path from 'node:path';
import { cleanEnvironment } from '../../test/environment.ts';

export const ROOT = path.join(import.meta.dirname, '..', '..');
// Only .ci/with-electron sets this, so the tests never take over a developer's own keyboard, tray or keychain.
export const ELECTRON = process.env.DISPLAY && process.env.ELECTRON_EXEC_PATH;
const SESSION = [
  'DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
  'ELECTRON_DISABLE_SANDBOX',
  'ELECTRON_OVERRIDE_DIST_PATH',
];

export const desktopEnvironment = (claude) =>
  cleanEnvironment({
    ...Object.fromEntries(SESSION.map((name) => [name, process.env[name]])),
    ANTHROPIC_BASE_URL: claude.url,
    // GTK's dialogs would otherwise save their state among the developer's settings.
    GSETTINGS_BACKEND: 'memory',
  });
