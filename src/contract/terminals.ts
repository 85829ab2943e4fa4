import { z } from 'zod';
import { returns } from './returns.ts';

export interface TerminalInfo {
  id: number;
  command: string;
  /** It is paused while other work changes its folder, or until a question about saving that folder is answered. */
  state: 'running' | 'paused' | 'ended';
  /** "exit 1", or why Yabby ended it. */
  ending: string | null;
  sandboxed: boolean;
  hosts: string[];
  /** Its server can be opened at this port of localhost. */
  port: number | null;
  /** The model's input is refused meanwhile. */
  takenOver: boolean;
  /** Files that run by themselves, which were taken back while nobody could be asked. */
  takenBack: string[];
}

/** Output is numbered, so that a client can join `terminals.get` with the events that follow it. */
export interface TerminalOutput {
  id: number;
  data: string;
  piece: number;
}

export const TERMINAL_SIZE = { cols: [20, 400], rows: [4, 200], historyLines: 2000 } as const;

const between = ([least, most]: readonly [number, number]) => z.int().min(least).max(most);
const id = z.int().min(1);

export const terminalMethods = {
  'terminals.list': returns<TerminalInfo[]>()({ sessionKey: z.string().min(1).max(200) }),
  /** What draws the screen and its history as they are now. */
  'terminals.get': returns<TerminalOutput & { cols: number; rows: number }>()({ id }),
  'terminals.type': returns()({ id, data: z.string().max(100_000) }),
  'terminals.resize': returns()({ id, cols: between(TERMINAL_SIZE.cols), rows: between(TERMINAL_SIZE.rows) }),
  'terminals.takeOver': returns()({ id, takenOver: z.boolean() }),
  /** Puts back the files in `takenBack`. */
  'terminals.keep': returns()({ id }),
  'terminals.stop': returns()({ id }),
  /** Stops it if need be, and drops its screen. */
  'terminals.close': returns()({ id }),
};
