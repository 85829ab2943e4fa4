/** Settings that git itself writes in ordinary work, and that name no program and no other file. */
const HARMLESS_KEYS = new RegExp(
  `^(${[
    'core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf)',
    'extensions\\.(objectformat|refstorage)',
    'user\\.(name|email)',
    'init\\.defaultbranch',
    'pull\\.(rebase|ff)',
    'commit\\.gpgsign',
    'remote\\..+\\.(url|fetch|tagopt|mirror)',
    'branch\\..+\\.(remote|merge|rebase)',
  ].join('|')})$`,
  'i',
);
const DESTINATION_KEYS = /^(remote\..+\.url|branch\..+\.remote)$/i;
/** Neither an option nor `helper::address`, each of which makes git start a program. */
const PLAIN_ADDRESS = /^(?!.*::)(?!(?!https?:|ssh:|git:|file:)[\w+.-]+:\/\/)[\w./][\w./@:~+%-]*$/;

export const isHarmlessSetting = (key: string, value: string) =>
  HARMLESS_KEYS.test(key) && (!DESTINATION_KEYS.test(key) || PLAIN_ADDRESS.test(value));

/** Reads only the plain form that git writes. Any other line has no key, and spoils the section that it is in. */
function settingsIn(text: string): { key: string; value: string }[] {
  let section = '?';
  return text.split(/\r?\n/).flatMap((line) => {
    if (/^[ \t]*([#;][^\\]*)?$/.test(line)) return [];
    const [header, name, subsection] = /^\[(\w+)(?: "([^"\\]+)")?\]$/.exec(line) ?? [];
    if (header) section = subsection ? `${name?.toLowerCase()}.${subsection}` : `${name?.toLowerCase()}`;
    if (header) return [];
    const [, key, value] = /^[ \t]*([a-z][\w-]*) ?= ?((?:[^\\]|\\.)*)$/i.exec(line) ?? [];
    if (key && value !== undefined) return [{ key: `${section}.${key.toLowerCase()}`, value }];
    section = '?';
    return [{ key: '', value: line }];
  });
}

/** Whether all that is new in a git config runs nothing, and sends no existing remote or branch somewhere else. */
export function isHarmlessEdit(before: string, after: string): boolean {
  const earlier = settingsIn(before);
  const known = new Set(earlier.filter(({ key }) => /^\w/.test(key)).map(({ key, value }) => `${key}\n${value}`));
  const destinations = new Set(earlier.map(({ key }) => key).filter((key) => DESTINATION_KEYS.test(key)));
  return settingsIn(after).every(
    ({ key, value }) => known.has(`${key}\n${value}`) || (isHarmlessSetting(key, value) && !destinations.has(key)),
  );
}
