import { editor, MarkerSeverity } from 'monaco-editor/editor';
import {
  type ReactNode,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { createModel, setAssistant, setSchema } from './languages.ts';
import { COMMON_OPTIONS } from './monaco.ts';
import type { EditorProps, Marker } from './types.ts';

const SEVERITIES = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning };

export function TextView(props: EditorProps): ReactNode {
  const { label, value, schema, markers, readOnly = false, lineNumbers = true, complete, hover } = props;
  const element = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();
  const model = view?.getModel();
  const settingValue = useRef(false);

  const newModel = useEffectEvent(() => createModel(value, props.language));
  const report = useEffectEvent((text: string) => settingValue.current || props.onChange?.(text));
  useEffect(() => {
    const model = newModel();
    const created = editor.create(element.current as HTMLElement, {
      ...COMMON_OPTIONS,
      model,
      wordBasedSuggestions: 'off',
      quickSuggestions: { other: true, strings: true, comments: false },
    });
    model.onDidChangeContent(() => report(model.getValue()));
    setView(created);
    return () => {
      created.dispose();
      model.dispose();
    };
  }, []);

  useEffect(() => {
    view?.updateOptions({
      ariaLabel: label,
      readOnly,
      lineNumbers: lineNumbers ? 'on' : 'off',
      folding: lineNumbers,
    });
  }, [view, label, readOnly, lineNumbers]);

  // Before the next key can arrive, or an older value would overwrite it.
  useLayoutEffect(() => {
    if (!model || model.getValue() === value) return;
    settingValue.current = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null);
    model.pushStackElement();
    settingValue.current = false;
  }, [model, value]);

  useEffect(() => {
    if (model) setAssistant(model, { complete, hover });
  }, [model, complete, hover]);

  useEffect(() => {
    if (!model || !schema) return;
    setSchema(model, schema);
    return () => setSchema(model, undefined);
  }, [model, schema]);

  useEffect(() => {
    if (model)
      editor.setModelMarkers(model, 'workbench', markers?.map((marker) => place(model, marker)) ?? []);
  }, [model, markers]);

  useImperativeHandle(props.ref, () => ({
    goTo(lineNumber, column = 1) {
      view?.setPosition({ lineNumber, column });
      view?.revealLineInCenterIfOutsideViewport(lineNumber);
      view?.focus();
    },
  }));

  return <div ref={element} />;
}

function place(model: editor.ITextModel, marker: Marker): editor.IMarkerData {
  const within = (line: number): number => Math.min(Math.max(line, 1), model.getLineCount());
  const startLineNumber = within(marker.line);
  const endLineNumber = within(marker.endLine ?? marker.line);
  return {
    severity: SEVERITIES[marker.severity],
    message: marker.message,
    startLineNumber,
    startColumn: marker.column ?? (model.getLineFirstNonWhitespaceColumn(startLineNumber) || 1),
    endLineNumber,
    endColumn: marker.endColumn ?? model.getLineMaxColumn(endLineNumber),
  };
}
