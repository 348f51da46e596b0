import type { Job, JobName, JobRunner } from '../../shared/jobs.ts';

const JOBS: { [Name in JobName]: () => Promise<Job<Name>> } = {
  load: async () => (await import('../load/load-job.ts')).loadJob,
  'list-tools': async () => (await import('../diagnose/list-tools.ts')).listTools,
};

export const runJobInProcess: JobRunner = async (name, request, emit, signal) =>
  (await JOBS[name]())(request, emit, signal);
