// Takes the pictures of the README and the manual, from a real scan of the examples.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { repository, test } from './app';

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

  await page.emulateMedia({ colorScheme: 'light' });
  await app.press('j');
  await app.painted();
  await shoot('source');
});
