import type { z } from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Zod's issues in plain words, to follow the name of a flag or a key. A schema's own message wins. */
export function zodErrorMessage(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (input === undefined) return 'is required';
  switch (issue.code) {
    case 'invalid_type': {
      const given = typeof input === 'object' ? '' : `, not ${JSON.stringify(input).slice(0, 60)}`;
      return `must be ${KINDS[issue.expected] ?? issue.expected}${given}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      if (issue.origin === 'number')
        return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
      return issue.minimum === 1 ? 'is empty' : undefined;
    case 'too_big':
      if (issue.origin === 'number')
        return `must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}`;
      return issue.origin === 'string' ? `must have at most ${issue.maximum} characters` : undefined;
    default:
      return undefined;
  }
}
