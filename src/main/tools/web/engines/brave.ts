import { z } from 'zod';
import { jsonOf, type Provider, RESULTS, send } from './provider.ts';

const result = z.object({ title: z.string(), url: z.string(), description: z.string().nullish() });
/** `web` is left out when nothing is found. */
const answer = z.object({ type: z.literal('search'), web: z.object({ results: z.array(result) }).nullish() });
const BAD_KEY = 'it refused the key';

export const brave: Provider = {
  name: 'Brave',
  needs: { what: 'key', find: ({ secrets }) => secrets.get('brave') },
  async search(search) {
    const parameters = new URLSearchParams({ q: search.query, count: String(RESULTS), text_decorations: 'false' });
    const response = await send(search, `https://api.search.brave.com/res/v1/web/search?${parameters}`, {
      headers: { accept: 'application/json', 'x-subscription-token': search.setup },
    });
    const { web } = await jsonOf(response, answer, { 401: BAD_KEY, 422: BAD_KEY, 402: "the plan's limit is used up" });
    return (web?.results ?? []).map(({ title, url, description }) => ({ title, url, snippet: description ?? '' }));
  },
};
