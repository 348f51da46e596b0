import type { Job } from '../../shared/jobs.ts';
import { Redactor } from '../redaction/redactor.ts';
import { validArguments } from '../schema/valid-arguments.ts';
import { describeServer } from './describe-server.ts';
import { Servers } from './servers.ts';
import { startOrThrow } from './start-server.ts';

export const listTools: Job<'list-tools'> = async (target, _emit, signal) => {
  const redactor = Redactor.for(target);
  const servers = new Servers({ redactor }, signal);
  try {
    const { session, tools } = await startOrThrow(servers, target);
    return {
      server: describeServer(target, redactor, session),
      tools: tools.map((tool) => ({ ...tool, example: validArguments(tool)[0] ?? {} })),
    };
  } finally {
    await servers.stopAll('sound');
  }
};
