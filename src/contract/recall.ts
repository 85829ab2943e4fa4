export type RecallKind = 'memory' | 'message' | 'import';

export interface Hit {
  /** An imported message's id as it was given, a memory's id, or a stored message's. */
  id: string | number;
  kind: RecallKind;
  text: string;
  /** In milliseconds since 1970. */
  time: number | null;
  /** `user` or `assistant` in Yabby's own conversations. */
  speaker: string | null;
  /** Set for a message of Yabby's own conversations. */
  sessionKey: string | null;
  /** An imported message's conversation as it was given, or the title of one of Yabby's own. */
  conversation: string | number | null;
  /** Set when the text may have been written by someone other than the owner. */
  untrustedSource: string | null;
  /** Comparable only within one search. */
  score: number;
}
