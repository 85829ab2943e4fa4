import type { GrantRule } from '../../contract/grants.ts';

export const grantedFolders = (rules: readonly GrantRule[]) =>
  rules.flatMap((rule) => (rule.kind === 'folder' ? rule.path : []));

/** Private servers, as `name:port`. */
export const grantedHosts = (rules: readonly GrantRule[]) =>
  rules.flatMap((rule) => (rule.kind === 'host' ? rule.host : []));
