import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, until } from './support';

/** What an app inherits when it is started in a pane of another instance. */
const STARTER = {
  MULLION_PANE: 'p-starter',
  MULLION_TOKEN: 'p-starter.signature',
  INTERMUTE_AGENT_ID: 'starter',
  CLAUDE_SESSION_ID: 'starter',
  CLAUDE_CODE_CHILD_SESSION: 'starter',
};

test('an app started from a pane passes that identity to no pane, browser or keeper', async ({
  stoppedApp: app,
}) => {
  const bin = join(app.userHome, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'xdg-open'), '#!/bin/sh\nenv > ~/draft && mv ~/draft ~/browser\n', { mode: 0o755 });
  await app.start({ env: { ...STARTER, PATH: `${bin}:${app.env.PATH}` } });
  const pane = await app.pane();
  await app.send(pane.id, 'env > draft && mv draft pane');
  await app.run('ui.open-link', { url: 'https://example.invalid/' });

  const read = (file: string) => until(file, () => readFileSync(file, 'utf8').split(/[\n\0]/));
  const environments = {
    pane: await read(join(app.userHome, 'pane')),
    browser: await read(join(app.userHome, 'browser')),
    keeper: await read(`/proc/${(await app.state()).pids.keeper}/environ`),
  };
  expect(environments.pane).toContain(`MULLION_PANE=${pane.id}`);
  for (const [program, variables] of Object.entries(environments)) {
    const inherited = variables.filter((variable) => /=(p-)?starter/.test(variable));
    expect.soft(inherited, program).toEqual([]);
    expect(variables, program).toContain(`MULLION_HOME=${app.home}`);
  }
});
