import { expect, onTestFinished, test, vi } from 'vitest';
import { execute } from '../../src-main/commands/execute';
import { findCommand } from '../../src-main/commands/registry';
import { drifted, freshHome, never } from './support';

function afterARun() {
  const { home, paths, open } = freshHome();
  const journal = open();
  journal.record(drifted());
  journal.record(drifted({ id: 'd-2', window: 'w-2', severity: 'info' }));
  journal.close();
  return (input: object) =>
    execute(findCommand('drift.list'), input, { paths, caller: { cwd: home, env: {} }, signal: never });
}

test('drift is listed from the log while the app is closed', async () => {
  const list = afterARun();
  expect(await list({})).toMatchObject([{ window: 'w-1' }, { window: 'w-2' }]);
  expect(await list({ faults: true })).toMatchObject([{ window: 'w-1' }]);
  // "No drift" would pass an app that has crashed for a healthy one.
  await expect(list({ thisRun: true })).rejects.toMatchObject({ code: 'not-running' });
});

test("a date starts at the operator's midnight", async () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-01-31T01:00+09:00') });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const list = afterARun();
  expect(await list({ since: '2026-01-31' })).toHaveLength(2);
  expect(await list({ since: '2026-01-31 02:00' })).toEqual([]);
});
