import type { LintClient } from '../../../shared/lint-clients.ts';

/** What one client does not take. docs/contract-lint.md gives the source and date of each value. */
export interface ClientLimits {
  label: string;
  /** Matches a character that a tool's name may not have. */
  badInName?: RegExp;
  badFirstInName?: RegExp;
  maxNameChars?: number;
  argumentName?: RegExp;
  /** Keywords that may not be at the top of an input schema. */
  rootKeywords?: string[];
  /** Keywords that may not be anywhere in it. */
  keywords?: string[];
  needsItems?: boolean;
  needsProperties?: boolean;
  needsAllRequired?: boolean;
  needsDraft2020?: boolean;
  needsObjects?: boolean;
  maxTextChars?: number;
  maxTools?: number;
}

const COMBINATORS = ['oneOf', 'anyOf', 'allOf'];

export const CLIENT_LIMITS: Record<LintClient, ClientLimits> = {
  spec: { label: 'the MCP naming rule', badInName: /[^\w.-]/u, maxNameChars: 128 },
  'typescript-sdk': { label: 'TypeScript SDK 1.x', needsObjects: true },
  anthropic: {
    label: 'the Anthropic API',
    badInName: /[^\w-]/u,
    maxNameChars: 128,
    argumentName: /^[a-zA-Z0-9_.-]{1,64}$/,
    rootKeywords: COMBINATORS,
    needsDraft2020: true,
  },
  'claude-desktop': { label: 'Claude Desktop', maxNameChars: 64 },
  'claude-code': { label: 'Claude Code', maxTextChars: 2_048 },
  openai: {
    label: 'the OpenAI API',
    badInName: /[^\w-]/u,
    maxNameChars: 64,
    rootKeywords: [...COMBINATORS, 'enum', 'not'],
    needsItems: true,
    needsProperties: true,
    maxTools: 128,
  },
  gemini: { label: 'Gemini', badInName: /[^\w.:-]/u, badFirstInName: /^[\d.:-]/, maxNameChars: 128 },
  // It allows 60 for the names of the server and the tool together.
  cursor: { label: 'Cursor', maxNameChars: 59 },
  vscode: { label: 'VS Code', needsItems: true, maxTools: 128 },
  windsurf: { label: 'Windsurf', maxTools: 100 },
  'openai-strict': { label: "OpenAI's strict mode", needsAllRequired: true },
  'gemini-openapi': {
    label: 'Gemini\'s "parameters" field',
    keywords: [
      '$schema',
      'additionalProperties',
      'const',
      'exclusiveMinimum',
      'exclusiveMaximum',
      'propertyNames',
      'patternProperties',
    ],
  },
};
