import { createHash, randomUUID } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { mcpOverHttp } from './mcp-servers.ts';
import { startServer } from './web-servers.ts';

class Refusal extends Error {}

function demand(condition, error) {
  if (!condition) throw new Refusal(error);
}

/**
 * An MCP server, and on another port the OAuth 2.1 server that guards it. That one demands registration, an exact
 * redirect, PKCE and the resource. A code or a refresh token works once, and a second use revokes everything.
 */
export async function startGuardedServer(t) {
  const mcp = mcpOverHttp(undefined, (_, { headers }) => `Noted, for ${headers.authorization}.`);
  const [clients, codes, access, refresh, spent] = [new Map(), new Map(), new Map(), new Map(), new Set()];
  const guarded = { mcp, clients, scope: 'notes', consents: true, issued: [], heard: [], expire: () => access.clear() };
  guarded.liveTokens = () => access.size + refresh.size;
  guarded.revoke = () => [access, refresh].map((tokens) => tokens.clear());
  const send = (response, status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

  function redeem(tokens, token) {
    if (spent.has(token)) guarded.revoke();
    demand(tokens.has(token) && !spent.has(token), 'invalid_grant');
    spent.add(token);
    return tokens.get(token);
  }

  async function formOfClient(request) {
    demand(request.headers['content-type']?.startsWith('application/x-www-form-urlencoded'), 'invalid_request');
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const client = clients.get(form.client_id);
    demand(client && client.client_secret === form.client_secret, 'invalid_client');
    return form;
  }

  const routes = {
    'GET /.well-known/oauth-authorization-server': () => ({
      issuer: issuer.url,
      authorization_endpoint: `${issuer.url}/authorize`,
      token_endpoint: `${issuer.url}/token`,
      revocation_endpoint: `${issuer.url}/revoke`,
      registration_endpoint: `${issuer.url}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none', 'client_secret_post'],
      authorization_response_iss_parameter_supported: true,
    }),
    async 'POST /register'(request) {
      const client = { ...(await json(request)), client_id: randomUUID() };
      demand(/^http:\/\/127\.0\.0\.1:\d+\//.test(client.redirect_uris[0]), 'invalid_redirect_uri');
      return clients.set(client.client_id, client).get(client.client_id);
    },
    'GET /authorize'(request, response) {
      const asked = Object.fromEntries(new URL(request.url, issuer.url).searchParams);
      demand(clients.get(asked.client_id)?.redirect_uris.includes(asked.redirect_uri), 'invalid_client');
      demand(
        asked.response_type === 'code' && asked.code_challenge_method === 'S256' && asked.state,
        'invalid_request',
      );
      demand(asked.resource === guarded.url, 'invalid_target');
      const code = randomUUID();
      codes.set(code, asked);
      const outcome = guarded.consents ? { code } : { error: 'access_denied' };
      const query = new URLSearchParams({ ...outcome, state: asked.state, iss: issuer.url });
      response.writeHead(302, { location: `${asked.redirect_uri}?${query}` }).end();
    },
    async 'POST /revoke'(request) {
      const { token, client_id } = await formOfClient(request);
      if (refresh.get(token)?.client_id === client_id) guarded.revoke();
      return {};
    },
    async 'POST /token'(request) {
      const form = await formOfClient(request);
      demand(form.resource === guarded.url, 'invalid_target');
      const isRefresh = form.grant_type === 'refresh_token';
      const asked = isRefresh ? redeem(refresh, form.refresh_token) : redeem(codes, form.code);
      const proof = createHash('sha256').update(`${form.code_verifier}`).digest('base64url');
      demand(asked.client_id === form.client_id, 'invalid_grant');
      demand(
        isRefresh || (proof === asked.code_challenge && form.redirect_uri === asked.redirect_uri),
        'invalid_grant',
      );
      const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
      access.set(`Bearer ${tokens.access_token}`, asked);
      refresh.set(tokens.refresh_token, asked);
      guarded.issued.push(...Object.values(tokens));
      return { ...tokens, token_type: 'Bearer', expires_in: 3600 };
    },
  };

  const issuer = await startServer(t, async (request, response) => {
    guarded.heard.push(request.headers);
    const route = routes[`${request.method} ${request.url.split('?')[0]}`];
    try {
      const body = route ? await route(request, response) : send(response, 404, {}) && null;
      if (body) send(response, 200, body);
    } catch (error) {
      send(response, error instanceof Refusal ? 400 : 500, { error: error.message });
    }
  });
  const resource = await startServer(t, (request, response) => {
    if (request.url === '/about')
      return send(response, 200, { resource: guarded.url, authorization_servers: [issuer.url] });
    if (request.url !== '/mcp') return send(response, 404, {});
    const granted = access.get(request.headers.authorization)?.scope?.split(' ');
    if (granted?.includes(guarded.scope)) return mcp.handle(request, response);
    const error = granted ? 'insufficient_scope' : 'invalid_token';
    const challenge = `Bearer error="${error}", scope="${guarded.scope}", resource_metadata="${resource.url}/about"`;
    response.writeHead(granted ? 403 : 401, { 'www-authenticate': challenge }).end();
  });
  return Object.assign(guarded, { url: `${resource.url}/mcp` });
}

/** Where a browser is sent back to, once its user has consented. */
export const returnAddressOf = async (url) => (await fetch(url, { redirect: 'manual' })).headers.get('location');
