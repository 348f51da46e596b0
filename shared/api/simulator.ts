import { z } from 'zod';
import {
  type ServerState,
  type SimulatorEvent,
  type SimulatorSummary,
  simulatorSettingsSchema,
} from '../simulator.ts';
import { channel } from './channel.ts';

/** A client config to copy names at most this many servers. */
export const MAX_CONFIG_SERVERS = 10_000;

export const simulatorChannels = {
  /** Fails if the settings do not go together. It does not read the contract. */
  'simulator.check': channel()(simulatorSettingsSchema),
  'simulator.run': channel<SimulatorSummary, SimulatorEvent | { type: 'config'; text: string }>()(
    simulatorSettingsSchema,
    { lasting: true },
  ),
  /** A server of the fleet that is running. */
  'simulator.inspect': channel<ServerState>()(z.strictObject({ id: z.number().int().nonnegative() })),
};
