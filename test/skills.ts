import { stringify } from 'yaml';
import { temporaryFolder, writeFiles } from './temporary.ts';

export const skillFile = (name, body = `Do the ${name} thing.`, more = {}) =>
  `---\n${stringify({ name, description: `The ${name} skill.`, ...more })}---\n\n${body}\n`;

/** Reviews a source and applies all of it. Returns the changes, and the `backup`. */
export async function install(yabby, source, resolutions) {
  const review = await yabby.call('skills.review', { source });
  return { ...review, ...(await yabby.call('skills.apply', { review: review.id, resolutions })) };
}

/** Installs a skill, and returns it as it is listed. */
export async function addSkill(yabby, name, body, { files, ...more } = {}) {
  await install(yabby, temporaryFolder({ 'SKILL.md': skillFile(name, body, more), ...files }));
  return skillNamed(yabby, name);
}

export const skillNamed = async (yabby, name) => (await yabby.call('skills.list')).find((skill) => skill.name === name);

export const HOUSE_STYLE = 'Write in British English.\n\nKeep sentences short.\n\nSign off as the team.';

/** A package with one of everything. Given a `folder`, it writes another version there. */
export function writePackage({ folder = temporaryFolder(), body, tool, schedule, files, ...manifest } = {}) {
  writeFiles(folder, {
    'SKILL.md': skillFile('newsroom', body ?? 'One.\n\nTwo.\n\nThree.'),
    'tools/shout/tool.yaml': stringify({ name: 'shout', description: 'Shouts.', command: 'bash main.sh', ...tool }),
    'tools/shout/main.sh': `echo '"HELLO"'\n`,
    'manifest.yaml': stringify({
      version: '1.0',
      tools: ['tools/shout'],
      agents: [{ id: 'editor', name: 'Editor', instructions: 'Edit firmly.' }],
      schedules: [{ name: 'Digest', cron: '0 16 * * 5', prompt: '/newsroom', agent: 'editor', ...schedule }],
      instructions: HOUSE_STYLE,
      ...manifest,
    }),
    ...files,
  });
  return folder;
}
