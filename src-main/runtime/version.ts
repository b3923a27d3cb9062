import { devDependencies } from '../../package.json';
import { MullionError } from '../shared/errors';

/** The last release of the major version that the suites have run on. Set-up and the packages take it. */
export const TESTED_ELECTRON = '41.10.7';

/** The release in the conda-forge copy. Set-up never takes it from anywhere else. */
export const CONDA_ELECTRON = '41.1.0';

/** That copy has no graphics libraries. */
export function runsOnCondaCopy(): boolean {
  return process.versions.electron === CONDA_ELECTRON;
}

/** `MULLION_ELECTRON=newest` chooses the version in package.json, whose types the code is checked against. */
export function wantedElectron(): string {
  const choice = process.env.MULLION_ELECTRON?.trim().toLowerCase() || 'tested';
  if (choice === 'tested') return TESTED_ELECTRON;
  if (choice === 'newest') return devDependencies.electron;
  throw new MullionError(
    'no-runtime',
    `MULLION_ELECTRON is "${process.env.MULLION_ELECTRON}", but must be "tested" (Electron ${TESTED_ELECTRON}) ` +
      `or "newest" (${devDependencies.electron}).`,
  );
}
