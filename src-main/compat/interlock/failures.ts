import { errorBody } from '../../shared/errors';
import { statusOf } from '../intermute/status';

const TYPES: Record<number, string> = {
  401: 'permission',
  403: 'permission',
  404: 'not_found',
  429: 'transient',
  500: 'internal',
  503: 'transient',
};

/** `type` is one of interlock's classes of failure; `code` is ours, and more exact. */
export function describeFailure(error: unknown): { error: string; type: string; code: string } {
  const { code, message } = errorBody(error);
  return { error: message, type: TYPES[statusOf(error)] ?? 'validation', code };
}
