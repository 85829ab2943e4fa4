import type { CallContext } from './tool.ts';

/** What a tool may use and spend on behalf of the agent that called it. */
export interface AgentAccount {
  name: string;
  localOnly: boolean;
  /** One question to the agent's own model, with no history and no tools. Null if it, or its answer, was too long. */
  ask(system: string, text: string, signal: AbortSignal): Promise<string | null>;
  /** Counts a cost toward today's cap before it is incurred, or throws. What is returned corrects the sum. */
  charge(service: string, dollars: number): (billed: number) => void;
}

export type AccountFor = (context: CallContext) => AgentAccount;
