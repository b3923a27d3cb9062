// Memory once the heaps have settled: of the app with one shell, and of the `mullion mcp` that each agent starts.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { App } from '../e2e/support/app';
import {
  allocatedMb,
  type Bench,
  type Benchmark,
  centre,
  MAGENTA,
  pssMb,
  repeat,
  settleHeaps,
  untilShown,
} from './support';
import { BARE, bareElectron } from './support/bare-electron';

const AGENTS = 5;

/** As an agent's preset starts it. It has listed its tools, and used the store and the app. */
async function startMcpServer(bench: Bench, app: App): Promise<number> {
  const transport = new StdioClientTransport({
    command: join(app.home, 'bin/mullion'),
    args: ['mcp', '--tools', 'core'],
    env: app.env as Record<string, string>,
    cwd: app.userHome,
  });
  const client = new Client({ name: 'bench', version: '1' });
  bench.defer(() => client.close());
  await client.connect(transport);
  await client.listTools();
  for (const name of ['fetch_inbox', 'task_list']) {
    const { isError, content } = await client.callTool({ name, arguments: {} });
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
  }
  return transport.pid!;
}

function startIdleNode(bench: Bench): number {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  bench.defer(() => child.kill());
  return child.pid!;
}

export default (async (bench) => {
  const place = { x: 2000, y: 100, width: 960, height: 620 };
  const bare = bareElectron(bench)([place]);
  await untilShown(bench.desktop.screen, [centre(place)], MAGENTA);
  const app = await bench.startApp();
  await app.waitForText((await app.pane()).id);
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  await settleHeaps([...app.processes(), ...bare.processes()]);
  const atRest = {
    name: 'At rest with one shell, PSS',
    value: pssMb(app.processes()),
    unit: 'MB',
    baseline: { name: BARE, value: pssMb(bare.processes()) },
  };
  const shares = Object.entries((await app.state()).pids).map(
    ([name, pid]) => `${name} ${Math.round(pssMb([pid!]))}`,
  );
  bench.note(`At rest: ${shares.join(', ')} MB`);

  const servers = await repeat(AGENTS, () => startMcpServer(bench, app));
  const idle = servers.map(() => startIdleNode(bench));
  await settleHeaps([...servers, ...idle]);
  const each = (name: string, megabytes: (pids: number[]) => number) => ({
    name,
    value: megabytes(servers) / AGENTS,
    unit: 'MB',
    baseline: { name: 'idle Node', value: megabytes(idle) / AGENTS },
  });
  return [
    atRest,
    each('Each mullion mcp, PSS', pssMb),
    each('  of that, not mapped from files', allocatedMb),
  ];
}) satisfies Benchmark;
