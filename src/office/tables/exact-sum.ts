const DECIMALS = 20;
const PER_CENT = 10n ** BigInt(DECIMALS - 2);
const SAFE_CENTS = 2 ** 51;

/** Adds numbers as the decimals that they were written as, so that 0.1 and 0.2 make 0.3. */
export class ExactSum {
  #cents = 0;
  /** Finer fractions and larger sums, which are slower to add. */
  #rest = 0n;

  add(number: number): this {
    const cents = Math.round(number * 100);
    if (cents / 100 === number && Math.abs(cents) + Math.abs(this.#cents) < SAFE_CENTS) {
      this.#cents += cents;
      return this;
    }
    const [digits = '', exponent] = number.toExponential().split('e');
    const shift = Number(exponent) - (digits.split('.')[1]?.length ?? 0) + DECIMALS;
    const whole = BigInt(digits.replace('.', ''));
    this.#rest += shift < 0 ? whole / 10n ** BigInt(-shift) : whole * 10n ** BigInt(shift);
    return this;
  }

  /** The number nearest to the sum, which prints as the sum up to 15 digits. */
  get value(): number {
    return this.#rest === 0n
      ? this.#cents / 100
      : Number(`${this.#rest + BigInt(this.#cents) * PER_CENT}e-${DECIMALS}`);
  }
}

/** Spreadsheets keep 15 digits. The rest is the noise of binary fractions. */
export const withoutNoise = (number: number) =>
  Math.round(number * 100) / 100 === number || Number.isInteger(number) ? number : Number(number.toPrecision(15));

export const difference = (from: number, less: number) => new ExactSum().add(from).add(-less).value;
