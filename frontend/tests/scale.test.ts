// What keeps very large inputs quick: the page holds only what is in sight. timings.ts measures how quick.

import { expect, test, tiny } from './app';
import { longFile, manyFiles } from './samples';

test('a file of 20,000 lines draws only the lines in sight', async ({ app, page }) => {
  app.write({ 'long.py': longFile(20_000) });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  await app.command('long.py');
  await app.painted();
  await app.command('Heat by token');
  await app.press('ControlOrMeta+End', 'ArrowUp');
  await expect(app.why).toContainText('step_3999');
  await expect(app.source.locator('.cm-activeLine .cm-token').first()).toBeInViewport();
  expect(await app.source.locator('.cm-line').count()).toBeLessThan(200);
  expect(await page.locator('*').count()).toBeLessThan(6000);

  await app.source.locator('.strip').click();
  await expect(app.why).toContainText(/Why line (9\d|10\d)\d\d\b/);
});

test('a project of 10,000 files can be explored while it is scanned', async ({ app, page }) => {
  app.write(manyFiles(10_000));
  await app.start([app.project, ...tiny]);
  await expect(page.getByRole('contentinfo')).toContainText(/Scanning\s*[\d,]{3,} of 10,000 files/);
  await app.press('Escape');
  await page.screenshot({ path: test.info().outputPath('large.png') });
  await app.press('ArrowRight', 'Enter');
  await expect(page.getByRole('navigation', { name: 'Folders' })).toContainText('part');
  expect(await page.locator('*').count()).toBeLessThan(600);

  await app.command('part9/group9/file9999.py');
  await expect(app.why).toContainText('file9999_0');
});
