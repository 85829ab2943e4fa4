import { app, shell, type WebContents } from 'electron';
import { externalLink } from './addresses.ts';

/** How long a click or a key press counts as the cause of a link's opening. */
const GESTURE_MS = 2000;
const GESTURES = new Set(['mouseUp', 'rawKeyDown', 'keyDown', 'gestureTap']);

/** The page stays where it is and opens no window. A link that the user clicks goes to their browser. */
export function guardPage(page: WebContents) {
  let gestureAt = Number.NEGATIVE_INFINITY;
  page.on('input-event', (_event, { type }) => {
    if (GESTURES.has(type)) gestureAt = performance.now();
  });

  const follow = (link: string) => {
    const address = externalLink(link);
    // A screen reader follows a link with no input event.
    const byUser = performance.now() - gestureAt < GESTURE_MS || app.accessibilitySupportEnabled;
    gestureAt = Number.NEGATIVE_INFINITY;
    if (address && byUser) void shell.openExternal(address);
  };

  page.setWindowOpenHandler(({ url }) => {
    follow(url);
    return { action: 'deny' };
  });
  page.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url === page.getURL();
    if (isReload) return;
    event.preventDefault();
    if (event.isMainFrame) follow(event.url);
  });
  // WebRTC obeys neither the content policy nor the request filter.
  page.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
}
