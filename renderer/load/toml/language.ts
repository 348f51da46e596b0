import type { Language } from '../../ui/editor/types.ts';

const BRACKETS: [string, string][] = [
  ['[', ']'],
  ['{', '}'],
];

export const TOML: Language = {
  id: 'toml',
  triggerCharacters: ['[', '.', '"'],
  configuration: {
    comments: { lineComment: '#' },
    brackets: BRACKETS,
    autoClosingPairs: [...BRACKETS, ['"', '"'], ["'", "'"]].map(([open = '', close = '']) => ({
      open,
      close,
      notIn: ['string', 'comment'],
    })),
    wordPattern: /[\w-]+/g,
  },
  tokens: {
    tokenizer: {
      root: [
        [/#.*/, 'comment'],
        [/^\s*\[\[?\s*[A-Za-z_][\w.\s"'-]*\]\]?/, 'type'],
        [/(?:[\w-]+|"(?:\\.|[^"\\])*"|'[^']*')(?=\s*=)/, 'key'],
        [/"""/, 'string', '@basicLines'],
        [/'''/, 'string', '@literalLines'],
        [/"(?:\\.|[^"\\])*"?|'[^']*'?/, 'string'],
        [/(?:true|false)\b/, 'keyword'],
        [/[+-]?\d[\w.:+-]*/, 'number'],
        [/[\w-]+/, 'key'],
        [/[=,.[\]{}]/, 'delimiter'],
      ],
      basicLines: [
        [/"{3,5}/, 'string', '@pop'],
        [/[^"\\]+|\\.?|"/, 'string'],
      ],
      literalLines: [
        [/'{3,5}/, 'string', '@pop'],
        [/[^']+|'/, 'string'],
      ],
    },
  },
};
