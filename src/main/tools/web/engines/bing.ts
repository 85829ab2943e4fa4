import { webUrl } from '../../../network/hosts.ts';
import { dropBody, redirectOf } from '../../../network/responses.ts';
import { type Provider, resultsOnPage, send } from './provider.ts';

const HOME = 'https://www.bing.com';
const LAYOUT = {
  clutter: '.b_ad, .algoSlug_icon',
  result: '#b_results li.b_algo',
  link: 'h2 a',
  snippet: 'p',
  noResults: '#b_results .b_no',
  captcha: '#b_captcha, .captcha, form[action*="/challenge"]',
};

const isBing = (url: URL) => url.protocol === 'https:' && /(?:^|\.)bing\.com$/.test(url.host);

export const bing: Provider = {
  name: 'Bing',
  async search(search) {
    let response = await send(search, `${HOME}/search?${new URLSearchParams({ q: search.query })}`);
    // In China, Bing hands the search on to cn.bing.com.
    for (let redirects = 0; redirects < 3; redirects++) {
      const target = webUrl(redirectOf(response) ?? '');
      if (!target || !isBing(target)) break;
      await dropBody(response);
      response = await send(search, target.href);
    }
    const results = await resultsOnPage(search, response, LAYOUT);
    return results.map((result) => ({ ...result, url: unwrapped(result.url) }));
  },
};

/** `/ck/a?u=a1…` holds the real address in base64. An advert's link holds none, and so comes out empty. */
function unwrapped(link: string): string {
  const url = webUrl(link, HOME);
  if (!url || !isBing(url)) return link;
  const wrapped = url.pathname === '/ck/a' ? url.searchParams.get('u') : null;
  return Buffer.from(wrapped?.slice(2) ?? '', 'base64url').toString();
}
