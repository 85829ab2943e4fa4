import { create } from 'zustand';
import type { EventFrame } from '../../contract/events.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Status } from '../../contract/status.ts';
import { reduce } from './reduce.ts';
import { type Action, INITIAL, type State } from './state.ts';

/** A hidden window gets no animation frames. */
const HIDDEN_FLUSH_MS = 200;

export const useStore = create<State>(() => INITIAL);

export const useIsLoaded = () => useStore((state) => state.settings !== null && state.status !== null);

// Only for what is drawn once `useIsLoaded` says so, which is all but the sidebar and the composer's box.
export const useSettings = () => useStore((state) => state.settings as Settings);
export const useStatus = () => useStore((state) => state.status as Status);

export const dispatch = (action: Action) => useStore.setState((state) => reduce(state, action), true);

let frames: EventFrame[] = [];
let snapshotsOnTheirWay = 0;
let cancelFlush: (() => void) | null = null;

function flush() {
  cancelFlush?.();
  cancelFlush = null;
  if (snapshotsOnTheirWay > 0) return;
  const due = frames;
  frames = [];
  useStore.setState((state) => due.reduce(reduce, state), true);
}

/** However fast events come, the page is drawn once a frame. */
export function enqueue(frame: EventFrame) {
  frames.push(frame);
  if (cancelFlush) return;
  const paint = requestAnimationFrame(flush);
  const timer = setTimeout(flush, HIDDEN_FLUSH_MS);
  cancelFlush = () => {
    cancelAnimationFrame(paint);
    clearTimeout(timer);
  };
}

export function reconnected() {
  flush();
  frames = [];
  dispatch({ type: 'connection', connection: 'open' });
}

/** Events wait while a snapshot loads and are applied on top of it, so that none falls between the two. */
export async function loadSnapshot(load: () => Promise<Action | null>) {
  snapshotsOnTheirWay++;
  try {
    const action = await load();
    if (action) dispatch(action);
  } finally {
    snapshotsOnTheirWay--;
    flush();
  }
}
