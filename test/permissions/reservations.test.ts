// Who may change whose reservation, by caller and by surface.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { execute } from '../../src-main/commands/execute';
import { findCommand } from '../../src-main/commands/registry';
import { PaneTokens } from '../../src-main/permissions/pane-tokens';
import { toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { serve } from '../coordination/serve';
import { World, as } from '../coordination/support';

function callers(world: World) {
  const from =
    (env: object, more = {}) =>
    (name: string, input: object): Promise<any> => {
      const caller = { cwd: world.root, env: { ...env }, ...more };
      const context = { paths: world.paths, caller, signal: new AbortController().signal };
      return execute(toolCommands().get(name) ?? findCommand(name), input, context);
    };
  const token = new PaneTokens(world.paths).tokenFor('p-bob');
  return {
    operator: from(as('bob').env!),
    mcp: from(as('bob').env!, { isMcp: true }),
    pane: from({ ...as('bob').env, MULLION_TOKEN: token }),
  };
}

const CHANGES = {
  'renew by id': (id) => ['coordination.renew', { id, ttl: 1 }],
  'release by id': (id) => ['coordination.release', { id }],
  'reserve again as its owner': (_, owner) => ['coordination.reserve', { owner, pattern: 'a.ts', ttl: 1 }],
  'release by owner': (_, owner) => ['coordination.release', { owner }],
  transfer: (_, owner) => ['coordination.transfer', { from: owner, to: 'carol' }],
};

describe.each([
  ['renew by id', ['operator']],
  ['release by id', ['operator']],
  ['reserve again as its owner', ['operator', 'mcp']],
  ['release by owner', ['operator', 'mcp']],
  ['transfer', ['operator', 'mcp']],
])('%s', (change, allowed) => {
  const active = (world: World) => world.run('coordination.list', { active: true });

  test.each(['operator', 'mcp', 'pane'])("of another's reservation, from %s", async (caller) => {
    const world = new World();
    const { lock } = await world.reserve('ada', 'a.ts', { ttl: 0 });
    const before = await active(world);
    const attempt = callers(world)[caller](...CHANGES[change](lock.id, 'ada'));
    if (allowed.includes(caller)) {
      await attempt;
      expect(await active(world)).not.toEqual(before);
    } else {
      await expect(attempt).rejects.toMatchObject({
        code: 'forbidden',
        message: expect.stringContaining('held by ada'),
      });
      expect(await active(world)).toEqual(before);
    }
  });

  test.each(['mcp', 'pane'])('of one that the caller made under another name, from %s', async (caller) => {
    const world = new World();
    const run = callers(world)[caller];
    const { lock } = await run('coordination.reserve', { owner: 'build-job', pattern: 'a.ts', ttl: 0 });
    const before = await active(world);
    await run(...CHANGES[change](lock.id, 'build-job'));
    expect(await active(world)).not.toEqual(before);
  });
});

test('a pane cannot reserve in the name of another agent', async () => {
  const world = new World();
  await world.run('identity.whoami', {}, as('ada'));
  await expect(
    callers(world).pane('coordination.reserve', { owner: 'ada', pattern: 'b.ts' }),
  ).rejects.toThrow('cannot act as ada');
});

test("interlock's tool and intermute's route refuse a release alike", async () => {
  const world = new World();
  const { http } = await serve(world);
  const { lock } = await world.reserve('ada', 'a.ts');
  const { errors } = await callers(world).mcp('release_files', { reservation_ids: [lock.id] });
  const { status, body } = await http(`DELETE /api/reservations/${lock.id}`, undefined, {
    'X-Agent-ID': 'bob',
  });
  expect([status, body.kind, body.error]).toEqual([403, errors[0].code, errors[0].error]);
});

test('each MULLION_ variable means what its INTERLOCK_ one does, and wins over it', async () => {
  const world = new World();
  const whoami = (env) => world.run('identity.whoami', {}, { env });
  const theirs = {
    INTERLOCK_WINDOW_ID: 'w',
    INTERLOCK_AGENT_ID: 'i',
    INTERLOCK_AGENT_NAME: 'n',
    INTERLOCK_PROJECT: 'p',
  };
  const ours = { MULLION_WINDOW_ID: 'w', MULLION_AGENT_ID: 'i', MULLION_AGENT_NAME: 'n', MULLION_SCOPE: 'p' };
  const first = await whoami(ours);
  expect(first).toMatchObject({ window_uuid: 'w', agent_id: 'i', name: 'n', project: 'p' });
  expect(await whoami(theirs)).toEqual(first);
  const others = Object.fromEntries(Object.keys(theirs).map((name) => [name, 'other']));
  expect(await whoami({ ...others, ...ours })).toEqual(first);
});

describe('two repositories that each have a worktree named fix', () => {
  async function setUp() {
    const world = new World();
    const worktrees = ['one', 'two'].map((name) => {
      const [root, worktree] = [join(world.folder, name), join(world.folder, `${name}-trees`, 'fix')];
      world.git('init', '-q', root);
      world.git('-C', root, 'commit', '-q', '--allow-empty', '-m', 'First');
      world.git('-C', root, 'worktree', 'add', '-q', worktree);
      return worktree;
    });
    const reservation = (agent_id: string) => ({
      project: 'fix',
      agent_id,
      path_pattern: 'a.ts',
      exclusive: true,
    });
    return { world, worktrees, reservation, ...(await serve(world)) };
  }

  test('the bare name is refused, unless the agent is known in just one of them', async () => {
    const { world, worktrees, reservation, http } = await setUp();
    for (const [index, cwd] of worktrees.entries())
      await world.run('identity.whoami', {}, { ...as(`a${index}`), cwd });
    const { status, body } = await http('POST /api/reservations', reservation('stranger'));
    expect([status, body.kind]).toEqual([400, 'ambiguous-project']);
    expect(body.error).toMatch(/one or .*two/);
    for (const agent of ['a0', 'a1'])
      expect((await http('POST /api/reservations', reservation(agent))).status).toBe(200);
  });

  test.runIf(process.platform === 'linux')("on the socket, a hook's own folder settles it", async () => {
    const { world, worktrees, reservation } = await setUp();
    const post = `const [socketPath, body] = process.argv.slice(1);
      require('http').request({ socketPath, method: 'POST', path: '/api/reservations' }, (answer) =>
        console.log(answer.resume().statusCode)).end(body)`;
    const reserve = async (agent: string, cwd: string) => {
      const args = ['-e', post, world.paths.socket('http'), JSON.stringify(reservation(agent))];
      return (await world.exec(process.execPath, args, { cwd })).json;
    };
    const [one, two] = worktrees;
    expect([await reserve('ada', one), await reserve('bob', two), await reserve('carol', two)]).toEqual([
      200, 200, 409,
    ]);
  });
});

test('an HTTP body that is not UTF-8 is refused, and not stored garbled', async () => {
  const { http } = await serve(new World());
  const text = JSON.stringify({ project: 'shop', from: 'a', to: ['b'], body: 'café' });
  const { status, body } = await http('POST /api/messages', Buffer.from(text, 'latin1'));
  expect([status, body.error]).toEqual([400, 'The body is not valid UTF-8.']);
});
