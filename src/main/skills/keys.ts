import { YabbyError } from '../../contract/errors.ts';
import type { Skill } from '../../contract/skills.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { KeyPlace, Secrets } from '../secrets/secrets.ts';
import { words } from '../system/words.ts';
import type { CommandKey } from '../tools/shell/shell.ts';
import type { Shelved } from './shelf.ts';
import type { About } from './skill-file.ts';

/** A skill may need these, but a command that uses one is not thereby the skill's. */
const EVERYBODYS = words('curl wget jq git node npm npx python python3 uv bash sh');

export const keyPrefixOf = (skill: string) => `skill ${skill} `;

/** Never the bare name: a skill could then ask for any key in Yabby's environment. */
export const placeOf = (skill: string, key: string): KeyPlace => ({
  name: keyPrefixOf(skill) + key,
  variable: `YABBY_SKILL_${skill.replaceAll('-', '_')}__${key}`.toUpperCase(),
});

export const keysOf = (secrets: Secrets, skill: string, { keys }: About): Skill['keys'] =>
  keys.map((name) => {
    const place = placeOf(skill, name);
    return { name, variable: place.variable, source: secrets.sourceOf(place) };
  });

/** The skill's stored keys, if the command names one of them, the skill's folder, or a program of its own. */
export function keysForCommand(
  { secrets, redactor }: { secrets: Secrets; redactor: Redactor },
  { name: skill, folder }: Shelved,
  about: About,
  command: string,
): CommandKey[] {
  const programs = about.wishes.flatMap(({ kind, names }) => (kind === 'program' ? names : []));
  const marks = [...about.keys, ...programs.filter((name) => !EVERYBODYS.includes(name))];
  const said = new Set([/\w+/g, /[\w.+-]+/g].flatMap((word) => command.match(word) ?? []));
  const namesFolder = command.split(folder).some((rest, at) => at > 0 && !/^[\p{L}\p{N}-]/u.test(rest));
  if (!namesFolder && !marks.some((mark) => said.has(mark))) return [];
  return keysOf(secrets, skill, about)
    .filter(({ source }) => source)
    .map(({ name }) => ({
      name,
      title: `${name} of the skill ${skill}`,
      async read() {
        const value = await secrets.get(placeOf(skill, name));
        if (!value) throw new YabbyError('failed', `The key ${name} is no longer stored. The user must give it again.`);
        redactor.addSpellings(value);
        return value;
      },
    }));
}
