package project

import "testing"

func TestOnlyTheUsualNamesMakeTestCode(t *testing.T) {
	for path, want := range map[string]bool{
		"tests/cart.py": true, "cart_test.go": true, "src/CartTest.java": true, "spec/cart.js": true,
		"cart.spec.ts": true, "cart_spec.mjs": true, "app.e2e-spec.ts": true, "spec_helper.js": true,
		"fixtures/cart.py": true, "contest.py": false, "fixtures.py": false, "spec.go": false,
		"dask/_task_spec.py": false, "pod_spec.go": false, "spec_parser.rs": false, "open-spec/parse.ts": false,
	} {
		if got := LooksLikeTestCode(path); got != want {
			t.Errorf("%s is test code: %v", path, got)
		}
	}
}
