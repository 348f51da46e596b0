import type { HostInfo } from '../../shared/api.ts';
import { splitCommand } from '../../shared/command-line.ts';
import { MAX_CONCURRENT, MAX_WAIT_MS } from '../../shared/defaults.ts';
import { parseDuration } from '../../shared/duration.ts';
import { messageOf } from '../../shared/errors.ts';
import type { ProbeRequest } from '../../shared/jobs.ts';
import { REDACTED } from '../../shared/redacted.ts';
import { holdsRedacted } from '../../shared/secret-values.ts';
import type { Target } from '../../shared/target.ts';
import { type Draft, isUrl, type Pair } from './draft.ts';

export type DraftErrors = Partial<Record<keyof Draft, string>>;

export interface Reading {
  errors: DraftErrors;
  /** Present when the fields that describe the server are sound. */
  target?: Target;
  /** Present when every field is. Its tool may be empty. */
  request?: ProbeRequest;
}

const ASK_AGAIN = `Secrets are not stored. Enter the value again in place of ${REDACTED}.`;

/** Turns the form into a request, or into an error for each field that is wrong. */
export function readDraft(draft: Draft, host: Pick<HostInfo, 'cwd' | 'windows'>): Reading {
  const errors: DraftErrors = {};
  function read<Name extends keyof Draft, T>(name: Name, parse: (typed: Draft[Name]) => T): T {
    try {
      if (holdsRedacted(draft[name])) throw new Error(ASK_AGAIN);
      return parse(draft[name]);
    } catch (error) {
      errors[name] = messageOf(error);
      // Never seen: nothing that was read is returned once there is an error.
      return undefined as T;
    }
  }
  const isSound = (): boolean => Object.keys(errors).length === 0;

  const remote = isUrl(draft.address);
  const launch = remote ? undefined : read('address', (text) => readCommand(text, host.windows));
  const url = remote
    ? read('address', readUrl)
    : read('url', (text) => (text.trim() ? readUrl(text) : undefined));
  const target: Target = {
    command: launch?.command,
    url,
    cwd: remote ? undefined : read('cwd', (text) => text.trim() || host.cwd),
    env: remote ? {} : { ...read('env', readPairs), ...launch?.env },
    headers: remote || draft.url.trim() ? read('headers', readPairs) : {},
    protocol: draft.protocol,
    startupTimeoutMs: read('startupTimeout', (text) => readDuration(text, 1)),
  };
  const targetIsSound = isSound();
  const request: ProbeRequest = {
    target,
    tool: read('tool', (text) => text),
    args: read('args', readArguments),
    concurrent: read('concurrent', readConcurrency),
    hangThresholdMs: read('hangThreshold', (text) => readDuration(text, 1)),
    gracePeriodMs: read('gracePeriod', (text) => readDuration(text, 0)),
  };
  return { errors, target: targetIsSound ? target : undefined, request: isSound() ? request : undefined };
}

/** As in a shell, `NAME=value` before the program sets a variable. */
function readCommand(text: string, windows: boolean): { command: string[]; env: Record<string, string> } {
  if (!text.trim()) throw new Error('Enter the command that starts the server, or its URL.');
  const words = splitCommand(text, { windows });
  const program = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  if (program === -1) throw new Error('Name the program after the variables.');
  const assignments = words.slice(0, program).map((word) => word.split(/=(.*)/s, 2));
  return { command: words.slice(program), env: Object.fromEntries(assignments) };
}

function readUrl(text: string): string {
  const url = text.trim();
  if (/^(http|ws)s?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw new Error('Enter a URL that starts with http://, https://, ws:// or wss://.');
}

function readPairs(pairs: Pair[]): Record<string, string> {
  const filled = pairs.filter(({ name, value }) => name || value);
  // The name is stored, so "NAME=secret" typed into it must not pass.
  if (filled.some(({ name }) => !/^[^\s=:]+$/.test(name.trim()))) {
    throw new Error('Each row needs a name with no space, "=" or ":" in it.');
  }
  return Object.fromEntries(filled.map(({ name, value }) => [name.trim(), value]));
}

function readArguments(text: string): Record<string, unknown> {
  const value: unknown = JSON.parse(text.trim() || '{}');
  if (typeof value === 'object' && value && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new Error('The arguments must be a JSON object, such as {"query": "hello"}.');
}

function readConcurrency(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_CONCURRENT) return count;
  throw new Error(`1 to ${MAX_CONCURRENT}`);
}

function readDuration(text: string, least: number): number {
  try {
    const ms = parseDuration(text.trim(), 'It');
    if (ms >= least && ms <= MAX_WAIT_MS) return ms;
  } catch {
    // The field has room for an example only.
  }
  throw new Error('Try 2s.');
}
