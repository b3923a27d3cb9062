import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { buildKeeper, newHome } from '../keeper/support';
import { paneAgentId, paneVariables } from '../../src-main/coordination/identity/panes';
import { startServer } from '../../src-main/surfaces/http/server';
import * as remote from '../../src-main/remote';
import { eventually } from '../support/eventually';
import { linkSshAgent } from '../../src-main/launch/ssh-agent';
import { startAgent } from './ssh-agent';
import { startHost } from './sshd';

beforeAll(buildKeeper);

const execute = promisify(execFile);

const machine = vi.hoisted(() => ({ name: 'laptop' }));
vi.mock('node:os', async (original) => ({ ...(await original()), hostname: () => machine.name }));

/** OSC 9, wrapped as agents wrap it when they find themselves in tmux. */
const NOTIFY = String.raw`\033Ptmux;\033\033]9;Done\a\033\\`;
const RESERVE = `curl -s --unix-socket "$INTERMUTE_SOCKET" http://localhost/api/reservations -w ' status %{http_code}\\n' \
-d '{"agent_id":"'$INTERMUTE_AGENT_ID'","project":"'$INTERMUTE_PROJECT'","path_pattern":"src/**","exclusive":true}'`;

async function setUp(options?: Parameters<typeof startHost>[0]) {
  const host = await startHost(options);
  onTestFinished(host.stop);
  const { paths, connect, spec } = newHome();
  const folder = join(host.home, `it's a "folder" $HOME`);
  mkdirSync(folder);
  const cwd = `ssh://box${folder}`;
  const context = { paths, environment: host.environment };
  let { keeper, latest } = await connect();

  async function start(id: string, command: string[] | null = null, how: 'fresh' | 'afterLoss' = 'fresh') {
    const identity = {
      MULLION_PANE: id,
      MULLION_TOKEN: 'secret',
      ...paneVariables({ pane: id, name: id, projectRoot: cwd, httpSocket: paths.socket('http') }),
    };
    const run = remote.remoteInvocation({
      ...context,
      pane: { id, cwd, command, resume: null },
      identity,
      how,
    });
    const env = { ...spec(id).env, ...host.environment, ...identity, ...run.env };
    await keeper.spawn(spec(id, undefined, { ...run, env }));
    const pane = {
      text: () => keeper.read(id),
      shows: (text: string | RegExp) => eventually(pane.text).toMatch(text),
      enter: (line: string) => keeper.send(id, `${line}\r`),
      report: () => latest(id),
      exits: (code: number) => eventually(() => latest(id)?.exitCode).toBe(code),
      async shellPid() {
        await pane.shows('box$');
        await pane.enter('echo pid=$$.');
        await pane.shows(/pid=\d+\./);
        return Number(/pid=(\d+)/.exec(await pane.text())![1]);
      },
      focus: () => keeper.focus(id),
      clearAttention: () => keeper.clearAttention(id),
      close: () => keeper.close(id),
    };
    return pane;
  }

  async function killKeeper() {
    process.kill(keeper.pid, 'SIGKILL');
    await eventually(() => isAlive(keeper.pid)).toBe(false);
    ({ keeper, latest } = await connect());
  }

  return { host, folder, cwd, context, start, killKeeper };
}

