import type { GoldenCase } from '../../shared/golden.ts';
import { parseJson } from '../../shared/json.ts';

/** Without a value, the argument must be given, and may be anything. */
export interface ArgumentDraft {
  name: string;
  value: string;
}

/** A case as it was typed. */
export interface CaseDraft {
  /** Stays the same while its id is edited. */
  key: number;
  id: string;
  prompt: string;
  /** Empty until it is chosen, and null for no tool. */
  expectTool: string | null;
  args: ArgumentDraft[];
  forbiddenTools: string[];
  description: string;
}

export type CaseErrors = Partial<Record<'id' | 'prompt' | 'expectTool' | 'args', string>>;

let lastKey = 0;

export function toDraft(goldenCase: GoldenCase): CaseDraft {
  const {
    id,
    prompt,
    expectTool,
    requiredArgs = [],
    expectArgs = {},
    forbiddenTools = [],
    description = '',
  } = goldenCase;
  const args = [...new Set([...requiredArgs, ...Object.keys(expectArgs)])].map((name) => ({
    name,
    value: Object.hasOwn(expectArgs, name) ? textOf(expectArgs[name]) : '',
  }));
  return { key: ++lastKey, id, prompt, expectTool, args, forbiddenTools, description };
}

export function toCase(draft: CaseDraft): GoldenCase {
  const { id, description, prompt, expectTool } = draft;
  const args = expectTool === null ? [] : namedArguments(draft);
  const required = args.filter(({ value }) => !value).map(({ name }) => name);
  const exact = args.filter(({ value }) => value).map(({ name, value }) => [name, readValue(value)]);
  const forbidden = draft.forbiddenTools.filter(Boolean);
  return {
    id,
    description: description || undefined,
    prompt,
    expectTool,
    requiredArgs: required.length > 0 ? required : undefined,
    expectArgs: exact.length > 0 ? Object.fromEntries(exact) : undefined,
    forbiddenTools: forbidden.length > 0 ? forbidden : undefined,
  };
}

function namedArguments({ args }: CaseDraft): ArgumentDraft[] {
  return args
    .map(({ name, value }) => ({ name: name.trim(), value: value.trim() }))
    .filter(({ name }) => name);
}

/** JSON, or else the text itself: `7` is a number, and `"7"` and `tea` are strings. */
function readValue(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

function textOf(value: unknown): string {
  const isBare = typeof value === 'string' && /^[^\s[{"](?:.*\S)?$/.test(value) && readValue(value) === value;
  return isBare ? value : JSON.stringify(value);
}

/** What keeps each case from being run or exported, by its key. */
export function errorsIn(drafts: CaseDraft[]): Map<number, CaseErrors> {
  const ids = new Set<string>();
  const found = new Map<number, CaseErrors>();
  for (const draft of drafts) {
    const errors: CaseErrors = {
      id: ids.has(draft.id) ? 'Another case has this id.' : draft.id.trim() ? undefined : 'Give it an id.',
      prompt: draft.prompt.trim() ? undefined : 'Write what a user would say.',
      expectTool: toolError(draft),
      args: draft.expectTool === null ? undefined : argumentError(draft),
    };
    ids.add(draft.id);
    if (Object.values(errors).some(Boolean)) found.set(draft.key, errors);
  }
  return found;
}

function toolError({ expectTool, forbiddenTools }: CaseDraft): string | undefined {
  if (expectTool === '') return 'Name a tool, or choose no tool.';
  return expectTool && forbiddenTools.includes(expectTool) ? 'This tool is also forbidden.' : undefined;
}

function argumentError(draft: CaseDraft): string | undefined {
  if (draft.args.some(({ name, value }) => value && !name.trim()))
    return 'A value needs the name of its argument.';
  const args = namedArguments(draft);
  if (new Set(args.map(({ name }) => name)).size < args.length) return 'An argument is here twice.';
  const broken = args.find(({ value }) => /^[[{"]/.test(value) && parseJson(value) === undefined);
  return (
    broken && `The value of ${broken.name} starts like JSON, but is not. Finish it, or put it in quotes.`
  );
}

/** The first of `stem-1`, `stem-2` and so on that no case has. */
export function freeId(stem: string, drafts: CaseDraft[]): string {
  const taken = new Set(drafts.map(({ id }) => id));
  let count = 1;
  while (taken.has(`${stem}-${count}`)) count++;
  return `${stem}-${count}`;
}
