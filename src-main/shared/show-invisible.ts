/** Writes out control, invisible and direction-changing characters, so that a command can hide nothing from its reader. */
export function showInvisible(text: string): string {
  return text.replace(
    /(?![ \n])[\p{C}\p{Z}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
