import { homedir } from 'node:os';
import { wiredAgent } from '../../agents';
import { remoteCommandsOf } from '../../agents/commands';
import type { Keeper, PaneReport, SpawnSpec } from '../../keeper/port';
import { specOf } from '../../model/actions/lifecycle';
import { contentOf } from '../../model/chrome';
import type { PaneEffect } from '../../model/effects';
import {
  currentBoundsOf,
  find,
  isShell,
  paneOf,
  startFolderOf,
  terminalTabOf,
  windowOfTab,
} from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import { recoveryInfoOf } from '../../model/recovery-info';
import { tile } from '../../model/splits';
import type { Pane, State } from '../../model/state';
import type { Store } from '../../model/store';
import { taskOfPane } from '../../model/task-status';
import { messageOf } from '../../shared/errors';
import type { Paths } from '../../shared/paths';
import { launchAgent } from '../../launch/agent-launch';
import { identityVariables, paneEnvironment } from '../../launch/environment';
import type { Environment } from '../../shared/environment';
import type { PaneTokens } from '../../permissions/pane-tokens';
import { loginShell } from '../../launch/programs';
import { portVariables } from '../../launch/task-scripts';
import { isFolder } from '../../shared/user-paths';
import { remoteInvocation } from '../../remote';
import type { SettingsFile } from '../../settings/file';
import type { KeeperLink } from './keeper-link';
import { endRemoteSession } from './remote-sessions';

type Start = Extract<PaneEffect, { kind: 'startPane' }>;

interface Parts {
  store: Store;
  link: KeeperLink;
  paths: Paths;
  tokens: PaneTokens;
  settings: SettingsFile;
  environment: Environment;
  loginEnvironment(this: void): Promise<Environment>;
}

/** Without a keeper nothing is done: connecting to the next one matches its panes with the model's. */
export async function runPaneEffect(parts: Parts, effect: PaneEffect): Promise<void> {
  const { store, link } = parts;
  const { keeper } = link;
  if (effect.kind === 'endPane') {
    await Promise.all([keeper?.close(effect.pane), endRemoteSession(store, parts, effect.pane)]);
    return;
  }
  const pane = find(store.state.panes, effect.pane);
  if (!keeper || !pane) return;

  switch (effect.kind) {
    case 'clearAttention':
      return keeper.clearAttention(pane.id);
    case 'markSeen':
      return keeper.markSeen(pane.id, effect.since);
    case 'updateRecoveryInfo':
      return keeper.setMemo(pane.id, JSON.stringify(recoveryInfoOf(store.state, pane)));
    case 'revivePane':
      return void (await keeper.revive(spawnSpec(parts, pane, 'fresh', parts.environment)));
    case 'startPane':
      return link.report(pane.id, start(parts, keeper, pane, effect)).catch((error: unknown) => {
        if (link.keeper !== keeper) return;
        store.dispatch({ kind: 'paneFailedToStart', pane: pane.id, error: messageOf(error) });
      });
    default:
      return effect satisfies never;
  }
}

async function start(
  parts: Parts,
  keeper: Keeper,
  pane: Pane,
  { how, endsFirst }: Start,
): Promise<PaneReport> {
  const { store, paths } = parts;
  if (endsFirst) await Promise.all([keeper.close(pane.id), endRemoteSession(store, parts, pane.id)]);
  const agent = wiredAgent(pane.agent?.id);
  const cwd = startFolderOf(pane);
  const isLocal = !isRemote(cwd);
  // A shell reads its own start-up files, so it need not wait for the login environment.
  const env = isShell(pane) || !isLocal ? parts.environment : await parts.loginEnvironment();
  const isFolderShared = Object.values(store.state.panes).some(
    (other) => other.id !== pane.id && startFolderOf(other) === cwd && other.agent?.id === agent?.id,
  );
  const launch =
    agent && pane.agent && isLocal && isFolder(cwd)
      ? await launchAgent({
          paths,
          env,
          agent,
          pane: specOf(pane),
          state: pane.agent,
          isFolderShared,
          keeperCannotReport: keeper.version < 2,
        })
      : undefined;

  // The pane may have been closed or moved meanwhile.
  const spec = spawnSpec(parts, paneOf(store.state, pane.id), how, launch?.env ?? env);
  if (!launch) return keeper.spawn(spec);
  const { command, session, question, obstacle } = launch;
  if (obstacle) store.dispatch({ kind: 'wiringFailed', pane: pane.id, obstacle });
  return keeper.spawn({ ...spec, command, session, question });
}

function spawnSpec(
  { store, paths, tokens, settings }: Parts,
  pane: Pane,
  how: Start['how'],
  environment: Environment,
): SpawnSpec {
  const { state } = store;
  const identity = {
    ...portVariables(taskOfPane(state, pane), pane.script !== undefined),
    ...pane.script?.variables,
    ...identityVariables(paths, pane, tokens.tokenFor(pane.id)),
  };
  const command = (how === 'resume' ? pane.resume : null) ?? pane.command;
  const spec: SpawnSpec = {
    id: pane.id,
    command: command ?? settings.current.shell ?? loginShell(environment),
    // A shell may start elsewhere when its folder is gone. Any other program could do harm there.
    cwd: command ? startFolderOf(pane) : ([pane.cwd, pane.project].find(isFolder) ?? homedir()),
    env: paneEnvironment(paths, environment, identity),
    memo: JSON.stringify(recoveryInfoOf(state, pane)),
    ...estimatedSize(state, pane, settings.current.fontSize),
  };
  if (!isRemote(pane.cwd)) return spec;
  const link = remoteInvocation({
    paths,
    pane: { ...pane, ...remoteCommandsOf(pane) },
    identity,
    environment,
    how,
  });
  return { ...spec, ...link, env: { ...spec.env, ...link.env } };
}

/** The bundled font's cell, as a fraction of the font size, and a terminal's padding. */
const CELL = { width: 0.6, height: 1.32 };
const MARGIN = { width: 24, height: 8 };

/** A pane in the background is not measured until it is shown, so its program starts at about the right size. */
function estimatedSize(state: State, pane: Pane, fontSize: number): Pick<SpawnSpec, 'cols' | 'rows'> {
  const window = windowOfTab(state, pane.tab);
  const content = contentOf(currentBoundsOf(state, window), window);
  const { leaves } = tile(terminalTabOf(state, pane.tab).splits, content);
  const { width, height } = leaves.find(({ leaf }) => leaf === pane.id)?.rect ?? content;
  return {
    cols: Math.max(20, Math.floor((width - MARGIN.width) / (fontSize * CELL.width))),
    rows: Math.max(5, Math.floor((height - MARGIN.height) / Math.round(fontSize * CELL.height))),
  };
}
