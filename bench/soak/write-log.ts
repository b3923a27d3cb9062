import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { App } from '../../e2e/support/app';
import type { State } from '../../e2e/support/state';
import { resolvePaths } from '../../src-main/shared/paths';
import { reservedPatterns, type Soak } from './scenario';

/** The errors of a call whose process was killed. Any other failure is a bug. */
const INTERRUPTED_CODES = ['disconnected', 'not-running', 'ECONNRESET', 'ECONNREFUSED', 'EPIPE', 'ENOENT'];

/** Makes changes, and remembers which were acknowledged. One that was interrupted may have happened or not. */
export class WriteLog {
  changes = 0;
  interrupted = 0;
  readonly reservations: string[] = [];
  /** The values that each field may have now. */
  private readonly allowed = new Map<string, unknown[]>();
  private serial = 0;

  constructor(
    private readonly app: App,
    private readonly random: Soak['random'],
    private readonly tabs: string[],
    private readonly windows: string[],
  ) {}

  /** Each of these resolves to false when it was interrupted. */
  changeSession(): Promise<boolean> {
    const { random } = this;
    const [tab, window] = [random.pick(this.tabs), random.pick(this.windows)];
    const [title, pinned] = [`title ${++this.serial}`, random.chance(0.5)];
    return random.pick([
      () => this.change(`title of ${tab}`, title, 'tab.rename', { id: tab, title }),
      () => this.change(`window of ${tab}`, window, 'tab.move', { id: tab, window }),
      () => this.change(`pin of ${window}`, pinned, pinned ? 'window.pin' : 'window.unpin', { id: window }),
    ])();
  }

  reserveThroughApp(): Promise<boolean> {
    return this.recordReservation((pattern) =>
      this.app.run('coordination.reserve', { scope: 'soak', owner: 'app', pattern, ttl: 0 }),
    );
  }

  reserveThroughServer(): Promise<boolean> {
    return this.recordReservation(async (pattern) => {
      const socketPath = resolvePaths(this.app.env).socket('http');
      const body = {
        agent_id: pattern,
        project: 'soak',
        path_pattern: pattern,
        exclusive: true,
        ttl_minutes: 1440,
      };
      const headers = { 'content-type': 'application/json' };
      const call = request({ socketPath, method: 'POST', path: '/api/reservations', headers, agent: false });
      const [response] = await once(call.end(JSON.stringify(body)), 'response');
      const reply = await text(response);
      assert.equal(response.statusCode, 200, reply);
    });
  }

  async assertKept({ windows }: State): Promise<void> {
    const fields = new Map<string, unknown>();
    for (const { id, pinned, tabs } of windows) {
      fields.set(`pin of ${id}`, pinned);
      for (const tab of tabs) fields.set(`title of ${tab.id}`, tab.title).set(`window of ${tab.id}`, id);
    }
    for (const [field, values] of this.allowed) {
      const found = fields.get(field);
      assert(values.includes(found), `The ${field} is ${found}, not ${values.join(' or ')}.`);
      this.allowed.set(field, [found]);
    }
    const reserved = new Set(await reservedPatterns(this.app));
    assert.deepEqual(
      this.reservations.filter((pattern) => !reserved.has(pattern)),
      [],
      'Acknowledged reservations were lost.',
    );
  }

  private async change(field: string, value: unknown, command: string, input: object): Promise<boolean> {
    this.allowed.get(field)?.push(value);
    if (!(await this.isAcknowledged(this.app.run(command, input)))) return false;
    this.allowed.set(field, [value]);
    this.changes++;
    return true;
  }

  private async recordReservation(reserve: (pattern: string) => Promise<unknown>): Promise<boolean> {
    const pattern = `file-${++this.serial}.ts`;
    if (!(await this.isAcknowledged(reserve(pattern)))) return false;
    this.reservations.push(pattern);
    return true;
  }

  private async isAcknowledged(call: Promise<unknown>): Promise<boolean> {
    try {
      await call;
      return true;
    } catch (error) {
      if (!INTERRUPTED_CODES.includes(error.code)) throw error;
      this.interrupted++;
      return false;
    }
  }
}
