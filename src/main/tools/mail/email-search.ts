import { z } from 'zod';
import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import { shorten } from '../../system/shorten.ts';
import { defineTool } from '../tool.ts';
import type { Mail } from './account.ts';
import { messages } from './messages.ts';

const MOST_WORDS = 10;

const text = z
  .string()
  .max(300)
  .transform((written) => written.replace(/[\s\p{Cc}]+/gu, ' ').trim())
  .optional();
const day = z
  .string()
  .refine((written) => z.iso.date().safeParse(written).success, 'write a day as 2027-01-31')
  .describe('YYYY-MM-DD')
  .optional();

export const emailSearch = (mail: Mail) =>
  defineTool({
    name: 'email_search',
    description: "Search the user's email, or list the inbox, newest first. Gives ids for email_read.",
    onDemand: true,
    keywords: 'mail e-mail imap mailbox unread find 邮件 收件箱 搜索 未读 查',
    input: z.strictObject({
      query: text.describe('Words that must all occur. "Quotes" keep a phrase together'),
      from: text,
      to: text,
      subject: text,
      since: day,
      before: day,
      unread: z.boolean().optional(),
      folder: text.describe('Default: inbox'),
      limit: z.int().min(1).max(100).default(20),
      skip: z.int().min(0).default(0),
    }),
    plan({ query = '', folder, limit, skip, ...filters }) {
      const { account } = mail;
      const { since, before, unread, ...headers } = filters;
      const words = [...query.matchAll(/["“]([^"”]+)["”]|\S+/g)].map(([word, phrase]) => phrase ?? word);
      if (words.length > MOST_WORDS) throw new YabbyError('too_large', `Search for at most ${MOST_WORDS} words.`);
      const common = { ...headers, sentSince: since, sentBefore: before, ...(unread && { seen: false }), all: true };
      const given = Object.entries(filters).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
      return {
        verb: 'Search mail',
        object: [query, ...given].filter(Boolean).join(', ') || folder || 'inbox',
        effects: [{ kind: 'service', name: 'mail' }],
        async run({ signal }) {
          const { search } = await import('./mailbox.ts');
          const criteria = words.length > 0 ? words.map((word) => ({ ...common, text: word })) : [common];
          const found = await search(await mail.login(signal, account), {
            folder: folder || 'INBOX',
            criteria,
            skip,
            limit,
          });
          const read = await messages.run(
            'readHeaders',
            found.mails.map((each) => each.headers),
            signal,
          );
          const rows = found.mails.map(({ id, unread: isUnread }, at) => {
            const { Date: date, From = '', To = '', Subject = '' } = read[at] ?? {};
            const parties = `${shorten(From, 100)} to ${shorten(To, 100)}`;
            return `${id} | ${date} | ${parties} | ${shorten(Subject, 200)}${isUnread ? ' | unread' : ''}`;
          });
          const summary = `${plural(found.total, 'mail')} in ${found.folder}`;
          const more = found.total > skip + limit ? [`For older ones, give skip: ${skip + limit}.`] : [];
          const folders = `Folders: ${shorten(found.folders.join(', '), 500)}`;
          return { text: [`${summary}.`, ...rows, ...more, folders].join('\n'), summary, source: 'your mail' };
        },
      };
    },
  });
