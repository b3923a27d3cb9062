// The built command line, as separate Windows processes.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { respond, type Host } from '../../src-main/commands/respond';
import { resolvePaths } from '../../src-main/shared/paths';
import { serveCommands } from '../../src-main/surfaces/socket/server';
import { paneEnvironment } from '../../src-main/launch/environment';
import { Simulation } from '../model/support/simulation';
import { newHome, onWine } from './support';

/** The real commands and reducer behind the real pipe. Only the windows are simulated. */
async function serveApp(paths) {
  const sim = new Simulation();
  const store = {
    get state() {
      return sim.state;
    },
    dispatch: (action) => sim.dispatch(action),
    until: async (holds) => (sim.run(), holds(sim.state)),
  };
  const desktop = { pids: () => ({ main: process.pid, renderer: null }) };
  const app = {
    store,
    electron: desktop,
    environment: process.env,
    loginEnvironment: async () => process.env,
    keeper: () => null,
  };
  const host = { app, paths, ready: Promise.resolve(), save() {} } as unknown as Host;
  const server = await serveCommands(paths.socket('app'), (...call) => respond(host, ...call));
  onTestFinished(() => void server.close());
}

test('a tab is opened and torn off over a named pipe, with its arguments intact', async () => {
  const { mullion, paths, project } = newHome();
  expect(paths.socket('app')).toMatch(/^\\\\\.\\pipe\\/);
  expect(await mullion('state')).toMatchObject({ code: 2, json: { error: { code: 'not-running' } } });

  await serveApp(paths);
  const title = 'é "q" %PATH% & \\';
  const command = ['cmd', '/c', 'a b\\', ''];
  const succeed = async (...words: string[]) => {
    const { code, stdout, json } = await mullion(...words);
    expect(code, stdout).toBe(0);
    return json;
  };
  const { tab } = await succeed('tab', 'new', '--title', title, '--cwd', 'src', '--', ...command);
  const { window } = await succeed('tab', 'tear-off', tab);
  const { windows } = await succeed('state');
  expect(windows).toHaveLength(2);
  expect(windows.find(({ id }) => id === window).tabs).toMatchObject([
    { id: tab, title, panes: [{ command, cwd: join(project, 'src') }] },
  ]);
  expect((await mullion('tab', 'close', 'nothing')).code).toBe(2);
});

// Wine 8 ignores FILE_FLAG_FIRST_PIPE_INSTANCE.
test.skipIf(onWine)('a second app cannot take the pipe', async () => {
  const { paths } = newHome();
  await serveApp(paths);
  await expect(serveApp(paths)).rejects.toMatchObject({ code: 'address-in-use' });
});

test('files go to AppData, and every spelling of a home has the same pipe', () => {
  const paths = resolvePaths({ APPDATA: 'C:\\Me\\Roaming', LOCALAPPDATA: 'D:\\Local' });
  expect(paths).toMatchObject({ config: 'C:\\Me\\Roaming\\Mullion', data: 'D:\\Local\\Mullion' });
  const pipeOf = (MULLION_HOME: string) => resolvePaths({ MULLION_HOME }).socket('keeper');
  expect(pipeOf('c:/work/HOME/')).toBe(pipeOf('C:\\Work\\home'));
  expect(pipeOf('D:\\Work\\home')).not.toBe(pipeOf('C:\\Work\\home'));
});

test("a pane keeps the user's Path and WSLENV, and adds its own", () => {
  const paths = resolvePaths({ MULLION_HOME: 'C:\\Home' });
  const env = paneEnvironment(paths, { Path: 'C:\\A;D:\\B', WSLENV: 'GOPATH/p' }, { MULLION_PANE: 'p-1' });
  expect(env).toMatchObject({ Path: 'C:\\Home\\bin;C:\\A;D:\\B', WSLENV: 'GOPATH/p:MULLION_PANE:COLORTERM' });
  expect(env).not.toHaveProperty('PATH');
});

test('a reservation covers every spelling of its files: case, drive letter and slashes', async () => {
  const { mullion, project } = newHome();
  const reserve = (owner: string, scope: string, pattern: string) =>
    mullion('coordination', 'reserve', '--owner', owner, '--scope', scope, '--pattern', pattern);
  expect((await reserve('first', project, 'Src\\*.ts')).json.lock.pattern).toBe('Src/*.ts');

  const respelled = project.toLowerCase().replaceAll('\\', '/');
  for (const pattern of ['SRC/A.TS', `${respelled}/src/a.ts`, join(project, 'Src', 'a.ts')]) {
    expect((await reserve('second', respelled, pattern)).json.conflict.blocker_owner, pattern).toBe('first');
  }
  expect((await reserve('second', project, 'Q:\\Src\\a.ts')).json.error.code).toBe('outside-project');
  expect((await reserve('second', project, 'Src\\a.md')).code).toBe(0);
});

test('of six processes that race for one file, one wins', async () => {
  const { mullion } = newHome();
  const results = await Promise.all(
    [...'abcdef'].map((owner) =>
      mullion('coordination', 'reserve', '--owner', owner, '--scope', 'race', '--pattern', 'file.ts'),
    ),
  );
  expect(results.map(({ code }) => code).sort(), results.map(({ stdout }) => stdout).join('')).toEqual([
    0, 1, 1, 1, 1, 1,
  ]);
});
