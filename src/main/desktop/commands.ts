import type { Events } from '../../contract/events.ts';

/** What the menus and the tray can ask of the app. */
export interface Commands {
  showMain(destination?: Events['navigate']): void;
  showQuick(): void;
  stopEverything(): void;
}
