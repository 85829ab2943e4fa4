import { plural } from '../../../contract/plural.ts';
import { type Input, SECONDS } from './input.ts';
import type { OpenTerminal } from './open-terminal.ts';
import type { Screen } from './screen.ts';

/** Output that has paused for this long is taken for a program's whole answer. */
const QUIET_MS = 400;
/** A program takes longer over its first word. */
const STARTING_MS = 2000;

/** Waits as the call asks, or until the terminal ends. Call it as soon as any text is typed. Returns notes for the model. */
export async function waitFor(terminal: OpenTerminal, asked: Input, signal: AbortSignal): Promise<string[]> {
  const { action, until, seconds } = asked;
  const { screen } = terminal;
  const orQuiet = action !== 'wait' && !until && !seconds;
  const limit = seconds ?? (orQuiet ? SECONDS.answer : SECONDS.wait);
  const hasCome = until ? watchFor(until, screen, action === 'send' ? (asked.text ?? '') : null) : () => false;
  signal.throwIfAborted();
  if (!terminal.alive || hasCome('')) return [];

  const timedOut = await new Promise<boolean>((resolve) => {
    const finish = (late = false) => {
      clearTimeout(deadline);
      clearTimeout(quiet);
      screen.off('drawn', onDrawn);
      signal.removeEventListener('abort', onStop);
      resolve(late);
    };
    const onStop = () => finish();
    const onDrawn = (frame = '') => {
      clearTimeout(quiet);
      if (!terminal.alive || hasCome(frame)) finish();
      else if (orQuiet) quiet = setTimeout(finish, QUIET_MS);
    };
    const deadline = setTimeout(finish, limit * 1000, true);
    let quiet = orQuiet ? setTimeout(finish, action === 'start' ? STARTING_MS : QUIET_MS) : undefined;
    screen.on('drawn', onDrawn);
    signal.addEventListener('abort', onStop);
  });
  signal.throwIfAborted();
  return timedOut && until ? [`The text did not come in ${plural(limit, 'second')}.`] : [];
}

/** The answer to `typed` is neither the prompt that was there before, nor the echo of the typing itself. */
function watchFor(until: string, screen: Screen, typed: string | null): (frame: string) => boolean {
  const timesIn = (text: string) => text.split(until).length - 1;
  const before = typed === null ? '' : screen.text('unread');
  const echoes = screen.isFullScreen ? 0 : timesIn(typed ?? '');
  let printed = 0;
  return (frame) => {
    printed += timesIn(frame);
    const text = screen.text('unread');
    if (text.startsWith(before) && !screen.hasLostUnread) return timesIn(text.slice(before.length)) > echoes;
    // The screen was redrawn or has scrolled, perhaps past the text within one frame.
    return printed > echoes || timesIn(text) > timesIn(before) + echoes;
  };
}
