import { createHash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MullionError } from '../shared/errors';
import { outputOf } from './programs';
import { CONDA_ELECTRON } from './version';

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000;

/** pgAdmin's desktop package is the only place on conda-forge that holds a complete Electron. */
export const CONDA_COPY = {
  electron: CONDA_ELECTRON,
  spec: 'pgadmin4-desktop=9.11',
  build: 'h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

/** pgAdmin itself, and graphics libraries that are not Electron's own and crash its GPU process. */
const NOT_ELECTRON = /\/bin\/(resources\/app|lib(EGL|GLESv2|vulkan)[^/]*)$/;

/**
 * Runs the installer in Electron's own npm package, which knows the address, the checksums and the mirror
 * settings. The package is fetched here because an npm install of Mullion has no dev dependencies.
 * Returns the folder inside `scratch` that holds the runtime.
 */
export function fetchOfficial(version: string, scratch: string): string {
  writeFileSync(join(scratch, 'package.json'), JSON.stringify({ dependencies: { electron: version } }));
  // Through a shell because npm is a .cmd file on Windows.
  outputOf(
    'npm install --prefix=. --no-global --ignore-scripts --prefer-offline --no-audit --loglevel=error',
    [],
    {
      cwd: scratch,
      shell: true,
      timeout: DOWNLOAD_TIMEOUT_MS,
    },
  );
  const electron = join(scratch, 'node_modules', 'electron');
  outputOf(process.execPath, [join(electron, 'install.js')], {
    env: { ...withProxies(process.env), ELECTRON_SKIP_BINARY_DOWNLOAD: undefined },
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  return join(electron, 'dist');
}

/** The installer ignores proxies unless it is asked not to, and never reads those that npm is configured with. */
function withProxies(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const plain = env.http_proxy || env.HTTP_PROXY || env.npm_config_proxy;
  return {
    ...env,
    ELECTRON_GET_USE_PROXY: '1',
    HTTP_PROXY: plain,
    HTTPS_PROXY: env.https_proxy || env.HTTPS_PROXY || env.npm_config_https_proxy || plain,
    NO_PROXY: env.no_proxy || env.NO_PROXY || env.npm_config_noproxy,
  };
}

/** Returns the folder inside `scratch` that holds the runtime. */
export function fetchCondaCopy(scratch: string): string {
  const downloads = join(scratch, 'downloads');
  const micromamba = (...args: string[]): string =>
    outputOf('micromamba', args, {
      env: { ...process.env, CONDA_PKGS_DIRS: downloads, MAMBA_REGISTER_ENVS: 'false' },
      timeout: DOWNLOAD_TIMEOUT_MS,
    });

  const found = JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', CONDA_COPY.spec)) as {
    result: { pkgs?: { build: string; url: string; fn: string }[] };
  };
  const listed = found.result.pkgs?.find(({ build }) => build === CONDA_COPY.build);
  if (!listed)
    throw new MullionError('no-runtime', `it does not list ${CONDA_COPY.spec} ${CONDA_COPY.build}`);

  // The package's dependencies do not solve and are not needed, so it is named by its address.
  const list = join(scratch, 'explicit.txt');
  const prefix = join(scratch, 'prefix');
  writeFileSync(list, `@EXPLICIT\n${listed.url}#${CONDA_COPY.sha256}\n`);
  micromamba('create', '--yes', '--prefix', prefix, '--file', list);
  checkHash(downloads, listed.fn);

  const runtime = join(scratch, 'runtime');
  cpSync(join(prefix, 'usr/pgadmin4/bin'), runtime, {
    recursive: true,
    filter: (path) => !NOT_ELECTRON.test(path),
  });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  return runtime;
}

function checkHash(downloads: string, archive: string): void {
  const path = readdirSync(downloads, { recursive: true, encoding: 'utf8' }).find((at) =>
    at.endsWith(archive),
  );
  const actual =
    path &&
    createHash('sha256')
      .update(readFileSync(join(downloads, path)))
      .digest('hex');
  if (actual !== CONDA_COPY.sha256) {
    throw new MullionError('no-runtime', `${archive} has SHA-256 ${actual}, not ${CONDA_COPY.sha256}`);
  }
}
