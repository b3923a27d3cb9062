import { refractor } from 'refractor';
import docker from 'refractor/docker';
import hcl from 'refractor/hcl';
import jsx from 'refractor/jsx';
import powershell from 'refractor/powershell';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';

for (const grammar of [docker, hcl, jsx, powershell, toml, tsx]) refractor.register(grammar);

/** The endings that are not the name of a grammar already. */
const LANGUAGES = new Map(
  Object.entries({
    javascript: 'mjs cjs',
    typescript: 'mts cts',
    json: 'jsonc json5',
    rust: 'rs',
    c: 'h',
    cpp: 'cc cxx hh hpp',
    bash: 'zsh',
    markup: 'htm vue svelte',
    perl: 'pl',
    powershell: 'ps1',
    hcl: 'tf',
  }).flatMap(([language, endings]) => endings.split(' ').map((ending) => [ending, language] as const)),
);

export function languageOf(path: string): string | null {
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
  const language = LANGUAGES.get(ending) ?? ending;
  return refractor.listLanguages().includes(language) ? language : null;
}

/** In the form of refractor 3, which the diff component expects. */
export const highlighter = {
  highlight: (text: string, language: string): unknown => refractor.highlight(text, language).children,
};
