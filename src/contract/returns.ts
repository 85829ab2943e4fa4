import type { z } from 'zod';

/** Declares a method: its result as a type, and its parameters as a schema. */
export const returns =
  <Result = null>() =>
  <Shape extends z.ZodRawShape>(shape: Shape) =>
    ({ shape }) as { shape: Shape; result?: Result };
