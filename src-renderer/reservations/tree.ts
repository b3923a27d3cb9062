// Flattens a project's files, reservations and unreserved changes into the rows of one tree.
import type { TreeEntry, UnreservedChange } from '../../src-main/coordination/files';
import type { FileConflict } from '../review/file-conflicts';
import type { Reservation } from './overview';

export interface FileRow {
  key: string;
  /** The file's or folder's path. For a pattern, its base folder and then the rest of it. */
  path: string;
  name: string;
  kind: 'folder' | 'file' | 'pattern' | 'lock' | 'locks';
  depth: number;
  /** Undefined for a row that cannot be expanded. */
  isOpen?: boolean;
  /** The reservation of exactly this path. Each further one has its own row. */
  reservation?: Reservation;
  /** A broader reservation that covers this file. */
  coveredBy?: Reservation;
  changes: UnreservedChange[];
  /** The tasks whose changes to it conflict. */
  conflicts: string[];
  /** The totals of its descendants, shown while it is collapsed. */
  inside: { reservations: Reservation[]; changes: number; conflicts: number };
}

export interface TreeInput {
  reservations: Reservation[];
  changes: UnreservedChange[];
  conflicts?: FileConflict[];
  entries: TreeEntry[];
  /** What the operator expanded or collapsed, by path. By default, folders with reservations or changes are open. */
  expanded: Record<string, boolean>;
  search: string;
  /** What an owner is searched by. */
  labelOf?: (owner: Reservation['owner']) => string;
}

interface Node extends Pick<
  FileRow,
  'path' | 'name' | 'kind' | 'coveredBy' | 'changes' | 'conflicts' | 'inside'
> {
  reservations: Reservation[];
  children: Map<string, Node>;
}

/** No path starts with a slash. */
const NAMED_LOCKS = '/locks';
const ORDER: FileRow['kind'][] = ['locks', 'pattern', 'folder', 'file', 'lock'];
const { compare } = new Intl.Collator(undefined, { numeric: true });

export function fileRowsOf({
  reservations,
  changes,
  conflicts = [],
  entries,
  expanded,
  search,
  labelOf = ({ name }) => name,
}: TreeInput): FileRow[] {
  const wanted = search.trim().toLowerCase();
  const matches = (...texts: string[]): boolean => texts.some((text) => text.toLowerCase().includes(wanted));
  const root = nodeAt('', '', 'folder');

  for (const reservation of reservations.filter(({ pattern, owner, reason }) =>
    matches(pattern, labelOf(owner), reason),
  )) {
    const nodes = nodesAlong(root, stepsOf(reservation));
    nodes.pop()?.reservations.push(reservation);
    for (const folder of nodes) folder.inside.reservations.push(reservation);
  }
  for (const change of changes.filter(({ path }) => matches(path))) {
    const nodes = nodesAlong(root, stepsTo(change.path.split('/'), 'file'));
    nodes.pop()?.changes.push(change);
    for (const folder of nodes) folder.inside.changes += 1;
  }
  for (const { path, text } of conflicts.filter((each) => matches(each.path, each.text))) {
    const nodes = nodesAlong(root, stepsTo(path.split('/'), 'file'));
    nodes.pop()?.conflicts.push(text);
    for (const folder of nodes) folder.inside.conflicts += 1;
  }
  const byId = new Map(reservations.map((reservation) => [reservation.id, reservation]));
  for (const entry of wanted ? [] : entries) {
    const node = nodesAlong(root, stepsTo(entry.path.split('/'), entry.isFolder ? 'folder' : 'file')).at(-1);
    if (node?.reservations.length === 0)
      node.coveredBy = entry.reservationIds.map((id) => byId.get(id)).find(Boolean);
  }
  return flatten(root, 0, wanted ? {} : expanded);
}

/** The expanded folders, including the root. */
export function expandedFolders(rows: FileRow[]): string[] {
  return ['', ...rows.filter(({ kind, isOpen }) => kind === 'folder' && isOpen).map(({ path }) => path)];
}

type Step = [name: string, kind: FileRow['kind']];

function stepsTo(names: string[], last: FileRow['kind']): Step[] {
  return names.map((name, index) => [name, index === names.length - 1 ? last : 'folder']);
}

function stepsOf({ type, path, rest }: Reservation): Step[] {
  if (type === 'named_lock')
    return [
      ['Named locks', 'locks'],
      [rest, 'lock'],
    ];
  if (rest === '') return stepsTo(path, 'file');
  return rest === '**' && path.length > 0 ? stepsTo(path, 'folder') : stepsTo([...path, rest], 'pattern');
}

/** Returns the node for each step, creating any that are missing. */
function nodesAlong(root: Node, steps: Step[]): Node[] {
  let parent = root;
  return steps.map(([name, kind]) => {
    const path = kind === 'locks' ? NAMED_LOCKS : parent === root ? name : `${parent.path}/${name}`;
    const key = `${kind} ${name}`;
    const node = parent.children.get(key) ?? nodeAt(path, name, kind);
    parent.children.set(key, node);
    return (parent = node);
  });
}

function nodeAt(path: string, name: string, kind: FileRow['kind']): Node {
  return {
    path,
    name,
    kind,
    reservations: [],
    changes: [],
    conflicts: [],
    inside: { reservations: [], changes: 0, conflicts: 0 },
    children: new Map(),
  };
}

function flatten(parent: Node, depth: number, expanded: TreeInput['expanded']): FileRow[] {
  const nodes = [...parent.children.values()].sort(
    (a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || compare(a.name, b.name),
  );
  return nodes.flatMap((node) => {
    const { reservations, children, ...details } = node;
    const [reservation, ...further] = reservations.toReversed();
    const chosen = Object.hasOwn(expanded, node.path) ? expanded[node.path] : undefined;
    const hasActivity = node.inside.reservations.length + node.inside.changes + node.inside.conflicts > 0;
    const isOpen = node.kind === 'folder' || node.kind === 'locks' ? (chosen ?? hasActivity) : undefined;
    return [
      { ...details, key: `${node.kind} ${node.path}`, depth, reservation, isOpen },
      ...further.map((other) => ({ ...details, key: `reservation ${other.id}`, depth, reservation: other })),
      ...(isOpen ? flatten(node, depth + 1, expanded) : []),
    ];
  });
}
