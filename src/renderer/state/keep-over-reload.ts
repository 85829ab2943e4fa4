import type { StoreApi } from 'zustand';

type Replacer = (key: string, value: unknown) => unknown;

/** Hands a store's state to the page that replaces this one. It is in storage only between the two. */
export function keepOverReload<State>(name: string, store: StoreApi<State>, replacer?: Replacer) {
  const kept = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  if (kept) store.setState(JSON.parse(kept), true);
  addEventListener('pagehide', () => sessionStorage.setItem(name, JSON.stringify(store.getState(), replacer)));
}
