import { scheduleOfKey } from '../../contract/session-keys.ts';
import type { Offer } from '../permissions/offers.ts';
import { MINUTE } from '../system/clock.ts';
import type { Entry } from './history.ts';
import type { Parts } from './parts.ts';

const EXPIRES_AFTER_MS = 120 * MINUTE;
const NOBODY = 'Nobody answered in time. Finish without it, and say what you left out.';

/** Denies the questions of a run, and of its sub-agents, that have waited too long. True if one is still waiting. */
export function expireQuestions(
  { approvals, conversations, journal }: Parts,
  { sessionKey }: Entry,
  now: number,
): boolean {
  const pending = journal.all<{ id: string; askedAt: number }>(
    `WITH RECURSIVE family(id) AS (
       SELECT id FROM conversations WHERE key = ? UNION SELECT c.id FROM conversations c JOIN family f ON c.parent_id = f.id)
     SELECT id, asked_at AS askedAt FROM approvals WHERE conversation_id IN family AND state = 'pending'`,
    sessionKey,
  );
  if (!pending.some(({ askedAt }) => Math.abs(now - askedAt) >= EXPIRES_AFTER_MS)) return pending.length > 0;
  conversations.setUnattended(conversations.require(sessionKey ?? '').id, 'silent');
  for (const { id } of pending) approvals.resolve(id, { decision: 'deny', advice: NOBODY });
  return false;
}

/** What the owner grants on a run's card holds for the schedule's later runs. */
export function keepGrants({ conversations, journal, schedules, scopes }: Parts, approvalId: string): void {
  const row = journal.get<{ asker: number; offers: string; choice: string | null }>(
    "SELECT conversation_id AS asker, offers, answer ->> 'choice' AS choice FROM approvals WHERE id = ?",
    approvalId,
  );
  const offer = (JSON.parse(row?.offers ?? '[]') as Offer[]).find(({ id }) => id === row?.choice);
  if (!row || !offer) return;
  const schedule = schedules.find(scheduleOfKey(conversations.get(scopes.of(row.asker).rootId).key) ?? '');
  if (schedule) schedules.grant(schedule, [offer.rule]);
}
