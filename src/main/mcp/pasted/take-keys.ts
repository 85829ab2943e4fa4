import type { McpLaunch } from '../../../contract/mcp.ts';
import { Redactor } from '../../secrets/redactor.ts';
import { absolutePath } from '../../system/user-path.ts';
import { slotFor } from '../keys.ts';

const SECRET_NAME =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credentials?|cookies?|signature|session(?:.?id)?|(?<![a-z])(?:pat|sig|dsn|ak|sk))$/i;
/** What a README leaves for the reader to fill in. */
const BLANK =
  /^(?:|<[^<>]*>|\[[^[\]]*\]|\{\{.*\}\}|.{0,12}\.{3}|(?:[\w-]{1,8}[_-])?[x*]{4,}|(?:.*[ _-])?your[ _-].*|.*[ _-]here)$/i;
/** Twenty letters and digits with no break, or a UUID. */
const RANDOM = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** As a key, an id would be redacted from the very answers that a model needs it from. */
const ID_NAME = /(?:^|[_-])(?:ids?|IDS?|ref)$|[a-z]Ids?$/;
const PATH = /^(?:~|\.{0,2}\/|[a-z]:[\\/])/i;
const HARMLESS_HEADER = /^(?:accept|content-type|user-agent)|version$/i;
const wellKnown = new Redactor();

export interface Taken {
  launch: McpLaunch;
  /** Those that the text held. A key that it only named has a slot in the launch, and is not here. */
  keys: Map<string, string>;
}

/** Moves whatever is or may be a key out of a launch, and leaves a slot in its place. */
export function takeKeys(launch: McpLaunch, home: string): Taken {
  const keys = new Map<string, string>();
  const used = new Set<string>();

  function take(wanted: string, value: string): string {
    if (/\$\{\w+\}/.test(value)) return value;
    const base = wanted.replace(/^\W+/, '').replace(/\W+/g, '_').toUpperCase() || 'KEY';
    let name = base;
    for (let number = 2; used.has(name); number++) name = `${base}_${number}`;
    used.add(name);
    if (!BLANK.test(value)) keys.set(name, value);
    return slotFor(name);
  }

  /** Other clients fill these in from the environment or from a prompt. Here the user gives them as keys. */
  const withSlots = (value: string) =>
    value
      .replace(/^\$([A-Z_][A-Z\d_]*)(?=$|\/)|^\{env:(\w+)\}$/, (_, bare, braced) => slotFor(bare ?? braced))
      .replace(/\$\{(?:env:|input:)?([\w.-]+)(?::-([^}$]*))?\}/g, (_, name: string, fallback?: string) =>
        /^(?:HOME|userHome|USERPROFILE)$/.test(name) ? home : (fallback ?? slotFor(name.replace(/\W/g, '_'))),
      );

  const inAddress = (url: string) =>
    url
      .replace(/(?<=:\/\/[^/:@]{0,200}:)[^/]+(?=@)/, (password) => take('PASSWORD', password))
      .replace(/(?<=[?&;])([\w.-]+)=([^&;#]*)/g, (pair, name, value) =>
        SECRET_NAME.test(name) || (RANDOM.test(value) && !ID_NAME.test(name)) ? `${name}=${take(name, value)}` : pair,
      )
      .replace(/(?<=[^/]\/)[^/?#]+|(?<=:\/\/)[^/:@]+(?=@)/g, (part) =>
        RANDOM.test(part) && !part.includes('@') ? take('URL_KEY', part) : part,
      );

  function judged(name: string, written: string, secret = SECRET_NAME.test(name)): string {
    // A key that is copied from a web page brings that page's invisible characters along.
    const value = withSlots((secret ? written.replace(/\p{Cf}/gu, '').replace(/\p{Zs}/gu, ' ') : written).trim());
    const scheme = /\b(Bearer|Basic|Token) +(<[^>]*>|[^\s"']+)/i;
    if (scheme.test(value) && (secret || /bearer|authorization/i.test(value))) {
      return value.replace(scheme, (_, word, token) => `${word} ${take(name || 'TOKEN', token)}`);
    }
    if (/^~(?:\/|$)/.test(value)) return absolutePath(value, home, home);
    if (PATH.test(value) && !(secret && /^\/[^.]*$/.test(value) && RANDOM.test(value))) return value;
    if (/^(?:true|false)$/i.test(value)) return value;
    if (/^[a-z][\w+:.-]*:\/\//i.test(value) && !secret) return inAddress(value);
    if (secret || /^<[^<>]+>$|(?:password|pwd)"? *[=:]/i.test(value)) return take(name, value);
    // Word by word, so that a script stays readable when it is reviewed.
    const isKey = (word: string) => (RANDOM.test(word) && !ID_NAME.test(name)) || wellKnown.redact(word) !== word;
    return value.includes('PRIVATE KEY')
      ? take(name, value)
      : value.replace(/[^\s"']+/g, (word) => (isKey(word) ? take(name, word) : word));
  }

  function inArgument(arg: string, before = ''): string {
    const [, lead = '', name = '', value = ''] = /^(([\w.-]+)(?:=|: +))(.*)$/s.exec(arg) ?? [];
    if (lead) return lead + judged(name, value);
    if (/^-{1,2}[a-z]|@sha256:/i.test(arg)) return arg;
    // `--no-auth` takes no value, and `-e NAME` names a variable.
    return judged(/^-(?!-?no-)[\w-]{2,}$/.test(before) ? before : '', arg);
  }

  const each = (named: Record<string, string>, judge: (name: string, value: string) => string) =>
    Object.fromEntries(Object.entries(named).map(([name, value]) => [name, judge(name, value)]));

  if (launch.kind === 'remote') {
    const { url, headers, client } = launch;
    const inHeader = (name: string, value: string) =>
      judged(name, value, SECRET_NAME.test(name) || (value.length >= 16 && !HARMLESS_HEADER.test(name)));
    const secret = client?.secret && judged('CLIENT_SECRET', client.secret);
    const changes = { url: inAddress(withSlots(url)), headers: each(headers, inHeader) };
    return {
      keys,
      launch: { ...launch, ...changes, client: client && { ...client, id: withSlots(client.id), secret } },
    };
  }
  const env = each(launch.env, (name, value) => (value === '' ? value : judged(name, value)));
  const args = launch.args.map((arg, at) => inArgument(arg, launch.args[at - 1]));
  const cwd = launch.cwd && judged('CWD', launch.cwd);
  return { keys, launch: { ...launch, command: judged('COMMAND', launch.command), args, env, cwd } };
}
