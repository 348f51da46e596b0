import { WorkbenchError } from '../../shared/errors.ts';
import type { Job } from '../../shared/jobs.ts';
import { Redactor } from '../redaction/redactor.ts';
import { describeServer } from './describe-server.ts';
import { Servers } from './servers.ts';
import { explainsStart } from './start-attempt.ts';
import { startServer } from './start-server.ts';

export const listTools: Job<'list-tools'> = async (target, _emit, signal) => {
  const redactor = Redactor.for(target);
  const servers = new Servers({ redactor }, signal);
  try {
    const startup = await startServer(servers, target);
    if (startup.ready) {
      return { server: describeServer(target, redactor, startup.session), tools: startup.tools };
    }
    const hang = startup.findings.find(explainsStart);
    throw new WorkbenchError({ ...startup.error, ...(hang && { message: hang.summary, hint: hang.hint }) });
  } finally {
    await servers.stopAll('sound');
  }
};
