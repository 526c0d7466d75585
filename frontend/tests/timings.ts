// Measures what docs/app.md reports. It asserts nothing about time.

import type { Page } from '@playwright/test';
import { expect, test, tiny, type App } from './app';
import { longFile, manyFiles } from './samples';

function report(name: string, milliseconds: number[]) {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms, of ${sorted.length}`);
}

/** The time between frames, while the editor scrolls by so many pixels in each. */
function frameTimes(page: Page, frames: number, scroll = 0) {
  return page.evaluate(
    async ({ frames, scroll }) => {
      const times: number[] = [];
      for (let last = await new Promise(requestAnimationFrame); times.length < frames;) {
        document.querySelector('.cm-scroller')?.scrollBy(0, scroll);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    },
    { frames, scroll },
  );
}

/** From the key until the page says that the scan has ended, which the service says only once it has. */
async function timeCancels(app: App, name: string) {
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    await expect(app.activity).toHaveText('Scanning');
    await app.page.waitForTimeout(1100 + 130 * round);
    const started = performance.now();
    await app.press('ControlOrMeta+.');
    await app.page.waitForFunction(() => document.querySelector('[aria-label=Activity]')?.textContent === 'Cancelled');
    times.push(performance.now() - started);
    await app.command('Scan again');
  }
  report(name, times);
}

test('a long file', async ({ app, page }) => {
  app.write({ 'long.py': longFile(20_000) });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  const started = performance.now();
  await app.command('long.py');
  await app.painted();
  report('open 20,000 lines, with their heat', [performance.now() - started]);
  for (const grain of ['line', 'token']) {
    await app.command(`Heat by ${grain}`);
    await app.press('ControlOrMeta+Home');
    report(`frames while scrolling 3 lines in each, by ${grain}`, await frameTimes(page, 300, 60));
  }
});

test('a large project', async ({ app, page }) => {
  app.write(manyFiles(10_000));
  await app.start([app.project, ...tiny]);
  await expect(app.findings.first()).toBeVisible();
  await timeCancels(app, 'cancel, with 10,000 files');
  const frames: number[] = [];
  while ((await app.activity.innerText()) !== 'Scanned') frames.push(...(await frameTimes(page, 60)));
  report('frames during the rest of the scan', frames);
});

test('the real model', async ({ app, page }) => {
  app.write({ 'long.py': longFile(20_000) });
  await app.start([app.project]);
  await expect(page.getByRole('contentinfo')).toContainText('left');
  await timeCancels(app, 'cancel, with the real model');
});
