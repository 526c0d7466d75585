// What the app says of a result that is in doubt, outdated, or from another tab.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, tiny, type App } from './app';

const ages = 'def is_adult(age):\n    return age > 18\n';
const agesTests = `from ages import is_adult
def test_child():
    assert not is_adult(17)
def test_birthday():
    assert is_adult(18)
`;
const traceAt = (line: number) =>
  `Traceback (most recent call last):\n  File "/srv/ages.py", line ${line}, in is_adult\nTypeError: no\n`;

async function search(app: App, text: string, verb = 'Find the code') {
  await app.press('q');
  await app.dialog.getByLabel('What goes wrong?').fill(text);
  await app.dialog.getByRole('button', { name: verb }).click();
  await expect(app.dialog).toBeHidden();
}

test('a doubt stands over every view of a ranking, and outdated matches are called so', async ({ app, page }) => {
  app.write({ 'ages.py': `def other():\n    return 1\n${ages}` });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await search(app, traceAt(2));
  await app.ran();
  const doubt = page.getByRole('status').filter({ hasText: 'The trace seems to be of another version of ages.py' });
  await expect(doubt).toBeVisible();
  await page.getByRole('button', { name: 'Hottest: ages.py:4' }).click();
  await expect(app.why).toContainText('of all the suspicion');
  await expect(doubt).toBeVisible();
  await app.press('m');
  await expect(app.map).toBeVisible();
  await expect(doubt).toBeVisible();
  await app.press('n');
  await expect(doubt).toBeHidden();

  await app.press('g');
  app.write({ 'ages.py': ages });
  await expect(page.getByText('All the code that matched has changed since the search.')).toBeVisible();
  await page.getByRole('button', { name: 'Search again' }).click();
  await expect(page.getByRole('region', { name: 'Matches' })).toContainText('ages.py:2');
  await expect(doubt).toBeHidden();
});

test('the bar ticks the evidence behind the ranking, in every tab', async ({ app, page }) => {
  app.write({ 'ages.py': ages });
  await app.start([...tiny, app.project]);
  await app.scanned();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(other.getByText('What is wrong?')).toBeVisible();
  await search(app, traceAt(2));
  await search(app, 'an adult of that age is turned away');
  await expect(other.getByLabel('Stack trace')).toBeChecked();
  await expect(other.getByLabel('Bug report')).toBeChecked();

  await app.press('m');
  await other.getByLabel('Bug report').click();
  await expect(page.getByText('1 finding, by the trace')).toBeVisible();
  await expect(page.getByLabel('Bug report')).not.toBeChecked();
  await page.getByLabel('Bug report').check();
  await expect(page.getByText('1 finding, by the report')).toBeVisible();
  await page.getByLabel('Bug report').uncheck();
  await expect(page.getByText('1 finding, by the trace')).toBeVisible();
  await page.reload();
  await expect(page.getByLabel('Stack trace')).toBeChecked();
  await expect(page.getByLabel('Bug report')).not.toBeChecked();

  await search(app, '', 'Remove it');
  await expect(page.getByText('What is wrong?')).toBeVisible();
  await expect(page.getByText('1 finding', { exact: true })).toBeVisible();
});

test('a patch tells what still fails, and when its check is outdated', async ({ app, page }) => {
  const secret = 'def test_secret():\n    import os\n    os.environ["SHOP_TOKEN"]\n';
  app.write({ 'ages.py': ages, 'test_ages.py': agesTests, 'test_secret.py': secret });
  await app.start([...tiny, app.project], { SHOP_TOKEN: 'abc' });
  await app.scanned();
  await app.liftBudget();
  await app.trustAndRun();
  await app.ran();
  await app.press('i');
  const patch = page.getByRole('article', { name: 'Patch 1' });
  await expect(patch).toContainText('Even with this patch, test_secret.py::test_secret fails, and is set aside');
  await app.ran();
  const apply = patch.getByRole('button', { name: 'Apply' });
  await expect(apply).toHaveClass(/primary/);

  app.write({ 'test_ages.py': agesTests.replace('assert is_adult', 'assert not is_adult') });
  await expect(patch).toContainText('its label may no longer hold');
  await expect(apply).not.toHaveClass(/primary/);
  await app.audit('outdated', ['light']);
  await app.press('a');
  await page.getByRole('button', { name: 'Hottest: ages.py:2' }).click();
  await expect(app.why).toContainText('The project has changed since this ranking was made.');
  expect(readFileSync(join(app.project, 'ages.py'), 'utf8')).toBe(ages);
});
