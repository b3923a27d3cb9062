// Lays a project's files, holds and unheld changes out as the rows of one tree.
import type { TreeEntry, UnreservedChange } from '../../src-main/coordination/files';
import type { ProjectOverview } from '../../src-main/coordination/overview';

type Hold = ProjectOverview['holds'][number];

export interface Row {
  key: string;
  /** Of the file or folder. A pattern's is that of the folder it starts in, then the pattern. */
  path: string;
  name: string;
  kind: 'folder' | 'file' | 'pattern' | 'lock' | 'locks';
  depth: number;
  /** Undefined for a row that cannot be unfolded. */
  isOpen?: boolean;
  /** The hold on exactly this. Each further one has a row of its own. */
  hold?: Hold;
  /** A wider hold that takes this file in. */
  coveredBy?: Hold;
  changes: UnreservedChange[];
  /** What a folded folder hides. */
  inside: { holds: Hold[]; changes: number };
}

export interface TreeInput {
  holds: Hold[];
  changes: UnreservedChange[];
  entries: TreeEntry[];
  /** The operator's own folding, by path. Otherwise a folder is open when it has something to show. */
  folds: Record<string, boolean>;
  search: string;
}

interface Node extends Pick<Row, 'path' | 'name' | 'kind' | 'coveredBy' | 'changes' | 'inside'> {
  holds: Hold[];
  children: Map<string, Node>;
}

/** No path starts with a slash. */
const NAMED_LOCKS = '/locks';
const ORDER: Row['kind'][] = ['locks', 'pattern', 'folder', 'file', 'lock'];
const { compare } = new Intl.Collator(undefined, { numeric: true });

export function rowsOf({ holds, changes, entries, folds, search }: TreeInput): Row[] {
  const wanted = search.trim().toLowerCase();
  const matches = (...texts: string[]): boolean => texts.some((text) => text.toLowerCase().includes(wanted));
  const root = nodeAt('', '', 'folder');

  for (const hold of holds.filter(({ pattern, owner, reason }) => matches(pattern, owner.name, reason))) {
    const line = lineTo(root, stepsOf(hold));
    line.pop()?.holds.push(hold);
    for (const folder of line) folder.inside.holds.push(hold);
  }
  for (const change of changes.filter(({ path }) => matches(path))) {
    const line = lineTo(root, stepsTo(change.path.split('/'), 'file'));
    line.pop()?.changes.push(change);
    for (const folder of line) folder.inside.changes += 1;
  }
  const byId = new Map(holds.map((hold) => [hold.id, hold]));
  for (const { path, isFolder, holds: over } of wanted ? [] : entries) {
    const node = lineTo(root, stepsTo(path.split('/'), isFolder ? 'folder' : 'file')).at(-1);
    if (node?.holds.length === 0) node.coveredBy = over.map((id) => byId.get(id)).find(Boolean);
  }
  return flatten(root, 0, wanted ? {} : folds);
}

/** The folders whose contents are on show, the root included. */
export function openFolders(rows: Row[]): string[] {
  return ['', ...rows.filter(({ kind, isOpen }) => kind === 'folder' && isOpen).map(({ path }) => path)];
}

type Step = [name: string, kind: Row['kind']];

function stepsTo(names: string[], last: Row['kind']): Step[] {
  return names.map((name, index) => [name, index === names.length - 1 ? last : 'folder']);
}

function stepsOf({ type, path, rest }: Hold): Step[] {
  if (type === 'named_lock')
    return [
      ['Named locks', 'locks'],
      [rest, 'lock'],
    ];
  if (rest === '') return stepsTo(path, 'file');
  return rest === '**' && path.length > 0 ? stepsTo(path, 'folder') : stepsTo([...path, rest], 'pattern');
}

/** The nodes along the steps, which are made where they are missing. */
function lineTo(root: Node, steps: Step[]): Node[] {
  let parent = root;
  return steps.map(([name, kind]) => {
    const path = kind === 'locks' ? NAMED_LOCKS : parent === root ? name : `${parent.path}/${name}`;
    const key = `${kind} ${name}`;
    const node = parent.children.get(key) ?? nodeAt(path, name, kind);
    parent.children.set(key, node);
    return (parent = node);
  });
}

function nodeAt(path: string, name: string, kind: Row['kind']): Node {
  return { path, name, kind, holds: [], changes: [], inside: { holds: [], changes: 0 }, children: new Map() };
}

function flatten(parent: Node, depth: number, folds: TreeInput['folds']): Row[] {
  const nodes = [...parent.children.values()].sort(
    (a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || compare(a.name, b.name),
  );
  return nodes.flatMap((node) => {
    const { holds, children, ...facts } = node;
    const [hold, ...further] = holds.toReversed();
    const chosen = Object.hasOwn(folds, node.path) ? folds[node.path] : undefined;
    const hasNews = node.inside.holds.length + node.inside.changes > 0;
    const isOpen = node.kind === 'folder' || node.kind === 'locks' ? (chosen ?? hasNews) : undefined;
    return [
      { ...facts, key: `${node.kind} ${node.path}`, depth, hold, isOpen },
      ...further.map((other) => ({ ...facts, key: `hold ${other.id}`, depth, hold: other })),
      ...(isOpen ? flatten(node, depth + 1, folds) : []),
    ];
  });
}
