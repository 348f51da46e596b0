import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../../../shared/json.ts';
import type { Link } from '../../../../load/engine/link.ts';
import type { Redactor } from '../../../../redaction/redactor.ts';
import type { Lab } from '../../../lab.ts';
import type { Trial } from '../../../trial.ts';

const QUOTE_CHARS = 160;
const REST_MS = 50;

export function quoteArguments(args: JsonObject, redactor: Redactor): string {
  return redactor.excerpt(JSON.stringify(args), QUOTE_CHARS);
}

/** True for any answer, false if the session is gone, and nothing for silence. Not every server answers a ping. */
export function answers(trial: Trial, { session }: Link = trial.link): Promise<boolean | undefined> {
  return trial.within(session.ping('tools/list'));
}

/** Lets the server get through what it was sent. One that does not is not lent again. */
export async function catchUp(trial: Trial): Promise<void> {
  if (await answers(trial)) await sleep(REST_MS);
  else trial.spoiled = true;
}

/** It has been reported for that, and would only show it again. */
export function diesOnUnknownMethods({ run }: Lab): boolean {
  return run.report.findings.some(({ kind }) => kind === 'dies-on-discover');
}
