import { type ReactNode, Suspense } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '../../shared/errors.ts';
import { Button } from '../ui/button.tsx';
import { Failure } from '../ui/failure.tsx';
import { useShell } from './store.ts';

/** A screen that may still be loading. If it fails to load or render, the rest of the window goes on. */
export function Guarded({ children }: { children: ReactNode }): ReactNode {
  const route = useShell((state) => state.route);
  return (
    <ErrorBoundary FallbackComponent={Broken} resetKeys={[route]}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}

function Broken({ error, resetErrorBoundary }: FallbackProps): ReactNode {
  const message = `This screen could not be shown: ${messageOf(error)}`;
  const hint = 'The other screens still work, and what is running goes on. Please report this message.';
  return (
    <Failure error={{ code: 'internal', message, hint }}>
      <Button onClick={resetErrorBoundary}>Try again</Button>{' '}
      <Button onClick={() => location.reload()}>Reload the window</Button>
    </Failure>
  );
}
