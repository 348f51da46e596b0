import type { Finding } from '../../shared/findings.ts';
import type { JsonObject } from '../../shared/json.ts';
import { isObject } from '../../shared/json.ts';
import type { ErrorCategory } from '../../shared/metrics.ts';
import type { ReplaySettings, ScriptMessage } from '../../shared/replay.ts';
import { countOf, someOf } from '../../shared/wording.ts';
import { failureFromError, type RequestFailure } from '../client/json-rpc.ts';
import { quoteDifference } from '../load/analysis/divergence.ts';
import { comparable, type Difference, differences } from '../load/analysis/json-difference.ts';
import type { Call } from '../load/engine/call.ts';
import type { LoadRun } from '../load/engine/load-run.ts';
import { fieldsOf } from './messages.ts';
import { holdsRedacted } from './redacted.ts';

const MAX_LISTED = 100;
const MAX_PATHS_A_REPLY = 10;
const MAX_RIVALS = 200;
const ROWS_SHOWN = 20;

interface Reply {
  result?: JsonObject;
  failure?: RequestFailure;
}

/** One path of one operation, with the first call whose reply differs there. */
type Listed = { name: string; path: string; count: number; call: number; recorded: string; replayed: string };

/** Holds each reply against the recorded one. */
export class Replies {
  readonly #run: LoadRun;
  readonly #settings: ReplaySettings;
  readonly #ignored: RegExp[];
  readonly #listed = new Map<string, Listed>();
  #compared = 0;
  #differing = 0;
  #errorsAgain = 0;

  constructor(run: LoadRun, settings: ReplaySettings) {
    this.#run = run;
    this.#settings = settings;
    this.#ignored = settings.ignore.map(pathPattern);
  }

  /** The category that an answered call fails under. An error that was recorded too is no failure. */
  judge(call: Call, { reply, rivalReplies = [] }: ScriptMessage): ErrorCategory | undefined {
    if (reply === undefined) return call.category;
    let recorded = parseReply(reply);
    let found = this.#differences(recorded, call);
    for (const rival of found.length > 0 ? rivalReplies.slice(0, MAX_RIVALS) : []) {
      if (this.#differences(parseReply(rival), call).length > 0) continue;
      [recorded, found] = [parseReply(rival), []];
      break;
    }
    this.#compared += 1;
    if (found.length > 0) this.#differing += 1;
    for (const difference of found) this.#list(call, difference);
    if (!isError(recorded) || !isError(call)) return call.category;
    this.#errorsAgain += 1;
    return undefined;
  }

  report(): void {
    const { report } = this.#run;
    const listed = [...this.#listed.values()];
    report.divergence_count = this.#differing;
    report.expected_rejection_count = this.#errorsAgain || undefined;
    report.details.differences = listed;
    if (listed.length === 0) return;
    report.tables.push({
      title: 'Replies that differ',
      columns: ['Operation', 'Path', 'Replies'],
      rows: listed.slice(0, ROWS_SHOWN).map(({ name, path, count }) => [name, path, count]),
    });
    report.findings.push(this.#finding(listed));
  }

  #finding(listed: Listed[]): Finding {
    const { failOnDiff } = this.#settings;
    const names = someOf([...new Set(listed.map(({ name }) => name))]);
    return {
      kind: 'reply-differs',
      severity: failOnDiff ? 'error' : 'warning',
      summary: `The reply differs from the recording in ${this.#differing.toLocaleString('en-US')} of ${countOf(this.#compared, 'call')}: ${names}.`,
      hint: `--ignore PATH leaves out a value that is meant to change.${failOnDiff ? '' : ' --fail-on-diff makes the others fail the run.'}`,
      evidence: {
        observations: listed
          .slice(0, ROWS_SHOWN)
          .map(
            ({ name, path, recorded, replayed }) => `${name}: ${path} was ${recorded} and is ${replayed}.`,
          ),
        calls: [...new Set(listed.map(({ call }) => call))],
      },
    };
  }

  #differences(recorded: Reply, now: Reply): Difference[] {
    const found: Difference[] = [];
    for (const difference of differences(contentOf(recorded), contentOf(now))) {
      const { left, path } = difference;
      if (typeof left === 'string' && holdsRedacted(left)) continue;
      if (this.#ignored.some((pattern) => pattern.test(path))) continue;
      if (found.push(difference) === MAX_PATHS_A_REPLY) break;
    }
    return found;
  }

  #list({ index, operation }: Call, difference: Difference): void {
    const key = `${operation.name} ${difference.path}`;
    const known = this.#listed.get(key);
    if (known) known.count += 1;
    if (known || this.#listed.size === MAX_LISTED) return;
    const { redactor } = this.#run;
    const { path, left: recorded, right: replayed } = quoteDifference(difference, redactor);
    const name = redactor.name(operation.name);
    this.#listed.set(key, { name, path, count: 1, call: index, recorded, replayed });
  }
}

function parseReply(body: string): Reply {
  const { result, error } = fieldsOf(body);
  return isObject(result) && !error ? { result } : { failure: failureFromError(error) };
}

function isError({ result, failure }: Reply): boolean {
  return result?.isError === true || failure?.code !== undefined;
}

/** Without what only one era sends, or only some SDKs spell out. */
function contentOf({ result, failure }: Reply): unknown {
  if (!result) return { error: failure?.message };
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, isError, ...content } = result;
  return comparable({ ...content, isError: isError === true });
}

/** Matches a path and all under it. `*` stands for one key or index. */
function pathPattern(path: string): RegExp {
  const rooted = path.startsWith('$') ? path : `$.${path}`;
  const source = rooted.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '[^.[\\]]+');
  return new RegExp(`^${source}(?:$|[.[])`);
}
