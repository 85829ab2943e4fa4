import { YabbyError } from '../../contract/errors.ts';
import type { McpLaunch } from '../../contract/mcp.ts';
import type { KeyPlace } from '../secrets/secrets.ts';
import type { Parts } from './parts.ts';

const SLOT = /\$\{(\w+)\}/g;

/** No pasted key can have these names, since they hold a space. */
export const SIGN_IN_KEYS = { access: 'access token', refresh: 'refresh token', client: 'client secret' };
export const SEAL_KEY = 'seal key';

export const slotFor = (key: string) => `\${${key}}`;

/** Never the bare name: a pasted text could then ask for any key in Yabby's environment. */
export const placeOf = (server: string, key: string): KeyPlace => ({
  name: `mcp ${server} ${key}`,
  variable: `YABBY_MCP_${server}__${key}`.replace(/\W/g, '_').toUpperCase(),
});

export const keysIn = (launch: McpLaunch | string) => [
  ...new Set([...JSON.stringify(launch).matchAll(SLOT)].map(([, key = '']) => key)),
];

/** The launch with its keys in place. */
export async function filled<Launch extends McpLaunch>(
  server: string,
  launch: Launch,
  { secrets, redactor }: Pick<Parts, 'secrets' | 'redactor'>,
): Promise<Launch> {
  const values = new Map<string, string>();
  for (const key of keysIn(launch)) {
    const value = await secrets.get(placeOf(server, key));
    if (!value) throw new YabbyError('bad_key', `The MCP server ${server} needs the key ${key}. Give it in Settings.`);
    redactor.addSpellings(value);
    values.set(key, value);
  }
  const fill = (text: string) => text.replace(SLOT, (_, key) => values.get(key) ?? '');
  return JSON.parse(JSON.stringify(launch), (_, part) => (typeof part === 'string' ? fill(part) : part));
}
