/** Prints set-up progress to stderr, because stdout may be carrying JSON or MCP. */
export function logProgress(text: string): void {
  process.stderr.write(`> ${text}\n`);
}
