import type { Job } from '../../shared/jobs.ts';

export const snapshotJob: Job<'snapshot'> = () => Promise.reject(new Error('Not built.'));
