import fs from 'node:fs';

/** Electron's `fs` takes an `.asar` file for a folder, and so cannot copy or delete one, as `node_modules` may hold. */
export const plainFs = (
  process.versions.electron ? (process.getBuiltinModule('original-fs') as typeof fs) : fs
).promises;
