import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../../../test/programs.ts';
import { DUCK_CAPTCHA, ENDPOINTS, SEARCH_ENGINES, SEARCH_KEY } from '../../../../test/search-engines.ts';
import { hurry, redirectTo, startWeb } from '../../../../test/web-servers.ts';
import { startYabby } from '../../../../test/yabby.ts';

const ALL = Object.keys(ENDPOINTS);

async function start(t, searchProviders, { pages, keys = {} } = {}) {
  const web = await startWeb(t, { ...SEARCH_ENGINES, ...pages });
  const settings = { ...web.options.settings, searchProviders, secretStore: 'file' };
  const yabby = await startYabby(t, { ...web.options, settings });
  for (const [name, value] of Object.entries(keys)) await yabby.call('secrets.set', { name, value });
  const asked = () => web.requests.splice(0).map(({ url }) => new URL(url).host);
  return { web, yabby, asked, search: (query = 'yabbies') => yabby.use('web_search', { query }) };
}

describe('web_search', needs('openssl'), () => {
  test('each provider is asked in its own way, and its results can be fetched with no prompt', async (t) => {
    const { web, yabby, search } = await start(t, ALL, { keys: { tavily: SEARCH_KEY, brave: SEARCH_KEY } });
    for (const name of ALL) {
      await yabby.call('settings.update', { searchProviders: [name] });
      const url = `http://${name}.test/a?b=1&c=2`;
      assert.equal((await search('c++ & "苏州" #1')).output, `1. Tom & Jerry\n${url}\nOn c++ & "苏州" #1`);
      web.pages[url] = 'Found';
      const fetched = await yabby.use('web_fetch', { url });
      assert.deepEqual([fetched.output, fetched.approvals], ['Found', []]);
    }
    const { lines } = await yabby.call('logs.list', { area: 'network' });
    assert.ok(lines.some(({ fields }) => fields.host === 'api.tavily.com'));
    assert.doesNotMatch(JSON.stringify(lines), /苏州|%E8|dummy-search/);
  });

  test('it works with no key or setting, and a provider that failed is tried last', async (t) => {
    const { asked, search } = await start(t, undefined, { pages: { [ENDPOINTS.duckduckgo]: DUCK_CAPTCHA } });
    assert.equal((await search()).summary, '1 result from Bing');
    assert.deepEqual(asked(), ['html.duckduckgo.com', 'www.bing.com', 'cn.bing.com']);
    await search();
    assert.deepEqual(asked(), ['www.bing.com', 'cn.bing.com']);
  });

  test('a provider that hangs is given up for the next', async (t) => {
    const pages = { [ENDPOINTS.bing]: () => undefined };
    const { search } = await start(t, ['bing', 'searxng'], { pages });
    hurry(t, 8000);
    assert.equal((await search()).summary, '1 result from SearXNG');
  });

  test('when all fail, each cause is named, and one that is switched off is never asked', async (t) => {
    const pages = { [ENDPOINTS.searxng]: { status: 403 }, [ENDPOINTS.bing]: '<p>One last step</p>' };
    const { search, asked } = await start(t, ALL.slice(0, -1), { pages, keys: { tavily: 'a-wrong-key' } });
    const { state, output } = await search();
    assert.equal(state, 'failed');
    assert.match(
      output,
      /Tavily: it refused the key\n- Brave: it has no key\n- SearXNG: it refuses JSON.*\n- Bing: .*captcha/,
    );
    assert.deepEqual(asked(), ['api.tavily.com', 'search.test', 'www.bing.com']);
  });

  test('finding nothing is an answer', async (t) => {
    const pages = { [ENDPOINTS.duckduckgo]: '<div class="no-results">No results.</div>' };
    const { search, asked } = await start(t, undefined, { pages });
    assert.deepEqual([(await search()).output, asked()], ['No results. Try other words.', ['html.duckduckgo.com']]);
  });

  test('neither a bang nor a redirect hands the query to another site', async (t) => {
    const pages = { [ENDPOINTS.bing]: ({ search }) => redirectTo(`https://notbing.test/${search}`) };
    const { search, asked } = await start(t, ['bing', 'searxng'], { pages });
    assert.match((await search('!!evil secret！')).output, /On evil secret$/);
    assert.deepEqual(asked(), ['www.bing.com', 'search.test']);
  });

  test('nothing is sent for an empty or long query, offline, or with every provider off', async (t) => {
    const { yabby, search, asked } = await start(t, ALL);
    assert.match((await search(' ! ')).output, /no words/);
    assert.match((await search('x'.repeat(401))).output, /at most 400/);
    await yabby.call('settings.update', { offline: true });
    assert.match((await search()).output, /offline/);
    await yabby.call('settings.update', { offline: false, searchProviders: [] });
    assert.match((await search()).output, /switched off/);
    assert.deepEqual(asked(), []);
  });
});
