import type { z } from 'zod';
import { appChannels } from './app.ts';
import { checkChannels } from './check.ts';
import { consoleChannels } from './console.ts';
import { contractChannels } from './contract.ts';
import { filesChannels } from './files.ts';
import { goldenChannels } from './golden.ts';
import { loadChannels } from './load.ts';
import { runsChannels } from './runs.ts';
import { simulatorChannels } from './simulator.ts';

/** Every request that a page can make. The host checks each input against its schema. */
export const CHANNELS = {
  ...appChannels,
  ...checkChannels,
  ...consoleChannels,
  ...contractChannels,
  ...filesChannels,
  ...goldenChannels,
  ...loadChannels,
  ...runsChannels,
  ...simulatorChannels,
};

type Channels = typeof CHANNELS;

export type Channel = keyof Channels;
export type InputOf<C extends Channel> = z.input<Channels[C]['input']>;
export type ParsedInputOf<C extends Channel> = z.output<Channels[C]['input']>;
export type OutputOf<C extends Channel> = NonNullable<Channels[C]['types']>['output'];
export type EventOf<C extends Channel> = NonNullable<Channels[C]['types']>['event'];
