// JSON as people write it, with comments and trailing commas. An error names the line.
import {
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { MullionError } from '../shared/errors';
import { plainWords } from '../shared/plain-words';
import { readTextFile } from '../shared/text-file';

interface Rules {
  /** Refuses a key that is set twice. Other programs let the last one win in their files. */
  uniqueKeys?: boolean;
}

interface Flaw {
  offset: number;
  reason: string;
}

export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  maxBytes: number,
  rules?: Rules,
): z.output<Schema> {
  return parseJsonText(readTextFile(file, maxBytes), schema, file, rules);
}

export function parseJsonText<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  file: string,
  { uniqueKeys = false }: Rules = {},
): z.output<Schema> {
  const refusal = ({ offset, reason }: Flaw): MullionError =>
    new MullionError('bad-file', `${file}, line ${lineAt(text, offset)}: ${reason}`);
  try {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const flaw = errors[0] ? syntaxFlaw(text, errors[0]) : uniqueKeys && tree && repeatedKey(text, tree);
    if (flaw) throw refusal(flaw);
    const parsed = schema.safeParse(tree ? getNodeValue(tree) : {}, { error: plainWords });
    if (!parsed.success) throw refusal(schemaFlaw(tree, parsed.error.issues[0] as z.core.$ZodIssue));
    return parsed.data;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new MullionError('bad-file', `${file} is nested too deeply.`);
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function syntaxFlaw(text: string, { error, offset, length }: ParseError): Flaw {
  const code = printParseErrorCode(error);
  const found = text.slice(offset, offset + Math.min(length, 60));
  const unseen = /[\p{C}\p{Z}]/u.exec(found)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  const backslash = 'write each backslash twice, as in "C:\\\\Users"';
  const reasons: Partial<Record<typeof code, string>> = {
    InvalidSymbol: unseen
      ? `there is an invisible character, U+${unseen}. Delete it, or type a plain space`
      : `${found} is not JSON. Put text in straight double quotes`,
    InvalidEscapeCharacter: backslash,
    InvalidUnicode: backslash,
  };
  return { offset, reason: reasons[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase() };
}

function repeatedKey(text: string, { type, children = [] }: Node): Flaw | undefined {
  const seen = new Map<unknown, number>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const first = seen.get(key?.value);
    if (key && first !== undefined) {
      const reason = `${getNodePath(key).join('.')}: is set on line ${lineAt(text, first)} too`;
      return { offset: key.offset, reason };
    }
    if (key) seen.set(key.value, key.offset);
    const flaw = repeatedKey(text, child);
    if (flaw) return flaw;
  }
  return undefined;
}

function schemaFlaw(tree: Node | undefined, issue: z.core.$ZodIssue): Flaw {
  const strays = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const path = [...issue.path, ...strays] as JSONPath;
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  const message = strays.length > 0 ? 'is not a known key' : issue.message;
  return { offset: node?.offset ?? 0, reason: `${path.join('.') || 'the file'}: ${message}` };
}
