/** What the config schema and its checker tell the CLI and the editor. */

export interface KeyDoc {
  name: string;
  aliases: string[];
  description: string;
  required: boolean;
  default?: unknown;
  /** The values that it, or each item of its list, may have. */
  choices?: string[];
  /** Of its table, or of each table in its list. */
  keys: KeyDoc[];
}

export interface ScenarioDoc {
  type: string;
  summary: string;
  keys: KeyDoc[];
}

/** A problem as the user sees it. A missing table has no line. */
export interface Diagnostic {
  file: string;
  line?: number;
  column?: number;
  key?: string;
  severity: 'error' | 'warning';
  message: string;
}
