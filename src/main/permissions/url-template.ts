/** Matches without backtracking, however many stars there are. */
function fitsPiece(pattern: string, piece: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return piece === first;
  let at = piece.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at < 0 || !piece.includes(part, at) ? -1 : piece.indexOf(part, at) + part.length;
  return at >= 0 && piece.endsWith(last) && piece.length - last.length >= at;
}

const pieces = (url: URL) => (url.pathname + url.search).split(/([/?&])/);

/** Each `*` stands for text within one path segment or query value. The host is always exact. */
export function fitsTemplate(template: string, url: string): boolean {
  const [allowed, asked] = [new URL(template), new URL(url)];
  const [patterns, given] = [pieces(allowed), pieces(asked)];
  return (
    allowed.origin === asked.origin &&
    // A page's scripts can read a fragment.
    !asked.hash &&
    patterns.length === given.length &&
    patterns.every((pattern, index) => fitsPiece(pattern, given[index] ?? ''))
  );
}

/** The same page with other query values or, where it has no query, its neighbours. */
export function templateFor(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return origin + (search ? pathname + search.replace(/=[^&]*/g, '=*') : pathname.replace(/(?<=\/)[^/]*$/, '*'));
}

/** How a `host` grant spells the place that a URL leads to. */
export function hostAndPort(url: string): string {
  const { hostname, port, protocol } = new URL(url);
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}
