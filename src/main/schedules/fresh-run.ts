import type { Call } from '../../contract/conversation.ts';
import type { Definition } from '../../contract/schedules.ts';
import type { Unattended } from '../journal/conversations.ts';
import type { Effect } from '../permissions/effects.ts';
import { grantedFolders } from '../permissions/granted.ts';
import { type Asking, NOTHING_TO_REPORT } from './jobs.ts';
import type { Parts } from './parts.ts';
import type { Stored } from './schedules.ts';
import { localMoment } from './times.ts';

export type Runnable = Definition & Pick<Stored, 'maker' | 'untrustedSource'>;

/** What a model needs to know of a run that nobody watches. */
export function briefingOf({ name, zone, maker }: Runnable, dueAt: number): string {
  const past = `To learn what the user did on a past day, call more_tools with name "activity" and arguments {"day": "yesterday", "zone": "${zone}"}.`;
  return [
    `This is the schedule “${name}”, due at ${localMoment(dueAt, zone)} (${zone}). Do its work now. Nobody is there to answer questions.`,
    'The host delivers your last message to the user, so make that the result itself, and do not send or schedule it.',
    `If there is nothing to tell, reply only ${NOTHING_TO_REPORT}.`,
    ...(maker.circle ? [] : [past]),
  ].join('\n');
}

/** How a model reads a schedule's results. */
export const lookUp = (id: string, entry?: number) =>
  `call more_tools with name "schedule" and arguments ${JSON.stringify({ action: 'history', id, entry })}.`;

/** The calls of a run's conversation, and of all that it delegated. */
export function callsUnder({ conversations, journal }: Parts, conversationId: number) {
  const rows = journal.all<Pick<Call, 'verb' | 'object' | 'state'> & { effects: string | null }>(
    'SELECT verb, object, state, effects FROM calls WHERE conversation_id IN (SELECT value FROM json_each(?)) ORDER BY rowid',
    JSON.stringify([conversationId, ...conversations.delegatedFrom(conversationId)]),
  );
  return rows.map((call) => ({ ...call, effects: JSON.parse(call.effects ?? '[]') as Effect[] }));
}

/** Starts a run in a new conversation that has only these grants, so that no run costs more than the one before. */
export function startFresh(
  parts: Parts,
  schedule: Runnable,
  sessionKey: string,
  asking: Asking,
  unattended: Unattended,
) {
  const { conversations, grants, intake } = parts;
  const { name, agent, model, maker } = schedule;
  return intake.accept({
    ...asking,
    origin: 'schedule',
    id: sessionKey,
    source: schedule.untrustedSource ?? asking.source,
    conversation: {
      ...{ title: name, agent, model: model ?? undefined, private: maker.private, circle: maker.circle },
      reach: maker.circle ? 'guests' : 'own',
      ...asking.conversation,
      sessionKey,
    },
    alongside(run) {
      const { conversationId } = run;
      for (const rule of schedule.grants) grants.add(rule, conversationId);
      conversations.update(conversationId, { folder: grantedFolders(schedule.grants)[0] });
      conversations.setUnattended(conversationId, unattended);
      asking.alongside?.(run);
    },
  });
}
