import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, onTestFinished, test } from 'vitest';
import { devDependencies } from '../../package.json';
import { CONDA_COPY } from '../../src-main/runtime/sources';
import { TESTED_ELECTRON } from '../../src-main/runtime/version';
import { scratch } from '../support/scratch';
import { exec, onLinux, writeProgram } from './support';

/** The installer in node_modules knows only its own version. */
const VERSION = devDependencies.electron;
const ARCHIVE = `electron-v${VERSION}-linux-x64.zip`;

function runtimeZip(): Buffer {
  const cwd = scratch();
  writeProgram(join(cwd, 'electron'), '');
  writeFileSync(join(cwd, 'version'), VERSION);
  return execFileSync('git init -q && git add . && git archive --format=zip $(git write-tree)', {
    cwd,
    shell: true,
  });
}

/** Electron's real installer, against a local mirror. npm and micromamba are stand-ins that reach nothing. */
async function machine(zip?: Buffer) {
  const root = scratch();
  const mirror = createServer(({ url }, response) => {
    if (!zip) response.writeHead(503).end();
    else if (url!.endsWith(ARCHIVE)) response.end(zip);
    else response.end(`${createHash('sha256').update(zip).digest('hex')} *${ARCHIVE}\n`);
  }).listen(0, '127.0.0.1');
  await once(mirror, 'listening');
  onTestFinished(() => void mirror.close());

  const { port } = mirror.address() as any;
  const installed = resolve('node_modules/electron');
  writeProgram(
    join(root, 'bin/npm'),
    `cp package.json "$HOME/asked.json"
    mkdir -p node_modules/electron && cd node_modules/electron
    cp "${installed}"/*.js "${installed}"/*.json . && ln -s "${installed}/node_modules"`,
  );
  const listing = { result: { pkgs: [{ build: CONDA_COPY.build, url: 'file:///p.conda', fn: 'p.conda' }] } };
  writeProgram(
    join(root, 'bin/micromamba'),
    `echo '${JSON.stringify(listing)}'; mkdir -p "$CONDA_PKGS_DIRS"; echo altered > "$CONDA_PKGS_DIRS/p.conda"`,
  );
  const program = join(root, 'obtain.cjs');
  const contents = `console.log(JSON.stringify(require('./src-main/runtime/electron').obtainElectron()))`;
  buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', outfile: program });

  const env = {
    PATH: `${root}/bin:${process.env.PATH}`,
    HOME: root,
    NODE_PATH: resolve('node_modules'),
    ELECTRON_RUN_AS_NODE: '1',
    ELECTRON_MIRROR: `http://127.0.0.1:${port}/`,
  };
  return {
    mirror,
    port,
    asked: () => JSON.parse(readFileSync(join(root, 'asked.json'), 'utf8')).dependencies.electron,
    cached: () => readdirSync(join(root, '.cache/mullion')),
    obtain: (more = {}) => exec(process.execPath, [program], { env: { ...env, ...more } }),
  };
}

const trustMirror = { electron_use_remote_checksums: '1' };

describe.runIf(onLinux && process.arch === 'x64')('obtaining Electron', () => {
  test('two downloads at once leave one official copy, which is then used offline', async () => {
    const { obtain, cached, mirror } = await machine(runtimeZip());
    const [first, second] = await Promise.all([obtain(trustMirror), obtain(trustMirror)]);
    expect(JSON.parse(first.stdout)).toMatchObject({ source: 'official', version: VERSION });
    expect(second.stdout).toBe(first.stdout);
    expect(cached()).toHaveLength(1);

    mirror.close();
    expect(await obtain()).toEqual({ code: 0, stdout: first.stdout, stderr: '' });
  });

  test('the tested major version is the default, and MULLION_ELECTRON chooses the newest beside it', async () => {
    const { obtain, asked, cached } = await machine(runtimeZip());
    await obtain(trustMirror);
    expect(asked()).toBe(TESTED_ELECTRON);
    // The suites ran on the conda-forge copy.
    expect(parseInt(TESTED_ELECTRON)).toBe(parseInt(CONDA_COPY.electron));
    await obtain({ ...trustMirror, MULLION_ELECTRON: ' Newest' });
    expect(asked()).toBe(devDependencies.electron);
    expect(cached()).toHaveLength(2);
    expect((await obtain({ MULLION_ELECTRON: '44' })).stderr).toContain('must be "tested"');
  });

  test('the older copy never stands in for the newest', async () => {
    const { code, stderr } = await (await machine()).obtain({ MULLION_ELECTRON: 'newest' });
    expect(code).toBe(1);
    expect(stderr).toContain(`the official download of Electron ${devDependencies.electron} failed`);
    expect(stderr).not.toContain('from conda-forge');
  });

  test.for([
    { variable: 'HTTP_PROXY', except: {}, isProxied: true },
    { variable: 'http_proxy', except: {}, isProxied: true },
    { variable: 'npm_config_proxy', except: {}, isProxied: true },
    { variable: 'HTTP_PROXY', except: { NO_PROXY: '127.0.0.1' }, isProxied: false },
  ])('the download honours $variable, $except', async ({ variable, except, isProxied }) => {
    const { obtain, port } = await machine(runtimeZip());
    const tunnels: string[] = [];
    const proxy = createServer().listen(0, '127.0.0.1');
    proxy.on('connect', ({ url }, client) => {
      tunnels.push(url!);
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(connect(port, '127.0.0.1')).pipe(client);
    });
    await once(proxy, 'listening');
    onTestFinished(() => void proxy.close());

    const address = `http://127.0.0.1:${(proxy.address() as any).port}`;
    const { stdout } = await obtain({ ...trustMirror, ...except, [variable]: address });
    expect(JSON.parse(stdout).source).toBe('official');
    expect(tunnels.includes(`127.0.0.1:${port}`)).toBe(isProxied);
  });

  test('a damaged copy is replaced', async () => {
    const { obtain } = await machine(runtimeZip());
    const { executable } = JSON.parse((await obtain(trustMirror)).stdout);
    rmSync(executable);
    await obtain(trustMirror);
    expect((await exec(executable, [])).code).toBe(0);
  });

  test('downloads with the wrong hash are refused from both sources, and nothing is kept', async () => {
    const { obtain, cached } = await machine(runtimeZip());
    const { code, stderr } = await obtain();
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /from conda-forge, because the official download .* did not match expected checksum/,
    );
    expect(stderr).toContain(`not ${CONDA_COPY.sha256}`);
    expect(cached()).toEqual([]);
  });

  test('an override that holds no Electron is an error, not a reason to download', async () => {
    const { stderr } = await (await machine()).obtain({ ELECTRON_OVERRIDE_DIST_PATH: scratch() });
    expect(stderr).toContain('which holds no Electron');
    expect(stderr).not.toContain('> Downloading');
  });
});
