import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quotePath } from '../../src-main/shared/shell-words';

test.each([['sh'], ['bash', '--norc'], ['zsh', '-f'], ['fish', '-N']])(
  '%s reads any quoted path as it was',
  (shell, ...flags) => {
    const anyName = fc.string({ unit: fc.constantFrom(...' a\'"\\$`!*?~#&;|<>(){}[]=%é漢-') });
    const paths = fc.sample(anyName, { seed: 1, numRuns: 200 }).map((name) => `/${name}`);
    const line = `printf '%s\\n' ${paths.map((path) => quotePath(path, shell)).join(' ')}`;
    const options = { encoding: 'utf8', env: { PATH: process.env.PATH, LANG: 'C.UTF-8' } } as const;
    expect(execFileSync(shell, [...flags, '-c', line], options)).toBe(`${paths.join('\n')}\n`);
  },
);

test.each([
  ['C:\\a\\b.png', 'pwsh', 'C:\\a\\b.png'],
  ["C:\\it's $x", 'pwsh', "'C:\\it''s $x'"],
  ['C:\\a & b', 'cmd', '"C:\\a & b"'],
  ['C:\\a', 'bash', "'C:'\\\\'a'"],
])('%s in %s is %s', (path, program, quoted) => expect(quotePath(path, program)).toBe(quoted));
