import { accessSync, constants, existsSync } from 'node:fs';
import { z } from 'zod';
import type { Keeper } from '../../keeper/port';
import { PROTOCOL_VERSION } from '../../keeper/protocol';
import { errorBody } from '../../shared/errors';
import { operatorEnvironment } from '../../launch/environment';
import { networkFolderWarning } from '../../shared/network-folder';
import { callApp } from '../app-client';
import { appCommand, type AppContext } from '../app-context';
import { anywhereCommand, type Context } from '../define';
import { checkAgents, type Check } from './doctor-agents';
import { checkScopes } from './doctor-scopes';
import { checkRenderer } from './rendering';

const BLIND_SPOTS =
  'a window hidden or destroyed by another program, virtual desktops, the stacking order, or whether a move took effect';

function checkProbe({ electron: desktop, store }: AppContext): Check {
  const probe = desktop.probe();
  if ('backend' in probe) {
    return {
      name: 'probe',
      status: 'ok',
      detail: `${probe.backend}, under ${probe.windowManager ?? 'no window manager'}`,
    };
  }
  const positions = store.state.knowsPositions
    ? ''
    : ' Window positions are unknown too, so tabs tear off on the drop.';
  return {
    name: 'probe',
    status: 'limited',
    detail: `${probe.error} Mullion cannot see ${BLIND_SPOTS}.${positions}`,
  };
}

/** It asks the keeper, since one that hangs still looks connected. */
async function checkKeeper(keeper: Keeper | null): Promise<Check> {
  const name = 'keeper';
  if (!keeper) return { name, status: 'failed', detail: 'not connected' };
  try {
    return { name, status: 'ok', detail: `pid ${keeper.pid}, ${(await keeper.list()).length} panes` };
  } catch (error) {
    return { name, status: 'failed', detail: errorBody(error).message };
  }
}

function checkKeeperVersion(keeper: Keeper | null): Check[] {
  if (!keeper || keeper.version >= PROTOCOL_VERSION) return [];
  const detail =
    "The keeper is older than the app, and tracks no agent's state or session id. To replace it: mullion quit --end-panes";
  return [{ name: 'states', status: 'limited', detail }];
}

function checkFolder(name: string, folder: string): Check {
  if (!existsSync(folder)) return { name, status: 'ok', detail: `${folder} (not made yet)` };
  try {
    accessSync(folder, constants.W_OK);
    return { name, status: 'ok', detail: folder };
  } catch {
    return { name, status: 'failed', detail: `${folder} cannot be written to` };
  }
}

function checkNetwork(folder: string): Check[] {
  const detail = networkFolderWarning(folder);
  return detail ? [{ name: 'network', status: 'limited', detail }] : [];
}

/** The app knows the login shell's PATH, so while it runs it checks the agents too. */
async function checkApp(context: Context): Promise<Check[]> {
  try {
    return await callApp<typeof checkCommand>('app.check', {}, context);
  } catch (error) {
    const { code, message } = errorBody(error);
    const stopped = code === 'not-running';
    const detail = stopped ? 'not running, so its windows, probe and keeper were not checked' : message;
    const agents = await checkAgents(context, operatorEnvironment(context.caller.env));
    return [{ name: 'app', status: stopped ? 'limited' : 'failed', detail }, ...agents];
  }
}

const checkCommand = appCommand({
  name: 'app.check',
  summary: 'Check the running app.',
  grant: 'read',
  hidden: true,
  input: z.strictObject({}),
  async run(_, context): Promise<Check[]> {
    const keeperCheck = await checkKeeper(context.keeper());
    const agents = await checkAgents(context, await context.loginEnvironment());
    const { monitors, panes, problems } = context.store.state;
    const keeper = context.keeper();
    const running = Object.values(panes).flatMap(({ pid }) => pid ?? []);
    // `doctor` warns of a network folder itself, also while the app is closed.
    const failures = Object.entries(problems).filter(([name]) => name !== 'network');
    const sizes = monitors.map(({ bounds, scale }) => `${bounds.width}x${bounds.height} at scale ${scale}`);
    return [
      { name: 'app', status: 'ok', detail: `pid ${process.pid}, Electron ${process.versions.electron}` },
      keeperCheck,
      checkProbe(context),
      checkRenderer(context.electron.rendering(), context.settings.current.renderer),
      ...checkKeeperVersion(keeper),
      ...(keeper ? checkScopes(keeper.pid, running) : []),
      { name: 'monitors', status: 'ok', detail: sizes.join(', ') },
      ...agents,
      ...failures.map(([name, detail]): Check => ({ name, status: 'failed', detail })),
    ];
  },
});

export const doctorCommands = [
  anywhereCommand({
    name: 'doctor',
    summary: 'Check the installation, and say what Mullion cannot see or do here.',
    grant: 'read',
    input: z.strictObject({}),
    async run(_, context) {
      const { config, data, logs } = context.paths;
      const folders = Object.entries({ settings: config, data, logs }).map(([name, folder]) =>
        checkFolder(name, folder),
      );
      const checks = [...(await checkApp(context)), ...folders, ...checkNetwork(data)];
      return { ok: checks.every((check) => check.status !== 'failed'), checks };
    },
    print: ({ checks }) =>
      checks.map(({ status, name, detail }) => `${status.padEnd(8)}${name.padEnd(10)}${detail}`).join('\n'),
    isNo: ({ ok }) => !ok,
  }),

  checkCommand,
] as const;
