import { DRIFT_KINDS } from '../src-main/model/drift';
import { expectNoAlarm, useWindowControls, tearOffAndMerge } from './reconcile/normal-use';
import { expectCommandsKeepFocus, timesFocused } from './reconcile/focus';
import { Scene } from './reconcile/scene';
import { expectRepairs } from './reconcile/repairs';
import { expect, test } from './support';
import { evaluateInMain } from './support/main-process';

test.skip(process.platform !== 'linux', "These cause their faults with X's own tools.");

const PLACE = { x: 2200, y: 200, width: 800, height: 500 };

test('every kind of drift is repaired, and none takes focus from another program', async ({
  app,
  desktop,
}) => {
  test.slow();
  const scene = new Scene(app, desktop);
  const { window, pane } = await scene.openWindow(PLACE);
  const { pid } = await app.pane(pane);
  const other = await desktop.openOtherProgram();
  await scene.untilConsistent();
  const since = scene.log().length;

  await expectRepairs(
    scene,
    window,
    DRIFT_KINDS.filter((kind) => kind !== 'FocusDiverged'),
  );

  expect(timesFocused(scene, since)).toBe(0);
  await expectCommandsKeepFocus(scene, other);
  await expectRepairs(scene, window, ['FocusDiverged']);

  await test.step('the window is where it was, and its shell takes keys', async () => {
    await scene.untilAt(window, PLACE);
    await scene.activate(window);
    await desktop.input.type('echo same-$$\n');
    await app.waitForText(pane, `same-${pid}`);
  });

  await test.step('the log has a line for each, and an export replays to the same records', async () => {
    const lines = scene.log().filter((line) => line.includes('WRR-DRIFT'));
    expect(new Set(lines.map((line) => JSON.parse(line).kind))).toEqual(new Set(DRIFT_KINDS));
    await app.run('drift.export', { file: 'report.json' });
    expect((await app.cli('replay', 'report.json', '--json')).json.same).toBe(true);
  });
});

test('a window that loses only its page gets it back, and takes keys', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  const { id: window } = await app.window();
  const { id: pane, pid } = await app.pane();
  await (await app.page(window)).reload();
  await expect
    .poll(() => scene.drifts({ faults: true }))
    .toMatchObject([{ kind: 'HwndWithoutBrowser', outcome: 'repaired' }]);
  // A slow renderer loses the window as well, and the new one gets focus a moment later.
  await app.until('it to have focus', ({ focus }) => focus.window === window);
  await scene.untilConsistent();
  await desktop.input.type('echo same-$$\n');
  await app.waitForText(pane, `same-${pid}`);
});

test('normal use logs nothing above info', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  await tearOffAndMerge(scene);
  await useWindowControls(scene);
  await expectNoAlarm(scene);
  const checks = await app.run('app.check');
  expect(checks).toContainEqual({ name: 'probe', status: 'ok', detail: 'x11, under Openbox' });
});

test('without the probe it still runs, and doctor says what it cannot observe', async ({
  stoppedApp: app,
  desktop,
}) => {
  await app.start({ env: { MULLION_NO_PROBE: '1' } });
  const scene = new Scene(app, desktop);
  await tearOffAndMerge(scene);
  await useWindowControls(scene);
  await expectNoAlarm(scene);
  await expectRepairs(scene, (await scene.openWindow(PLACE)).window, ['BoundsDiverged']);
  const doctor = await app.cli('doctor');
  expect(doctor.stdout).toMatch(
    /limited +probe +MULLION_NO_PROBE=1 .* cannot see a window hidden or destroyed/,
  );
  expect(doctor.code).toBe(0);
});

test('a pane gets focus only while its task has it', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  const agent = await scene.openWindow(PLACE, { task: 'build' });
  const sibling = await scene.openWindow({ ...PLACE, x: 3020 }, { task: 'build' });
  const unrelated = await app.window();
  const belongs = async () => (await app.cli('focus', 'belongs-to', 'build')).code;
  const ask = async (name: string) => {
    await app.send(agent.pane, `mullion window focus ${agent.window}; echo ${name}-$?`);
    const exitCode = new RegExp(`${name}-(\\d)`);
    return Number(exitCode.exec(await app.waitForText(agent.pane, exitCode))![1]);
  };

  await test.step('not from another task: its tab is marked instead', async () => {
    await scene.activate(unrelated.id);
    expect(await Promise.all([belongs(), ask('task')])).toEqual([1, 1]);
    expect(desktop.screen.foreground()).toBe(unrelated.nativeId);
    expect((await app.tab(agent.tab)).attention).toBe(true);
  });

  await test.step('from another window of its own task', async () => {
    await scene.activate(sibling.window);
    expect(await Promise.all([belongs(), ask('own')])).toEqual([0, 0]);
    await expect.poll(desktop.screen.foreground).toBe(await scene.nativeId(agent.window));
    expect((await app.tab(agent.tab)).attention).toBe(false);
  });

  await test.step('not from another program', async () => {
    const other = await desktop.openOtherProgram();
    await app.until('no window to have focus', ({ focus }) => focus.window === null);
    expect(await Promise.all([belongs(), ask('program')])).toEqual([1, 1]);
    expect(desktop.screen.foreground()).toBe(other.id);
  });
  await expectNoAlarm(scene);
});

test('a failing observation or probe is a problem until it works again, and repairs then go on', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { nativeId } = (await app.start({ args: ['--inspect=0'], pages: false })).windows[0];
  const problems = async () => (await app.state()).problems;
  const faults = [
    [`require('electron').screen`, 'getAllDisplays', 'Windows are not being checked'],
    [`require('koffi')`, 'decode', 'until the probe works again'],
  ];
  for (const [owner, method, problem] of faults) {
    await evaluateInMain(
      app,
      `const owner = ${owner}, real = owner.${method};
       owner.${method} = () => { throw new Error('Broken') };
       globalThis.mend = () => (owner.${method} = real);`,
    );
    desktop.outside.move(nativeId!, { x: 100 + method.length, y: 100 });
    await expect.poll(problems).toEqual([expect.stringContaining(problem)]);
    await evaluateInMain(app, 'mend()');
    await expect.poll(problems).toEqual([]);
  }
  desktop.outside.unmap(nativeId!);
  await expect
    .poll(() => app.run('drift.list'))
    .toContainEqual(expect.objectContaining({ kind: 'Unmapped' }));
  await expect.poll(() => desktop.screen.window(nativeId!)?.mapped).toBe(true);
});
