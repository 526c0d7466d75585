// Tests and patches, with the real model and the real pytest.

import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, repository, test, tiny } from './app';
import { functionNamed, withSlip } from './samples';
import { scriptedWriter } from './writer';

test('from a red test to an applied patch, and back', async ({ app, page }) => {
  cpSync(join(repository, 'examples/python/invoice'), app.project, { recursive: true });
  const [file, trusted] = [join(app.project, 'invoice.py'), join(app.home, 'bugmap/trusted.json')];
  const original = Buffer.from(readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
  writeFileSync(file, original);
  await app.start([app.project]);
  await app.scanned();

  await test.step('nothing runs until the project is trusted', async () => {
    await app.press('g');
    await expect(page.getByRole('region', { name: 'Suites' })).toContainText('Not trusted yet');
    await app.audit('suites');
    await app.press('x');
    await expect(app.dialog).toContainText(app.project);
    await expect(app.dialog).toContainText('pytest');
    await app.audit('trust');
    await app.press('Escape');
    expect(existsSync(trusted)).toBe(false);
    await app.liftBudget();
    await app.trustAndRun();
    expect(readFileSync(trusted, 'utf8')).toContain(app.project);
    await app.ran();
  });

  await test.step('the matrix leads to a test’s output, and that to the source', async () => {
    await expect(app.tests.first()).toContainText('discount');
    await app.press('3');
    await expect(app.matrix.getByRole('row').nth(1)).toContainText('invoice.py:68');
    await app.audit('matrix');
    await page.getByRole('radio', { name: 'spectrum' }).check();
    await expect(app.matrix.getByRole('row').nth(1)).toContainText('=1');
    await app.matrix.getByRole('button', { name: 'test_tax_on_a_discounted_order' }).click();
    await expect(app.output).toContainText('assert');
    await app.audit('results');
    await app.output.getByRole('button', { name: /test_invoice.py:\d+/ }).click();
    await expect(app.source.locator('.cm-activeLine')).toContainText('assert');
  });

  await test.step('the tests’ ranking explains itself, and gives way to the model’s', async () => {
    await app.findings.first().click();
    await expect(app.why).toContainText('Why line 68');
    await expect(app.why).toContainText(/Run by 2 of 2 failing tests .* subtotal to net passes them all/);
    await app.showDetails();
    await expect(app.why.getByRole('region', { name: 'Each signal’s weight' })).toContainText(/edits\s*\+\d/);
    await expect(app.why.getByRole('region', { name: 'Tests that ran it' })).toContainText('discounted_order');
    await app.painted();
    await app.audit('why');
    await app.press('n');
    await expect(app.why).toContainText('in its function');
    await app.press('n', 'm');
    await expect(page.getByText('not suspected')).toBeVisible();
    await app.audit('map');
  });

  const patch = page.getByRole('article', { name: 'Patch 1' });
  await test.step('a patch is applied, and undone byte for byte', async () => {
    await app.press('i');
    await expect(patch).toContainText('passes all tests');
    await app.ran();
    await expect(patch.getByRole('textbox', { name: 'after' })).toContainText('percent_of(net, self.tax_percent)');
    await expect(patch.locator('.cm-merge-b .cm-scored').first()).toBeVisible();
    await expect(patch).toContainText(/Beyond the tests: Invoice\(.*\)\.totals\(\)\s+before: returns Totals/);
    await expect(page.getByText('Passing is not proof')).toHaveCount(1);
    await expect(patch).toContainText('Probably the fix (about');
    await app.audit('patches');
    await app.press('a');
    await expect(patch).toContainText('Applied');
    const fixed = original.toString().replace('(subtotal, self.tax_percent)', '(net, self.tax_percent)');
    expect(readFileSync(file, 'utf8')).toBe(fixed);
    await expect(page.getByRole('button', { name: /^Hottest/ })).toBeHidden();
    await app.press('s');
    await expect(page.getByText('has changed since the tests ran')).toBeVisible();

    appendFileSync(file, '# mine\r\n');
    await app.press('g', 'z');
    await expect(page.getByRole('alert')).toContainText('has changed since the patch was applied');
    await expect(patch.getByRole('button', { name: 'Apply' })).toBeDisabled();
    await app.audit('stale');
    writeFileSync(file, fixed);
    await patch.getByRole('button', { name: 'Undo' }).click();
    await expect(patch.getByRole('button', { name: 'Apply' })).toBeEnabled();
    expect(readFileSync(file).equals(original)).toBe(true);
    await expect(page.getByRole('radiogroup', { name: 'Heat from' })).toBeVisible();
  });

  await app.command('Stop trusting this project');
  await expect(page.getByRole('region', { name: 'Suites' })).toContainText('Not trusted yet');
  expect(readFileSync(trusted, 'utf8')).not.toContain(app.project);
});

test('a writer from the settings fixes what no edit can', async ({ app, page }) => {
  const content = '```python\ndef greet(name):\n    return "Hello, " + name.title()\n```';
  const { address, close } = await scriptedWriter(content);
  app.write({
    'greet.py': 'def greet(name):\n    return name\n',
    'test_greet.py': 'from greet import greet\ndef test_ada():\n    assert greet("ada") == "Hello, Ada"\n',
  });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  await app.press('ControlOrMeta+,');
  await app.dialog.getByLabel('Writer', { exact: true }).fill(address);
  await expect(app.dialog).toContainText('are sent to this server');
  await app.dialog.getByLabel('Model on that server').fill('coder');
  await app.audit('writer');
  await app.press('Enter');
  await expect(app.dialog).toBeHidden();
  await app.liftBudget();
  await app.trustAndRun();
  await app.ran();
  await app.press('i');
  const patch = page.getByRole('article', { name: 'Patch 1' });
  await expect(patch).toContainText(/passes all tests\s*writer: resample/, { timeout: 120_000 });
  await expect(page.getByText(`are sent to ${address}/v1`)).toBeVisible();
  await app.audit('rewritten');
  close();
});

test('2,000 tests, some of them odd', async ({ app, page }) => {
  const branches = [0, 1, 2, 3, 4, 5].map((bit) => `    if n & ${1 << bit}:\n        total += 1\n`).join('');
  app.write({
    'bits.py': `def count_bits(n):\n    total = 0\n${branches}    return total\n`,
    'test_bits.py': [
      'import os, time, pytest\nfrom bits import count_bits',
      'def test_wide():\n    print("<img src=x>")\n    assert count_bits(127) == 7',
      'def test_hang():\n    time.sleep(900)',
      'def test_crash():\n    os._exit(3)',
      'def test_secret():\n    os.environ["SHOP_TOKEN"]',
      '@pytest.mark.parametrize("n", range(1996))\ndef test_low(n):\n    assert count_bits(n % 64) == bin(n % 64).count("1")\n',
    ].join('\n\n'),
  });
  await app.start([app.project, ...tiny], { SHOP_TOKEN: 'abc' });
  await app.scanned();
  await app.press('o');
  await app.dialog.getByLabel('Timeout').fill('soon');
  await app.press('Enter');
  await expect(app.dialog.getByRole('alert')).toContainText('number of seconds');
  await app.dialog.getByText('What tests may reach').click();
  await app.audit('options');
  await app.dialog.getByLabel('Budget').fill('600');
  await app.dialog.getByLabel('Timeout').fill('3');
  await app.press('Enter');
  await expect(app.dialog).toBeHidden();
  await app.trustAndRun();

  await expect(app.tests.filter({ hasText: 'test_secret' })).toContainText('isolation', { timeout: 240_000 });
  await expect(app.tests.filter({ hasText: 'test_hang' })).toContainText('hangs');
  await expect(app.tests.filter({ hasText: 'test_crash' })).toContainText('crashes');
  await expect(page.getByText('2,000 tests')).toBeVisible();
  await expect(app.output).toContainText('<img src=x>');
  await app.tests.filter({ hasText: 'test_secret' }).click();
  await expect(app.output).toContainText('--allow-env SHOP_TOKEN');
  await app.audit('odd');

  await app.press('3');
  await expect(page.getByText('1,997 tests seen to run them')).toBeVisible({ timeout: 240_000 });
  await app.press('ControlOrMeta+.');
  await expect(app.run).toHaveText(/Stopped|Done/);
  await app.audit('wide');
  await expect(app.matrix.getByRole('button', { name: 'test_wide' })).toBeVisible();
  await page.getByRole('button', { name: 'Later tests' }).click();
  await expect(app.matrix.getByRole('button', { name: 'test_wide' })).toBeHidden();
});

test('with no tests there is a trace, and unchecked patches', async ({ app, page }) => {
  app.write({ 'mean.py': functionNamed('mean'), 'clamp.py': withSlip });
  await app.start([app.project]);
  await app.scanned();
  await app.liftBudget();
  await expect(page.getByText('No tests were found')).toBeVisible();
  await page.getByRole('button', { name: 'Look for slips' }).click();
  await expect(page.getByRole('article', { name: 'Patch 1' })).toContainText('unchecked', { timeout: 240_000 });
  await expect(page.getByText('No test has run these')).toBeVisible();

  await app.press('o');
  await app.dialog
    .getByLabel('Stack trace')
    .fill('Traceback (most recent call last):\n  File "/srv/mean.py", line 4, in mean\nTypeError: no\n');
  await app.dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Rank by the trace' }).click();
  const matches = page.getByRole('region', { name: 'Matches' });
  await expect(matches).toBeVisible(); // until then, the run that is done may be the one before
  await app.ran();
  await matches.getByRole('button', { name: 'mean.py:' }).click();
  await expect(app.why).toContainText(/innermost frame|in the stack trace/);
});

test('a missing tool is named, with the command that installs it', async ({ app, page }) => {
  cpSync(join(repository, 'examples/java/lending'), app.project, { recursive: true });
  await app.start([app.project, ...tiny], { PATH: app.home });
  await app.scanned();
  await app.trustAndRun();
  await expect(page.getByRole('alert')).toContainText('is missing: install it with');
  await expect(page.getByRole('alert').locator('code').first()).toBeVisible();
  await app.audit('missing');
});
