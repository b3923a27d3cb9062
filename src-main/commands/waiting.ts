import { z } from 'zod';
import { MullionError } from '../shared/errors';

const MAX_SECONDS = 7 * 24 * 3600;

export const timeoutFlag = z
  .number()
  .min(0)
  .max(MAX_SECONDS)
  .optional()
  .describe('Give up after this many seconds. By default, never.');

export const timeoutMsOf = (seconds: number | undefined): number => (seconds ?? Infinity) * 1000;

export function refuseIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw new MullionError('cancelled', 'Cancelled.');
}
