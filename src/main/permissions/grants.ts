import { randomUUID } from 'node:crypto';
import { YabbyError } from '../../contract/errors.ts';
import { type Grant, type GrantRule, grantRule } from '../../contract/grants.ts';
import type { Journal } from '../journal/journal.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Clock } from '../system/clock.ts';
import { isInside } from '../system/inside.ts';
import { checkedFolder, checkedRule, describeRule, type Surroundings } from './grant-rules.ts';

interface Dependencies extends Surroundings {
  journal: Journal;
  settings: SettingsStore;
  clock: Clock;
  launchFolders: readonly string[];
  gatewayPort(): string | undefined;
}

interface Row {
  id: string;
  rule: string;
  sessionKey: string | null;
  createdAt: number;
}

const SELECT = `SELECT grants.id, rule, key AS sessionKey, grants.created_at AS createdAt
  FROM grants LEFT JOIN conversations ON conversations.id = conversation_id`;

function readRule(row: Row): GrantRule | undefined {
  try {
    return grantRule.parse(JSON.parse(row.rule));
  } catch {
    return undefined;
  }
}

function toGrant(row: Row): Grant {
  const rule = readRule(row);
  const scope = row.sessionKey === null ? 'always' : 'conversation';
  if (rule) return { ...row, rule, label: describeRule(rule), scope };
  // Listed all the same, so that the user can revoke it.
  return { ...row, rule: { kind: 'host', host: 'unreadable' }, label: 'An unreadable grant: revoke it', scope };
}

/** What the owner has allowed: for good, for one conversation, or until this process ends. */
export class Grants {
  readonly #with: Dependencies;
  #launch: Grant[];

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.#launch = dependencies.launchFolders.map((folder, index) => {
      const rule = checkedRule({ kind: 'folder', path: folder }, dependencies);
      const createdAt = dependencies.clock.now();
      return { id: `launch-${index}`, rule, label: describeRule(rule), scope: 'launch', sessionKey: null, createdAt };
    });
  }

  list(): Grant[] {
    return [...this.#launch, ...this.#with.journal.all<Row>(`${SELECT} ORDER BY grants.rowid`).map(toGrant)];
  }

  /** Throws if a grant cannot be read: a policy that is not known allows nothing. */
  rulesFor(conversationId: number | null): GrantRule[] {
    const stored = this.#rows(conversationId).map((row) => {
      const rule = readRule(row);
      if (!rule) throw new YabbyError('database', 'A stored grant cannot be read. Revoke it in Settings.');
      return rule;
    });
    const isGateway = (rule: GrantRule) => rule.kind === 'host' && rule.host.endsWith(`:${this.#with.gatewayPort()}`);
    return [...this.#launchRules(conversationId), ...stored.filter((rule) => !isGateway(rule))];
  }

  foldersFor(conversationId: number | null): string[] {
    const rules = [...this.#launchRules(conversationId), ...this.#rows(conversationId).map(readRule)];
    return [...new Set(rules.flatMap((rule) => (rule?.kind === 'folder' ? rule.path : [])))];
  }

  /** The conversation's own folder while that is still granted, and otherwise the default one. */
  workingFolder(conversation?: { id: number; folder: string | null }): string | null {
    const granted = this.foldersFor(conversation?.id ?? null);
    const byDefault = this.#launch.length > 0 ? null : this.#with.settings.current.workingFolder;
    const wanted = [conversation?.folder, byDefault, granted[0]];
    return wanted.find((folder) => folder && granted.some((root) => isInside(root, folder))) ?? null;
  }

  /** Grants a folder to one conversation, unless it can reach it already. Returns its real path. */
  ensureFolder(written: string, conversationId: number): string {
    const folder = checkedFolder(written, this.#with);
    const reached = this.foldersFor(conversationId).some((root) => isInside(root, folder));
    if (!reached) this.add({ kind: 'folder', path: folder }, conversationId);
    return folder;
  }

  /** The real path of a folder that every conversation can reach. */
  grantedFolder(written: string): string {
    const folder = checkedFolder(written, this.#with);
    if (this.foldersFor(null).some((root) => isInside(root, folder))) return folder;
    throw new YabbyError('bad_request', `${folder} is not granted. Grant it first.`);
  }

  add(unchecked: GrantRule, conversationId: number | null = null): Grant {
    const { journal, clock } = this.#with;
    const rule = JSON.stringify(checkedRule(unchecked, this.#with));
    const find = () => journal.get<Row>(`${SELECT} WHERE conversation_id IS ? AND rule = ?`, conversationId, rule);
    if (!find()) journal.run('INSERT INTO grants VALUES (?, ?, ?, ?)', randomUUID(), rule, conversationId, clock.now());
    this.#publish();
    return toGrant(find() as Row);
  }

  revoke(id: string): void {
    const { changes } = this.#with.journal.run('DELETE FROM grants WHERE id = ?', id);
    const kept = this.#launch.filter((grant) => grant.id !== id);
    if (!changes && kept.length === this.#launch.length)
      throw new YabbyError('not_found', `There is no grant "${id}".`);
    this.#launch = kept;
    this.#publish();
  }

  #rows(conversationId: number | null) {
    const sql = `${SELECT} WHERE (conversation_id IS NULL AND ?) OR conversation_id = ? ORDER BY grants.rowid`;
    return this.#with.journal.all<Row>(sql, Number(this.#reachesAll(conversationId)), conversationId);
  }

  #launchRules(conversationId: number | null) {
    return this.#reachesAll(conversationId) ? this.#launch.map((grant) => grant.rule) : [];
  }

  #reachesAll(conversationId: number | null) {
    return !this.#with.journal.get("SELECT 1 FROM conversations WHERE id = ? AND reach != 'all'", conversationId);
  }

  #publish() {
    this.#with.journal.publish('stale', { topic: 'grants' });
    this.#with.journal.publish('stale', { topic: 'status' });
  }
}
