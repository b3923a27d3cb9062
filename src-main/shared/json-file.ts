// JSON as people write it, with comments and trailing commas. An error names the line.
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { MullionError } from './errors';
import { zodErrorMessage } from './zod-errors';
import { readTextFile } from './text-file';

interface Problem {
  offset: number;
  reason: string;
}

export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  maxBytes: number,
): z.output<Schema> {
  return parseJsonText(readTextFile(file, maxBytes), schema, file);
}

export function parseJsonText<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  file: string,
): z.output<Schema> {
  const fileError = ({ offset, reason }: Problem): MullionError =>
    new MullionError('bad-file', `${file}, line ${lineAt(text, offset)}: ${reason}`);
  try {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) throw fileError(syntaxProblem(text, errors[0]));
    const parsed = schema.safeParse(tree ? getNodeValue(tree) : {}, { error: zodErrorMessage });
    if (!parsed.success) throw fileError(schemaProblem(tree, parsed.error.issues[0] as z.core.$ZodIssue));
    return parsed.data;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new MullionError('bad-file', `${file} is nested too deeply.`);
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function syntaxProblem(text: string, { error, offset, length }: ParseError): Problem {
  const code = printParseErrorCode(error);
  const found = text.slice(offset, offset + Math.min(length, 60));
  const invisible = /[\p{C}\p{Z}]/u
    .exec(found)?.[0]
    .codePointAt(0)
    ?.toString(16)
    .toUpperCase()
    .padStart(4, '0');
  if (invisible === '0000') return { offset, reason: 'there is a NUL character. Save the file as UTF-8' };
  const backslash = 'write each backslash twice, as in "C:\\\\Users"';
  const reasons: Partial<Record<typeof code, string>> = {
    InvalidSymbol: invisible
      ? `there is an invisible character, U+${invisible}. Delete it, or type a plain space`
      : `${found} is not JSON. Put text in straight double quotes`,
    InvalidEscapeCharacter: backslash,
    InvalidUnicode: backslash,
  };
  return { offset, reason: reasons[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase() };
}

function schemaProblem(tree: Node | undefined, issue: z.core.$ZodIssue): Problem {
  const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const path = [...issue.path, ...unknownKeys] as JSONPath;
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  const message = unknownKeys.length > 0 ? 'is not a known key' : issue.message;
  return { offset: node?.offset ?? 0, reason: `${path.join('.') || 'the file'}: ${message}` };
}
