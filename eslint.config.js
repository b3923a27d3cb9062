import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What each folder of src-main may import besides itself and `shared`. */
const LAYERS = {
  shared: [],
  model: [],
  git: ['remote'],
  settings: [],
  runtime: [],
  permissions: [],
  agents: ['model'],
  journal: ['model'],
  keeper: ['agents'],
  storage: ['model', 'agents'],
  layouts: ['model', 'git'],
  coordination: ['git', 'storage'],
  'hook-setup': ['agents', 'git', 'coordination'],
  projects: ['model', 'git', 'remote', 'coordination'],
  review: ['model', 'git', 'remote', 'projects'],
  launch: ['model', 'git', 'settings', 'agents', 'coordination', 'hook-setup', 'projects', 'remote'],
  remote: ['model'],
  commands: [
    ...['model', 'git', 'settings', 'runtime', 'permissions', 'agents', 'journal', 'keeper', 'layouts'],
    ...['coordination', 'hook-setup', 'projects', 'review', 'launch', 'remote'],
  ],
  compat: ['coordination', 'commands'],
  surfaces: ['git', 'agents', 'keeper', 'coordination', 'commands', 'compat'],
  desktop: [
    ...[
      'model',
      'settings',
      'runtime',
      'permissions',
      'agents',
      'journal',
      'keeper',
      'storage',
      'coordination',
    ],
    ...['hook-setup', 'review', 'launch', 'remote', 'commands', 'surfaces'],
  ],
};
const FOLDERS = [...Object.keys(LAYERS), 'entries'];

const climbsTo = (folders) => `^(\\.\\./)+(${folders.join('|')})(/|$)`;
const restrict = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const noElectron = { regex: '^electron$', message: 'Only src-main/desktop talks to Electron.' };
const noNode = { regex: '^node:', message: 'This code runs without Node.' };

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => ({
  files: [`src-main/${layer}/**`],
  rules: restrict(
    {
      regex: climbsTo(FOLDERS.filter((folder) => ![layer, 'shared', ...allowed].includes(folder))),
      message: `${layer} may import only: ${['shared', ...allowed].join(', ')}.`,
    },
    { regex: 'src-renderer/', message: 'Main never imports the renderer.' },
    ...(layer === 'desktop' ? [] : [noElectron]),
    ...(layer === 'model' ? [noNode] : []),
  ),
}));

const HOST_GLOBALS = [
  ...['window', 'document', 'devicePixelRatio', 'getComputedStyle', 'matchMedia', 'navigator'],
  ...['requestAnimationFrame', 'cancelAnimationFrame', 'ResizeObserver', 'IntersectionObserver'],
];

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results', '.cache'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'no-control-regex': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{src-main,src-renderer,native,scripts}/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layerRules,
  {
    files: ['src-main/model/**'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'performance', 'process', 'crypto', 'setTimeout'],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  {
    files: ['src-renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      ...restrict(noElectron, noNode, {
        regex: 'src-main/(?!model/|shared/)',
        allowTypeImports: true,
        message: 'The renderer may run only model and shared code; import the rest as types.',
      }),
    },
  },
  {
    files: ['src-renderer/**/*.{ts,tsx}'],
    ignores: ['src-renderer/host/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...HOST_GLOBALS.map((name) => ({
          name,
          message: "This belongs to the hidden host page. Use the element's own window, or useFrame().",
        })),
      ],
    },
  },
  {
    files: ['{test,e2e,bench}/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
