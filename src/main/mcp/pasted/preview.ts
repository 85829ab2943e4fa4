import { YabbyError } from '../../../contract/errors.ts';
import type { McpAccess, McpPreview } from '../../../contract/mcp.ts';
import { keysIn, placeOf } from '../keys.ts';
import { checkedAccess, registriesOf, suggestedAccess } from '../local/access.ts';
import type { Parts } from '../parts.ts';
import { entriesIn } from './entries.ts';
import { takeKeys } from './take-keys.ts';

/** The one server in a text, exactly as it would be stored, with `more` access beside what its launch suggests. */
export async function previewServer(text: string, more: McpAccess, parts: Parts): Promise<McpPreview> {
  const [entry, ...others] = entriesIn(text);
  if (!entry || others.length > 0) throw new YabbyError('bad_request', 'Give one server at a time.');
  if ('reason' in entry) throw new YabbyError('bad_request', entry.reason);
  const { name } = entry;
  const { launch } = takeKeys(entry.launch, parts.home);
  const { folders, hosts } = suggestedAccess(launch, parts);
  const wanted = { ...more, folders: [...folders, ...more.folders], hosts: [...hosts, ...more.hosts] };
  const isProvided = (key: string) => /environment|systemd/.test(parts.secrets.sourceOf(placeOf(name, key)) ?? '');
  return {
    ...{
      name,
      launch,
      access: checkedAccess(launch.kind === 'local' ? wanted : suggestedAccess(launch, parts), parts),
    },
    registries: registriesOf(launch, await parts.sandbox.commandEnvironment()),
    keysToGive: keysIn(launch).filter((key) => !isProvided(key)),
  };
}
