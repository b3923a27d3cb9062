/** Bracketed-paste markers, and any other control that could end a paste early or act as a key. */
const UNSAFE_IN_PASTE = /\x1b\[20[01]~|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

export function safeToPaste(text: string): string {
  return text.replace(UNSAFE_IN_PASTE, '');
}

/** The most that a program may put on the clipboard. */
export const MAX_COPY_BYTES = 1024 * 1024;

export const IMAGE_TYPES = ['png', 'jpeg', 'gif', 'webp'] as const;
export const MAX_IMAGE_BYTES = 32 * 1024 * 1024;
