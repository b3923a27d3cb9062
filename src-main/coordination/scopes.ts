import { basename, isAbsolute } from 'node:path';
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
 * Finds the project that a scope names, and writes nothing. Existing clients send a bare folder name, which
 * two projects may share; `agent`, the id or name of who is asking, then settles it.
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

  const homes = agent === undefined ? [] : projectsOfAgent(store, agent);
  return (
    homes.find((project) => project.name === text || hasFolderNamed(project, text)) ??
    projectWhere(store, 'name = ?', text) ??
    allProjects(store).find((project) => hasFolderNamed(project, text)) ??
    unsaved(text)
  );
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

function isPath(scope: string): boolean {
  return isAbsolute(scope) || isRemote(scope);
}

/** A project so far known only by name is claimed by the first folder of that name. A second goes by its key. */
function byKey(store: CoordinationStore, key: string, name: string): Project {
  const known = projectWhere(store, 'key = ?', key);
  if (known) return known;
  const namesake = projectWhere(store, 'name = ?', name);
  if (!namesake) return unsaved(name || key);
  return namesake.key === null ? namesake : unsaved(key);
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
