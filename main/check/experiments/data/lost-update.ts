import type { ToolCall } from '../../../../shared/check.ts';
import type { Finding } from '../../../../shared/findings.ts';
import { countOf } from '../../../../shared/wording.ts';
import type { Call } from '../../../load/engine/call.ts';
import { quoteReply } from '../../../load/engine/call-log.ts';
import { findTool } from '../../../load/workload/find-tool.ts';
import type { Lab } from '../../lab.ts';
import { Subject } from '../../subject.ts';
import type { Trial } from '../../trial.ts';
import type { Experiment } from '../experiment.ts';
import { type Ledger, type Loss, ledgerFrom } from './support/ledger.ts';
import { Store } from './support/store.ts';
import { type Writes, waysToWrite } from './support/writes.ts';

const NAME = 'lost-update';
const WIDTH = 4;
const BURSTS = { least: 3, gentle: 1, most: 8 };
/** A store may show a write only some time after it has acknowledged it. */
const SETTLE_MS = 300;
const QUOTE_CHARS = 300;

export const lostUpdate: Experiment = {
  name: NAME,
  title: 'Writes at once, read back',
  writes: true,
  async run(lab) {
    const { write, read, concurrent } = lab.request;
    if (!write || !read) return lab.skip('it writes, so it needs --write-tool and --read-tool');
    if (concurrent < 2) return lab.skip('--concurrent is 1');
    const [writer, reader] = [subjectFor(lab, write), subjectFor(lab, read)];
    const ways = waysToWrite(writer.args, reader.args, lab.run.redactor);
    // The reruns of a hang call it with these.
    writer.args = ways[0]?.(0) ?? writer.args;
    await lab.trial(async (trial) => {
      const store = new Store(trial, writer, reader);
      await store.read();
      for (const way of ways) {
        const small = await store.write(way, 1, 'in-series');
        const large = await store.write(way, WIDTH, 'in-series');
        const ledger = small.writes.length + large.writes.length > WIDTH && ledgerFrom(small, large);
        if (ledger) return overlapWrites(lab, trial, store, way, ledger);
      }
      const reason = whyNot(lab, store);
      lab.skip(reason);
      lab.run.report.notes.push(`Lost updates were not looked for: ${reason}`);
    });
  },
};

function subjectFor({ first, run }: Lab, { name, args }: ToolCall): Subject {
  const subject = new Subject(findTool(name, first.tools, run.redactor), { args });
  subject.args = subject.candidates[0] ?? {};
  return subject;
}

/** Writes in series come between the bursts, so that a store which has filled up is not accused. */
async function overlapWrites(
  lab: Lab,
  trial: Trial,
  store: Store,
  way: Writes,
  ledger: Ledger,
): Promise<void> {
  const width = Math.min(WIDTH, lab.request.concurrent);
  const losses: Loss[] = [];
  let acknowledged = 0;
  for (let burst = 0; burst < BURSTS[losses.length > 0 ? 'most' : lab.gentle ? 'gentle' : 'least']; burst++) {
    trial.during({ experiment: NAME, trigger: 'overlap', seen: `It takes ${width} writes at once.` });
    const batch = await store.write(way, width, 'at-once');
    acknowledged += batch.writes.length;
    if (!ledger(batch)) continue;
    const wasReadable = !store.unreadable;
    await lab.run.pause(SETTLE_MS);
    const loss = ledger({ ...batch, after: await store.read() });
    if (store.rateLimited) return lab.skip('the server limits the rate of calls');
    if (store.unreadable && !wasReadable) return lab.report(unreadableFinding(lab, store.refusal as Call));
    if (!loss || store.unreadable) continue;
    const control = await store.write(way, width, 'in-series');
    if (control.writes.length < width || ledger(control))
      return lab.skip('writes in series stopped showing too');
    if (losses.push(loss) < 2) continue;
    const lost = losses.reduce((sum, { count }) => sum + count, 0);
    return lab.report(
      lossFinding(
        lab,
        (writer, reader) =>
          `${lost} of ${countOf(acknowledged, 'overlapping write')} that ${writer} acknowledged ${lost === 1 ? 'is' : 'are'} missing from ${reader}.`,
        losses.map(({ seen }) => lab.run.redactor.excerpt(seen, QUOTE_CHARS)),
      ),
    );
  }
}

/** Overlapping writes to one file can leave parts of both in it. */
function unreadableFinding(lab: Lab, refusal: Call): Finding {
  return lossFinding(
    lab,
    (writer, reader) => `After overlapping writes to ${writer}, ${reader} can no longer read them.`,
    [`It failed twice: ${quoteReply(refusal, lab.run.redactor)}`],
  );
}

function lossFinding(
  { request: { write, read }, run: { redactor } }: Lab,
  summarise: (writer: string, reader: string) => string,
  observations: string[],
): Finding {
  const [writer, reader] = [redactor.name(write?.name ?? ''), redactor.name(read?.name ?? '')];
  return {
    kind: 'lost-update',
    severity: 'error',
    tool: writer,
    trigger: 'overlap',
    summary: summarise(writer, reader),
    hint: 'Each call reads the store, changes its own copy and saves it over the others. Hold one lock from the read to the save, or let the database make the change.',
    evidence: { observations: [...observations, 'The same writes in series are all read back.'] },
  };
}

function whyNot({ run: { redactor } }: Lab, { refusal }: Store): string {
  return refusal
    ? `${redactor.name(refusal.operation.name)} refused a call, so check --write-args and --read-args. It said: ${quoteReply(refusal, redactor)}`
    : 'even writes in series were not all read back. Put {{seq}} in --write-args where each must differ, and name a --read-tool that shows them all.';
}
