import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  {
    rules: {
      curly: ['error', 'multi-line'],
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['share/viewer/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Names come from the profile and must stay text.',
        })),
      ],
    },
  },
  {
    // These run in Node.js and hand some of their functions to a page.
    files: ['tests/**/*.js', 'bench/*.js', 'tools/*.js'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['toReversed', 'toSorted', 'toSpliced', 'with', 'groupBy', 'fromAsync', 'withResolvers', 'isWellFormed', 'toWellFormed'].map(
          (property) => ({ property, message: "Debian 12's Node.js 18 lacks it." }),
        ),
      ],
    },
  },
];
