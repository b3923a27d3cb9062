// Who may run what: every command, by caller and by surface. The surfaces are real; only the commands' bodies are not run.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callApp } from '../../src-main/commands/app-client';
import { execute } from '../../src-main/commands/execute';
import { fieldsOf } from '../../src-main/commands/fields';
import { commands } from '../../src-main/commands/registry';
import { respond } from '../../src-main/commands/respond';
import { Approvals } from '../../src-main/permissions/approvals';
import { GrantStore } from '../../src-main/permissions/grant-store';
import { PaneTokens } from '../../src-main/permissions/pane-tokens';
import { GRANTABLE } from '../../src-main/shared/grants';
import { surfaceCommands } from '../../src-main/surfaces/commands';
import { coreTools, toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { createMcpServer } from '../../src-main/surfaces/mcp/server';
import { serveCommands } from '../../src-main/surfaces/socket/server';
import { World } from '../coordination/support';
import { rect } from '../model/support/fixtures';
import { Simulation } from '../model/support/simulation';

/** `own G`: free on the pane's own task, and else it needs the grant G. `always G`: it always needs G. */
const RULES = {
  anyone: `start quit state open doctor completions events log replay notify mcp serve
    app.ready app.server-build app.check approval.request project.list preset.list grant.list
    drift.moves project.scripts project.schema task.diff task.new task.list task.wait task.unsaved tab.reopen pane.inspect window.focus focus.belongs-to focus.toward
    layout.list layout.show drift.list drift.export settings.list settings.path settings.set settings.reset
    hooks.install hooks.uninstall coordination.configure coordination.check coordination.list coordination.unheld
    coordination.events coordination.watch coordination.files coordination.reserve coordination.release
    coordination.renew coordination.sweep coordination.transfer coordination.negotiate coordination.respond
    coordination.force-release identity.list identity.lookup identity.whoami identity.rename identity.expire
    contacts.list contacts.add contacts.remove contacts.policy mail.send mail.inbox mail.ack
    reserve_files release_files release_all check_conflicts my_reservations send_message broadcast_message
    fetch_inbox fetch_stale_acks list_topic_messages request_release list_agents get_contact_policy
    set_contact_policy list_window_identities rename_window expire_window`,
  'own read-panes': 'pane.read pane.wait window.screenshot',
  'own type': 'pane.send pane.rerun task.prompt',
  'own start': 'task.setup task.run preset.run tab.new pane.split pane.restart',
  'own arrange': `pane.move pane.swap pane.tear-off pane.resize tab.join
    task.review window.sidebar task.select task.gather tab.select tab.rename tab.move tab.tear-off view.open pane.select pane.zoom
    pane.break-out pane.dismiss window.move window.raise window.maximise window.minimise window.pin window.unpin window.send`,
  'own close': 'task.restart task.finish tab.close pane.close window.close',
  'always arrange': `project.forget task.spread attention.next arrange.grid arrange.columns arrange.main-stack
    arrange.stop drift.put-back arrange.undo layout.save layout.apply layout.delete layout.export layout.import`,
  'always start': 'pane.resume-all editor.open app.list app.start',
  'always other-windows': 'window.others window.attach window.detach window.place window.switch',
  'always read-panes': 'pane.search',
  'always merge': 'task.merge task.push',
  'always close': 'project.close project.remove-worktree',
  'always quit': 'app.quit',
  'always operator': `grant.add grant.revoke grant.watch approval.watch project.trust project.suggest project.watch
    project.watch-branch drift.watch drift.history drift.around drift.save drift.stacking identity.sync-panes
    project.approve project.import project.branches project.unsaved task.watch-ports task.port-url task.assign-ports
    palette.run-line ui.decline-window drift.watch-moves review.mail-conflict review.merge review.merge-options review.notes review.patches review.refresh
    review.save-notes review.watch review.watch-progress coordination.release-panes palette.commands palette.run quick-launcher.toggle
    ui.menu ui.choose-path ui.paste ui.find-file ui.save-image ui.write-clipboard ui.open-link ui.edit-settings
    window.dock`,
  window: 'approval.answer',
};

const ruleOf = new Map(
  Object.entries(RULES).flatMap(([rule, names]) => names.split(/\s+/).map((name) => [name, rule])),
);
const everyCommand = [...new Set([...commands, ...surfaceCommands, ...toolCommands().values()])] as any[];

const NOW = new Date(0).toISOString();
/** Where a made-up value would not pass the schema. */
const INPUTS = {
  'task.wait': { until: 'idle' },
  'drift.around': { from: NOW, to: NOW },
  'review.save-notes': { notes: {} },
  'review.mail-conflict': { conflict: { with: 'x', files: [] } },
  'palette.run-line': { here: {} },
  'drift.put-back': { id: 'm-0' },
  'ui.menu': { items: [] },
  'identity.sync-panes': { panes: [] },
  'approval.request': { command: 'state' },
};

/** An app with the tasks `own` and `other`, each in its own window. Every command is aimed at `own`. */
async function setUp({ isRunning = true } = {}) {
  const world = new World();
  const { paths } = world;
  const simulation = new Simulation();
  const [own, other] = ['own', 'other'].map((task) => simulation.openWindow(rect(0, 0), { task }));
  const [tokens, grants] = [new PaneTokens(paths), new GrantStore(paths)];
  const host: any = {
    app: { store: simulation, grants, approvals: new Approvals(), journal: { note() {} }, environment: {} },
    paths,
    tokens,
    runInWorker: async () => ({}),
    save() {},
  };
  if (isRunning) {
    const server = await serveCommands(paths.socket('app'), (...call) => respond(host, ...call));
    onTestFinished(() => void server.close());
  }
  for (const command of everyCommand.filter(({ name }) => name !== 'approval.request')) {
    const spy = vi.spyOn(command, 'run').mockResolvedValue({});
    onTestFinished(() => spy.mockRestore());
  }

  const targets = { pane: own.panes[0], tab: own.tab, window: own.window, task: 'own' };
  const inputFor = (command) => {
    const madeUp = { string: 'x', number: 1, boolean: false, list: ['x'] };
    const values = fieldsOf(command).flatMap(({ key, argument, required, choices, type }) => {
      const value = targets[argument!] ?? (required ? (choices?.[0] ?? madeUp[type]) : undefined);
      return value === undefined ? [] : [[key, value]];
    });
    return { ...Object.fromEntries(values), ...INPUTS[command.name] };
  };
  const contextOf = (caller: string, more = {}) => {
    const pane = { own, other }[caller]?.panes[0];
    const env = { MULLION_TOKEN: pane && tokens.tokenFor(pane) };
    return { paths, caller: { cwd: world.root, env, ...more }, signal: new AbortController().signal };
  };
  const grantAll = () => {
    for (const grant of Object.keys(GRANTABLE) as any[])
      grants.add({ grant, holder: other.panes[0], expiresAt: null }, () => true);
  };
  return { host, inputFor, contextOf, grantAll };
}

/** `allowed`, the grant that the refusal names, or the code of any other error. */
const verdictOf = (call: Promise<unknown>) =>
  call.then(
    () => 'allowed',
    ({ code, message }) => (code === 'grant-needed' && /"(.+?)" grant/.exec(message)?.[1]) || code,
  );

function expected(name: string, caller: string, hasGrants: boolean) {
  const [kind, grant] = ruleOf.get(name)!.split(' ');
  if (kind === 'window') return 'forbidden';
  if (caller === 'operator' || kind === 'anyone' || (kind === 'own' && caller === 'own')) return 'allowed';
  return hasGrants && grant !== 'operator' ? 'allowed' : grant;
}

async function overMcp(context, tools) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createMcpServer(context, tools).connect(theirs);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(ours);
  onTestFinished(() => client.close());
  return async (command, input) => {
    const [name] = [...tools].find(([, each]) => each === command)!;
    const { content, isError }: any = await client.callTool({ name, arguments: input });
    const { code, error } = JSON.parse(content[0].text);
    if (isError) throw { code, message: error };
  };
}

