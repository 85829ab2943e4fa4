import type { KeyState } from '../../contract/status.ts';
import type { KeyPlace, Secrets } from './secrets.ts';

/** Where the keys of each tool, skill or MCP server are kept. */
export function keyPlacesOf(kind: 'tool' | 'skill' | 'mcp') {
  const prefixOf = (owner: string) => `${kind} ${owner} `;
  /** Never the bare name: someone else's text could then ask for any key in Yabby's environment. */
  const placeOf = (owner: string, key: string): KeyPlace => ({
    name: prefixOf(owner) + key,
    variable: `YABBY_${kind}_${owner}__${key}`.replace(/[^\p{L}\p{N}]/gu, '_').toUpperCase(),
  });
  const statesOf = (secrets: Secrets, owner: string, keys: string[]): KeyState[] =>
    keys.map((name) => {
      const place = placeOf(owner, name);
      return { name, variable: place.variable, source: secrets.sourceOf(place) };
    });
  return { prefixOf, placeOf, statesOf };
}
