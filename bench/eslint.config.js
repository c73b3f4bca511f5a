// For all of the project's JavaScript. Paths are relative to the project's root, where `./dev lint` runs ESLint.
import js from '@eslint/js';
import globals from 'globals';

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
  { ignores: ['bench/peers/page/**'], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ['bench/peers/page/**/*.js'], languageOptions: { globals: globals.browser } },
];
