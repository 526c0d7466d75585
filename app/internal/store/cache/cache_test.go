package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func storeWith(t *testing.T, keys ...Key) *Store {
	t.Helper()
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	store, err := Open()
	for _, key := range keys {
		err = errors.Join(err, store.Put(key, []byte("value")))
	}
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestOnlyTheSameKeyFindsAnEntry(t *testing.T) {
	store := storeWith(t, KeyOf("ab", "c"))
	if value, _ := store.Get(KeyOf("ab", "c")); string(value) != "value" {
		t.Errorf("got %q", value)
	}
	if _, found := store.Get(KeyOf("a", "bc")); found {
		t.Error("parts ran together")
	}
}

func TestHalfAnEntryIsAMiss(t *testing.T) {
	key := KeyOf("a")
	for _, size := range []int64{7, 4, 0} {
		store := storeWith(t, key)
		if err := os.Truncate(store.path(key), size); err != nil {
			t.Fatal(err)
		}
		if value, found := store.Get(key); found || store.Has(key) {
			t.Errorf("%d bytes gave %q", size, value)
		}
	}
}

func TestTrimKeepsWhatIsInUse(t *testing.T) {
	used, unused := KeyOf("used"), KeyOf("unused")
	store, longAgo := storeWith(t, used, unused), time.Now().Add(-keepFor-day)
	err := errors.Join(os.Chtimes(store.path(used), longAgo, longAgo), os.Chtimes(store.path(unused), longAgo, longAgo))
	store.Get(used)
	if err := errors.Join(err, store.Trim()); err != nil {
		t.Fatal(err)
	}
	_, keptUsed := store.Get(used)
	if _, keptUnused := store.Get(unused); !keptUsed || keptUnused {
		t.Errorf("kept the used entry: %t, the unused one: %t", keptUsed, keptUnused)
	}
}

func TestTrimLeavesOtherFilesAlone(t *testing.T) {
	store, longAgo := storeWith(t), time.Now().Add(-keepFor-day)
	path := filepath.Join(store.folder, "thesis.csv")
	if err := errors.Join(
		os.WriteFile(path, nil, 0o600),
		os.Chtimes(path, longAgo, longAgo),
		store.Trim(),
	); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}
