import { expect, onTestFinished, test, vi } from 'vitest';
import { openProbe, type Probe } from '../../native';
import { WindowInspector } from '../../src-main/desktop/observing/window-inspector';

vi.mock('electron', () => ({ screen: { getPrimaryDisplay: () => ({ id: 1 }), getAllDisplays: () => [] } }));
vi.mock('../../native');

const frames = { all: () => new Map(), hasContent: () => true };

function fail(): never {
  throw new Error('The connection broke.');
}

test('a probe that fails is a problem until it has been opened again, and then watches again', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const probe = {
    snapshot: vi.fn(() => ({ windows: new Map([[7, {}]]), foreground: null, stacking: [] })),
    foreign: { list: () => [] },
    watch: vi.fn(),
    close: vi.fn(),
  };
  vi.mocked(openProbe).mockReturnValue(probe as unknown as Probe);
  const inspector = new WindowInspector(frames, true, () => undefined);
  const problemAfter = (ms: number) => (
    vi.advanceTimersByTime(ms),
    inspector.observe(null),
    inspector.problem()
  );
  expect(problemAfter(0)).toBeNull();

  probe.snapshot.mockImplementationOnce(fail);
  vi.mocked(openProbe).mockImplementationOnce(fail);
  const broken = expect.stringContaining('The connection broke.');
  expect([0, 1000, 500, 500].map(problemAfter)).toEqual([broken, broken, broken, null]);
  expect(probe.watch).toHaveBeenCalledTimes(2);
});

test('no probe is no problem where none is expected', () => {
  expect(new WindowInspector(frames, false, () => undefined).problem()).toBeNull();
});
