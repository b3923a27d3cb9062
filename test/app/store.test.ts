import { expect, test } from 'vitest';
import { createStore, setProblem } from '../../src-main/desktop/store';
import { initialState } from '../../src-main/model/state';

test('listeners receive transitions in order, though one dispatches and another throws', () => {
  const faults: unknown[] = [];
  const received: string[][] = [];
  const store = createStore(
    initialState(1),
    () => 0,
    (error) => faults.push(error),
  );
  store.subscribe(() => setProblem(store, 'second', 'made by a listener'));
  store.subscribe(() => {
    throw new Error('a fault');
  });
  store.subscribe(({ state }) => received.push(Object.keys(state.problems)));

  setProblem(store, 'first', 'made outside');
  expect(received).toEqual([['first'], ['first', 'second']]);
  expect(faults).toHaveLength(2);
});
