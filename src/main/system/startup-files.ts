import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fingerprintOf } from './fingerprint.ts';
import { dataFolderOf, type Environment, homeFolderOf } from './paths.ts';

/** Each data folder has entries of its own. */
function nameOf(env: Environment) {
  const folder = dataFolderOf(env);
  return folder === dataFolderOf({}) ? 'yabby' : `yabby-${fingerprintOf(folder).slice(0, 8)}`;
}

export const configFolderOf = (env: Environment) => env.XDG_CONFIG_HOME || path.join(homeFolderOf(env), '.config');

export interface StartupFile {
  file: string;
  content: string;
}

export function writeStartupFile({ file, content }: StartupFile): void {
  mkdirSync(path.dirname(file), { recursive: true });
  // A proxy's address may hold a password.
  writeFileSync(file, content, { mode: 0o600 });
}

/** What a Linux desktop runs at login. An argument is quoted once as a word, and once more as a value. */
export function autostartEntry(env: Environment, command: string[], icon: string): StartupFile {
  const value = (text: string) => text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  const words = command.map((word) => `"${word.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`);
  return {
    file: path.join(configFolderOf(env), 'autostart', `${nameOf(env)}.desktop`),
    content: `[Desktop Entry]\nType=Application\nName=Yabby\nIcon=${value(icon)}\nExec=${value(words.join(' '))}\n`,
  };
}

export function systemdUnit(env: Environment, command: string[], variables: Record<string, string>): StartupFile {
  const quoted = (word: string) => JSON.stringify(word).replaceAll('%', '%%');
  const content = `# Written by \`yabby service install\`. Keep your own changes in a drop-in: systemctl --user edit ${nameOf(env)}
[Unit]
Description=Yabby
StartLimitIntervalSec=0

[Service]
# The colon leaves dollar signs as they are.
ExecStart=:${command.map(quoted).join(' ')}
${Object.entries(variables)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=10
# Yabby ends its own commands, and records that it did.
KillMode=mixed
# The sign-in link holds the token, and others may read the journal.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
`;
  return { file: path.join(configFolderOf(env), 'systemd', 'user', `${nameOf(env)}.service`), content };
}

type Property = string | number | boolean | Property[] | { [key: string]: Property };

function propertyList(value: Property): string {
  if (typeof value === 'boolean') return `<${value}/>`;
  if (typeof value === 'number') return `<integer>${value}</integer>`;
  if (typeof value === 'string')
    return `<string>${value.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
  if (Array.isArray(value)) return ['<array>', ...value.map(propertyList), '</array>'].join('\n');
  const entries = Object.entries(value).map(([key, each]) => `<key>${key}</key>${propertyList(each)}`);
  return ['<dict>', ...entries, '</dict>'].join('\n');
}

/** What launchd runs when the user logs in. */
export function launchAgent(env: Environment, role: 'app' | 'serve', keys: Record<string, Property>): StartupFile {
  const label = `${nameOf(env)}.${role}`;
  const body = propertyList({ Label: label, RunAtLoad: true, ...keys });
  return {
    file: path.join(homeFolderOf(env), 'Library', 'LaunchAgents', `${label}.plist`),
    content: `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n${body}\n</plist>\n`,
  };
}
