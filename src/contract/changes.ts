export interface ChangeCount {
  /** Files and folders that the run changed. */
  total: number;
  undone: number;
}

export interface FileChange {
  id: number;
  action: 'created' | 'modified' | 'moved' | 'deleted';
  type: 'file' | 'folder' | 'link';
  path: string;
  /** Where a moved file came from. */
  from: string | null;
  /** A change seen during a command may be the user's own save. */
  via: 'tool' | 'command';
  undone: boolean;
}

/** Everything that one run changed. */
export interface ChangeSet {
  runId: string;
  /** Null once the conversation is deleted; its changes can still be undone. */
  sessionKey: string | null;
  title: string;
  /** "Moved 214 files, created 9 folders". */
  summary: string;
  count: ChangeCount;
  /** What this run did that undo does not cover, in the user's words. */
  notCovered: string[];
  at: number;
  expiresAt: number;
}

export type ChangeContent =
  | { kind: 'text'; patch: string }
  /** Data URLs. */
  | { kind: 'image'; before: string | null; after: string | null }
  | { kind: 'other'; description: string };

export interface UndoResult {
  runId: string;
  /** How many changes were undone, or redone. */
  done: number;
  /** Files that were not as Yabby left them. The file stays; the other version, if there is one, is at `keptAt`. */
  conflicts: { path: string; reason: string; keptAt: string | null }[];
  failures: { path: string; reason: string }[];
  summary: string;
}

export interface UndoStorage {
  usedBytes: number;
  quotaBytes: number;
  keepDays: number;
}

/** A remembered answer about a folder that commands cannot simply save. */
export interface FolderChoice {
  path: string;
  choice: 'everything' | 'sources' | 'nothing' | 'gaps';
  /** The title of the one conversation that it holds in. Null if it holds in all. */
  conversation: string | null;
}
