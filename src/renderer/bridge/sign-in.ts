const STORED_AS = 'yabby.token';

const linkedToken = () => new URLSearchParams(location.hash.slice(1)).get('token');

/** Moves the sign-in link's token out of the address bar, where it would be seen and shared. */
export function takeToken(): string {
  const linked = linkedToken();
  if (linked) {
    localStorage.setItem(STORED_AS, linked);
    history.replaceState(null, '', '#/');
  }
  // A link that is pasted into an open tab changes only the hash.
  addEventListener('hashchange', () => linkedToken() && location.reload());
  return localStorage.getItem(STORED_AS) ?? '';
}

export function signIn(linkOrToken: string) {
  const linked = /#token=(\S+)/.exec(linkOrToken)?.[1];
  localStorage.setItem(STORED_AS, linked ? decodeURIComponent(linked) : linkOrToken);
  location.reload();
}
