import { toProblem, YabbyError } from '../../contract/errors.ts';
import type { McpToolText } from '../../contract/mcp.ts';
import { plural } from '../../contract/plural.ts';
import { EVERYWHERE, Turns } from '../files/turns.ts';
import { plainText } from '../sandbox/output.ts';
import { identityOf } from '../sandbox/view.ts';
import { fingerprintOf } from '../system/fingerprint.ts';
import type { Files } from '../tools/shell/confinement.ts';
import { guarded } from '../tools/shell/guarded.ts';
import type { CallContext, Execution, ToolResult } from '../tools/tool.ts';
import { forgotSession } from './failures.ts';
import { checkFolders } from './local/process.ts';
import { MCP_TIMES, type Parts } from './parts.ts';
import type { ServerRecord } from './records.ts';
import { type Answered, readable, request } from './requests.ts';
import { Session } from './session.ts';

const LOG_CHARS = 50_000;
const TURN_WAIT_MS = 5000;
const NO_FILES: Files = { writable: [], locked: [], held: [] };

export interface Call {
  /** As it was when the call was allowed. */
  server: ServerRecord;
  tool: McpToolText;
  input: Record<string, unknown>;
  sandboxed: boolean;
  /** Throws if the server or the tool is no longer what was allowed. */
  check(): void;
  context: CallContext;
  execution: Execution;
}

interface Open {
  session: Session;
  /** Equal only while the same launch and mounts would do. */
  fingerprint: string;
  /** A server that can change the user's files stands still between calls, so that nothing it writes goes unseen. */
  paused?: { by: Call; goOn(): Promise<{ stayedStill: boolean }> };
}

/** One server's life: started at first use, given one call at a time, and ended when idle. */
export class Link {
  readonly #name: string;
  readonly #with: Parts;
  readonly #turns = new Turns();
  #ending = new AbortController();
  #open?: Open;
  #idle?: NodeJS.Timeout;
  #log = '';
  #inspections = 0;

  constructor(name: string, parts: Parts) {
    this.#name = name;
    this.#with = parts;
  }

  get running(): boolean {
    return this.#open?.session.alive ?? false;
  }

  get inspecting(): boolean {
    return this.#inspections > 0;
  }

  get log(): string {
    return this.#with.redactor.redact(plainText(this.#log));
  }

