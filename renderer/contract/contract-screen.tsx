import type { ReactNode } from 'react';
import type { Server } from '../servers/store.ts';

export default function ContractScreen(_props: { server: Server }): ReactNode {
  return null;
}
