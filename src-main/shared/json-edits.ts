// jsonc-parser's own edits delete the comments around a removed entry, and move the last line's comment to a new one.
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  parseTree,
  type JSONPath,
  type Node,
} from 'jsonc-parser';

const endOf = ({ offset, length }: Node): number => offset + length;

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

function commaAfter(text: string, entry: Node | undefined): number | undefined {
  if (!entry) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(entry));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The text keeps its comments, indent and line ends. An undefined value removes the entry; an index of -1 appends. */
export function editJson(text: string, path: JSONPath, value: unknown): string {
  const plain = text.replaceAll('\r\n', '\n');
  const single = path.reduce(
    (rest: string, _, depth) => withoutDuplicates(rest, path.slice(0, depth + 1)),
    plain,
  );
  const edited = value === undefined ? withoutValue(single, path) : withValue(single, path, value);
  return plain === text ? edited : edited.replaceAll('\n', '\r\n');
}

/** With a duplicate key the last one wins, but an edit would find the first. */
function withoutDuplicates(text: string, path: JSONPath): string {
  const parent = nodeAt(text, path.slice(0, -1));
  const entries = parent?.type === 'object' ? (parent.children ?? []) : [];
  const isDuplicated = entries.filter((entry) => entry.children?.[0]?.value === path.at(-1)).length > 1;
  return isDuplicated ? withoutDuplicates(withoutValue(text, path), path) : text;
}

function withValue(text: string, wanted: JSONPath, value: unknown): string {
  const list = wanted.slice(0, -1);
  const path = wanted.at(-1) === -1 ? [...list, nodeAt(text, list)?.children?.length ?? 0] : wanted;
  const prepared = withPlaceholder(text, path);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return applyEdits(prepared, modify(prepared, path, value, { formattingOptions }));
}

/** Inserts the first missing key of a path on its own line, below the last entry and its comment. */
function withPlaceholder(text: string, path: JSONPath): string {
  const depth = path.findIndex((_, index) => !nodeAt(text, path.slice(0, index + 1)));
  const parent = depth < 0 ? undefined : nodeAt(text, path.slice(0, depth));
  const last = parent?.children?.at(-1);
  if (!parent || !last) return text;
  const lineEnd = text.lastIndexOf('\n', endOf(parent) - 1);
  const comma = commaAfter(text, last);
  const closesAlone = lineEnd > (comma ?? 0) && text.slice(lineEnd, endOf(parent) - 1).trim() === '';
  if (!closesAlone) return text;
  const indent = /^\s*/.exec(text.slice(text.lastIndexOf('\n', last.offset) + 1, last.offset))?.[0];
  const key = parent.type === 'object' ? `${JSON.stringify(path[depth])}: ` : '';
  const empty = typeof path[depth + 1] === 'number' ? '[]' : '{}';
  const [before, after] = comma === undefined ? [',', ''] : ['', ','];
  return applyEdits(text, [
    { offset: endOf(last), length: 0, content: before },
    { offset: lineEnd, length: 0, content: `\n${indent}${key}${empty}${after}` },
  ]);
}

function withoutValue(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  if (!node) return text;
  const entry = node.parent?.type === 'property' ? node.parent : node;
  const siblings = entry.parent?.children ?? [];
  const comma = commaAfter(text, entry) ?? commaAfter(text, siblings[siblings.indexOf(entry) - 1]);
  const rest = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1);
  const start = comma !== undefined && comma < entry.offset ? entry.offset - 1 : entry.offset;
  const [head, tail] = [rest.slice(0, start), rest.slice(start + entry.length).replace(/^[ \t]+/, '')];
  // A line that is left empty goes too.
  return (tail.startsWith('\n') ? head.replace(/\n?[ \t]*$/, '') : head) + tail;
}
