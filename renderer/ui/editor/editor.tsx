import './editor.css';
import { lazy, type ReactNode, Suspense } from 'react';
import type { DiffEditorProps, EditorProps } from './types.ts';

const TextView = lazy(() => import('./text-view.tsx').then((module) => ({ default: module.TextView })));
const DiffView = lazy(() => import('./diff-view.tsx').then((module) => ({ default: module.DiffView })));

/** Monaco, loaded when first shown. It fills its parent, which must have a height or be a flex box. */
export function Editor(props: EditorProps): ReactNode {
  return (
    <Frame>
      <TextView {...props} />
    </Frame>
  );
}

/** Two read-only texts: side by side, or in one column where there is no room. */
export function DiffEditor(props: DiffEditorProps): ReactNode {
  return (
    <Frame>
      <DiffView {...props} />
    </Frame>
  );
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="editor">
      <Suspense>{children}</Suspense>
    </div>
  );
}
