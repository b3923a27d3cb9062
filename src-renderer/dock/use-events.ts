import { useEffect, useState } from 'react';
import type { LogLine } from '../../src-main/journal/log-reader';
import { follow } from '../host/commands';

/** Events arrive singly and in bursts, so they are batched into one render. */
const BATCH_MS = 50;

export type ShownEvent = LogLine & { cursor: number };

/** The latest `count` events whose type starts with `type`, oldest first, for as long as the component is mounted. */
export function useEvents(type: string, count: number): ShownEvent[] {
  const [shown, setShown] = useState<ShownEvent[]>([]);
  useEffect(() => {
    let events: ShownEvent[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const flush = (): void => {
      timer = undefined;
      events = events.slice(-count);
      setShown([...events]);
    };
    const stop = follow('events', { type, follow: true, last: type ? undefined : count }, (event) => {
      events.push({ ...event });
      timer ??= setTimeout(flush, BATCH_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [type, count]);
  return shown;
}
