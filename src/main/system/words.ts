/** A long list of names, written as running text. */
export const words = (list: string) => list.trim().split(/\s+/);
