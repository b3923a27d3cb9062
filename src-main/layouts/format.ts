// Parses and serializes layout files.
import { identifyProject } from '../git/project-identity';
import type { NamedLayout, PlannedTab, Slot } from '../model/named-layout';
import { clamp } from '../model/geometry';
import { leavesOf, type Tree } from '../model/splits';
import { readJsonFile } from '../shared/json-file';
import { resolveFolder, isOnAnotherMachine, folderFormatterFor } from './folders';
import { VERSION, layoutFileSchema, type FileNode, type FileTab, type LayoutFile } from './schema';

const MAX_BYTES = 1024 * 1024;
const MIN_RATIO = 0.01;
const LINE_WIDTH = 100;

/** Relative folders start at `base`. */
export function readLayout(file: string, base: string): NamedLayout {
  const { monitors = [], windows, attached } = readJsonFile(file, layoutFileSchema, MAX_BYTES);
  return {
    monitors: monitors.map(({ label = '', width, height }) => ({ label, width, height })),
    windows: windows.map(({ monitor = 1, bounds = null, maximised = false, pinned = false, tabs }) => ({
      monitor: monitor - 1,
      bounds,
      maximised,
      pinned,
      tabs: tabs.map((tab) => readTab(tab, base)),
      active: Math.max(
        0,
        tabs.findIndex((tab) => tab.active),
      ),
    })),
    attached: attached?.map(({ task, app, monitor = 1, bounds = null, maximised = false }) => ({
      task,
      app,
      monitor: monitor - 1,
      bounds,
      maximised,
    })),
  };
}

function readTab({ view, task: name, project, title, ...node }: FileTab, base: string): PlannedTab {
  if (view) return { title: title ?? null, view };
  const task =
    name === undefined
      ? null
      : { name, project: project === undefined ? null : resolveFolder(project, base) };
  return { title: title ?? null, task, splits: readNode(node, base, '.') };
}

/** A split's `cwd` is the default for the panes in it. */
function readNode(
  { cwd, command, resume, split = 'right', sizes, panes }: FileNode,
  base: string,
  defaultCwd: string,
): Tree<Slot> {
  const folder = cwd ?? defaultCwd;
  if (!panes)
    return { leaf: { command: command ?? null, resume: resume ?? null, cwd: resolveFolder(folder, base) } };
  const parts = panes.map((pane, index) => ({
    tree: readNode(pane, base, folder),
    size: sizes?.[index] ?? 1,
  }));
  return parts.reduceRight((rest, { tree, size }) => {
    const ratio = clamp(size / (size + rest.size), MIN_RATIO, 1 - MIN_RATIO);
    return { tree: { direction: split, ratio, first: tree, second: rest.tree }, size: size + rest.size };
  }).tree;
}

/** The text of a file in the folder `base`, or with null of a file that may be put anywhere. */
export function layoutText({ monitors, windows, attached = [] }: NamedLayout, base: string | null): string {
  const formatFolder = folderFormatterFor(base);
  const file: LayoutFile = {
    mullionLayout: VERSION,
    monitors: monitors.map(({ label, width, height }) => ({ label: label || undefined, width, height })),
    windows: windows.map(({ monitor, bounds, maximised, pinned, tabs, active }) => ({
      monitor: monitor + 1,
      bounds: bounds ?? undefined,
      maximised: maximised || undefined,
      pinned: pinned || undefined,
      tabs: tabs.map((tab, index) => ({
        active: (index > 0 && index === active) || undefined,
        ...writeTab(tab, formatFolder),
      })),
    })),
  };
  // Without the key, earlier releases can read the file.
  if (attached.length > 0)
    file.attached = attached.map(({ task, app, monitor, bounds, maximised }) => ({
      task,
      app,
      monitor: monitor + 1,
      bounds: bounds ?? undefined,
      maximised: maximised || undefined,
    }));
  return `${formatJson(file)}\n`;
}

function writeTab(tab: PlannedTab, formatFolder: (folder: string) => string): FileTab {
  const title = tab.title ?? undefined;
  if ('view' in tab) return { view: tab.view as FileTab['view'], title };
  const { cwd } = leavesOf(tab.splits)[0] as Slot;
  const project = tab.task?.project;
  const isImplied = !project || (!isOnAnotherMachine(cwd) && project === identifyProject(cwd).root);
  return {
    task: tab.task?.name,
    project: isImplied ? undefined : formatFolder(project),
    title,
    ...writeNode(tab.splits, formatFolder),
  };
}

function writeNode(tree: Tree<Slot>, formatFolder: (folder: string) => string): FileNode {
  if ('leaf' in tree) {
    const { cwd, command, resume } = tree.leaf;
    return { cwd: formatFolder(cwd), command: command ?? undefined, resume: resume ?? undefined };
  }
  const percents = [tree.ratio, 1 - tree.ratio].map((share) => Number((share * 100).toFixed(2)));
  const panes = [writeNode(tree.first, formatFolder), writeNode(tree.second, formatFolder)];
  return { split: tree.direction, sizes: tree.ratio === 0.5 ? undefined : percents, panes };
}

/** JSON with whatever fits on one line kept there: JSON.stringify would give each word of a command its own. */
function formatJson(value: unknown, indent = ''): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close, gap] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', ' '];
  const parts = Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .map(([key, part]) => `${Array.isArray(value) ? '' : `"${key}": `}${formatJson(part, inner)}`);
  const line = `${open}${gap}${parts.join(', ')}${gap}${close}`;
  const fits = !line.includes('\n') && indent.length + line.length <= LINE_WIDTH;
  return fits ? line : `${open}\n${parts.map((part) => inner + part).join(',\n')}\n${indent}${close}`;
}