describe.skipIf(process.platform === 'win32')('a remote pane', () => {
  test('keeps its shell, text and reservations through a disconnect, and ends when it is closed', async () => {
    const { host, folder, cwd, context, start } = await setUp();
    onTestFinished((await startServer(context.paths)).close);
    const one = await start('one');
    const pid = await one.shellPid();
    const two = await start('two');
    await two.shows('box$');
    expect(host.state.logins).toBe(1);

    await one.enter(`pwd; echo "token=$MULLION_TOKEN."; ${RESERVE}; printf '${NOTIFY}\\033]2;far away\\a'`);
    await one.shows(/"is_active":true.* status 20/);
    expect(await one.text()).toContain(`${folder}\ntoken=.`);
    await eventually(one.report).toMatchObject({ title: 'far away', attention: { message: 'Done' } });
    one.clearAttention();

    await one.enter('until [ -e go ]; do sleep 0.05; done; seq 1000 1200; tput bel; touch done; cd ..');
    await one.shows('touch done');
    host.disconnect();
    await one.shows(/Cannot reach box.*Trying again/);
    writeFileSync(join(folder, 'go'), '');
    await eventually(() => existsSync(join(folder, 'done'))).toBe(true);
    host.allowConnections();

    const lines = Array.from({ length: 201 }, (_, index) => 1000 + index).join('\n');
    await one.shows(`${lines}\nbox$`);
    await eventually(one.report).toMatchObject({ attention: { message: '' } });
    expect((await one.text()).match(/status 20/g)).toHaveLength(1);
    await eventually(two.text).toMatch(/^box\$\s*$/);
    await two.enter(RESERVE);
    await two.shows('status 409');
    expect(await two.text()).toContain(paneAgentId('one'));
    await eventually(() => remote.remoteFolder({ id: 'one', cwd }, context)).toBe(`ssh://box${host.home}`);

    host.disconnect();
    await one.close();
    expect(remote.closeRemotePane(context.paths, 'one')).toBe(true);
    expect(await remote.endClosedSessions(context)).toEqual(['ssh://box']);
    expect(isAlive(pid)).toBe(true);
    host.allowConnections();
    expect(await remote.endClosedSessions(context)).toEqual([]);
    await eventually(() => isAlive(pid)).toBe(false);
    expect(host.sessions()).toHaveLength(1);
  });

  test("gets its arguments unchanged, on the user's PATH, and leaves its text and exit code", async () => {
    const { host, start } = await setUp();
    mkdirSync(join(host.home, 'agents'));
    const agent = `#!/bin/sh\nseq 50; printf '<%s>\\n' "$@"; exit $1`;
    writeFileSync(join(host.home, 'agents/agent'), agent, { mode: 0o755 });
    const words = [`it's "$(id)"; \\ !é`, 'two\nlines', ''];
    for (const code of [3, 255]) {
      const pane = await start(`exits-${code}`, ['agent', String(code), ...words]);
      await pane.exits(code);
      expect(await pane.text()).toMatch(/^1\n2\n/);
      expect(await pane.text()).toContain(`50\n<${[code, ...words].join('>\n<')}>`);
    }
    const missing = await start('missing', ['no-such-agent']);
    await missing.exits(127);
    await missing.shows(/no-such-agent.*not found/);
    expect(host.sessions()).toEqual([]);
  });

  test('prints its final output in straight lines even if tmux leaves the terminal raw', async () => {
    const { host, start } = await setUp();
    const pane = await start('shell');
    await pane.shows('box$');
    const session = join(host.base, host.sessions()[0]!);
    writeFileSync(join(session, 'text'), 'one\ntwo\n');
    writeFileSync(join(session, 'code'), '3');
    await pane.enter(`kill -KILL $(tmux -S ${session}/tmux display-message -p '#{pid}')`);
    await pane.exits(3);
    expect(await pane.text()).toContain('one\ntwo');
  });

  test('keeps keys and replies that arrive after tmux has exited out of its final output', async () => {
    const { host, start } = await setUp();
    const pane = await start('shell');
    await pane.shows('box$');
    const session = join(host.base, host.sessions()[0]!);
    const terminal = host.tmux('list-clients', '-F', '#{client_tty}');
    writeFileSync(join(session, 'code'), '3');
    // A pipe holds the host between clearing the screen and printing the text.
    await execute('mkfifo', [join(session, 'text')]);
    host.tmux('kill-server');
    const text = await open(join(session, 'text'), 'w');
    await pane.enter('late');
    await execute('head', ['-n1', terminal]);
    await text.write('final');
    await text.close();
    await pane.exits(3);
    expect(await pane.text()).toMatch(/^final/);
  });

  test('is marked by a bell that the host sent into a dead link, but not again by one that was seen', async () => {
    const { host, start } = await setUp();
    const pane = await start('shell');
    await pane.shows('box$');
    const reconnect = async (meanwhile: () => Promise<unknown>) => {
      host.disconnect({ silently: true });
      await pane.shows('Trying again');
      await meanwhile();
      host.allowConnections();
      await eventually(pane.text).not.toMatch(/Trying again|Connecting/);
      await pane.shows('box$');
    };
    const ask = (format: string) => host.tmux('display-message', '-p', format);

    await reconnect(async () => {
      writeFileSync(ask('#{pane_tty}'), '\x07\x1b]2;rang\x07');
      await eventually(() => ask('#{pane_title}')).toBe('rang');
    });
    await eventually(pane.report).toMatchObject({ attention: { message: '' } });

    // tmux counts in seconds, so the operator must come in a later one.
    await pane.enter('tput bel; sleep 1.1; echo waited $?');
    await pane.shows('waited 0');
    const before = ask('#{session_activity}');
    pane.focus();
    pane.clearAttention();
    await eventually(() => ask('#{session_activity}')).not.toBe(before);
    await reconnect(() => eventually(pane.report).toMatchObject({ attention: null }));
    await pane.enter(String.raw`printf '\033]2;back\a'`);
    await eventually(pane.report).toMatchObject({ title: 'back', attention: null });
  });

  test('never runs a program twice, whether it ended while disconnected or the host rebooted', async () => {
    const { host, folder, start } = await setUp();
    const job = (name: string) =>
      start(name, [
        'sh',
        '-c',
        `echo ran | tee -a ${name}; until [ -e ${name}.go ]; do sleep 0.05; done; exit 7`,
      ]);
    const ends = await job('ends');
    await ends.shows('ran');
    host.disconnect({ silently: true });
    writeFileSync(join(folder, 'ends.go'), '');
    await eventually(() => existsSync(join(host.base, host.sessions()[0]!, 'code'))).toBe(true);
    host.allowConnections();
    await ends.exits(7);

    const lost = await job('lost');
    await lost.shows('ran');
    host.disconnect();
    await host.endSessions();
    host.allowConnections();
    await lost.exits(1);
    await lost.shows('gone from the host');
    for (const name of ['ends', 'lost']) expect(readFileSync(join(folder, name), 'utf8')).toBe('ran\n');
  });

  test('returns to the same shell after the keeper has died', async () => {
    const { start, killKeeper } = await setUp();
    const pid = await (await start('shell')).shellPid();
    await killKeeper();
    const pane = await start('shell', null, 'afterLoss');
    await pane.enter('echo again=$$.');
    await pane.shows(`again=${pid}.`);
    await pane.enter('exit');
    await pane.exits(0);
  });

  test('is found and ended after this machine is renamed, also if release 0.1.0 started it', async () => {
    const { host, cwd, context, start, killKeeper } = await setUp();
    const shell = async (id: string) => (await start(id)).shellPid();
    const pids = { released: await shell('released'), closed: await shell('closed'), recent: 0 };
    const registry = join(context.paths.data, 'remote');
    for (const key of readdirSync(registry)) writeFileSync(join(registry, key), cwd);
    pids.recent = await shell('recent');
    await killKeeper();
    machine.name = 'renamed';

    remote.closeRemotePane(context.paths, 'closed');
    for (const id of ['released', 'recent'] as const) {
      const pane = await start(id, null, 'afterLoss');
      await pane.shows('box$');
      await pane.enter('echo again=$$.');
      await pane.shows(/again=\d+\./);
      expect(await pane.text()).toContain(`again=${pids[id]}.`);
      expect(await remote.remoteFolder({ id, cwd: 'ssh://box' }, context)).toBe(cwd);
    }
    await remote.endClosedSessions(context);
    await eventually(() => Object.values(pids).filter(isAlive)).toEqual([pids.released, pids.recent]);

    machine.name = 'renamed again';
    await killKeeper();
    for (const id of ['released', 'recent']) expect(remote.closeRemotePane(context.paths, id)).toBe(true);
    await remote.endClosedSessions(context);
    expect([host.sessions(), readdirSync(registry)]).toEqual([[], []]);
  });

  test("forwards the ssh agent of this machine's latest login", async () => {
    const { host, context, start } = await setUp({
      sshConfig: 'ForwardAgent yes\nIdentityAgent SSH_AUTH_SOCK',
    });
    const logIn = async (name: string) => {
      const agent = await startAgent(host.home, name);
      onTestFinished(agent.stop);
      Object.assign(host.environment, {
        SSH_AUTH_SOCK: linkSshAgent(context.paths, agent.env.SSH_AUTH_SOCK),
      });
      return agent;
    };
    const first = await logIn('first-login');
    const pane = await start('shell');
    await pane.shows('box$');
    await first.stop();
    await logIn('second-login');
    await pane.enter('ssh-add -l');
    await pane.shows('second-login');
  });

  test('that is restarted while its host is unreachable replaces its shell, and survives the clean-up', async () => {
    const { host, cwd, context, start } = await setUp();
    const first = await start('shell');
    const oldPid = await first.shellPid();
    host.disconnect();
    await first.close();
    remote.closeRemotePane(context.paths, 'shell');
    expect(await remote.endClosedSessions(context)).toEqual(['ssh://box']);
    const pane = await start('shell', null, 'afterLoss');
    host.allowConnections();

    const pid = await pane.shellPid();
    expect(await remote.remoteFolder({ id: 'shell', cwd: 'ssh://box' }, context)).toBe(cwd);
    await eventually(() => isAlive(oldPid)).toBe(false);
    expect(await remote.endClosedSessions(context)).toEqual([]);
    await pane.enter('echo again=$$.');
    await pane.shows(`again=${pid}.`);

    remote.closeRemotePane(context.paths, 'shell');
    await pane.close();
    await remote.endClosedSessions(context);
    expect(host.sessions()).toEqual([]);
  });

  test('that still writes after a hangup has exited when the test host has stopped', async () => {
    const { host, start } = await setUp();
    const script = `trap 'sleep 1; mkdir -p ~/late; exit' HUP; echo pid=$$.; while :; do sleep 0.05; done`;
    const pane = await start('slow', ['sh', '-c', script]);
    await pane.shows(/pid=\d+\./);
    const pid = Number(/pid=(\d+)/.exec(await pane.text())![1]);
    await host.stop();
    expect([isAlive(pid), existsSync(host.home)]).toEqual([false, false]);
  });

  test('lets ssh ask about a new host key, and says what a host without tmux cannot do', async () => {
    const { host, start } = await setUp({ bare: true });
    host.trust(null);
    const pane = await start('bare');
    await pane.shows('Are you sure you want to continue connecting');
    await pane.enter('yes');
    const pid = await pane.shellPid();
    await pane.shows('box has no tmux');
    host.disconnect();
    await pane.exits(255);
    await pane.shows("this pane's program has ended");
    await eventually(() => isAlive(pid)).toBe(false);

    const late = await start('late');
    await late.exits(255);
    await late.shows('Cannot reach box');
  });
});
