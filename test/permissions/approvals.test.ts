import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Approvals } from '../../src-main/permissions/approvals';

const never = new AbortController().signal;
const request = (key: string, more = {}) =>
  ({ key, pane: 'p', task: 'k', grant: 'close', commandLine: key, affects: [], ...more }) as any;

let approvals: Approvals;
const answer = (isAllowed: boolean) => approvals.answer(approvals.pending()[0].id, isAllowed);

beforeEach(() => {
  vi.useFakeTimers();
  approvals = new Approvals();
});
afterEach(() => void vi.useRealTimers());

test('"once" lets one waiting call through, and leaves nothing for the next', async () => {
  const calls = [approvals.ask(request('a'), never), approvals.ask(request('a'), never)];
  expect(approvals.pending()).toMatchObject([{ commandLine: 'a', isWaiting: true }]);
  answer(true);
  expect([await Promise.all(calls), approvals.consume('a'), approvals.pending()]).toEqual([
    [true, false],
    false,
    [],
  ]);
});

test('after the wait has ended, "once" is for one more try of the same call', async () => {
  const stop = new AbortController();
  const call = approvals.ask(request('a'), stop.signal);
  stop.abort();
  expect([await call, approvals.consume('a')]).toEqual([null, false]);
  expect(approvals.pending()).toMatchObject([{ isWaiting: false }]);
  answer(true);
  expect(['b', 'a', 'a'].map((key) => approvals.consume(key))).toEqual([false, true, false]);
});

test('a denial silences a script that retries, but a person at a terminal is asked again', () => {
  approvals.offer(request('a'));
  answer(false);
  expect([approvals.offer(request('a')), approvals.consume('a'), approvals.pending()]).toEqual([
    false,
    false,
    [],
  ]);
  void approvals.ask(request('a'), never);
  expect(approvals.pending()).toHaveLength(1);
});

test("a grant settles its holder's requests for it, and no others", async () => {
  const call = approvals.ask(request('a'), never);
  approvals.offer(request('b', { grant: 'type' }));
  approvals.offer(request('c', { pane: 'q', task: 'l' }));
  approvals.settle('k', 'close');
  expect([await call, approvals.pending().map(({ commandLine }) => commandLine)]).toEqual([true, ['b', 'c']]);
});

test('a pane has three offers at most, and offers and unused approvals expire', () => {
  expect([...'aabcd'].map((key) => approvals.offer(request(key)))).toEqual([true, true, true, true, false]);
  answer(true);
  vi.advanceTimersByTime(5 * 60_000);
  expect([approvals.pending(), approvals.consume('a')]).toEqual([[], false]);
});
