import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';

// All is timed on the page's own clock, which leaves out the time that Playwright takes.

const SCROLL_FRAMES = 60;
const WHEEL_PX = 120;

/** Chromium reports only tasks of 50 ms or more. */
export const METER = `
  window.meter = { lastInput: 0, longestTask: 0 };
  for (const type of ['click', 'keydown']) addEventListener(type, (event) => (meter.lastInput = event.timeStamp), true);
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) meter.longestTask = Math.max(meter.longestTask, duration);
  }).observe({ type: 'longtask' });
`;

/** From the last click or key, or else the navigation, to the frame after the one that first has `selector`. */
export async function timeUntil(page: Page, selector: string, act: () => Promise<unknown> = async () => {}) {
  const shown = page.evaluate(async (wanted) => {
    const deadline = performance.now() + 60_000;
    while (!document.querySelector(wanted)) {
      if ((await new Promise(requestAnimationFrame)) > deadline) throw new Error(`No ${wanted} appeared.`);
    }
    await new Promise(requestAnimationFrame);
    return Math.round(performance.now() - window.meter.lastInput);
  }, selector);
  return (await Promise.all([shown, act()]))[0];
}

export async function longestTask(page: Page, during: () => Promise<unknown>) {
  const take = () =>
    page.evaluate(async () => {
      await new Promise(requestIdleCallback);
      const longest = Math.round(window.meter.longestTask);
      window.meter.longestTask = 0;
      return longest;
    });
  await take();
  await during();
  return (await take()) || 'under 50';
}

/** First by a notch of the wheel a frame, and then dragged from end to end, where every frame has only new rows. */
export async function scroll(page: Page, selector: string) {
  const scroller = page.locator(selector);
  const range = await scroller.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight);
  assert(range > 0, `${selector} does not scroll.`);
  const figures: string[] = [];
  const task = await longestTask(page, async () => {
    for (const step of [WHEEL_PX, range / SCROLL_FRAMES]) {
      const tops = Array.from({ length: SCROLL_FRAMES + 1 }, (_, frame) => (frame * step) % (range + 1));
      const times = await scroller.evaluate(async (element, positions) => {
        const drawn = [];
        for (element.scrollTop of positions) drawn.push(await new Promise(requestAnimationFrame));
        return drawn;
      }, tops);
      const frames = times.slice(1).map((time, index) => Math.round(time - times[index]));
      frames.sort((a, b) => a - b);
      figures.push(`${frames[SCROLL_FRAMES / 2]}, ${frames.at(-1)}`);
    }
  });
  return [task, ...figures];
}
