// Tears tabs off and merges them back, in every way there is, while their programs print.
import assert from 'node:assert/strict';
import type { App } from '../../e2e/support/app';
import { tabsOf } from '../../e2e/support/state';
import { toolsFor } from '../../e2e/support/x11/tools';
import {
  atMostTimes,
  background,
  centre,
  median,
  offset,
  allocatedMb,
  settleHeaps,
  shows,
  until,
  untilShown,
} from '../support';
import { assertUnderPointer, raiseWindow, dragOut, dragOver, drop, grab } from './gestures';
import { assertPanesKept, count, inRound, type Soak, type Scenario } from './scenario';

const CYCLES = 1000;
const SAMPLES = 40;
const HOME = { x: 40, y: 100, width: 1000, height: 600 };
/** Each tab has its own, so the pixels say which terminal is where. */
const COLOURS = ['#ff00ff', '#00ffff', '#ffff00'];
/** Fills the scrollback at once, so that it is not mistaken for a leak, and then counts on for ever. */
const COUNTER = `n=11000; printf %s "$1"; seq -f '%g\x1b[K' $n; while :; do echo "$((++n))\x1b[K"; read -t 0.05; done`;

interface Subject {
  tab: string;
  pane: string;
  colour: string;
}

function cycleVariants({ desktop, random }: Soak, app: App, home: string) {
  const somewhere = () => ({ x: random.between(1200, 2900), y: random.between(40, 400) });
  const isDrawn = ({ tab, colour }: Subject) =>
    until(`${colour} in its window`, async () =>
      shows(desktop.screen, centre((await app.windowOf(tab)).bounds), colour),
    );
  /** Where the whole window fits on the second monitor, so that a drop leaves it there. */
  const withRoom = () => ({ x: random.between(2200, 2900), y: random.between(40, 380) });
  const dragOutAndShow = async (subject: Subject, to = somewhere()) => {
    await dragOut(desktop, app, subject.tab, to);
    await isDrawn(subject);
  };
  const dropHome = async () => {
    await dragOver(desktop, app, home, random.between(20, 700));
    await drop(desktop, app);
  };
  const sendHome = async ({ tab }: Subject) => {
    await app.run('tab.move', { id: tab, window: home, index: random.between(0, COLOURS.length) });
    await app.run('tab.select', { id: tab });
  };
  return {
    async 'dragged out, dropped, and dragged back'(subject: Subject) {
      await dragOutAndShow(subject, withRoom());
      // Release in mid-move, while the window still lags the pointer.
      const landing = offset(desktop.input.position(), -120, 90);
      await desktop.input.move(landing, { steps: 3 });
      await drop(desktop, app);
      await assertUnderPointer(app, subject.tab, landing);
      await grab(desktop, app, subject.tab);
      await dropHome();
    },
    async 'dragged out and back in one gesture'(subject: Subject) {
      await dragOutAndShow(subject);
      await dropHome();
    },
    async 'dragged out, and put back by Escape'(subject: Subject) {
      await dragOutAndShow(subject);
      await desktop.input.key('Escape');
      await app.until('Escape to end the drag', ({ drag }) => !drag);
      await desktop.input.release();
    },
    async 'flicked out while the renderer was stopped'(subject: Subject) {
      const { renderer } = (await app.state()).pids;
      await raiseWindow(desktop, app, subject.tab);
      const from = centre((await app.tab(subject.tab)).rect);
      process.kill(renderer!, 'SIGSTOP');
      await desktop.input.drag(from, somewhere(), { steps: 3 });
      process.kill(renderer!, 'SIGCONT');
      await app.until('the tab to tear off', ({ windows, drag }) => windows.length === 2 && !drag);
      await isDrawn(subject);
      await sendHome(subject);
    },
    async 'by command'(subject: Subject) {
      await app.run('tab.tear-off', { id: subject.tab, ...somewhere() });
      await isDrawn(subject);
      await sendHome(subject);
    },
  };
}

