import type { ReactNode } from 'react';
import { roundedDuration, shortTime } from './time';
import { useNow } from './use-now';

export function Elapsed({ since }: { since: number }): ReactNode {
  return <time title={`Since ${shortTime(since)}`}>{roundedDuration(useNow() - since)}</time>;
}