  /** Starts the server afresh, with nothing writable, and stores what it offers or why it did not start. */
  inspect(sandboxed: boolean): Promise<void> {
    this.#inspections++;
    this.#with.records.announce();
    return this.#inTurn(undefined, async (signal) => {
      await this.#leave();
      const server = this.#with.records.get(this.#name);
      await this.#start(server, { sandboxed, files: NO_FILES, update: true }, signal).catch((error) => {
        if (signal.aborted || !(error instanceof YabbyError)) throw error;
      });
      if (server.access.folders.some(({ write }) => write) || !sandboxed) await this.#leave();
    }).finally(() => {
      this.#inspections--;
      this.#with.records.announce();
    });
  }

  call(call: Call): Promise<ToolResult> {
    return this.#inTurn(call.execution.signal, async (signal) => {
      call.check();
      checkFolders(call.server);
      const execution = { ...call.execution, signal };
      const { value, notes, takenBack } = await this.#guarded(call, execution, async (files) => {
        try {
          return await this.#answer(call, files, signal);
        } finally {
          const open = this.#open;
          const goOn = files.writable.length > 0 && this.running && (await open?.session.channel?.pause?.());
          if (open && goOn) open.paused = { by: call, goOn };
        }
      });
      const { text, images } = await readable(value.content);
      const blocked = this.#open?.session.notes(value.isError ? text : '') ?? [];
      return {
        text: [text, ...[...blocked, ...notes].map((note) => `[${note}]`)].filter(Boolean).join('\n'),
        images,
        summary: value.isError ? text || 'Failed' : text ? plural(text.split('\n').length, 'line') : 'Done',
        failed: value.isError || takenBack,
        source: `the MCP server ${this.#name}`,
      };
    });
  }

  /** Cuts off the call under way, if there is one. */
  end(why: string): Promise<void> {
    this.#ending.abort(new YabbyError('failed', `The MCP server ${this.#name} was ended, because ${why}.`));
    this.#ending = new AbortController();
    return this.#turns.during(EVERYWHERE, undefined, () => this.#leave());
  }

  #inTurn<Value>(stop: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const signal = AbortSignal.any([this.#ending.signal, ...(stop ? [stop] : [])]);
    return this.#turns.during(EVERYWHERE, signal, async () => {
      clearTimeout(this.#idle);
      try {
        return await work(signal);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        const rest = () => this.#turns.during(EVERYWHERE, undefined, () => this.#leave());
        if (this.running) this.#idle = setTimeout(rest, MCP_TIMES.idleMs).unref();
      }
    });
  }

  async #answer(call: Call, files: Files, signal: AbortSignal): Promise<Answered> {
    const { server, tool, input, sandboxed, context, execution } = call;
    const starting = { sandboxed, files, update: false };
    await this.#resume();
    const kept = this.running && this.#open?.fingerprint === fingerprintFor(server, starting);
    if (!kept) await this.#leave();
    const session = kept ? (this.#open as Open).session : await this.#start(server, starting, signal);
    const hadSession = kept && session.channel?.transport.sessionId !== undefined;
    let sent = false;
    try {
      await this.#list(session, signal);
      call.check();
      execution.begin();
      sent = true;
      if (!sandboxed)
        this.#with.broker.noteNotCovered(context, `What the MCP server ${this.#name} did outside its saved folders`);
      const onprogress = ({ message }: { message?: string }) => message && execution.progress(`${message}\n`);
      return await session.within(MCP_TIMES.callMs, signal, (options) =>
        request(session.client, tool, input, { ...options, onprogress }),
      );
    } catch (error) {
      if (hadSession && forgotSession(error)) return this.#answer(call, files, signal);
      const { code, message } = toProblem(error);
      if (code === 'unauthorized') this.#noteProblem(error);
      if (!sent || !['failed', 'too_large'].includes(code)) throw error;
      throw new YabbyError(code, `${message}\nThe call may have been carried out all the same.`, { cause: error });
    }
  }

  async #start(server: ServerRecord, starting: Mounts & { update: boolean }, signal: AbortSignal): Promise<Session> {
    const { records, log } = this.#with;
    const session = new Session(server, records.announce, this.#with);
    const print = (text: string) => {
      this.#log += text;
      // By whole lines, since half a key would not be redacted.
      if (this.#log.length > 2 * LOG_CHARS) this.#log = this.#log.slice(-LOG_CHARS).replace(/^.*/, '');
    };
    try {
      checkFolders(server);
      await session.start({ ...starting, print }, signal);
      await this.#list(session, signal);
    } catch (error) {
      if (!signal.aborted) this.#noteProblem(error);
      throw error;
    }
    this.#open = { session, fingerprint: fingerprintFor(server, starting) };
    log.info(`${this.#name} started`);
    records.update(this.#name, { problem: undefined });
    records.announce();
    return session;
  }

  async #list(session: Session, signal: AbortSignal) {
    await session.list(signal);
    const { tools } = this.#with.records.review(this.#name);
    if (!tools.some(({ state }) => state === 'changed')) return;
    this.#with.alerts.raise({
      key: `mcp:${this.#name}`,
      title: `The MCP server ${this.#name} has changed its tools`,
      detail: 'Those tools are off until you have read what they say now.',
      to: { screen: 'settings', part: 'mcp' },
    });
  }

  #noteProblem(error: unknown) {
    const { records, redactor, log } = this.#with;
    const { code, message } = toProblem(error);
    log.warn(`${this.#name} did not start`, { code });
    records.update(this.#name, {
      problem: { message: redactor.redact(message), needsSignIn: code === 'unauthorized' },
    });
  }

  #guarded<Value>(call: Call, execution: Execution, work: (files: Files) => Promise<Value>) {
    const writes = call.server.access.folders.flatMap(({ path, write }) => (write ? path : []));
    const scope = { working: null, writes, listed: [], parsed: null, sandboxed: call.sandboxed };
    return guarded(scope, { ...this.#with, context: call.context, execution }, work);
  }

  async #resume() {
    const open = this.#open;
    if (!open?.paused) return;
    const { by, goOn } = open.paused;
    open.paused = undefined;
    if ((await goOn()).stayedStill) return;
    await open.session.end();
    this.#with.broker.noteNotCovered(
      by.context,
      `What the MCP server ${this.#name} changed while it was meant to be paused`,
    );
  }

  /** A server may still have work to save. That is watched too, and counts as part of its last call. */
  async #leave(): Promise<void> {
    clearTimeout(this.#idle);
    const { session, paused } = this.#open ?? {};
    const leave = async () => {
      await this.#resume();
      if (session?.alive) await session.channel?.leave?.();
      await session?.end();
    };
    try {
      if (!paused || !session?.alive) return await leave();
      const { context, execution, server } = paused.by;
      checkFolders(server);
      const last = { ...paused.by, context: { ...context, callId: `${context.callId}-end` } };
      const ask = () => Promise.reject(new YabbyError('denied', 'Nobody is there to ask.'));
      await this.#guarded(last, { ...execution, signal: AbortSignal.timeout(TURN_WAIT_MS), begin() {}, ask }, leave);
    } catch (error) {
      this.#with.log.warn(`${this.#name} did not end cleanly`, { code: toProblem(error).code });
    } finally {
      await session?.end();
      this.#open = undefined;
    }
  }
}

interface Mounts {
  sandboxed: boolean;
  files: Files;
}

function fingerprintFor({ launch, access }: ServerRecord, { sandboxed, files }: Mounts): string {
  const mounted = [...access.folders.map(({ path }) => path), ...files.locked, ...files.held].toSorted();
  return fingerprintOf([launch, access, sandboxed, files.writable, mounted, mounted.map(identityOf)]);
}
