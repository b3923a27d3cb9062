// Rules for text, the same whether it comes from a command or from a file.
import { z } from 'zod';

/** A name that is shown on one line. */
export const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'must hold no control characters');

/** An argument or a path, which the system would cut off at a NUL. */
export const systemText = z.string().regex(/^[^\0]*$/, 'must hold no NUL');
