/** A mistake in a manifest, and the keys that lead to it. The reader turns those into a line number. */
export class Slip extends Error {
  readonly at: readonly PropertyKey[];

  constructor(at: readonly PropertyKey[], message: string) {
    super(message);
    this.at = at;
  }
}
