import { globalShortcut } from 'electron';
import type { Core } from '../api/core.ts';
import type { Environment } from '../system/paths.ts';

const OTHER_WAYS = 'The quick prompt also opens from the tray, or from a system shortcut that runs `yabby --quick`.';
const LEAVES_TYPING_ALONE = /(control|ctrl|command|cmd|alt|option|super|meta)\s*\+|\bF\d+$/i;
const EDITS_TEXT = /^(control|ctrl|command|cmd)\w*\+[acvxz]$/i;

/** Returns a function that moves the global hotkey to another accelerator and reports how that went. */
export function hotkeyFor(core: Core, env: Environment, onPress: () => void) {
  let held: string | null = null;

  function register(accelerator: string): string | null {
    if (!LEAVES_TYPING_ALONE.test(accelerator)) {
      return `${accelerator} alone would be taken from every other program. Add Control, Alt or Command to it.`;
    }
    if (EDITS_TEXT.test(accelerator))
      return `${accelerator} edits text in every other program. Add Shift or Alt to it.`;
    try {
      // Electron settles no promises after this callback, so whatever awaited in it would wait for some other event.
      if (globalShortcut.register(accelerator, () => setImmediate(onPress))) held = accelerator;
    } catch {
      return `"${accelerator}" is not a key combination. Choose one such as Control+Shift+Space.`;
    }
    // There a registration can succeed and the key still never arrive.
    if (env.XDG_SESSION_TYPE === 'wayland') return `On Wayland, ${accelerator} works only if your desktop allows it.`;
    return held ? null : `${accelerator} is taken by another program. Choose another hotkey.`;
  }

  return (accelerator: string) => {
    if (accelerator === held) return;
    globalShortcut.unregisterAll();
    held = null;
    const problem = register(accelerator);
    core.reportHost({ hotkey: { accelerator, problem: problem && `${problem} ${OTHER_WAYS}` } });
  };
}
