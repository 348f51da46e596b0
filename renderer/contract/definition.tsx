import { type ReactNode, useLayoutEffect, useRef } from 'react';

/** An entry's JSON, with one line marked and in view. */
export function Definition({ source, line = 0 }: { source: string; line?: number }): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const lines = source.split('\n');
  // biome-ignore lint/correctness/useExhaustiveDependencies: the mark moves with both
  useLayoutEffect(() => {
    const markTop = frame.current?.querySelector('mark')?.offsetTop ?? 0;
    frame.current?.scrollTo({ top: markTop - frame.current.clientHeight / 3 });
  }, [source, line]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={frame} className="contract-definition" aria-label="Definition" tabIndex={0}>
      <pre>
        {line > 0 && (
          <>
            {lines.slice(0, line - 1).join('\n')}
            <mark>{lines[line - 1]}</mark>
          </>
        )}
        {lines.slice(line).join('\n')}
      </pre>
    </section>
  );
}
