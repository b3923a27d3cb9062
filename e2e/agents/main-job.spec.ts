import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from '../support/axe';
import { button, click, rowOf } from '../support/launcher';
import { expect, test } from './fixture';
import { QUESTION, REPLY, startFourTasks } from './four-tasks';

test.use({ appOptions: { settings: { welcome: true } } });

test('four agents on four tasks: their states, their reservations, and resuming after a reboot', async ({
  rig,
  desktop,
}) => {
  const { app } = rig;
  let page = await app.page();
  await click(desktop, page.getByRole('option', { name: 'shop' }));
  let fixLogin = (_: null) => {};
  const { tasks, scripts, answer } = await startFourTasks(
    rig,
    desktop,
    page,
    new Promise((done) => (fixLogin = done)),
  );

  await expect(rowOf(page, 'Fix login')).toContainText('Working');
  await expect(rowOf(page, 'Cart totals')).toContainText(/Needs youPermission.*npm ls decimal\.js/);
  await expect(rowOf(page, 'Dark mode')).toContainText(new RegExp(`Needs youDone.*${REPLY}`));
  await expect(rowOf(page, 'Write docs')).toContainText(new RegExp(`Needs youQuestion.*${QUESTION}`));
  await expectAccessible(page);
  expect(scripts['Write docs'].results[1]).toContain(`held by ${(await app.pane(tasks.login.pane)).name}`);
  expect(readFileSync(join(tasks.docs.cwd, 'src/auth/login.ts'), 'utf8')).toBe('');

  await answer(tasks.cart, /npm ls/, 'Yes, proceed', 'Enter');
  await answer(tasks.docs, /single sign-on/, '1. Yes', 'Enter');
  fixLogin(null);
  for (const task of Object.values(tasks)) await rig.rowWith(task, { reason: 'done' });

  await rig.reboot();
  page = await app.page();
  await click(desktop, button(page, 'Resume all'));
  await expect(page.getByText('Paused')).toHaveCount(0);
  for (const task of Object.values(tasks)) {
    const { history } = await rig.turn(task);
    const known = Object.entries(scripts).filter(([, { prompt }]) => history.includes(prompt));
    expect(known.map(([name, { starts }]) => [name, starts])).toEqual([[task.name, 1]]);
  }
});
