import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', '.tools/', 'tests/frozen/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-cond-assign': ['error', 'always'],
      'no-multi-assign': 'error',
      'no-nested-ternary': 'error',
      'no-return-assign': ['error', 'always'],
      'no-sequences': ['error', { allowInParentheses: false }],
      'one-var': ['error', 'never'],
      'prefer-const': 'error',
      'no-restricted-properties': ['error', { property: 'innerHTML' }],
    },
  },
  {
    files: ['orchestrator/*/web/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    ignores: ['orchestrator/*/web/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
