import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportOf, readExport, writeExport } from '../../src-main/journal/export';
import { Recording } from '../../src-main/journal/recording';
import { replay } from '../../src-main/journal/replay';
import { MullionError } from '../../src-main/shared/errors';
import { freshHome, runningModel } from './support';

const MOVED = { bounds: { x: 40, y: 50, width: 700, height: 500 } };

/** A session in which every piece of text from a terminal or a user holds the word SECRET. */
function session(recording = new Recording()) {
  const model = runningModel((transition) => recording.add(transition), '/home/SECRET');
  const spec = {
    command: ['agent', 'SECRET'],
    resume: ['SECRET'],
    cwd: 'ssh://SECRET/a',
    project: '/SECRET',
  };
  let x = MOVED.bounds.x;
  const round = () => {
    model.dispatch({ kind: 'openTab', splits: { leaf: spec }, title: 'SECRET', task: 'review' });
    const id = Object.keys(model.state().panes).at(-1)!;
    const text = {
      title: 'SECRET',
      cwd: '/SECRET/b',
      program: 'SECRET',
      attention: { at: 5, message: 'SECRET' },
    };
    model.dispatch({ kind: 'paneFailedToStart', pane: id, error: 'SECRET' });
    model.dispatch({
      kind: 'paneReported',
      paneStatus: { ...text, id, pid: 9, exitCode: null, busy: true, active: true },
    });
    model.dispatch({ kind: 'problemChanged', subject: 'log', message: 'SECRET' });
    model.injectFault({ mapped: false });
    model.injectFault({ bounds: { ...MOVED.bounds, x } });
    x += 10;
    model.dispatch({ kind: 'closePane', pane: id });
  };
  round();
  const exported = () => exportOf(recording.snapshot(model.state()));
  return { model, round, exported, readBack: () => readExport(saved(exported())) };
}

function saved(content: unknown) {
  const file = join(freshHome().home, 'export.json');
  writeFileSync(
    file,
    typeof content === 'string' || content instanceof Buffer ? content : JSON.stringify(content),
  );
  return file;
}

test('an export holds no terminal text, and still replays to the same drifts', () => {
  const file = saved('');
  writeExport(file, session().exported());
  expect(readFileSync(file, 'utf8')).not.toContain('SECRET');
  expect(replay(readExport(file))).toMatchObject({
    same: true,
    drifts: [
      { kind: 'Unmapped', outcome: 'repaired' },
      { kind: 'BoundsDiverged', observed: MOVED },
    ],
  });
});

test('a long session stays bounded, and replays from wherever its recording now starts', () => {
  const { round, readBack } = session(new Recording(9000));
  for (let rounds = 0; rounds < 25; rounds++) {
    round();
    const recorded = readBack();
    expect(JSON.stringify(recorded.actions).length).toBeLessThan(21_000);
    expect(JSON.stringify(recorded)).not.toContain('SECRET');
    expect(recorded.drifts).not.toEqual([]);
    expect(replay(recorded).differences).toEqual([]);
  }
  expect(readBack().start.phase).toBe('running');
});

test('idle sweeps do not push a fault out of the recording', () => {
  const { model, round, readBack } = session(new Recording(20_000));
  for (let sweep = 0; sweep < 500; sweep++) model.observe();
  round();
  expect(replay(readBack())).toMatchObject({ same: true, drifts: { length: 4 } });
});

test('a replay that goes differently says how', () => {
  const recorded = session().readBack();
  const [unmapped, moved] = recorded.drifts;
  recorded.drifts = [
    { ...unmapped!, count: 7 },
    { ...moved!, id: 'd-other' },
  ];
  recorded.actions.push({ now: 1e6, action: { kind: 'closeTab', tab: 't-gone' } });
  expect(replay(recorded)).toMatchObject({
    same: false,
    differences: [
      expect.stringMatching(/refused action \d+ \(closeTab\)/),
      `Unmapped ${unmapped!.id} differs in: count.`,
      'BoundsDiverged d-other was recorded, but did not happen.',
      `BoundsDiverged ${moved!.id} happened, but was not recorded.`,
    ],
  });
});

test('an export that an editor or PowerShell saved again still replays', () => {
  const text = `\ufeff${JSON.stringify(session().exported(), null, 2).replaceAll('\n', '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le'] as const) {
    expect(replay(readExport(saved(Buffer.from(text, encoding)))).same).toBe(true);
  }
});

test.each<[string, (whole: any) => unknown, string]>([
  ['empty', () => '', 'not-an-export'],
  ['other JSON', () => ({ name: 'mullion' }), 'not-an-export'],
  ['cut short', (whole) => JSON.stringify(whole).slice(0, 900), 'not-an-export'],
  ['from a newer release', (whole) => ({ ...whole, v: 2 }), 'newer-export'],
  ['without windows', (whole) => ({ ...whole, start: { pool: whole.start.pool } }), 'damaged-export'],
  [
    'with an unknown action',
    (whole) => ({ ...whole, actions: [{ now: 0, action: { kind: 'constructor' } }] }),
    'damaged-export',
  ],
  [
    'with a vast pool',
    (whole) => ({ ...whole, actions: [{ now: 0, action: { kind: 'resizePool', size: 1e9 } }] }),
    'damaged-export',
  ],
])('a file that is %s gets a clear error', (_, corrupt, code) => {
  expect(() => readExport(saved(corrupt(session().exported())))).toThrow(expect.objectContaining({ code }));
});

test('an export with any one value corrupted gives a result or a clear error', () => {
  const whole = JSON.stringify(session().exported());
  const file = saved('');
  let values = 0;
  JSON.parse(whole, (_, value) => (values++, value));
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, 1e15, -1, '__proto__'));
  const property = fc.property(fc.noBias(fc.nat(values - 1)), junk, (target, replacement) => {
    let index = 0;
    const corrupted = JSON.parse(whole, (_, value) => (index++ === target ? replacement : value));
    writeFileSync(file, JSON.stringify(corrupted) ?? '');
    try {
      const { same, differences } = replay(readExport(file));
      return same === (differences.length === 0);
    } catch (error) {
      return error instanceof MullionError;
    }
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
});

test('an export that cannot be written names its file and leaves nothing behind', () => {
  const { home } = freshHome();
  const file = join(home, 'missing', 'export.json');
  expect(() => writeExport(file, session().exported())).toThrow(`Cannot write ${file}: ENOENT`);
  expect(readdirSync(home)).toEqual([]);
});
