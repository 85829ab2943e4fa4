import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { installFolder } from '../system/paths.ts';

const FOLDER = path.join(installFolder, 'out', 'renderer');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.ico': 'image/x-icon',
  '.woff2': 'font/woff2',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Dialogs and menus add style elements to lock scrolling.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SAFE_HEADERS = new Map([
  ['content-security-policy', POLICY],
  ['x-frame-options', 'DENY'],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'no-referrer'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

/** Sends the file of the built interface at this URL path, if there is one. */
export async function sendPageFile(urlPath: string, response: ServerResponse): Promise<boolean> {
  const wanted = urlPath === '/' ? '/index.html' : urlPath;
  const type = TYPES[path.extname(wanted)];
  if (!type || !existsSync(FOLDER)) return false;
  // The request only picks from the folder's own list, so no spelling of a path can lead outside it.
  const name = (await readdir(FOLDER, { recursive: true })).find((each) => `/${each.replaceAll('\\', '/')}` === wanted);
  if (!name) return false;
  const content = await readFile(path.join(FOLDER, name));
  response.setHeader('content-type', type);
  if (wanted.startsWith('/assets/')) response.setHeader('cache-control', 'max-age=31536000, immutable');
  response.end(content);
  return true;
}
