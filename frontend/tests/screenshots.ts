// Takes the pictures of the README and the manual, from a real scan of the examples.

import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, program, repository, test } from './app';

test('screenshots', async ({ app, page }) => {
  const shoot = (name: string) => page.screenshot({ path: join(repository, `docs/images/${name}.png`) });
  const project = join(app.home, 'examples');
  for (const language of ['python', 'go']) {
    cpSync(join(repository, 'examples', language), join(project, language), {
      recursive: true,
      filter: (path) => !/test/.test(path.slice(repository.length)),
    });
  }
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.start([project]);
  await app.scanned();

  await shoot('map');
});

test('the tests view', async ({ app, page }) => {
  const project = join(app.home, 'invoice');
  cpSync(join(repository, 'examples/python/invoice'), project, { recursive: true });
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.start([project]);
  await app.scanned();
  await app.liftBudget();
  await app.trustAndRun();
  await app.ran();
  await page.getByRole('radio', { name: 'matrix' }).check();
  await expect(app.matrix).toBeVisible();
  await page.screenshot({ path: join(repository, 'docs/images/tests.png') });
});

test('a real bug, found from its red test', async ({ app, page }) => {
  const project = process.env.BUGMAP_REAL_BUG;
  test.skip(!project, 'docs/contributing.md says what BUGMAP_REAL_BUG should name');
  await app.start([project ?? '']);
  await app.scanned();
  await app.trustAndRun();
  await app.ran();
  await page.getByRole('button', { name: /^Hottest/ }).click();
  await app.painted();
  await page.screenshot({ path: join(repository, 'docs/images/source.png') });
});

test('the timeline', async ({ app, page }) => {
  const project = join(app.home, 'invoice');
  cpSync(join(repository, 'examples/python/invoice'), project, { recursive: true });
  await app.start([project]);
  await app.scanned();
  await app.liftBudget();
  await app.trustAndRun();
  await app.ran();
  await app.press('d');
  await expect(page.locator('.cm-current').first()).toBeVisible();
  await page.screenshot({ path: join(repository, 'docs/images/timeline.png') });
});

test('a report', async ({ app, page }) => {
  const project = join(app.home, 'examples');
  cpSync(join(repository, 'examples/python'), project, { recursive: true });
  execFileSync(program, ['scan', '--top', '12', '-o', '../report.html'], { cwd: project, stdio: 'ignore' });
  app.address = pathToFileURL(join(app.home, 'report.html')).href;
  await page.goto(app.address);
  await app.findings.first().click();
  await app.painted();
  await page.screenshot({ path: join(repository, 'docs/images/report.png') });
});

test('a lesson', async ({ app, page }) => {
  await app.start();
  await app.command('Go to the lessons');
  await page.getByRole('button', { name: '2. Spectrum' }).click();
  await page.getByLabel('Failing tests').fill('2');
  await page.getByLabel('Passing tests').fill('1');
  await expect(page.getByRole('radio', { name: 'Ochiai' })).toBeVisible();
  await page.screenshot({ path: join(repository, 'docs/images/lesson.png') });
});
