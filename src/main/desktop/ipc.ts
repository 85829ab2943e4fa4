import { ipcMain } from 'electron';
import type { Outcome } from '../../contract/bridge.ts';
import { isOwnPage } from './addresses.ts';
import { CHANNELS } from './channels.ts';
import type { PageWindow } from './page-window.ts';

type Handler = (sender: PageWindow, ...values: unknown[]) => unknown;

const REFUSED: Outcome = { error: "Only Yabby's own windows may use the bridge.", code: 'unauthorized' };

/** Answers the preload, and only from the top frame of one of `windows` while it shows Yabby's page. */
export function serveWindows(
  windows: () => PageWindow[],
  dispatch: (sender: PageWindow, method: string, params: unknown) => Promise<Outcome>,
) {
  const handle = (channel: string, handler: Handler) =>
    ipcMain.handle(channel, ({ senderFrame }, ...values) => {
      const sender = windows().find(({ window }) => window.webContents.mainFrame === senderFrame);
      return sender && senderFrame && isOwnPage(senderFrame.url) ? handler(sender, ...values) : REFUSED;
    });

  handle(CHANNELS.listening, (sender) => sender.markListening());
  handle(CHANNELS.request, (sender, method, params) => dispatch(sender, String(method), params));
}
