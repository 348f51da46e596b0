import type { Job } from '../../shared/jobs.ts';

export const goldenJob: Job<'golden'> = () => Promise.reject(new Error('Not built.'));
