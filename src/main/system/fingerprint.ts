import { hash } from 'node:crypto';

export const fingerprintOf = (value: unknown) => hash('sha256', JSON.stringify(value));
