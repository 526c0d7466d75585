package testrun

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// cartSource has types on lines of their own, so that its lines differ from those of the code that runs.
const cartSource = `interface Item {
  price: number;
  count: number;
}

export const shipping: number = 5;

export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    // Each item counts as often as it was ordered.
    sum += item.price + item.count;
  }
  return sum;
}

export function parse(text: string): Item {
  const item = JSON.parse(text);
  item.count ??= 1;
  return item;
}

export function spin(n: number): number {
  while (n > 0) {
    n = (n % 7) + 1;
  }
  return n;
}

export function quit(code: number): void {
  process.exit(code);
}
`

var cartBug = plantedBug{
	File:    "src/cart.ts",
	Line:    12,
	Buggy:   "price + item",
	Fixed:   "price * item",
	Failing: []string{"total > multiplies"},
}

const cartTests = `
describe("total", () => {
  test("multiplies", () => { assert.equal(total([{ price: 3, count: 3 }]), 9); });
  test("is zero for nothing", () => { assert.equal(total([]), 0); });
});
test("parses", () => { assert.equal(parse("{}").count, 1); });
`

const cartTroubleTests = `
test("throws", () => { parse("{"); });
test("hangs", () => { spin(1); });
test("exits", () => { quit(3); });
test("twin", () => { total([]); });
test("twin", () => { console.log("second twin"); assert.equal(1, 2); });
test.skip("skips", () => {});
describe("prepared", () => {
  beforeAll(() => { total([{ price: 1, count: 1 }]); });
  test("first", () => {});
  test("second", () => {});
});
describe("unprepared", () => {
  beforeAll(() => { parse("["); });
  test("never runs", () => {});
});
`

// cartProject has cartTests, or else tests that go wrong in every way.
func cartProject(t *testing.T, toolImport, cartPath string, trouble bool, more map[string]string) string {
	t.Helper()
	needToolchains(t)
	head := toolImport + "\nimport assert from 'node:assert';\nimport { parse, quit, spin, total } from '" + cartPath + "';"
	files := map[string]string{
		"src/cart.ts":       cartSource,
		"test/cart.test.ts": head + cartTests,
		".gitignore":        "node_modules\n",
	}
	if trouble {
		files["test/cart.test.ts"], files["test/unloadable.test.ts"] = head+cartTroubleTests, head+"\nparse('}');\ntest('lost', () => {});\n"
	}
	maps.Copy(files, more)
	return newProject(t, files)
}

// nodePackages is where the pinned tools are. BUGMAP_TEST_NODE_MODULES names other versions to try.
func nodePackages(t *testing.T) string {
	t.Helper()
	folder := must(filepath.Abs(cmp.Or(os.Getenv("BUGMAP_TEST_NODE_MODULES"), "testdata/node/node_modules")))
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("run `npm ci --prefix app/internal/testrun/testdata/node` first: %v", err)
	}
	return folder
}

// linkPackages gives a project every package as a link, as a shared store would.
func linkPackages(t *testing.T, folder string) string {
	t.Helper()
	store := nodePackages(t)
	err := os.MkdirAll(filepath.Join(folder, "node_modules"), 0o777)
	for _, entry := range must(os.ReadDir(store)) {
		if entry.Name()[0] != '.' {
			err = cmp.Or(
				err,
				os.Symlink(filepath.Join(store, entry.Name()), filepath.Join(folder, "node_modules", entry.Name())),
			)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// installPackages gives a project a node_modules of its own, as npm would.
func installPackages(t *testing.T, folder string) string {
	t.Helper()
	store := nodePackages(t)
	err := fs.WalkDir(os.DirFS(store), ".", func(name string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(store, name), filepath.Join(folder, "node_modules", name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Mkdir(to, 0o777)
		case entry.Type() == fs.ModeSymlink:
			return os.Symlink(must(os.Readlink(from)), to)
		case os.Link(from, to) == nil:
			return nil
		}
		return os.WriteFile(to, must(os.ReadFile(from)), must(entry.Info()).Mode())
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}
