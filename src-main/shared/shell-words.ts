/** One word for a POSIX shell. It is always quoted, and always in this way: installed hooks are found by their text. */
export function quotePosix(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** One word for PowerShell, which takes typographic single quotes for quotes too. */
export function quotePowerShell(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}

/** An absolute path as one word for the program that it is pasted into. It is quoted only if it must be. */
export function quotePath(path: string, program: string): string {
  const isWindowsShell = !path.startsWith('/') && !/^(ba|z|fi)?sh$/i.test(program);
  if ((isWindowsShell ? /^[\p{L}\p{N}_.:\\-]+$/u : /^[\p{L}\p{N}_./@+-]+$/u).test(path)) return path;
  // fish takes a backslash inside single quotes for an escape.
  if (!isWindowsShell) return `'${path.replace(/['\\]/g, "'\\$&'")}'`;
  return /^(pwsh|powershell)$/i.test(program) ? quotePowerShell(path) : `"${path}"`;
}

/** Splits a command line from a text field. No shell reads it: only quotes are special, so Windows paths survive. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The inverse of `splitWords`. */
export function joinWords(words: string[]): string {
  const quoted = (word: string): string => `"${word.replaceAll('"', `"'"'"`)}"`;
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(' ');
}