/** The counter's last lines must run on without a gap or a repeat. */
async function linesPrinted(app: App, pane: string): Promise<number> {
  const numbers = (await app.read(pane)).trim().split('\n').slice(0, -1).map(Number);
  const broken = numbers.findIndex((number, index) => number !== numbers[0] + index);
  assert.equal(broken, -1, `Pane ${pane} goes from ${numbers[broken - 1]} to ${numbers[broken]}.`);
  return numbers.at(-1)! - 11_000;
}

export const cycles: Scenario = async (soak) => {
  const { desktop, random, note } = soak;
  const app = await soak.startApp();
  const home = (await app.window()).id;
  await app.run('window.move', { id: home, ...HOME });
  const subjects: Subject[] = [];
  for (const colour of COLOURS) {
    const command = ['bash', '-c', COUNTER, 'counter', background(colour)];
    subjects.push({ ...(await app.run('tab.new', { command })), colour });
  }
  await app.run('tab.select', { id: subjects[0].tab });
  await untilShown(desktop.screen, [centre(HOME)], subjects[0].colour);
  const before = await app.state();
  const tabIds = (state) =>
    tabsOf(state)
      .map(({ id }) => id)
      .sort();

  const x11 = toolsFor(desktop.env.DISPLAY);
  const countNatives = async () => {
    await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
    return x11('xwininfo', '-root', '-tree').match(/^ +0x/gm)!.length;
  };
  /** The counters are paused, since a heap that is in use holds garbage. */
  const settledMb = async () => {
    const counters = await Promise.all(subjects.map(async ({ pane }) => (await app.pane(pane)).pid!));
    for (const pid of counters) process.kill(pid, 'SIGSTOP');
    await settleHeaps(app.processes());
    const megabytes = allocatedMb(app.processes());
    for (const pid of counters) process.kill(pid, 'SIGCONT');
    return megabytes;
  };

  const total = soak.scaled(CYCLES);
  const variants = Object.entries(cycleVariants(soak, app, home));
  const done = new Map(variants.map(([name]) => [name, 0]));
  const samples = [];
  let halfway = NaN;
  for (let cycle = 1; cycle <= total; cycle++) {
    const [[name, run], subject] = [random.pick(variants), random.pick(subjects)];
    await inRound(`Cycle ${cycle}, ${name},`, async () => {
      await run(subject);
      await app.until('one window', ({ windows }) => windows.length === 1);
      await untilShown(desktop.screen, [centre(HOME)], subject.colour);
      await until('the emptied window to go', () => desktop.screen.stacking().length === 1);
      assert.deepEqual(tabIds(await app.state()), tabIds(before));
      await assertPanesKept(app, before);
    });
    done.set(name, done.get(name)! + 1);
    if (cycle % Math.ceil(total / SAMPLES) === 0) samples.push(await countNatives());
    if (cycle === Math.ceil(total / 2)) halfway = await settledMb();
    if (cycle % Math.ceil(total / 10) === 0) {
      const shares = Object.entries(before.pids).map(
        ([name, pid]) => `${name} ${Math.round(allocatedMb([pid!]))}`,
      );
      note(`${cycle} cycles: ${Math.round(allocatedMb(app.processes()))} MB, of which ${shares.join(', ')}`);
    }
  }

  note(`X windows: ${samples.join(' ')}`);
  // The first quarter is warm-up.
  const quarter = Math.ceil(samples.length / 4);
  const [early, late] = [samples.slice(-3 * quarter).slice(0, quarter), samples.slice(-quarter)];
  const memory = {
    name: '  memory at the end, once settled',
    value: await settledMb(),
    unit: 'MB',
    baseline: { name: 'halfway', value: halfway },
    target: atMostTimes(1.05),
  };
  // A tooltip comes and goes, so the count varies by one.
  const natives = {
    ...count('  X windows in the last quarter', median(late)),
    baseline: { name: 'most in the second', value: Math.max(...early) },
    target: atMostTimes(1),
  };
  const printed = await Promise.all(subjects.map(({ pane }) => linesPrinted(app, pane)));
  return [
    count('Cycles with every tab and process kept', total),
    ...[...done].map(([name, times]) => count(`  ${name}`, times)),
    count(
      '  lines printed meanwhile',
      printed.reduce((sum, lines) => sum + lines),
    ),
    memory,
    natives,
  ];
};
