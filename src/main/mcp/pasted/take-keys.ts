import type { McpLaunch } from '../../../contract/mcp.ts';
import { Redactor } from '../../secrets/redactor.ts';
import { absolutePath } from '../../system/user-path.ts';
import { slotFor } from '../keys.ts';

const SECRET_NAME =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|auth(?:orization)?|credentials?|cookies?|signature|session(?:.?id)?|pwd|(?<![a-z])(?:pat|pw|pin|sig|dsn|ak|sk))(?:_?\d+)?$/i;
/** What a README leaves for the reader to fill in. */
const BLANK =
  /^(?:|<[^<>]*>|\[[^[\]]*\]|\{\{.*\}\}|.{0,12}\.{3}|(?:[\w-]{1,8}[_-])?[x*]{4,}|(?:.*[ _-])?your[ _-].*|.*[ _-]here)$/i;
/** Twenty letters and digits with no break, or a UUID. */
const RANDOM = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** As a key, an id would be redacted from the very answers that a model needs it from. */
const ID_NAME = /(?:^|[_-])(?:ids?|IDS?|ref)$|[a-z]Ids?$/;
const WEB_PASSWORD = /(?<=^\w+:\/\/[^/\\?#:@]{0,200}:)[^/\\?#]+(?=@)/;
/** After a scheme and a user, or as Go and Oracle write it. */
const PASSWORD =
  /(?<=^[\w+:.-]{1,40}:\/\/[^/:@]{0,200}:)(?!\d+[/?])\S+(?=@)|(?<=^\w{1,64}:)(?!\/\/)\S+(?=@\w+\()|(?<=^\w{1,64}\/)[^\s/]+(?=@[\w.-]+:\d)/;
/** `name=value`, `"name": "value"` or `--name value`, inside a longer text. */
const PAIR = /(?<![\w-])(?:([\w-]+)(?:=|["'] *: *)|(--(?!no-)[\w-]+) +(?!-))("[^"]*"|'[^']*'|[^\s;,&"']+)/g;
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
      // In a web address, an @ after the host must not make another host seem to be the one.
      .replace(/^https?:/i.test(url) ? WEB_PASSWORD : PASSWORD, (password) => take('PASSWORD', password))
      .replace(/(?<=[?&;])([\w.-]+)=([^&;#]*)/g, (pair, name, value) =>
        SECRET_NAME.test(name) || (RANDOM.test(value) && !ID_NAME.test(name)) ? `${name}=${take(name, value)}` : pair,
      )
      .replace(/(?<=[^/]\/)[^/?#]+|(?<=:\/\/)[^/:@]+(?=@)/g, (part) =>
        RANDOM.test(part) && !part.includes('@') ? take('URL_KEY', part) : part,
      );

  const inPairs = (text: string) =>
    text.replace(PAIR, (pair, name, option, written) => {
      const [, quote = '', value = ''] = /^(["']?)(.*)\1$/s.exec(written) ?? [];
      if (!SECRET_NAME.test(name ?? option) || !value) return pair;
      return pair.slice(0, -written.length) + quote + judged(name ?? option, value) + quote;
    });

  function judged(name: string, written: string, secret = SECRET_NAME.test(name)): string {
    // A key that is copied from a web page brings that page's invisible characters along.
    const value = withSlots((secret ? written.replace(/\p{Cf}/gu, '').replace(/\p{Zs}/gu, ' ') : written).trim());
    const scheme = /\b(Bearer|Basic|Token) +(<[^>]*>|[^\s"']+)/i;
    if (scheme.test(value) && (secret || /bearer|authorization/i.test(value))) {
      return value.replace(scheme, (_, word, token) => `${word} ${take(name || 'TOKEN', token)}`);
    }
    if (/^~(?:\/|$)/.test(value)) return absolutePath(value, home, home);
    if (PATH.test(value) && !(secret && /^\/[^./]*$|^\/[^.]*[a-z\d]{20}/i.test(value))) return value;
    if (/^(?:true|false)$/i.test(value)) return value;
    if (secret || /^<[^<>]+>$/.test(value)) return take(name, value);
    if (/^[a-z][\w+:.-]*:\/\//i.test(value) || PASSWORD.test(value)) return inAddress(value);
    // Word by word, so that a script stays readable when it is reviewed.
    const isKey = (word: string) => (RANDOM.test(word) && !ID_NAME.test(name)) || wellKnown.redact(word) !== word;
    return value.includes('PRIVATE KEY')
      ? take(name, value)
      : inPairs(value).replace(/[^\s"']+/g, (word) => (isKey(word) ? take(name, word) : word));
  }

  function inArgument(arg: string, before = ''): string {
    const [, lead = '', name = '', value = ''] = /^(([\w.-]+)(?:=|: +))(.*)$/s.exec(arg) ?? [];
    // A script that starts by setting a variable is not all one key.
    if (/^-[a-z]*c$/.test(before)) return judged('', arg);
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