const onCommandLine = [...commands, ...surfaceCommands];
const direct = (context) => (command, input) => execute(command, input, context);
const SURFACES = {
  'the command line': { offered: onCommandLine, connect: direct },
  'the command line, with the app closed': {
    offered: onCommandLine.filter(({ place }) => place === 'anywhere'),
    connect: direct,
    isRunning: false,
  },
  'the socket': {
    offered: commands.filter(({ place }) => place !== 'cli'),
    connect: (context) => (command, input) => callApp<any>(command.name, input, context),
  },
  MCP: { offered: [...toolCommands().values()], connect: (context) => overMcp(context, toolCommands()) },
};

test('the table has every command once', () => {
  const listed = Object.values(RULES).join(' ').split(/\s+/);
  expect(listed.toSorted()).toEqual(everyCommand.map(({ name }) => name).toSorted());
});

describe.each(Object.entries(SURFACES))('through %s', (_, { offered, connect, isRunning }: any) => {
  test.each([
    ['the operator', 'operator', false],
    ["the task's own pane", 'own', false],
    ["another task's pane", 'other', false],
    ["another task's pane that has every grant", 'other', true],
  ])('%s', async (_, caller, hasGrants) => {
    const { inputFor, contextOf, grantAll } = await setUp({ isRunning });
    if (hasGrants) grantAll();
    const call = await connect(contextOf(caller));
    const [got, wanted] = [{}, {}];
    for (const command of offered) {
      got[command.name] = await verdictOf(call(command, inputFor(command)));
      wanted[command.name] = expected(command.name, caller, hasGrants);
    }
    expect(got).toEqual(wanted);
  });
});

test('the window may run every command', async () => {
  const { host, inputFor } = await setUp();
  for (const command of commands.filter(({ place }) => place !== 'cli')) {
    const request = { v: 1, command: command.name, input: inputFor(command) } as const;
    const replies = await Array.fromAsync(respond(host, request, 'window', new AbortController().signal));
    expect(replies, command.name).toEqual([{ v: 1, result: {} }]);
  }
});

test.each([
  ['own', { 'pane.read': 'allowed', 'pane.send': 'type', 'task.prompt': 'type' }],
  ['operator', { 'pane.read': 'read-panes', 'pane.send': 'type', 'task.prompt': 'type' }],
])('the pre-approved core tools never type without a grant: %s', async (caller, wanted) => {
  const { inputFor, contextOf } = await setUp();
  const call = await overMcp(contextOf(caller, { isPreapproved: true }), coreTools());
  for (const command of coreTools().values())
    expect(await verdictOf(call(command, inputFor(command))), command.name).toBe(
      wanted[command.name] ?? 'allowed',
    );
});

test.each([
  ['task.finish', { discard: true }, 'operator-only'],
  ['project.remove-worktree', { discard: true }, 'operator-only'],
  ['coordination.configure', { liveDelivery: true }, 'operator'],
])('%s with %o is for the operator alone', async (name, input, verdict) => {
  const { inputFor, contextOf } = await setUp();
  const command = everyCommand.find((each) => each.name === name);
  const run = (caller) => verdictOf(execute(command, { ...inputFor(command), ...input }, contextOf(caller)));
  expect([await run('own'), await run('operator')]).toEqual([verdict, 'allowed']);
});
