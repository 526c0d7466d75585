// The page's main path, in a second browser.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app';
import { grades, gradeTests } from './samples';

test('a bug is found from a red test, marked and fixed', async ({ app, page }) => {
  app.write({ 'grades.py': grades, 'test_grades.py': gradeTests });
  await app.start([app.project]);
  expect(await page.evaluate(() => navigator.userAgent)).toContain('Firefox');
  await app.scanned();
  await app.trustAndRun();
  await app.ran();
  await expect(app.tests).toHaveCount(3);

  await page.getByRole('button', { name: 'Hottest: grades.py:2' }).click();
  await app.painted();
  await expect(app.why).toContainText('Run by 1 of 1 failing');
  await app.press('b');
  await expect.poll(() => app.decisions()).toMatchObject([{ function: 'grade', verdict: 'bug' }]);
  await page.screenshot({ path: test.info().outputPath('source.png') });

  await app.press('i');
  await page.getByRole('article', { name: 'Patch 1' }).getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => readFileSync(join(app.project, 'grades.py'), 'utf8')).toContain('score >= 50');
});
