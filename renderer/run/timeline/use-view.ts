import {
  type ComponentProps,
  type KeyboardEvent,
  type PointerEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { panned, type Span, within, zoomed } from './axis.ts';

export const ZOOM_STEP = 2;
const CURSOR_STEP = 0.025;
const PAN_STEP = 0.2;
const DRAG_PX = 4;
/** A pinch sends many small steps and a wheel a few large ones. */
const WHEEL = { pxPerDoubling: 70, mostPx: 40 };

interface Cursor {
  /** A share of the plot's width. */
  at: number;
  /** The `index` of the call under the pointer. */
  call?: number;
}

export interface View {
  span: Span;
  isZoomed: boolean;
  cursor: Cursor | undefined;
  zoom(factor: number): void;
  /** With nothing, the whole timeline. */
  show(span?: Span): void;
  /** For the element that has the plot's own width. */
  plot: RefObject<HTMLDivElement | null>;
  /** For the element around all the rows. */
  surface: ComponentProps<'div'>;
}

/** Zoom, pan and the cursor, by mouse, trackpad and keyboard. Until it is zoomed, the view follows `full`. */
export function useView(full: Span, focusMs: number | undefined): View {
  const [chosen, setChosen] = useState<Span>();
  const [cursor, setCursor] = useState<Cursor>();
  const surface = useRef<HTMLDivElement>(null);
  const plot = useRef<HTMLDivElement>(null);
  const drag = useRef<{ x: number; span: Span }>(undefined);
  const part = chosen && within(full, chosen);
  const span = part ?? full;

  const show = (next?: Span): void => setChosen(next && within(full, next));
  const change = (step: (from: Span) => Span): void =>
    setChosen((latest) => within(full, step(latest ?? full)));
  const shareAt = (x: number): number => {
    const { left = 0, width = 1 } = plot.current?.getBoundingClientRect() ?? {};
    return (x - left) / width;
  };
  const shareOf = (px: number): number => shareAt(px) - shareAt(0);

  function zoom(factor: number, anchor?: number): void {
    const focus = ((focusMs ?? Number.NaN) - span.from) / (span.to - span.from);
    change((from) => zoomed(from, factor, anchor ?? (isOnPlot(focus) ? focus : 0.5)));
  }

  // A plain vertical turn is left to scroll the calls. A pinch arrives as a turn with Control held.
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const { deltaX, deltaY, clientX, shiftKey } = event;
    if (event.ctrlKey || event.metaKey) {
      const px = Math.min(Math.max(deltaY, -WHEEL.mostPx), WHEEL.mostPx);
      zoom(2 ** (-px / WHEEL.pxPerDoubling), onPlot(shareAt(clientX)));
    } else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      change((from) => panned(from, shareOf(deltaX || deltaY)));
    } else return;
    event.preventDefault();
  });
  useEffect(() => {
    // React's own listener is passive, and could not keep the page from zooming.
    const element = surface.current;
    const listener = (event: WheelEvent): void => onWheel(event);
    element?.addEventListener('wheel', listener, { passive: false });
    return () => element?.removeEventListener('wheel', listener);
  }, []);

  function onPointerMove({ buttons, clientX, currentTarget, pointerId, target }: PointerEvent): void {
    const start = buttons === 1 && part ? drag.current : undefined;
    if (start && (currentTarget.hasPointerCapture(pointerId) || Math.abs(start.x - clientX) > DRAG_PX)) {
      // Only now, since a captured pointer clicks no row.
      currentTarget.setPointerCapture(pointerId);
      show(panned(start.span, shareOf(start.x - clientX)));
    }
    const at = shareAt(clientX);
    const row = (target as Element).closest<HTMLElement>('[data-call]');
    setCursor(isOnPlot(at) ? { at, call: row ? Number(row.dataset.call) : undefined } : undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = (direction: number): void => {
      const at = (cursor?.at ?? 0) + direction * CURSOR_STEP;
      if (event.shiftKey || !isOnPlot(at)) change((from) => panned(from, direction * PAN_STEP));
      if (!event.shiftKey) setCursor({ at: onPlot(at) });
    };
    const action = {
      '+': () => zoom(ZOOM_STEP, cursor?.at),
      '=': () => zoom(ZOOM_STEP, cursor?.at),
      '-': () => zoom(1 / ZOOM_STEP, cursor?.at),
      '0': () => show(),
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      Escape: () => setCursor(undefined),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  return {
    span,
    isZoomed: Boolean(part),
    cursor,
    zoom,
    show,
    plot,
    surface: {
      ref: surface,
      onKeyDown,
      onPointerMove,
      onPointerDown: ({ clientX }) => {
        drag.current = isOnPlot(shareAt(clientX)) ? { x: clientX, span } : undefined;
      },
      onPointerLeave: () => setCursor(undefined),
      onBlur: () => setCursor(undefined),
    },
  };
}

function onPlot(share: number): number {
  return Math.min(Math.max(share, 0), 1);
}

function isOnPlot(share: number): boolean {
  return onPlot(share) === share;
}
