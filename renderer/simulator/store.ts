import { create } from 'zustand';
import type { ErrorReport } from '../../shared/error-report.ts';
import { toErrorReport } from '../../shared/errors.ts';
import type { SimulatorFrame, SimulatorSummary } from '../../shared/simulator.ts';
import { type Adopted, call } from '../api/client.ts';
import { inFormWords, readSettings, type SettingName, type Texts } from './settings.ts';

/** Ten minutes. */
const FRAMES_KEPT = 1_200;

/** A fleet that has listened, and may have stopped since. */
export interface Fleet {
  url: string;
  servers: number;
  seed: number;
  clientConfig?: string;
  warnings: ErrorReport[];
  frames: SimulatorFrame[];
  summary?: SimulatorSummary;
}

interface SimulatorState {
  draft: Texts;
  /** Why settings that are each valid do not go together. */
  conflict?: ReturnType<typeof inFormWords>;
  fleet?: Fleet;
  failure?: ErrorReport;
  /** Set while the simulator runs. */
  stopper?: AbortController;
}

export const useSimulator = create<SimulatorState>(() => ({ draft: {} }));

export async function editSetting(name: SettingName, text: string): Promise<void> {
  const draft = { ...useSimulator.getState().draft, [name]: text };
  useSimulator.setState({ draft });
  const { settings, errors } = readSettings(draft);
  const readable = Object.keys(errors).length === 0;
  const conflict = readable ? await call('simulator.check', settings).catch(reported) : undefined;
  if (useSimulator.getState().draft === draft) useSimulator.setState({ conflict });
}

export function startSimulator(): Promise<void> {
  const { settings } = readSettings(useSimulator.getState().draft);
  return followSimulator((options) => call('simulator.run', settings, options));
}

export async function followSimulator(follow: Adopted<'simulator.run'>['follow']): Promise<void> {
  if (useSimulator.getState().stopper) return;
  const stopper = new AbortController();
  useSimulator.setState({ stopper, fleet: undefined, failure: undefined });
  const change = (of: (fleet: Fleet) => Partial<Fleet>): void =>
    useSimulator.setState(({ fleet }) => ({ fleet: fleet && { ...fleet, ...of(fleet) } }));
  const waiting: SimulatorFrame[] = [];
  const showFrames = (): void =>
    change(({ frames }) => ({ frames: [...frames, ...waiting.splice(0)].slice(-FRAMES_KEPT) }));

  try {
    const summary = await follow({
      signal: stopper.signal,
      onEvent(event) {
        if (event.type === 'listening')
          useSimulator.setState({ fleet: { ...event, warnings: [], frames: [] } });
        else if (event.type === 'config') change(() => ({ clientConfig: event.text }));
        else if (event.type === 'warning')
          change(({ warnings }) => ({ warnings: [...warnings, inFormWords(event.warning)] }));
        // After a reload thousands arrive at once, and are shown once.
        else if (waiting.push(event.frame) === 1) setTimeout(showFrames);
      },
    });
    change(() => ({ summary }));
  } catch (error) {
    useSimulator.setState({ failure: reported(error) });
  }
  useSimulator.setState({ stopper: undefined });
}

function reported(error: unknown): ReturnType<typeof inFormWords> {
  return inFormWords(toErrorReport(error));
}
