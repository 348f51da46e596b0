import 'monaco-editor/features/diffEditor/register';
import { editor } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { createModel } from './languages.ts';
import { COMMON_OPTIONS } from './monaco.ts';
import type { DiffEditorProps } from './types.ts';

export function DiffView(props: DiffEditorProps): ReactNode {
  const { label, original, modified, language, revealLine, hideUnchanged = false } = props;
  const element = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneDiffEditor>();

  useEffect(() => {
    const created = editor.createDiffEditor(element.current as HTMLElement, {
      ...COMMON_OPTIONS,
      readOnly: true,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      renderSideBySideInlineBreakpoint: 640,
      originalAriaLabel: `${label}, before`,
      modifiedAriaLabel: `${label}, after`,
    });
    setView(created);
    return () => created.dispose();
  }, [label]);

  useEffect(() => {
    view?.updateOptions({ hideUnchangedRegions: { enabled: hideUnchanged } });
  }, [view, hideUnchanged]);

  useEffect(() => {
    if (!view) return;
    const models = { original: createModel(original, language), modified: createModel(modified, language) };
    view.setModel(models);
    return () => {
      view.setModel(null);
      models.original.dispose();
      models.modified.dispose();
    };
  }, [view, original, modified, language]);

  useEffect(() => {
    if (!view) return;
    const reveal = (): unknown => (revealLine ? view.revealLineInCenter(revealLine) : view.revealFirstDiff());
    reveal();
    // Lines move when a diff has been worked out.
    const listener = view.onDidUpdateDiff(reveal);
    return () => listener.dispose();
  }, [view, revealLine]);

  return <div ref={element} />;
}
