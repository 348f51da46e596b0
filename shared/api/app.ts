import { z } from 'zod';
import type { ProbeRequest, ToolListing } from '../jobs.ts';
import { targetSchema } from '../target.ts';
import { channel, id, nothing } from './channel.ts';

const savedServerSchema = z.strictObject({ id, target: targetSchema });

export type SavedServer = z.infer<typeof savedServerSchema>;

export interface HostInfo {
  /** Where a command runs unless it is given a folder. */
  cwd: string;
  windows: boolean;
  /** The desktop app, which has native dialogs and menus. */
  desktop: boolean;
  demo: { faulty: ProbeRequest; fixed: ProbeRequest };
}

export const appChannels = {
  'host.describe': channel<HostInfo>()(nothing),
  'servers.list': channel<SavedServer[]>()(nothing),
  /** Gives it back as it was stored: without its secrets. */
  'servers.save': channel<SavedServer>()(savedServerSchema),
  'servers.delete': channel()(z.strictObject({ id })),
  'tools.list': channel<ToolListing>()(targetSchema),
};
