import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { NOWHERE } from './environment.ts';
import { needs } from './programs.ts';
import { temporaryFolder } from './temporary.ts';
import { tinyModel } from './tiny-models.ts';
import { until } from './until.ts';

export const needsOllama = () => needs('ollama');

const digestOf = (bytes) => `sha256:${hash('sha256', bytes)}`;

/**
 * The real Ollama on a free loopback port, with no models yet. Pass `url` as OLLAMA_HOST.
 *
 *     const id = await ollama.create('reader', { reply: { calls: [{ name: 'read_file', input: { path: 'a' } }] } });
 */
export async function startOllama() {
  const server = spawn('ollama', ['serve'], {
    // The dead proxy keeps Ollama's own look-ups off the internet.
    env: { PATH: process.env.PATH, HOME: temporaryFolder(), OLLAMA_HOST: '127.0.0.1:0', HTTPS_PROXY: NOWHERE },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  const stop = () => server.kill();
  process.once('exit', stop);
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const url = await until(() => {
    if (server.exitCode !== null) throw new Error(`Ollama did not start:\n${log}`);
    return /Listening on (\S+)/.exec(log)?.[1].replace(/^/, 'http://');
  });

  async function api(path, body, method = body ? 'POST' : 'GET') {
    const sent = Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const response = await fetch(`${url}/api/${path}`, { method, body: sent });
    const answer = await response.text();
    if (!response.ok) throw new Error(`Ollama refused ${path}: ${answer}`);
    return answer && JSON.parse(answer);
  }
  await api('version');

  return {
    url,
    api,
    /** Installs a `tinyModel`, and returns its id in Yabby. */
    async create(model, script) {
      const { weights, template, parameters } = tinyModel(script);
      await api(`blobs/${digestOf(weights)}`, weights);
      await api('create', { model, files: { 'tiny.gguf': digestOf(weights) }, template, parameters, stream: false });
      return `ollama/${model}`;
    },
    remove: (model) => api('delete', { model }, 'DELETE'),
    async close() {
      process.off('exit', stop);
      stop();
      await exited;
    },
  };
}

/** A model registry on loopback that holds one tiny model, `name`. With `stall`, its weights never finish arriving. */
export async function startRegistry({ stall = false } = {}) {
  const { weights, template, parameters } = tinyModel();
  const blobs = new Map();
  const layer = (mediaType, content) => {
    blobs.set(digestOf(content), Buffer.from(content));
    return { mediaType, digest: digestOf(content), size: Buffer.byteLength(content) };
  };
  const manifest = {
    schemaVersion: 2,
    mediaType: 'application/vnd.docker.distribution.manifest.v2+json',
    config: layer('application/vnd.docker.container.image.v1+json', '{"model_format":"gguf","model_family":"llama"}'),
    layers: [
      layer('application/vnd.ollama.image.model', weights),
      layer('application/vnd.ollama.image.template', template),
      layer('application/vnd.ollama.image.params', JSON.stringify(parameters)),
    ],
  };
  const server = createServer(({ url, method, headers }, response) => {
    const blob = blobs.get(url.split('/').at(-1));
    if (url === '/v2/library/pulled/manifests/latest') return response.end(JSON.stringify(manifest));
    if (!blob) return response.writeHead(404).end();
    // Ollama first asks where a blob really is, then fetches it from there by range, resuming what it has.
    const part = blob.subarray(Number(/\d+/.exec(headers.range ?? '0')[0]));
    const location = `http://${headers.host}${url}`;
    response.writeHead(headers.range ? 206 : 200, { 'content-length': part.length, location });
    if (stall && method === 'GET' && headers.range) return response.write(part.subarray(0, part.length / 2));
    return response.end(part);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return {
    name: `http://${host}/library/pulled`,
    bytes: [...blobs.values()].reduce((sum, blob) => sum + blob.length, 0),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
