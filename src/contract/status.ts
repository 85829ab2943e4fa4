import type { Usage } from './conversation.ts';
import type { Price, SecretName } from './settings.ts';

export type SandboxState =
  | { state: 'working' }
  /** `commands` are for the user to run in a terminal. */
  | { state: 'unavailable'; reason: string; fix: string; commands: string[] };

export type SecretSource = 'environment' | 'systemd' | 'keychain' | 'file';

/** Such a key is given to Yabby from outside, and cannot be changed in it. */
export const isProvided = (source?: SecretSource | null) => source === 'environment' || source === 'systemd';

/** A key that a tool, a skill or a server asks for. */
export interface KeyState {
  name: string;
  variable: string;
  source: SecretSource | null;
}

export interface SecretsState {
  keychain: { available: true } | { available: false; reason: string };
  sources: Record<SecretName, SecretSource | null>;
}

/** What only the hosting process knows. */
export interface HostState {
  hotkey: { accelerator: string; problem: string | null } | null;
  gateway: { url: string | null; problem: string | null } | null;
}

export interface Status extends HostState {
  version: string;
  host: 'desktop' | 'server' | 'command';
  platform: string;
  dataFolder: string;
  homeFolder: string;
  /** What a new conversation would use. */
  model: string | null;
  workingFolder: string | null;
}

export interface Check {
  name: string;
  state: 'ok' | 'warning' | 'failed';
  detail: string;
  fix?: string;
}

export interface Model {
  /** `claude/ID`, `ollama/NAME`, or `PROVIDER/NAME` for a provider that the user added. */
  id: string;
  label: string;
  local: boolean;
  /** The window that Yabby uses, in tokens. */
  window: number;
  tools: boolean;
  images: boolean;
  thinking: boolean;
  price: Price | null;
}

export interface ModelList {
  models: Model[];
  /** A provider with a problem may still offer models. */
  providers: { id: string; ready: boolean; problem: string | null }[];
  /** Whether Ollama's server answered, even with no models. */
  ollamaAnswers: boolean;
  /** Ollama's address, when it answers from another machine. */
  distantOllama: string | null;
}

export interface PullProgress {
  name: string;
  state: 'pulling' | 'done' | 'failed' | 'cancelled';
  status: string;
  completedBytes: number;
  totalBytes: number;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

export interface LogLine {
  time: number;
  level: LogLevel;
  /** The part of Yabby that wrote it. `network` lists what left the machine. */
  area: string;
  message: string;
  fields: Record<string, unknown>;
}

export interface Spending {
  today: Usage & { cap: number; unpricedTokens: number; tokenCap: number };
  /** Oldest first, with a row for every day of the period. */
  days: (Usage & { day: string })[];
  sessions: (Usage & { sessionKey: string | null; title: string })[];
  agents: (Usage & { agent: string })[];
  models: (Usage & { model: string })[];
}

export interface Backup {
  path: string;
  bytes: number;
  at: number;
}
