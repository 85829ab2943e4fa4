const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5', SOCKS: 'socks4' };

/** The first choice in one of Chromium's answers, such as "PROXY proxy:8080; DIRECT", as a URL. Null is direct. */
export function firstProxy(answer: string): string | null {
  const [kind = '', address] = answer.trim().split(/[\s;]+/);
  if (kind === '' || kind === 'DIRECT') return null;
  return `${SCHEMES[kind] ?? kind.toLowerCase()}://${address}`;
}
