// A command line as one string, for a text field. Only quotes are special: no shell reads it, and a
// backslash stays one, as Windows paths need.

export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function joinWords(words: string[]): string {
  const quoted = (word: string): string => `"${word.replaceAll('"', `"'"'"`)}"`;
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(' ');
}
