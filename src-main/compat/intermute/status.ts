import { errorBody } from '../../shared/errors';

const STATUSES: Record<number, string[]> = {
  401: ['unauthorized'],
  403: ['forbidden', 'policy-denied', 'too-early', 'grant-needed'],
  404: ['not-found', 'unknown-command'],
  413: ['too-large'],
  429: ['rate-limit', 'too-many'],
  500: ['internal'],
  503: [
    'busy',
    'recipient-busy',
    'disk-full',
    'unwritable',
    'damaged-database',
    'newer-schema',
    'not-running',
    'disconnected',
  ],
};

/** Never 409: intermute's clients take every 409 for a reservation conflict. */
export function statusOf(error: unknown): number {
  const { code } = errorBody(error);
  return Number(Object.entries(STATUSES).find(([, codes]) => codes.includes(code))?.[0] ?? 400);
}
