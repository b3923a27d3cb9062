import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { sequenceOf } from '../../src-main/commands/windows/keys';
import { requestOnce } from '../../src-main/keeper/client/request';
import { parseReport } from '../../src-main/keeper/status/osc-7501';
import { StatusTracker } from '../../src-main/keeper/status/tracker';
import { newScreen } from './screens';
import { buildKeeper, newHome } from './support';

const base64 = (text: string | Buffer) => Buffer.from(text).toString('base64');
const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 10 });

function newTracker() {
  const tracker = new StatusTracker({ session: null, turns: 0 }, () => {});
  const report = (body: string) => tracker.record(parseReport(body)!);
  const hook = (state: any, message?: string, session?: string) =>
    tracker.signal({ status: { state, message }, session });
  const shown = () => tracker.status && `${tracker.status.state} ${tracker.status.message}`.trim();
  return { tracker, report, hook, shown };
}

describe('OSC 7501', () => {
  test('the query is answered ahead of the device attributes that follow it', () => {
    const { screen, received } = newScreen();
    screen.write('\x1b]7501;?\x07\x1b[c');
    expect(received.replies).toEqual([
      '\x1b]7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth\x1b\\',
      expect.stringMatching(/^\x1b\[\?.*c$/),
    ]);
  });

  test.each([
    'state=sleeping',
    'kind=permission',
    'state=done:id=a//b',
    'state=done:msg=a',
    `state=done:msg=${base64('\x1b[2J')}`,
    `state=done:msg=${base64(Buffer.from([0xff]))}`,
    `state=done:msg=${base64('x'.repeat(2049))}`,
    `state=done:pad=${'x'.repeat(5000)}`,
  ])('%.40s is dropped', (body) => expect(parseReport(body)).toBeNull());

  test('a malformed pair or an unknown key spoils only itself, and padding is optional', () => {
    expect(
      parseReport(`junk:new=1: state = blocked :kind=auth:msg=${base64('<é>').replace(/=/g, '')}`)?.report,
    ).toEqual({
      state: 'blocked',
      kind: 'auth',
      message: '<é>',
    });
  });

  test('a blocked part comes first, and clearing a record clears those below it', () => {
    const { report, shown } = newTracker();
    report('state=working');
    report('state=error:id=a');
    expect(shown()).toBe('working');
    report('state=blocked:id=startup/trust:app=codex');
    expect(shown()).toBe('blocked Trust this folder?');
    report('state=clear:id=startup');
    expect(shown()).toBe('working');
    report('state=clear');
    expect(shown()).toBeNull();
  });
});

describe('the sources of a status', () => {
  test('hooks supply the message for OSC 7501, and never the state', () => {
    const { report, hook, shown, tracker } = newTracker();
    report('state=working');
    hook('working', 'Fix it', 's1');
    hook('done', 'Fixed\n\u202eit', 's1');
    expect(shown()).toBe('working Fix it');
    report('state=done');
    expect(shown()).toBe('done Fixed it');
    tracker.markSeen(tracker.status!.since);
    expect(shown()).toBe('idle Fixed it');
    report('state=working');
    hook('working', 'More', 's2');
    report('state=idle');
    expect([shown(), tracker.conversation]).toEqual(['idle', { session: 's2', turns: 2 }]);
  });

  test.each([
    [['◇  Ready (a)', '✦  Working… (a)', '✋  Action Required (a)'], 'blocked'],
    [['◇  Ready (a)', '✦  Working… (a)', '◇  Ready (a)'], 'done'],
    [['✳ Claude Code'], null],
    [['◐ Fix login', '✳ Fix login'], 'done'],
    [['⠋ shop', '[ ! ] Action Required | shop'], 'blocked'],
    [['⠋ shop', 'shop', 'Fix login | shop'], 'done'],
    [['vim', 'Ready'], null],
  ])('with nothing else, the titles %j mean %s', (titles, state) => {
    const { tracker, shown } = newTracker();
    for (const title of titles) tracker.title(title);
    expect(shown()).toBe(state);
  });

  test('an agent that runs as a tool of another changes neither its state nor its session', () => {
    const { hook, shown, tracker } = newTracker();
    hook('working', 'Outer', 'outer');
    hook('idle');
    hook('working', 'Inner', 'inner');
    hook('done', 'Inner', 'inner');
    expect([shown(), tracker.conversation.session]).toEqual(['working Outer', 'outer']);
  });

  test('whatever was reported, nothing works or is blocked once the program has ended', () => {
    const state = fc.constantFrom('idle', 'working', 'blocked', 'done', 'error');
    const event = fc.tuple(fc.constantFrom('record', 'part', 'hook', 'title', 'seen'), state);
    const titles = {
      idle: '◇  Ready',
      working: '✦  Working',
      blocked: '✋  Action Required',
      done: '',
      error: '✳ x',
    };
    const property = fc.property(fc.array(event, { maxLength: 20 }), (events) => {
      const { tracker, report, hook } = newTracker();
      for (const [source, reported] of events) {
        if (source === 'hook') hook(reported, reported, 's');
        else if (source === 'title') tracker.title(titles[reported]);
        else if (source === 'seen') tracker.markSeen(tracker.status?.since ?? 0);
        else report(`state=${reported}${source === 'part' ? ':id=a' : ''}`);
      }
      const before = tracker.status;
      tracker.programEnded();
      expect(tracker.status).toEqual(['done', 'error'].includes(before?.state ?? '') ? before : null);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

test.each([
  ['enter', '\r'],
  ['Ctrl+C', '\x03'],
  ['ctrl-d', '\x04'],
  ['Shift+Tab', '\x1b[Z'],
  ['Alt+b', '\x1bb'],
  ['ArrowUp', '\x1b[A'],
  ['Ctrl+Shift+Left', '\x1b[1;6D'],
  ['F1', '\x1bOP'],
  ['F12', '\x1b[24~'],
  ['PageDown', '\x1b[6~'],
  ['+', '+'],
  ['é', 'é'],
])('the key %s', (name, sequence) => expect(sequenceOf(name)).toBe(sequence));

test.each(['', 'Hyper+x', 'Ctrl+é', 'constructor'])('"%s" is no key', (name) => {
  expect(() => sequenceOf(name)).toThrow('is not a key');
});

describe('in a real keeper', () => {
  beforeAll(buildKeeper);

  test('a report typed into a shell stays, and that of a job goes when the job is killed', async () => {
    const { connect, spec } = newHome();
    const { keeper, latest } = await connect();
    await keeper.spawn(spec('p'));
    await keeper.send('p', String.raw`printf '\e]7501;state=blocked:kind=question\a'`, { enter: true });
    await eventually(() => latest('p')?.programStatus).toMatchObject({ state: 'blocked', kind: 'question' });
    expect((await keeper.inspect('p')).programStatus?.state).toBe('blocked');

    await keeper.send('p', String.raw`bash -c 'printf "\e]7501;state=working\a"; read; kill -9 $$'`, {
      enter: true,
    });
    await eventually(() => latest('p')?.programStatus?.state).toBe('working');
    await keeper.send('p', '', { enter: true });
    await eventually(() => latest('p')?.programStatus).toBeNull();
  });

  test("closing an agent ends the commands that it runs in sessions of their own, and spares a plain program's", async () => {
    const { connect, spec } = newHome();
    const { keeper } = await connect();
    const isLeft = async (id: string, report: string) => {
      await keeper.spawn(
        spec(id, `${report} setsid sh -c 'trap "" HUP; echo "pid $$."; exec sleep 600' & wait`),
      );
      await eventually(() => keeper.read(id)).toMatch(/pid \d+\./);
      const pid = Number(/pid (\d+)/.exec(await keeper.read(id))![1]);
      void keeper.close(id);
      await keeper.close(id);
      return isAlive(pid) && process.kill(pid, 'SIGKILL');
    };
    expect(await isLeft('agent', String.raw`printf '\e]7501;state=working\a';`)).toBe(false);
    expect(await isLeft('plain', '')).toBe(true);
  });

  test('a program that never reports is no longer taken to be starting once its output has stopped', async () => {
    const { connect, spec } = newHome();
    const { keeper, latest } = await connect();
    expect(await keeper.spawn(spec('p', 'echo hello; read'))).toMatchObject({ awaitsReport: true });
    await eventually(() => latest('p')).toMatchObject({ awaitsReport: false, pid: expect.any(Number) });
  });

  test('a session id that came with no app connected outlives the keeper', async () => {
    const { connect, spec, paths } = newHome();
    const { keeper } = await connect();
    await keeper.spawn(spec('p'));
    keeper.disconnect();
    const signal = (session: string) =>
      requestOnce(paths, 'signal', { pane: 'p', status: { state: 'working' }, session });
    await expect(signal('--flag')).rejects.toMatchObject({ code: 'bad-input' });
    await signal('abc');
    process.kill(keeper.pid, 'SIGTERM');
    await vi.waitUntil(() => !isAlive(keeper.pid), { timeout: 20_000 });
    expect(await (await connect()).keeper.revive(spec('p'))).toMatchObject({
      programStatus: null,
      conversation: { session: 'abc' },
    });
  });

  test('focus, keys and prompts arrive as the modes of the program ask', async () => {
    const { connect, spec, folder } = newHome();
    const { keeper } = await connect();
    await keeper.spawn(
      spec('p', String.raw`stty raw -echo; : > got; printf '\e[?1;1004;2004hready'; tee got`),
    );
    const got = () => readFileSync(join(folder, 'got'), 'utf8');
    await eventually(() => keeper.read('p')).toContain('ready');
    await eventually(got).toBe('\x1b[O');
    keeper.focus('p');
    await keeper.press('p', '\x1b[A');
    await Promise.all([keeper.submit('p', 'one\r\ntwo\x1b[201~\x03'), keeper.submit('p', 'three')]);
    keeper.disconnect();
    await eventually(got).toBe(
      '\x1b[O\x1b[I\x1bOA\x1b[200~one\rtwo\x1b[201~\r\x1b[200~three\x1b[201~\r\x1b[O',
    );
  });
});
