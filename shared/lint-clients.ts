export const DEFAULT_LINT_CLIENTS = [
  'spec',
  'typescript-sdk',
  'anthropic',
  'claude-desktop',
  'claude-code',
  'openai',
  'gemini',
  'cursor',
  'vscode',
  'windsurf',
] as const;

/** The last two refuse what nearly every SDK generates, so they are checked only when asked for. */
export const LINT_CLIENTS = [...DEFAULT_LINT_CLIENTS, 'openai-strict', 'gemini-openapi'] as const;
export type LintClient = (typeof LINT_CLIENTS)[number];
