import type { Job } from '../../shared/jobs.ts';

export const simulateJob: Job<'simulate'> = () => Promise.reject(new Error('Not built.'));
