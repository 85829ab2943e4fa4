import { z } from 'zod';

const text = z.string().min(1).max(4096);

export const grantRule = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('folder'), path: text }),
  /** A single sandboxed command that starts with these words may reach these hosts. */
  z.strictObject({
    kind: z.literal('command'),
    words: z.array(text).min(1).max(8),
    hosts: z.array(text).min(1).max(50),
    afterUntrusted: z.boolean(),
  }),
  /** A URL in which each `*` stands for one path segment or query value. */
  z.strictObject({ kind: z.literal('url'), template: text }),
  /** An origin whose pages the browser may type into and submit. */
  z.strictObject({ kind: z.literal('site'), site: text }),
  /** Messages may go to this one recipient. */
  z.strictObject({ kind: z.literal('send'), via: z.enum(['mail', 'chat']), to: text, afterUntrusted: z.boolean() }),
  /** One tool of one MCP server may be called. */
  z.strictObject({ kind: z.literal('mcp'), server: text, tool: text, afterUntrusted: z.boolean() }),
  /** A private address that may be fetched, as `name:port`. */
  z.strictObject({ kind: z.literal('host'), host: text }),
]);

export type GrantRule = z.infer<typeof grantRule>;

export interface Grant {
  id: string;
  rule: GrantRule;
  /** The rule in the user's words. */
  label: string;
  /** `launch` grants come from `--folder` and end with the process. */
  scope: 'always' | 'conversation' | 'launch';
  sessionKey: string | null;
  createdAt: number;
}
