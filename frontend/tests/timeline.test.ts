// Stepping through a trace, with the real pytest and the real tracer.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, tiny } from './app';
import { scriptedWriter } from './writer';

const markup = '<img src=x>';
const nests = `def flatten(items):
    flat = []
    for item in items:
        if isinstance(item, list):
            flat.append(flatten(item))
        else:
            flat.append(item)
    return flat


def total(count):
    result = 0
    for number in range(count):
        result += number
    raise ValueError(result)
`;
const nestsTests = `from nests import flatten, total

def test_nested():
    flatten([])
    assert flatten([["${markup}"]]) == ["${markup}"]

def test_long():
    total(600)
`;

test('a failing test is stepped through, judged, and outdated', async ({ app, page }) => {
  const writer = await scriptedWriter(
    `{"block": 1, "correct": true, "explanation": "It starts empty."}\n` +
      `{"block": 4, "correct": false, "explanation": "It nests ${markup}, where it should extend flat."}`,
  );
  app.write({ 'nests.py': nests, 'test_nests.py': nestsTests });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  // The edits that a longer budget tries would only take time.
  await app.press('o');
  await app.dialog.getByLabel('Budget').fill('1');
  await app.press('Enter');
  await expect(app.dialog).toBeHidden();
  await app.trustAndRun();

  const list = page.getByRole('listbox', { name: 'Timeline' });
  const chosen = list.getByRole('option', { selected: true });
  const current = page.getByRole('region', { name: 'Traced source' }).locator('.cm-current');
  const entry = page.getByRole('region', { name: 'Entry' });
  const status = page.getByRole('status', { name: 'Trace' });
  const settled = () => expect(page.locator('[aria-busy=true]')).toHaveCount(0);

  await test.step('from a failing test, through a recursive call', async () => {
    await app.tests.filter({ hasText: 'test_nested' }).click();
    await app.output.getByRole('button', { name: 'Trace' }).click();
    await expect(status).toContainText(`The call returns [['${markup}']]`);
    await expect(list).toBeFocused();
    await app.press('ArrowDown', 'ArrowDown', 'ArrowDown');
    await expect(current).toContainText([`flat: [] → [['${markup}']]`]);
    await expect(entry.getByRole('row', { name: 'flat changed' })).toContainText(markup);
    await app.press('ArrowDown');
    await expect(chosen).toContainText('depth 1');
    await app.press('ArrowUp', 'ArrowRight');
    await expect(entry.getByRole('heading')).toHaveText('Entry 11');
    await page.locator('.cm-line', { hasText: 'flat.append(item)' }).click();
    await expect(entry.getByRole('heading')).toHaveText('Entry 8');
    await app.press('[');
    await expect(status).toContainText('The call returns []');
    await app.press(']');
    await expect(status).toContainText(`The call returns [['${markup}']]`);
  });

  await test.step('a writer’s judgements are opinions, and evidence', async () => {
    await page.getByRole('button', { name: 'Set up a writer' }).click();
    await app.dialog.getByLabel('Writer', { exact: true }).fill(writer.address);
    await app.dialog.getByLabel('Model on that server').fill('coder');
    await app.press('Enter');
    await expect(app.dialog).toBeHidden();
    await page.getByRole('button', { name: 'Judge entries' }).click();
    await expect(app.dialog).toContainText(`are sent to ${writer.address}`);
    await app.press('Enter');
    await page.getByRole('button', { name: 'Judged wrong: 1 of 2' }).click();
    await expect(entry).toContainText(/thinks that this block is wrong.\s*It nests <img src=x>/);
    await expect(chosen.getByRole('img', { name: 'judged wrong' })).toBeVisible();
    await app.press('Escape');
    await app.audit('timeline');
    await app.press('s');
    await expect(app.why).toContainText('Why line 5');
    await app.showDetails();
    await expect(app.why.getByRole('region', { name: 'Each signal’s weight' })).toContainText(/verdicts\s*\+0\.[1-9]/);
    await expect(app.why.getByRole('region', { name: 'The writer’s judgement' })).toContainText(`It nests ${markup}`);
    await expect(page.locator('img[src=x]')).toHaveCount(0);
    await app.painted();
    await app.audit('verdict');
  });

  await test.step('from the open function, with a thousand entries', async () => {
    await app.source.locator('.cm-line', { hasText: 'result += number' }).click();
    await app.press('d');
    await expect(page.getByText('Cut after entry 1,000')).toBeVisible();
    expect(await list.getByRole('option').count()).toBeLessThan(40);
    await page.getByRole('button', { name: 'Follow it further' }).click();
    await expect(status).toContainText('The call throws ValueError');
    await list.press('End');
    await expect(entry.getByRole('heading')).toHaveText('Entry 1203');
    await app.press('h');
    await expect(page.getByRole('radio', { name: 'line' })).toBeChecked();
    await settled();
    await expect(chosen).toContainText('throws');
    await page.getByRole('radio', { name: 'function' }).click();
    await expect(list.getByRole('option')).toHaveCount(1);
    await expect(current).toHaveCount(5);
  });

  await page.getByRole('combobox', { name: 'Test' }).selectOption({ label: 'test_nested' });
  await expect(status).toContainText('The call returns [[');
  await expect(page.getByRole('combobox', { name: 'Function' })).toContainText('flatten');
  await app.press('s');
  await app.source.locator('.cm-line').nth(8).click(); // between the two functions
  await app.press('d');
  await expect(page.getByRole('alert')).toContainText('The failing tests ran no function nests.py:9.');
  appendFileSync(join(app.project, 'nests.py'), '# later\n');
  await expect(page.getByText('nests.py has changed since it was traced')).toBeVisible();
  writer.close();
});
