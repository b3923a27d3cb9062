import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { MullionError } from '../shared/errors';
import { GRANTABLE, type Grantable } from '../shared/grants';
import type { Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import { readJsonFile } from '../shared/json-file';

export const grantable = z.enum(Object.keys(GRANTABLE) as Grantable[]);

const MAX_GRANTS = 1000;
const MAX_BYTES = 1024 * 1024;

const grantSchema = z.object({
  id: z.string(),
  grant: grantable,
  /** The id of a pane, or of a task and so of all its panes. */
  holder: z.string(),
  /** Unix milliseconds, or null to last until it is revoked. */
  expiresAt: z.number().nullable(),
});
const fileSchema = z.object({ v: z.literal(1), grants: z.array(grantSchema) });

export type GivenGrant = z.output<typeof grantSchema>;

/** The grants that the operator has given. They outlive the app, as panes do. */
export class GrantStore {
  readonly events = new EventEmitter<{ change: [] }>();
  private readonly file: string;

  constructor(paths: Paths) {
    this.file = join(paths.data, 'grants.json');
  }

  list(): GivenGrant[] {
    const grants = existsSync(this.file) ? readJsonFile(this.file, fileSchema, MAX_BYTES).grants : [];
    return grants.filter(({ expiresAt }) => expiresAt === null || expiresAt > Date.now());
  }

  allows(grant: Grantable, holders: string[]): boolean {
    return this.list().some((given) => given.grant === grant && holders.includes(given.holder));
  }

  /** Replaces the holder's earlier grant of the same kind, and drops those of holders that are gone. */
  add(wanted: Omit<GivenGrant, 'id'>, exists: (holder: string) => boolean): GivenGrant {
    const isReplaced = ({ grant, holder }: GivenGrant): boolean =>
      grant === wanted.grant && holder === wanted.holder;
    const others = this.list().filter((given) => exists(given.holder) && !isReplaced(given));
    if (others.length >= MAX_GRANTS)
      throw new MullionError('limit', `At most ${MAX_GRANTS} grants can be in force.`);
    const given = { id: `g-${randomBytes(4).toString('hex')}`, ...wanted };
    this.write([...others, given]);
    return given;
  }

  revoke(id: string): void {
    const grants = this.list();
    const kept = grants.filter((given) => given.id !== id);
    if (kept.length === grants.length) throw new MullionError('unknown-grant', `There is no grant "${id}".`);
    this.write(kept);
  }

  private write(grants: GivenGrant[]): void {
    replaceFile(this.file, `${JSON.stringify({ v: 1, grants }, null, 2)}\n`);
    this.events.emit('change');
  }
}
