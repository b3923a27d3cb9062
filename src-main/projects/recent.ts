import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { onSameHost, pathOnHost } from '../remote/files';
import { isRemote } from '../shared/is-remote';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import type { LocatedProject } from './locate';

const MAX_RECENT = 30;

const entries = z.array(
  z.object({
    root: z.string(),
    /** A remote project, as the operator spelled its host. */
    address: z.string().optional(),
    /** What its last task was started with. */
    preset: z.string().optional(),
    /** The operator has said that agents may trust it and its worktrees. */
    trusted: z.boolean().optional(),
  }),
);

export type RecentProject = z.output<typeof entries>[number];

/** The projects that the operator has opened, the latest first. */
export class RecentProjects {
  private static readonly instances = new Map<string, RecentProjects>();
  private readonly listeners = new Set<() => void>();
  private readonly file: string;
  list: readonly RecentProject[];

  static of({ data }: Paths): RecentProjects {
    const instance = this.instances.get(data) ?? new RecentProjects(data);
    this.instances.set(data, instance);
    return instance;
  }

  constructor(folder: string) {
    this.file = join(ensurePrivateFolder(folder), 'recent-projects.json');
    try {
      this.list = entries.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      // The list is only a convenience, so a missing or damaged file starts it empty.
      this.list = [];
    }
  }

  find(root: string | undefined): RecentProject | undefined {
    return this.list.find((project) => project.root === root);
  }

  /** Puts a project first, in memory only: `save` is a step of its own, since it may fail. */
  remember(project: LocatedProject, more?: Pick<RecentProject, 'preset'>): void {
    this.use(this.withFirst(project, more));
  }

  setTrusted(project: LocatedProject, trusted: boolean): void {
    this.save(this.withFirst(project, { trusted }));
  }

  forget(root: string): void {
    this.save(this.list.filter((project) => project.root !== root));
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** A new list takes effect only once it is written. */
  save(list = this.list): void {
    replaceFile(this.file, JSON.stringify(list));
    if (list !== this.list) this.use(list);
  }

  private withFirst({ root, checkout }: LocatedProject, more?: Partial<RecentProject>): RecentProject[] {
    const known = this.find(root);
    const address = isRemote(root) ? onSameHost(checkout, pathOnHost(root)) : undefined;
    const project = { ...known, root, address, ...more };
    return [project, ...this.list.filter((other) => other !== known)].slice(0, MAX_RECENT);
  }

  private use(list: readonly RecentProject[]): void {
    this.list = list;
    for (const listener of this.listeners) listener();
  }
}
