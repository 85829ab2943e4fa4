import { YabbyError } from '../../contract/errors.ts';
import type { Prefixes } from '../agent/prefix.ts';
import { mostPromptTokens } from '../agent/prompt-size.ts';
import { withRetries } from '../agent/retry.ts';
import type { Thread } from '../agent/thread.ts';
import type { RunAddress } from '../journal/messages.ts';
import type { Records } from '../journal/records.ts';
import { CONNECT_A_MODEL } from '../providers/checks.ts';
import type { Models } from '../providers/models.ts';
import type { ModelReply } from '../providers/provider.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import { QUITTING } from '../tools/tool-runner.ts';
import { Draft } from './draft.ts';
import type { LiveRuns } from './live-runs.ts';
import type { SpendingCap } from './spending-cap.ts';
import { totalOf } from './usage.ts';

export interface ModelStepParts extends Records {
  models: Models;
  prefixes: Prefixes;
  cap: SpendingCap;
  live: LiveRuns;
  clock: Clock;
  log: Log;
}

interface Step {
  run: RunAddress;
  thread: Thread;
  signal: AbortSignal;
}

/** Gets the model's next reply into the thread: within the cap, streamed to clients, and tried again if it breaks. */
export function askModel(parts: ModelStepParts, step: Step): Promise<ModelReply> {
  const { clock, live, log } = parts;
  const { runId } = step.run;
  return withRetries(() => attempt(parts, step), {
    clock,
    signal: step.signal,
    show(retry) {
      if (retry) log.warn('A model request will be tried again', { run: runId, ...retry });
      live.update(runId, { retry, action: retry ? 'Waiting to try again' : 'Thinking' });
    },
  });
}

async function attempt(parts: ModelStepParts, { run, thread, signal }: Step): Promise<ModelReply> {
  const { cap, conversations, files, journal, live, messages, models, prefixes, runs } = parts;
  const conversation = conversations.get(run.conversationId);
  const agent = parts.agents.get(conversation.agent);
  const id = conversation.model ?? agent.model ?? (await models.defaultId());
  if (!id) throw new YabbyError('no_model', `No model is connected. ${CONNECT_A_MODEL}`);
  runs.noteModel(run.runId, id);
  live.update(run.runId, { action: 'Thinking' });

  const { provider, facts: model } = await models.open(id, signal);
  const prefix = prefixes.of(conversation.id, agent);
  const history = messages.history(conversation.id);
  const intent = { run, agent: agent.id, model, mostPromptTokens: mostPromptTokens(model, prefix, history) };
  const { maxOutputTokens, progress, settle } = await cap.reserve(intent, signal);
  const draft = new Draft(parts, run, messages.reply(run.runId) !== '');
  let reply: ModelReply;
  try {
    const request = {
      model,
      ...prefix,
      history,
      maxOutputTokens,
      readImage: (image: string) => files.readImage(image).base64,
    };
    reply = await provider.stream(request, { ...draft, tokens: progress }, signal);
  } catch (error) {
    // What the user saw before pressing Stop stays, so that the model knows where it was cut off.
    const stored = signal.aborted && signal.reason !== QUITTING && draft.content.trim() !== '';
    settle();
    draft.end({ stored });
    if (stored) thread.addReply({ role: 'assistant', blocks: [{ type: 'text', text: draft.content.toWellFormed() }] });
    throw error;
  }

  const { message, tokens, stop } = reply;
  const stored = message.blocks.length > 0;
  progress(tokens);
  journal.commitLightly(() => {
    settle();
    draft.end({ stored });
    runs.noteReply(run.runId, { tokens: totalOf(tokens), window: model.window });
    if (stored) thread.addReply(message);
  });
  if (stop === 'length' && maxOutputTokens < model.maxOutputTokens) {
    throw new YabbyError(
      'budget',
      "The reply was cut short, because today's cap is nearly reached. Raise the cap to go on.",
    );
  }
  return reply;
}
