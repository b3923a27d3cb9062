import type { Direction, Rect } from './geometry';

/** The least share of a split that either side keeps. */
export const MIN_RATIO = 0.05;

export type SplitDirection = 'right' | 'down';

export type Tree<Leaf> = { leaf: Leaf } | Split<Leaf>;

export interface Split<Leaf> {
  direction: SplitDirection;
  /** The share of the space that `first` takes. */
  ratio: number;
  first: Tree<Leaf>;
  second: Tree<Leaf>;
}

/** The branches from the root to one split. */
export type SplitPath = ('first' | 'second')[];

export function leavesOf<Leaf>(tree: Tree<Leaf>): Leaf[] {
  return 'leaf' in tree ? [tree.leaf] : [...leavesOf(tree.first), ...leavesOf(tree.second)];
}

export function mapLeaves<From, To>(tree: Tree<From>, change: (leaf: From) => To): Tree<To> {
  return flatMapLeaves(tree, (leaf) => ({ leaf: change(leaf) }));
}

function flatMapLeaves<From, To>(tree: Tree<From>, change: (leaf: From) => Tree<To>): Tree<To> {
  if ('leaf' in tree) return change(tree.leaf);
  return { ...tree, first: flatMapLeaves(tree.first, change), second: flatMapLeaves(tree.second, change) };
}

export function splitLeaf<Leaf>(
  tree: Tree<Leaf>,
  at: Leaf,
  direction: SplitDirection,
  added: Leaf,
  ratio = 0.5,
): Tree<Leaf> {
  return flatMapLeaves<Leaf, Leaf>(tree, (leaf) =>
    leaf === at ? { direction, ratio, first: { leaf }, second: { leaf: added } } : { leaf },
  );
}

export function insertBeside<Leaf>(
  tree: Tree<Leaf>,
  at: Leaf,
  side: Direction,
  added: Tree<Leaf>,
): Tree<Leaf> {
  const direction = side === 'left' || side === 'right' ? 'right' : 'down';
  return flatMapLeaves<Leaf, Leaf>(tree, (leaf) => {
    if (leaf !== at) return { leaf };
    const [first, second] = side === direction ? [{ leaf }, added] : [added, { leaf }];
    return { direction, ratio: 0.5, first, second };
  });
}

/** The innermost split in this direction that holds the leaf. */
export function splitAround<Leaf>(
  tree: Tree<Leaf>,
  leaf: Leaf,
  direction: SplitDirection,
): Split<Leaf> | null {
  if ('leaf' in tree) return null;
  const branch = leavesOf(tree.first).includes(leaf) ? tree.first : tree.second;
  return splitAround(branch, leaf, direction) ?? (tree.direction === direction ? tree : null);
}

/** Null when the tree held nothing else. */
export function withoutLeaf<Leaf>(tree: Tree<Leaf>, removed: Leaf): Tree<Leaf> | null {
  if ('leaf' in tree) return tree.leaf === removed ? null : tree;
  const first = withoutLeaf(tree.first, removed);
  const second = withoutLeaf(tree.second, removed);
  return first && second ? { ...tree, first, second } : (first ?? second);
}

export function splitAt<Leaf>(tree: Tree<Leaf>, [branch, ...rest]: SplitPath): Split<Leaf> | null {
  if ('leaf' in tree) return null;
  return branch ? splitAt(tree[branch], rest) : tree;
}

export interface Tiling<Leaf> {
  leaves: { leaf: Leaf; rect: Rect }[];
  /** `area` is all that the split divides. */
  dividers: { path: SplitPath; direction: SplitDirection; ratio: number; area: Rect }[];
}

export function tile<Leaf>(tree: Tree<Leaf>, area: Rect, path: SplitPath = []): Tiling<Leaf> {
  if ('leaf' in tree) return { leaves: [{ leaf: tree.leaf, rect: area }], dividers: [] };
  const { direction, ratio } = tree;
  const [start, extent] = direction === 'right' ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const taken = area[extent] * ratio;
  const rest = { ...area, [start]: area[start] + taken, [extent]: area[extent] - taken };
  const first = tile(tree.first, { ...area, [extent]: taken }, [...path, 'first']);
  const second = tile(tree.second, rest, [...path, 'second']);
  return {
    leaves: [...first.leaves, ...second.leaves],
    dividers: [{ path, direction, ratio, area }, ...first.dividers, ...second.dividers],
  };
}
