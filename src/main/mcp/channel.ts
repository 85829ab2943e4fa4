import type { Transport } from '@modelcontextprotocol/client';

/** The way to one running server, local or remote. */
export interface Channel {
  transport: Transport;
  /** The server has answered its first request. */
  started?(): void;
  /** What the sandbox has blocked since the last time, going also by what the server printed. */
  notes?(printed: string): string[];
  /** Stops it where it stands. What is returned lets it go on, and tells whether it stayed still. */
  pause?(): Promise<() => Promise<{ stayedStill: boolean }>>;
  /** Lets the server end by itself, for a moment. */
  leave?(): Promise<unknown>;
  /** Resolves once nothing of it is left. */
  end(): Promise<unknown>;
}
