import { randomUUID } from 'node:crypto';
import { YabbyError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Method, ValidParams } from '../../contract/methods.ts';
import { context } from '../agent/briefing.ts';
import { notice } from '../journal/messages.ts';
import type { RunRecord } from '../journal/runs.ts';
import { shorten } from '../system/shorten.ts';
import { attach, readUploads } from './attachments.ts';
import type { Handlers } from './core.ts';
import { openConversation } from './open-conversation.ts';
import { editable, retry, rewind } from './rewind.ts';
import type { Services } from './services.ts';

const TITLE_CHARS = 80;

async function send(services: Services, params: ValidParams<'chat.send'>) {
  const { conversations, files, inbox, queue, redactor, reminders, secrets, vouched } = services;
  const { sessionKey, id = randomUUID() } = params;
  const edited = params.replaces === undefined ? undefined : editable(services, sessionKey, params.replaces, id);
  if (!params.message.trim() && params.attachments.length === 0 && !edited?.attachments.length) {
    throw new YabbyError('bad_request', 'The message is empty.');
  }
  const [uploads] = await Promise.all([readUploads(params.attachments), secrets.learnAll()]);
  const clean = (text: string) => redactor.redact(text).toWellFormed();
  const text = clean(params.message);
  const reader = conversations.find(sessionKey) ?? {
    agent: params.agent ?? 'default',
    private: params.private ?? false,
  };
  const relevant = await reminders.bearingOn(text, reader);

  if (edited) await queue.stop(edited.conversationId);

  // A run that is stopping would store the message and never answer it.
  let known = conversations.find(sessionKey);
  for (; known && queue.isStopping(known.id); known = conversations.find(sessionKey)) await queue.ended(known.id);
  const earlier = known && inbox.acceptedBy(known.id, id);
  if (earlier) return { runId: earlier };
  if (known && inbox.queued(known.id).length >= LIMITS.queuedMessages) {
    throw new YabbyError('too_large', `${LIMITS.queuedMessages} messages are already waiting for this run.`);
  }

  const title = shorten(text.trimStart().split('\n', 1)[0] || clean(uploads[0]?.name ?? ''), TITLE_CHARS);
  const store = (run: RunRecord) => {
    const { conversationId } = run;
    const named = uploads.map((upload) => ({ ...upload, name: clean(upload.name) }));
    const { attachments, blocks } = attach(files, conversationId, named);
    const source = params.context?.source ?? (named[0] && `the attached file ${named[0].name}`);
    if (source) conversations.markUntrusted(conversationId, clean(source));
    if (params.context) blocks.unshift(context(clean(params.context.text)));
    if (edited) {
      blocks.unshift(...edited.blocks);
      attachments.unshift(...edited.attachments);
      rewind(services, run, edited.id);
    }
    const recalled = reminders.recalled(conversationId, relevant);
    if (recalled) blocks.unshift(context(recalled));
    vouched.vouchTyped(conversationId, text);
    inbox.add(run, id, { role: 'user', blocks: [...blocks, { type: 'text', text }], attachments });
  };
  const { runId } = queue.submit('chat', () => openConversation(services, { ...params, title }), store);
  return { runId };
}

export const chatHandlers = (services: Services): Handlers<Extract<Method, `chat.${string}`>> => ({
  'chat.send': (params) => send(services, params),

  async 'chat.abort'({ sessionKey }) {
    const conversation = services.conversations.find(sessionKey);
    return { aborted: conversation ? await services.queue.stop(conversation.id) : false };
  },

  'chat.retry': (params) => retry(services, params),

  'chat.continue'({ sessionKey }) {
    const { conversations, messages, queue, runs } = services;
    const { id } = conversations.require(sessionKey);
    const needsWord = !runs.activeIn(id) && messages.last(id)?.message.role === 'assistant';
    const store = (run: RunRecord) => needsWord && messages.append(run, notice('Continue from where you stopped.'));
    return { runId: queue.submit('chat', () => id, store).runId };
  },
});
