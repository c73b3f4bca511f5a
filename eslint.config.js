// For all of the project's JavaScript.
import js from '@eslint/js';
import globals from 'globals';

const BROWSER = ['bench/peers/page/**/*.js', 'src/export/web/**/*.js', 'tests/export/page/**/*.js'];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-len': ['error', 120],
      'no-var': 'error',
      'prefer-const': 'error',
      quotes: ['error', 'single', { avoidEscape: true }],
      semi: 'error',
    },
  },
  { ignores: BROWSER, languageOptions: { globals: globals.nodeBuiltin } },
  { files: BROWSER, languageOptions: { globals: globals.browser } },
];
