// The page's main path, in a second browser. Playwright needs a patched Firefox, so Puppeteer drives a stock one.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from 'puppeteer-core';
import { expect, test } from './app';
import { grades, gradeTests } from './samples';

test('in Firefox, a bug is found from a red test, marked and fixed', async ({ app }) => {
  app.write({ 'grades.py': grades, 'test_grades.py': gradeTests });
  await app.serve([app.project]);
  const executablePath = process.env.BUGMAP_TEST_FIREFOX ?? '/usr/bin/firefox-esr';
  await using browser = await launch({ browser: 'firefox', executablePath });
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on('pageerror', (error) => faults.push(error));
  page.setDefaultTimeout(120_000);
  const sees = (text: string) => page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
  const click = (text: string) => page.locator(`button::-p-text(${JSON.stringify(text)})`).click();

  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(app.address);
  await sees('Scanned');
  await click('A test fails');
  await sees('Trust and run');
  await (await page.$('dialog input[type=checkbox]'))?.click(); // with no sandbox, edits need a consent of their own
  await click('Trust and run');
  await sees('Hottest: grades.py:2');
  await click('Hottest');
  await sees('Run by 1 of 1 failing');
  await page.waitForSelector('.cm-scored');
  await page.keyboard.press('b');
  await expect(() => expect(app.decisions()).toMatchObject([{ function: 'grade', verdict: 'bug' }])).toPass();
  await page.screenshot({ path: `${test.info().outputPath('source')}.png` });

  await page.keyboard.press('i');
  await click('Apply');
  await expect.poll(() => readFileSync(join(app.project, 'grades.py'), 'utf8')).toContain('score >= 50');
  expect(faults).toEqual([]);
});
