// Electron's main process.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { Menu, app, dialog } from 'electron';
import { startApp } from '../desktop/app';
import { answerSecondLaunch, launchRequest, type LaunchRequest } from '../desktop/launch-request';
import { becomeOnlyInstance } from '../desktop/single-instance';
import { restrictPages } from '../desktop/windows/pages';
import { chooseRendering } from '../desktop/windows/rendering';
import { SettingsFile } from '../settings/file';
import { errorBody } from '../shared/errors';
import { FLAGS, STARTUP_ERROR, WINDOWS_APP_ID } from '../shared/flags';
import { ensurePrivateFolder, resolvePaths } from '../shared/paths';
import { PROCESS_IDENTITY_VARIABLES } from '../launch/environment';
import { restoreUserPriority } from '../launch/priority';
import { linkSshAgent } from '../launch/ssh-agent';

async function main(): Promise<void> {
  restoreUserPriority();
  // The app must not pass the identity of the pane or agent that started it on to the keeper or a browser.
  for (const name of PROCESS_IDENTITY_VARIABLES) delete process.env[name];
  // Taken before Chromium adds variables of its own.
  const inherited = { ...process.env };
  const paths = resolvePaths();
  const request = launchRequest();
  app.setPath('userData', ensurePrivateFolder(join(paths.data, 'chromium')));
  if (!becomeOnlyInstance(request)) return app.exit(0);
  if (inherited.SSH_AUTH_SOCK) inherited.SSH_AUTH_SOCK = linkSshAgent(paths, inherited.SSH_AUTH_SOCK);

  Menu.setApplicationMenu(null);
  if (process.platform === 'win32') app.setAppUserModelId(WINDOWS_APP_ID);
  restrictPages();
  chooseRendering(new SettingsFile(paths).current.renderer);
  const starting = startApp(paths, request, inherited);
  const quit = (): void =>
    void starting.then((host) => host.app.store.dispatch({ kind: 'quit', signalled: true }));
  app.on('second-instance', (_event, _argv, _cwd, theirs) => {
    void starting.then((host) => answerSecondLaunch(host, theirs as LaunchRequest));
  });
  // The model decides when the last window has closed: spares do not count, nor does a renderer restart.
  app.on('window-all-closed', () => undefined);
  app.on('before-quit', (event) => {
    event.preventDefault();
    quit();
  });
  await starting;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit);
}

main().catch((thrown: unknown) => {
  const error = errorBody(thrown);
  if (process.argv.includes(FLAGS.fromCli)) writeSync(2, `${STARTUP_ERROR}${JSON.stringify(error)}\n`);
  else dialog.showErrorBox('Mullion cannot start', error.message);
  app.exit(2);
});
