import assert from 'node:assert/strict';
import { startWeb } from './web-servers.ts';
import { startYabby } from './yabby.ts';

/** The whole core amid a pretend web. `browser` has the model use the tool, and `ref` finds a control on the last page. */
export async function startBrowsing(t, pages, options) {
  const web = await startWeb(t, pages);
  const yabby = await startYabby(t, { ...web.options, ...options });
  let shown = '';
  return Object.assign(yabby, {
    web,
    async browser(action, { answer, sessionKey = 'main', ...input } = {}) {
      const call = await yabby.use('browser', { action, ...input }, { answer, sessionKey });
      if (call.output.startsWith('Page:')) shown = call.output;
      return call;
    },
    ref: (name) => new RegExp(`"${name}" \\[(\\w+)\\]`).exec(shown)?.[1] ?? assert.fail(`No ${name} in ${shown}`),
  });
}
