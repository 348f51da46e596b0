import { once } from 'node:events';
import { toErrorReport } from '../../shared/errors.ts';
import type { Job } from '../../shared/jobs.ts';
import { LiveConsole } from './live-console.ts';

/** Runs until it is aborted, and leaves no process behind. */
export const consoleJob: Job<'console'> = async (request, emit, signal, inbox) => {
  const live = new LiveConsole(request, signal);
  inbox?.listen(({ ticket, message }) =>
    live.handle(message).then(
      (output) => emit({ ticket, output }),
      (error: unknown) => emit({ ticket, error: toErrorReport(error) }),
    ),
  );
  await live.connect().catch(live.fail);
  if (!signal.aborted) await once(signal, 'abort');
  await live.close();
};
