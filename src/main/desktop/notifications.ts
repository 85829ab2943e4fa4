import { app, BrowserWindow, Notification } from 'electron';
import type { Run, RunState } from '../../contract/conversation.ts';
import { resource } from '../system/paths.ts';
import type { Activity } from './activity.ts';

const LONG_RUN_MS = 10_000;
/** When the focus passes between Yabby's two windows, neither has it for a moment. */
const FOCUS_SETTLES_MS = 300;

// Linux reads a notification's body as markup, so text from a model or a file goes only in the title.
const WAITING = 'Yabby needs your approval.';
const ENDINGS: Partial<Record<RunState, string>> = {
  completed: 'Yabby has finished.',
  incomplete: 'Yabby stopped before it had finished.',
  failed: 'Yabby could not finish.',
};

/** Tells a user who is elsewhere about a waiting approval, or the end of a long run. One notice per conversation. */
export function notifyWhenAway(activity: Activity, open: (sessionKey: string) => void) {
  const shown = new Map<string, { notification: Notification; approvalId?: string }>();
  const isAway = () => !BrowserWindow.getFocusedWindow();

  function withdraw(sessionKey: string) {
    shown.get(sessionKey)?.notification.close();
    shown.delete(sessionKey);
  }

  function notify(sessionKey: string, title: string, body: string, approvalId?: string) {
    withdraw(sessionKey);
    const notification = new Notification({ title, body, icon: resource('icons', 'app.png') });
    notification.on('click', () => open(sessionKey));
    notification.show();
    shown.set(sessionKey, { notification, approvalId });
  }

  function announceApprovals() {
    if (!isAway()) return;
    for (const { id, sessionKey, title } of activity.approvals) {
      if (!shown.get(sessionKey)?.approvalId) notify(sessionKey, title, WAITING, id);
    }
  }

  function announceEnd({ sessionKey, title, state, startedAt, endedAt }: Run) {
    const ending = ENDINGS[state];
    const needsTelling = state !== 'completed' || (endedAt ?? startedAt) - startedAt >= LONG_RUN_MS;
    if (ending && needsTelling && isAway()) notify(sessionKey, title, ending);
  }

  const settling = setTimeout(announceApprovals, FOCUS_SETTLES_MS);
  app.on('browser-window-blur', () => settling.refresh());
  activity.onChange((ended) => {
    const pending = new Set(activity.approvals.map(({ id }) => id));
    for (const [sessionKey, { approvalId }] of shown) {
      if (approvalId && !pending.has(approvalId)) withdraw(sessionKey);
    }
    if (ended) announceEnd(ended);
    settling.refresh();
  });

  /** A notice that outlived the app would do nothing when clicked. */
  return () => {
    clearTimeout(settling);
    for (const sessionKey of shown.keys()) withdraw(sessionKey);
  };
}
