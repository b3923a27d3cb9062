import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { MullionError } from '../shared/errors';
import { LIMITS, checkName } from './limits';
import {
  checkoutsOf,
  identifyProject,
  nameInKey,
  projectKey,
  volumeFoldsCase,
} from '../git/project-identity';
import { isRemote } from '../shared/is-remote';
import type { Location } from '../git/project-identity';
import type { CoordinationStore } from './store';

/** A project as the store knows it. A scope is any way to name one: its name, its key or a path in it. */
export interface Project extends Location {
  /** 0 for one that nothing has been written to yet, which therefore has no rows anywhere. */
  id: number;
  key: string | null;
  foldsCase: boolean;
}

type Row = Omit<Project, 'foldsCase'> & { foldsCase: number };

const SELECT = 'SELECT id, name, key, root, folds_case AS foldsCase FROM projects';

export function allProjects(store: CoordinationStore): Project[] {
  return store.all<Row>(`${SELECT} ORDER BY name`).map(fromRow);
}

export function projectById(store: CoordinationStore, id: number): Project {
  const project = projectWhere(store, 'id = ?', id);
  if (!project) throw new Error(`Project ${id} is missing from the store.`);
  return project;
}

/**
 * Finds the project that a scope names, and writes nothing. interlock's hooks send a bare folder name, which
 * two projects may share. `agent`, the id or name of the caller, may then settle it; otherwise this throws.
 */
export function findProject(store: CoordinationStore, scope: string, agent?: string): Project {
  const text = checkName('project', scope, isPath(scope) ? LIMITS.pathLength : LIMITS.nameLength + 12);
  if (isPath(scope)) {
    const { root, name, checkout } = identifyProject(scope);
    const known = projectWhere(store, 'root = ?', root);
    if (known) return { ...known, checkout };
    const key = projectKey(root);
    return { ...byKey(store, key, name.normalize()), key, root, checkout, foldsCase: volumeFoldsCase(root) };
  }
  const keyed = nameInKey(text);
  if (keyed !== null) return { ...byKey(store, text, keyed), key: text };

  return byName(store, text, agent);
}

/** As `findProject`, and records the project, or what this scope adds to what was known of it. */
export function ensureProject(store: CoordinationStore, scope: string, agent?: string): Project {
  const isRecorded = ({ id, key, root }: Project): boolean =>
    store.get('SELECT 1 FROM projects WHERE id = ? AND key IS ? AND root IS ?', id, key, root) !== undefined;
  const found = findProject(store, scope, agent);
  if (isRecorded(found)) return found;

  return store.write(() => {
    const project = findProject(store, scope, agent);
    const id = store.value<number>(
      `INSERT INTO projects (id, name, key, root, folds_case) VALUES (nullif(?, 0), ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET key = excluded.key, root = excluded.root, folds_case = excluded.folds_case
       RETURNING id`,
      project.id,
      project.name,
      project.key,
      project.root,
      Number(project.foldsCase),
    );
    return { ...project, id: id ?? project.id };
  });
}

/** The projects where an agent of this id or name is registered, the latest it was seen in first. */
export function projectsOfAgent(store: CoordinationStore, agent: string): Project[] {
  return store
    .all<{ project: number }>(
      'SELECT project FROM agents WHERE id = ? OR name = ? ORDER BY last_seen DESC',
      agent,
      agent,
    )
    .map(({ project }) => projectById(store, project));
}

/** A bare name is that of a project, or of the folder of one of its working trees. */
function byName(store: CoordinationStore, name: string, agent = ''): Project {
  const all = allProjects(store).filter((project) => project.name === name || hasFolderNamed(project, name));
  const withAgent = (column: string): Project[] =>
    all.filter(({ id }) => store.get(`SELECT 1 FROM agents WHERE project = ? AND ${column} = ?`, id, agent));
  const candidates = [withAgent('id'), withAgent('name'), all].find(({ length }) => length > 0) ?? [];
  // A project whose folder has been deleted, or was never known, does not make the name ambiguous.
  const existing = candidates.filter(({ root }) => root !== null && (isRemote(root) || existsSync(root)));
  if (existing.length > 1) {
    const roots = existing.map(({ root }) => root).join(' or ');
    throw new MullionError(
      'ambiguous-project',
      `The project "${name}" may be ${roots}. Give its folder instead.`,
    );
  }
  const nameOnly = candidates.find(({ root }) => root === null);
  return (
    nameOnly ??
    existing[0] ??
    candidates.find((project) => project.name === name) ??
    candidates[0] ??
    unsaved(name)
  );
}

/** A scope that means this project and no other. */
export function exactScope({ key, name }: Project): string {
  return key ?? name;
}

function isPath(scope: string): boolean {
  return isAbsolute(scope) || isRemote(scope);
}

/** A project so far known only by name is claimed by the first folder of that name. A second goes by its key. */
function byKey(store: CoordinationStore, key: string, name: string): Project {
  const known = projectWhere(store, 'key = ?', key);
  if (known) return known;
  const sameName = projectWhere(store, 'name = ?', name);
  if (!sameName) return unsaved(name || key);
  return sameName.key === null ? sameName : unsaved(key);
}

function hasFolderNamed({ root }: Project, name: string): boolean {
  return (
    root !== null && [root, ...checkoutsOf(root)].some((folder) => basename(folder).normalize() === name)
  );
}

function unsaved(name: string): Project {
  return { id: 0, name, key: null, root: null, foldsCase: volumeFoldsCase(null) };
}

function projectWhere(
  store: CoordinationStore,
  condition: string,
  value: string | number,
): Project | undefined {
  const row = store.get<Row>(`${SELECT} WHERE ${condition}`, value);
  return row && fromRow(row);
}

function fromRow(row: Row): Project {
  return { ...row, foldsCase: row.foldsCase === 1 };
}
