// Mullion's lines in a file of the user's, between two comments.
const [BEGIN, END] = ['# >>> mullion >>>', '# <<< mullion <<<'];

export const BLOCK = new RegExp(`^${BEGIN}\\r?\\n([^]*?)^${END}\\r?\\n`, 'm');

export function markedBlock(lines: string[]): string {
  return `${[BEGIN, ...lines, END].join('\n')}\n`;
}

export function linesInBlock(text: string): string[] {
  return BLOCK.exec(text)?.[1]?.split(/\r?\n/).filter(Boolean) ?? [];
}

export function withoutMarkers(text: string): string {
  return text.replace(new RegExp(`^(${BEGIN}|${END})\\r?\\n`, 'gm'), '');
}

export function withoutBlock(text: string): string {
  return text.replace(BLOCK, '');
}
