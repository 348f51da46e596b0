import type { ReactNode } from 'react';
import type { Location, Stack, StackFrame, Wait } from '../../../shared/stacks.ts';
import { countOf } from '../../../shared/wording.ts';
import { Icon } from '../../ui/icon.tsx';

interface Places {
  shorten(file: string): string;
  onOpen?(place: Location): void;
}

interface StacksProps extends Places {
  stacks: Stack[];
  main: Stack | undefined;
}

/** The stack that works for the selected call, and the server's other threads and tasks folded under it. */
export function Stacks({ stacks, main = stacks[0], ...places }: StacksProps): ReactNode {
  if (!main) return null;
  const others = stacks.filter((stack) => stack !== main).map((stack, position) => ({ stack, position }));
  return (
    <section aria-label="Stack">
      <h3 className="section-title">
        Stack{' '}
        <span className="muted">
          {main.name} · {describeStack(main)}
        </span>
      </h3>
      <Frames frames={main.frames} {...places} />
      {others.length > 0 && (
        <Fold title={`Other threads and tasks (${others.length})`}>
          {others.map(({ stack, position }) => (
            <div key={position} className="other-stack">
              <h4 className="truncate" title={stack.name}>
                {stack.name}
              </h4>
              <p className="muted">{describeStack(stack)}</p>
              <Frames frames={stack.frames} {...places} />
            </div>
          ))}
        </Fold>
      )}
    </section>
  );
}

function describeStack({ activity, waits_for, holds, count }: Stack): string {
  const name = (wait: Wait): string => [wait.kind.replace('-', ' '), wait.name].filter(Boolean).join(' ');
  return [
    waits_for ? `${activity === 'awaiting' ? activity : `${activity} on`} ${name(waits_for)}` : activity,
    holds.length > 0 && `holds ${holds.map(name).join(', ')}`,
    count > 1 && `${count} alike`,
  ]
    .filter(Boolean)
    .join(' · ');
}

type NumberedFrame = StackFrame & { depth: number };

/** Neighbouring frames that are all the server's own, or all not. */
function splitByOwner(frames: StackFrame[]): { own: boolean; depth: number; members: NumberedFrame[] }[] {
  const groups: ReturnType<typeof splitByOwner> = [];
  for (const [depth, frame] of frames.entries()) {
    if (groups.at(-1)?.own !== frame.own) groups.push({ own: frame.own, depth, members: [] });
    groups.at(-1)?.members.push({ ...frame, depth });
  }
  return groups;
}

function Frames({ frames, shorten, onOpen }: { frames: StackFrame[] } & Places): ReactNode {
  const groups = splitByOwner(frames);
  return groups.map(({ own, depth, members }) => {
    const rows = members.map((frame) => (
      <div key={frame.depth} className={own ? 'frame own' : 'frame'} title={`${frame.file}:${frame.line}`}>
        <span className="truncate">{frame.function}</span>
        <button type="button" className="truncate" disabled={!onOpen} onClick={() => onOpen?.(frame)}>
          {shorten(frame.file)}:{frame.line}
        </button>
      </div>
    ));
    if (own) return <div key={depth}>{rows}</div>;
    return (
      <Fold key={depth} title={countOf(members.length, 'library frame')}>
        {rows}
      </Fold>
    );
  });
}

function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="fold">
      <summary>
        <Icon name="chevron" />
        {title}
      </summary>
      {children}
    </details>
  );
}
