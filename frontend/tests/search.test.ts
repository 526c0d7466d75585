// From a bug report, and from a known fault, to the code.

import { expect, test, tiny } from './app';

const prices = `def apply_discount(amount, percent):
    if percent > 100:
        raise ValueError("a discount cannot be over one hundred")
    return amount - amount * percent // 100


def first_page(orders, size):
    last = len(orders) - 1
    return [orders[i] for i in range(0, last) if i < size]
`;
const stock = `def restock(shelves, size):
    last = len(shelves) - 1
    return [shelves[i] for i in range(0, last) if i < size]


def label(shelf):
    return shelf.name.title()
`;

test('a bug report and a finding each lead to code, with reasons', async ({ app, page }) => {
  app.write({ 'prices.py': prices, 'stock.py': stock });
  await app.start([...tiny, app.project]);
  await app.scanned();
  const matches = page.getByRole('region', { name: 'Matches' }).getByRole('listitem');
  const search = async (text: string) => {
    await app.press('q');
    await app.dialog.getByLabel('What goes wrong?').fill(text);
    await app.dialog.getByRole('button', { name: 'Find the code' }).click();
  };

  await test.step('a report that is empty, or that matches nothing, is told so', async () => {
    await search('<!-- Describe the bug -->');
    await expect(app.dialog.getByRole('alert')).toContainText('The report has no words');
    await app.audit('issue');
    await app.press('Escape');
    await search('zebra quagga');
    await expect(page.getByRole('alert')).toContainText('no word of the report is in this code');
  });

  await test.step('a report finds the line whose message it quotes', async () => {
    await search('<b>Checkout</b> fails <script>\nValueError: a discount cannot be over one hundred');
    await expect(matches.first()).toContainText('prices.py:3');
    await expect(matches.first()).toContainText("The report quotes this line's message");
    await expect(page.getByText(/suspect.*apply_discount/)).toBeVisible();
    await expect(page.getByRole('radio', { name: 'report' })).toBeChecked();
    await app.audit('matches');
    await matches.first().getByRole('button').click();
    await expect(app.why).toContainText('Why line 3');
    await app.showDetails();
    await expect(app.why.getByRole('region', { name: 'Each signal’s weight' })).toContainText('mentions');
    await app.painted();
    await app.audit('why');
  });

  await test.step('the ranking is copied for an assistant', async () => {
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await app.press('g');
    const copy = page.getByRole('button', { name: 'Copy for an assistant' });
    await copy.click();
    await expect(copy).toHaveText('Copied');
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /^# bugmap brief[^]*3> +raise ValueError/,
    );
    await app.press('s');
  });

  await test.step('a finding leads to the code that resembles it', async () => {
    await app.findings.filter({ hasText: 'first_page' }).click();
    await app.why.getByRole('button', { name: 'Where else is this mistake?' }).click();
    await expect(matches.first()).toContainText('restock');
    await expect(matches.first()).toContainText('It resembles prices.py:');
    await expect(page.getByRole('button', { name: 'Edit the report' })).toBeVisible();
  });
});
