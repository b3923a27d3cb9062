import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LogWriter } from '../../src-main/journal/log-writer';
import { tailLog } from '../../src-main/journal/tail';
import { collect, drifted, freshHome, never, runningModel } from './support';

function fakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

const numbered = (n: number) => ({ at: new Date(0).toISOString(), type: 'tick', n });

describe('writing', () => {
  test('recording touches no file, and the lines follow a moment later', () => {
    fakeClock();
    const { open, file, lines } = freshHome();
    const journal = open();
    runningModel((transition) => journal.record(transition));
    expect(existsSync(file)).toBe(false);
    vi.advanceTimersByTime(100);
    expect(lines().map((line) => JSON.parse(line).type)).toContain('ReportWindowOpened');
    // A move is logged once nothing can continue it.
    vi.advanceTimersByTime(1000);
    expect(JSON.parse(lines().at(-1)!)).toMatchObject({ type: 'windows.moved', cause: 'started' });
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a drift line can be found with grep, and names the run, the window and its handle', () => {
    const { open, lines } = freshHome();
    const journal = open();
    const model = runningModel((transition) => journal.record(transition));
    model.injectFault({ mapped: false });
    journal.close();
    const found = lines().filter((line) => line.includes('WRR-DRIFT'));
    const facts = { kind: 'Unmapped', conn_id: journal.run, label: model.state().focus.recent[0], hwnd: 100 };
    expect(found.map((line) => JSON.parse(line))).toMatchObject([
      { ...facts, outcome: 'pending' },
      { ...facts, outcome: 'repaired' },
    ]);
    expect(Math.abs(Date.parse(JSON.parse(found[0]!).at) - Date.now())).toBeLessThan(60_000);
  });

  test.skipIf(process.platform === 'win32')('only its owner can read the log', () => {
    const { open, file } = freshHome();
    const journal = open();
    journal.note({ type: 'hello' });
    journal.close();
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('ten minutes of repeats are one record and a handful of lines, the last of them up to date', () => {
    fakeClock();
    const { open, lines } = freshHome();
    const journal = open();
    for (let count = 1; count <= 6000; count++) {
      journal.record(drifted({ count }));
      vi.advanceTimersByTime(100);
    }
    vi.advanceTimersByTime(60_000);
    expect(journal.ownDrifts()).toMatchObject([{ count: 6000 }]);
    expect(lines().length).toBeLessThan(25);
    expect(JSON.parse(lines().at(-1)!).count).toBe(6000);
  });

  test('giving up is logged at once, and closing logs what was throttled', () => {
    fakeClock();
    const { open, lines } = freshHome();
    const journal = open();
    for (let count = 1; count <= 9; count++) journal.record(drifted({ count }));
    journal.record(drifted({ count: 9, outcome: 'gave-up' }));
    journal.record(drifted({ count: 10 }));
    vi.advanceTimersByTime(100);
    expect(JSON.parse(lines().at(-1)!).outcome).toBe('gave-up');
    journal.close();
    expect(JSON.parse(lines().at(-1)!).count).toBe(10);
  });

  test('rotation keeps four files, and the newest lines in order', async () => {
    const { home, file, paths } = freshHome();
    const writer = new LogWriter(file, () => expect.unreachable(), 500);
    for (let n = 0; n < 205; n++) {
      writer.add(numbered(n));
      writer.flush();
    }
    expect(readdirSync(home)).toHaveLength(4);
    for (const name of readdirSync(home)) expect(statSync(`${paths.logs}/${name}`).size).toBeLessThan(600);
    const kept = (await collect(tailLog(file, Infinity))).map((line) => line.n);
    expect(kept.length).toBeGreaterThan(27);
    expect(kept).toEqual(kept.map((_, index) => 205 - kept.length + index));
  });

  test('coordination events reach readers but stay out of the file', async () => {
    const { open, lines } = freshHome();
    const journal = open();
    journal.note({ type: 'app.started' });
    journal.note({ type: 'coordination.acquired', cursor: 900 });
    const events = await collect(journal.events({ follow: false, signal: never }));
    expect(events).toMatchObject([{ cursor: 1 }, { cursor: 2, type: 'coordination.acquired' }]);
    expect(lines()).toHaveLength(1);
  });
});

describe('a log that cannot be written', () => {
  test('is one problem, loses no record, and catches up by itself once it can be', () => {
    fakeClock();
    const { open, file, problems, lines } = freshHome();
    mkdirSync(file);
    const journal = open();
    journal.record(drifted());
    vi.advanceTimersByTime(10_000);
    expect(problems).toEqual([expect.stringContaining(file)]);
    expect(journal.ownDrifts()).toHaveLength(1);

    rmSync(file, { recursive: true });
    vi.advanceTimersByTime(10_000);
    expect(problems.slice(1)).toEqual([null]);
    expect(lines()).toEqual([expect.stringContaining('WRR-DRIFT')]);
  });

  test.skipIf(!existsSync('/dev/full'))('on a full disk, holds a bounded backlog and counts the rest', () => {
    const { open, file, problems, lines } = freshHome();
    symlinkSync('/dev/full', file);
    const journal = open();
    for (let n = 0; n < 2500; n++) journal.note({ type: 'tick', n });
    journal.ownDrifts();
    expect(problems).toEqual([expect.stringContaining('no space left')]);
    rmSync(file);
    journal.close();
    expect(JSON.parse(lines()[0]!)).toMatchObject({ type: 'log.dropped', count: 500 });
    expect(lines()).toHaveLength(2001);
  });
});

describe('after a restart', () => {
  test('earlier records are listed again, each once and in its last form', async () => {
    const { open } = freshHome();
    const first = open();
    first.record(drifted({ outcome: 'pending' }));
    first.record(drifted({ count: 2 }));
    const before = first.ownDrifts();
    first.close();
    const second = open();
    second.record(drifted({ kind: 'OffMonitor' }));
    expect(second.ownDrifts()).toMatchObject([{ kind: 'OffMonitor' }]);
    expect(await second.earlierDrifts()).toEqual(before);
  });

  test('a torn last line is skipped and reported, and spoils no other line', async () => {
    const { open, file, lines } = freshHome();
    const first = open();
    first.record(drifted());
    first.close();
    appendFileSync(file, lines()[0]!.slice(0, 150));
    expect(await collect(tailLog(file, 1))).toMatchObject([{ type: 'log.torn-line', characters: 150 }]);

    const second = open();
    second.close();
    expect(second.foundTornLine).toBe(true);
    expect(JSON.parse(lines()[2]!)).toMatchObject({ type: 'log.torn-line', cursor: 2 });
    expect(await second.earlierDrifts()).toHaveLength(1);
    expect(open().foundTornLine).toBe(false);
  });

  test('the events around an old record come from the file', async () => {
    fakeClock();
    const { open } = freshHome();
    const first = open();
    const times = [0, 1, 2, 3].map((n) => {
      vi.advanceTimersByTime(1000);
      first.note({ type: 'tick', n });
      return new Date().toISOString();
    });
    first.close();
    expect(await open().eventsBetween(times[1]!, times[2]!)).toMatchObject([{ n: 1 }, { n: 2 }]);
  });
});

describe('reading', () => {
  test('a log saved with a BOM and CRLF reads like a clean one', async () => {
    const { file } = freshHome();
    writeFileSync(file, `\ufeff${[1, 2].map((n) => JSON.stringify(numbered(n))).join('\r\n')}\r\n\r\n`);
    expect(await collect(tailLog(file, Infinity))).toEqual([numbered(1), numbered(2)]);
  });

  test('following misses no line and repeats none, across rotation and deletion', async () => {
    const { file } = freshHome();
    const writer = new LogWriter(file, () => expect.unreachable(), 500);
    let written = 0;
    const write = (count: number) => {
      for (let line = 0; line < count; line++) {
        writer.add(numbered(written++));
        writer.flush();
      }
    };
    write(5);
    const stop = new AbortController();
    const received: unknown[] = [];
    const following = (async () => {
      for await (const line of tailLog(file, 2, stop.signal)) received.push(line.n);
    })();
    const caughtUp = () =>
      vi.waitFor(() => expect(received.at(-1)).toBe(written - 1), { interval: 10, timeout: 5000 });
    await caughtUp();
    write(20);
    await caughtUp();
    write(1);
    rmSync(file);
    write(3);
    await caughtUp();
    stop.abort();
    await following;
    expect(received).toEqual(Array.from({ length: written - 3 }, (_, index) => index + 3));
  });
});
