// Package cache keeps disposable results on disk, one file each, named by what they were made from.
// Processes may share it. It imports store.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	day = 24 * time.Hour
	// keepFor is how long an entry outlives its last use.
	keepFor = 60 * day
)

// Folder is where bugmap keeps all its caches: BUGMAP_CACHE, or else the user's cache folder.
func Folder() (string, error) {
	if folder := os.Getenv("BUGMAP_CACHE"); folder != "" {
		return folder, nil
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set BUGMAP_CACHE", err)
	}
	return filepath.Join(folder, "bugmap"), nil
}

// Store is one cache. A nil Store holds nothing.
type Store struct{ folder string }

// Key names an entry.
type Key [sha256.Size]byte

// KeyOf makes a key from everything that shapes a result.
func KeyOf(parts ...string) Key {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Key(hash.Sum(nil))
}

// Open opens the store of scores in Folder.
func Open() (*Store, error) {
	folder, err := Folder()
	if err != nil {
		return nil, err
	}
	store := &Store{folder: filepath.Join(folder, "scores")}
	if err := os.MkdirAll(store.folder, 0o700); err != nil {
		return nil, err
	}
	return store, nil
}

func (s *Store) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(s.folder, name[:2], name[2:])
}

// Has reports whether there is an entry, without reading it.
func (s *Store) Has(key Key) bool {
	_, err := os.Stat(s.path(key))
	return err == nil
}

// Get returns an entry. One that is damaged is deleted, and counts as missing.
func (s *Store) Get(key Key) (value []byte, found bool) {
	if s == nil {
		return nil, false
	}
	path := s.path(key)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	if len(data) < crc32.Size || binary.LittleEndian.Uint32(data) != checksum(key, data[crc32.Size:]) {
		_ = os.Remove(path) // or Has would still report it
		return nil, false
	}
	if olderThan(path, day) {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is trimmed early
	}
	return data[crc32.Size:], true
}

// Put stores an entry. The checksum, not a rename, guards against a partial write.
func (s *Store) Put(key Key, value []byte) error {
	if s == nil {
		return nil
	}
	path := s.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := os.WriteFile(path, append(binary.LittleEndian.AppendUint32(nil, checksum(key, value)), value...), 0o600)
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

func checksum(key Key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, value)
}

// Trim deletes the entries that have gone unused for long. It looks at most once a day.
func (s *Store) Trim() error {
	if s == nil {
		return nil
	}
	marker := filepath.Join(s.folder, ".bugmap-trimmed")
	if _, err := os.Stat(marker); err == nil && !olderThan(marker, day) {
		return nil
	}
	if err := os.WriteFile(marker, []byte(time.Now().Format(time.DateOnly)), 0o600); err != nil {
		return err
	}
	return filepath.WalkDir(s.folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && s.isEntry(path) && olderThan(path, keepFor) {
			err = os.Remove(path)
		}
		if errors.Is(err, fs.ErrNotExist) { // another process is trimming too
			return nil
		}
		return err
	})
}

// isEntry matches only bugmap's own files, so that Trim deletes nothing else in BUGMAP_CACHE.
func (s *Store) isEntry(path string) bool {
	key, _ := hex.DecodeString(filepath.Base(filepath.Dir(path)) + filepath.Base(path))
	return len(key) == len(Key{}) && path == s.path(Key(key))
}

func olderThan(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > age
}
