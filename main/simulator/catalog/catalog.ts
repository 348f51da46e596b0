import type { Tool } from '../../../shared/jobs.ts';
import type { ToolChange } from '../../../shared/simulator.ts';

export interface Page {
  /** JSON values between commas. */
  items: string;
  /** Where the next page starts, if there is one. */
  next: number | undefined;
}

/** The tools of every server. `version` is how many changes that server has had. */
export interface Catalog {
  page(id: number, version: number, from: number, size: number): Page;
  /** Tools with the same schema share its object, so what is compiled from it can be shared too. */
  find(id: number, version: number, name: string): Tool | undefined;
  /** A catalog that never changes has none. */
  change?(id: number, change: number): Pick<ToolChange, 'kind' | 'tool'>;
}
