// The one place where the parts of the running app are made and wired together.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { app as electron } from 'electron';
import { respond, type Host } from '../commands/respond';
import { Journal } from '../journal/journal';
import type { Keeper } from '../keeper/port';
import { initialState } from '../model/state';
import { messageOf } from '../shared/errors';
import type { Paths } from '../shared/paths';
import { openSession } from '../storage/session-store';
import { serveCommands, type Responder } from '../surfaces/socket/server';
import { installShim, operatorEnvironment } from '../launch/environment';
import type { Environment } from '../shared/environment';
import { Approvals } from '../permissions/approvals';
import { GrantStore } from '../permissions/grant-store';
import { readLoginEnvironment } from '../launch/login-environment';
import { PaneTokens } from '../permissions/pane-tokens';
import { checkedPaneSpec } from '../launch/programs';
import { isFolder } from '../shared/user-paths';
import { SettingsFile } from '../settings/file';
import { prepareSettingsFile } from '../settings/editing';
import { appearanceOf, keeperOptions, watchAppearance } from './appearance';
import { CommandWorker } from './command-worker';
import type { Appearance } from './bridge';
import { now } from './clock';
import { effectRunner } from './effects';
import { electronServices } from './electron-services';
import { KeeperLink } from './panes/keeper-link';
import { openFolders, type LaunchRequest } from './launch-request';
import { keepSessionSaved } from './session-saver';
import { servePages } from './windows/pages';
import { runPaneEffect } from './panes/pane-effects';
import { copyForProgram } from './panes/program-copy';
import { SERVICES } from './services';
import { createStore, setProblem } from './store';
import { Windowing } from './windows/windowing';

/** Resolves once the session is restored. Whatever needs no Electron is done first, while Electron starts. */
export async function startApp(
  paths: Paths,
  request: LaunchRequest,
  inherited: Partial<Environment>,
): Promise<Host> {
  const reportFault = (error: unknown): void => {
    console.error(error);
    setProblem(store, 'fault', `Mullion hit a fault of its own, and went on: ${messageOf(error)}`);
  };
  const store = createStore(initialState(randomInt(2 ** 32)), now, reportFault);
  /** For a step that the app can do without, as it must when the disk is full. */
  const orReport = (subject: string, consequence: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      setProblem(store, subject, `${consequence}: ${messageOf(error)}`);
    }
  };
  process.on('uncaughtException', reportFault).on('unhandledRejection', reportFault);

  const { store: sessionStore, saved, damagedFile } = openSession(paths);
  const link = new KeeperLink(paths, store);
  void link.connect();
  const journal = new Journal({ paths, onProblem: (message) => setProblem(store, 'log', message) });
  store.subscribe((transition) => journal.record(transition));
  const settings = new SettingsFile(paths);
  const environment = operatorEnvironment(inherited);
  let login: Promise<Environment> | undefined;
  const loginEnvironment = (): Promise<Environment> =>
    (login ??= readLoginEnvironment(environment).catch((error: unknown) => {
      const consequence = 'Programs that only its start-up files put on the PATH are not found';
      setProblem(store, 'login-shell', `${messageOf(error)} ${consequence}.`);
      return environment;
    }));
  const tokens = new PaneTokens(paths);
  orReport('path', 'Panes may not find the mullion command', () => installShim(paths));

  await electron.whenReady();
  servePages();
  const knowsPositions = electron.commandLine.getSwitchValue('ozone-platform') !== 'wayland';
  const answer: Responder = (...call) => respond(host, ...call);
  const appearance = (): Appearance => appearanceOf(settings);
  const keeper = (): Keeper | null => link.keeper;
  const windowing = new Windowing({ store, knowsPositions, respond: answer, appearance, keeper });
  const runEffect = effectRunner({
    store,
    windowing,
    runPaneEffect: (effect) =>
      runPaneEffect({ store, link, paths, tokens, settings, environment, loginEnvironment }, effect),
    hasKeeper: () => link.keeper !== null,
    exit(signalled) {
      host.save();
      if (!signalled) link.keeper?.disconnect();
      journal.close();
      sessionStore.close();
      electron.exit(0);
    },
  });
  store.subscribe((transition) => {
    // Patches go first, so that the renderer knows of a frame before the message that it is shown.
    windowing.mirror(transition);
    transition.effects.forEach(runEffect);
  });

  const { focus } = request;
  const { poolSize, welcome } = settings.current;
  const monitors = windowing.observer.inspector.monitors();
  store.dispatch({ kind: 'started', saved, monitors, knowsPositions, poolSize, focus });
  const worker = new CommandWorker();
  let markRestored = (): void => undefined;
  const desktop = electronServices(store, windowing);
  const host: Host = {
    app: {
      store,
      journal,
      settings,
      environment,
      loginEnvironment,
      electron: desktop,
      keeper,
      grants: new GrantStore(paths),
      approvals: new Approvals(),
    },
    paths,
    tokens,
    runInWorker: (command, input, context) => worker.run(command, input, context),
    ready: new Promise((resolve) => (markRestored = resolve)),
    save: keepSessionSaved(store, sessionStore),
  };

  watchAppearance(settings, (changed) => {
    windowing.page.send({ type: 'appearance', appearance: changed });
    link.keeper?.configure(keeperOptions(changed));
    store.dispatch({ kind: 'resizePool', size: changed.settings.poolSize });
    setProblem(store, 'settings', settings.problem);
  });
  setProblem(store, 'settings', settings.problem);
  orReport('settings-folder', 'Changed settings will apply only after a restart', () => {
    settings.watch();
    if (!existsSync(settings.file)) prepareSettingsFile(paths);
  });
  if (damagedFile)
    setProblem(store, 'database', `The saved session was damaged. It is kept as ${damagedFile}.`);

  await serveCommands(paths.socket('app'), answer);
  await link.attach({
    options: () => keeperOptions(appearance()),
    attached: () => windowing.relayTerminals(),
    copied: (copy) =>
      void copyForProgram(host.app, copy).then(
        (text) => text && windowing.page.send({ type: 'notice', text }),
      ),
  });
  const cwd = isFolder(request.cwd) ? request.cwd : homedir();
  store.dispatch({ kind: 'restored', shell: checkedPaneSpec({ cwd }, cwd, environment), welcome, focus });
  markRestored();
  for (const service of SERVICES) service(host);
  await openFolders(host, request);
  return host;
}
