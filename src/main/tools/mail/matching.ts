import { randomUUID } from 'node:crypto';
import type { FetchMessageObject, ImapFlow, SearchObject } from 'imapflow';
import { plural } from '../../../contract/plural.ts';
import { people } from './parts.ts';

const MOST_SCANNED = 2000;

/** A mail must match them all. */
export interface Criteria {
  words: string[];
  from?: string;
  to?: string;
  subject?: string;
  since?: string;
  before?: string;
  unread?: boolean;
}

/** Undefined if the server refuses. */
const ask = async (imap: ImapFlow, query: SearchObject) => (await imap.search(query, { uid: true })) || undefined;

async function byServer(imap: ImapFlow, { words, since, before, unread, ...headers }: Criteria) {
  const common = { ...headers, sentSince: since, sentBefore: before, ...(unread && { seen: false }), all: true };
  let uids: number[] | undefined;
  for (const text of words.length > 0 ? words : [undefined]) {
    const found = await ask(imap, { ...common, text });
    if (!found) return undefined;
    const matching = new Set(found);
    uids = uids?.filter((uid) => matching.has(uid)) ?? found;
  }
  return uids;
}

/** QQ Mail answers a search with every mail, and NetEase with none. A question whose answer is known shows that. */
async function isBelievable(imap: ImapFlow, found: number[]): Promise<boolean> {
  if (found.length > 0) return (await ask(imap, { uid: `${found[0]}`, subject: randomUUID() }))?.length === 0;
  const { uid, envelope } = (await imap.fetchOne('*', { envelope: true })) || {};
  const from = envelope?.from?.[0]?.address;
  return !from || !!(await ask(imap, { uid: `${uid}`, from }))?.length;
}

function matches({ envelope = {}, flags }: FetchMessageObject, { words, since, before, unread, ...wanted }: Criteria) {
  const [from, to, subject] = [people(envelope.from), people(envelope.to), envelope.subject ?? ''];
  const holds = (text: string, part = '') => text.toLowerCase().includes(part.toLowerCase());
  const day = envelope.date instanceof Date ? envelope.date.toLocaleDateString('sv') : '';
  return (
    holds(from, wanted.from) &&
    holds(to, wanted.to) &&
    holds(subject, wanted.subject) &&
    words.every((word) => holds(`${from} ${to} ${subject}`, word)) &&
    !(since && day < since) &&
    !(before && day >= before) &&
    !(unread && flags?.has('\\Seen'))
  );
}

/** The mails that match in the open folder, which holds `count`. */
export async function matching(imap: ImapFlow, criteria: Criteria, count: number) {
  if (count === 0) return { uids: [] };
  const isListing = !Object.values(criteria).flat().some(Boolean);
  const found = await byServer(imap, criteria);
  if (found && (isListing || (await isBelievable(imap, found)))) return { uids: found };
  const latest = await imap.fetchAll(`${Math.max(1, count - MOST_SCANNED + 1)}:*`, { envelope: true, flags: true });
  return {
    uids: latest.filter((mail) => matches(mail, criteria)).map(({ uid }) => uid),
    caveat: `This server cannot search, so only the headers of the latest ${plural(latest.length, 'mail')} were matched, and no text.`,
  };
}
