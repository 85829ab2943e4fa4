// Folders are opened read-only, so nothing here can mark, move or delete a mail.
import type { ImapFlow, ListResponse, SearchObject } from 'imapflow';
import { YabbyError } from '../../../contract/errors.ts';
import type { Login } from './connection.ts';
import { type MailId, writeId } from './ids.ts';
import { LARGEST_MAIL_BYTES, withImap } from './imap.ts';

const LISTED_HEADERS = ['from', 'to', 'subject', 'date', 'content-type'];

const foldersOf = async (imap: ImapFlow) => (await imap.list()).filter(({ flags }) => !flags.has('\\Noselect'));

/** By its name in any case, or by its job: "sent" finds 已发送 too. */
function folderNamed(wanted: string, folders: ListResponse[]): string {
  const is = (name?: string) => name?.toLowerCase() === wanted.toLowerCase();
  const found =
    folders.find(({ path }) => path === wanted) ??
    folders.find(({ path, name, specialUse }) => is(path) || is(name) || is(specialUse?.slice(1)));
  if (found) return found.path;
  throw new YabbyError(
    'not_found',
    `There is no folder "${wanted}". There are: ${folders.map(({ path }) => path).join(', ')}.`,
  );
}

interface Search {
  folder: string;
  /** A mail must match them all. */
  criteria: SearchObject[];
  skip: number;
  limit: number;
}

export const search = (login: Login, { folder, criteria, skip, limit }: Search) =>
  withImap(login, async (imap) => {
    const folders = await foldersOf(imap);
    const { path, uidValidity } = await imap.mailboxOpen(folderNamed(folder, folders), { readOnly: true });
    let uids: number[] | undefined;
    for (const criterion of criteria) {
      const found = await imap.search(criterion, { uid: true });
      if (!Array.isArray(found))
        throw new YabbyError('failed', 'The mail server could not do this search. Try by date.');
      const matching = new Set(found);
      uids = uids?.filter((uid) => matching.has(uid)) ?? found;
    }
    const page = (uids ?? []).sort((one, other) => other - one).slice(skip, skip + limit);
    const query = { flags: true, headers: LISTED_HEADERS };
    const fetched = page.length > 0 ? await imap.fetchAll(page, query, { uid: true }) : [];
    const mails = fetched
      .sort((one, other) => other.uid - one.uid)
      .map(({ uid, flags, headers = Buffer.alloc(0) }) => ({
        id: writeId({ folder: path, validity: String(uidValidity), uid }),
        unread: !flags?.has('\\Seen'),
        headers,
      }));
    return { folder: path, folders: folders.map((each) => each.path), total: uids?.length ?? 0, mails };
  });

export const download = (login: Login, id: MailId, part: 'source' | 'headers') =>
  withImap(login, async (imap) => {
    const { uidValidity } = await imap.mailboxOpen(id.folder, { readOnly: true });
    const fetch = (query: object) => imap.fetchOne(String(id.uid), query, { uid: true });
    // A folder that was rebuilt gives its old numbers to other mails.
    const found = String(uidValidity) === id.validity && (await fetch({ size: true }));
    if (found && part === 'source' && (found.size ?? 0) > LARGEST_MAIL_BYTES) {
      throw new YabbyError(
        'too_large',
        `This mail is over ${LARGEST_MAIL_BYTES / 2 ** 20} MiB. Open it in a mail program.`,
      );
    }
    const bytes = found && ((await fetch({ [part]: true })) || undefined)?.[part];
    if (bytes) return bytes;
    throw new YabbyError('not_found', `The mail ${writeId(id)} is not there now. Search again.`);
  });

/** Some providers file what is sent by themselves, and others leave it to the mail program. */
export const fileAsSent = (login: Login, messageId: string, message: Uint8Array) =>
  withImap(login, async (imap) => {
    const sent = folderNamed('sent', await foldersOf(imap));
    await imap.mailboxOpen(sent, { readOnly: true });
    const filed = await imap.search({ header: { 'message-id': messageId } });
    if (Array.isArray(filed) && filed.length > 0) return;
    // A read-only folder takes no flags.
    await imap.mailboxClose();
    await imap.append(sent, Buffer.from(message.buffer, message.byteOffset, message.length), ['\\Seen']);
  });
