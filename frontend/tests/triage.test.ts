// Sharing a triage file with a teammate, and decisions whose lines are gone.

import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, tiny } from './app';

const source = 'def total(v):\n    w = v\n    return sum(w) / (len(w) - 1) + max(w) * min(w) - len(sorted(w))\n';

test('a teammate’s comment is shown and kept, and lapsed decisions are moved or deleted', async ({ app, page }) => {
  const pull = (decisions: object[]) => {
    app.write({ '.bugmap/pulled': JSON.stringify({ version: 1, decisions }) });
    renameSync(join(app.project, '.bugmap/pulled'), join(app.project, '.bugmap/triage.json'));
  };
  app.write({ 'a.py': source });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await app.findings.first().click();
  await app.painted();
  await app.press('l');
  await expect(app.findings).toHaveText([/Later/]);
  await expect(() => expect(app.decisions()).toHaveLength(1)).toPass();

  const comment = 'Seen in <b>production</b>.';
  pull([
    { ...app.decisions()[0], comment },
    { fingerprint: '1', path: 'gone.py', verdict: 'later' },
  ]);
  await expect(app.why.getByLabel('Comment')).toHaveValue(comment);
  await app.press('b');
  await expect.poll(() => app.decisions()[0]).toMatchObject({ verdict: 'bug', comment });

  app.write({ 'a.py': source.replace('- 1', '- 2') });
  await page.getByText('2 lapsed decisions').click();
  const lapsed = page.getByRole('list', { name: 'Lapsed decisions' }).getByRole('listitem');
  await expect(lapsed.first()).toContainText(comment);
  await app.audit('lapsed');
  await lapsed.filter({ hasText: 'gone.py' }).getByRole('button', { name: 'Delete' }).click();
  await expect(lapsed).toHaveCount(1);

  await app.source.getByText('w = v').click();
  await lapsed.getByRole('button', { name: 'Move to line 2' }).click();
  await expect(lapsed).toHaveCount(0);
  await expect(app.findings).toHaveText([/a\.py:2.*Bug/s]);
  expect(app.decisions()).toMatchObject([{ code: 'w = v', verdict: 'bug', comment }]);

  // The function's hottest line leads to the decision too.
  await app.source.getByText('sorted').click();
  await expect(app.why).toContainText('Why line 3');
  await expect(app.why.getByLabel('Comment')).toHaveValue(comment);
});
