import type { Bridge } from '../../contract/bridge.ts';
import { call } from '../../contract/call.ts';
import { isActive } from '../../contract/conversation.ts';
import type { EventFrame } from '../../contract/events.ts';
import type { Params, Result } from '../../contract/methods.ts';
import { ReplyStream } from './reply-stream.ts';

export interface Follower {
  /** The message is stored. */
  onAccepted?(runId: string): void;
  /** The next piece of the reply. */
  onText?(text: string): void;
  /** Every event of the run. */
  onEvent?(frame: EventFrame): void;
  /** Stops following, and leaves the run going. */
  signal?: AbortSignal;
}

function runOf({ event, payload }: EventFrame): string | undefined {
  if (event === 'run') return payload.id;
  if (event === 'message') return payload.message.runId;
  if (event === 'call') return payload.call.runId;
  return 'runId' in payload ? payload.runId : undefined;
}

/** Sends a message, follows the run that takes it, and returns that run once it has ended. */
export async function sendAndFollow(
  bridge: Bridge,
  params: Params<'chat.send'>,
  { onAccepted, onText, onEvent, signal }: Follower,
): Promise<Result<'runs.get'>> {
  const reply = onText && new ReplyStream(onText);
  const early: EventFrame[] = [];
  let listener = (frame: EventFrame): void => void early.push(frame);
  const unsubscribe = bridge.subscribe((frame) => listener(frame));
  try {
    // The start of a run that is already under way has been missed, so its reply is written whole at the end.
    const live = reply && !(await isBusy(bridge, params.sessionKey)) ? reply : undefined;
    const { runId } = await call(bridge, 'chat.send', params);
    const ended = new Promise<void>((resolve) => {
      signal?.addEventListener('abort', () => resolve());
      listener = (frame) => {
        if (frame.event === 'session.removed' && frame.payload.key === params.sessionKey) resolve();
        if (runOf(frame) !== runId) return;
        if (live) stream(live, frame);
        onEvent?.(frame);
        if (frame.event === 'chat' && frame.payload.state !== 'delta') resolve();
      };
    });
    const seenGoing = early.some(
      ({ event, payload }) => event === 'run' && payload.id === runId && isActive(payload.state),
    );
    early.splice(0).forEach(listener);
    onAccepted?.(runId);

    // A repeated id names a run that may have ended long ago.
    const going = seenGoing || isActive((await call(bridge, 'runs.get', { id: runId })).state);
    if (going && !signal?.aborted) await ended;
    signal?.throwIfAborted();
    const run = await call(bridge, 'runs.get', { id: runId });
    reply?.finish(run.reply);
    return run;
  } finally {
    unsubscribe();
  }
}

async function isBusy(bridge: Bridge, key: string) {
  const found = await bridge.request('sessions.get', { key, limit: 1 });
  return 'result' in found && found.result.session.activity !== 'idle';
}

function stream(reply: ReplyStream, { event, payload }: EventFrame) {
  if (event === 'chat' && payload.state === 'delta') reply.add(payload.message.content);
  if (event === 'draft.discarded') reply.discardDraft();
  if (event === 'message' && payload.message.role === 'assistant') reply.storeDraft();
}
