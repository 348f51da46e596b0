import { WorkbenchError } from '../../shared/errors.ts';

export async function runUi(_options: object, _signal: AbortSignal): Promise<number> {
  throw new WorkbenchError({ code: 'not-found', message: 'The app is not built.', hint: 'Use the CLI.' });
}
