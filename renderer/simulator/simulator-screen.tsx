import type { ReactNode } from 'react';

export default function SimulatorScreen(): ReactNode {
  return null;
}
