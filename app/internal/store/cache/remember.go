package cache

import "encoding/json"

// Remember gives the value that was kept under a key, or else makes it and keeps it.
func Remember[T any](s *Store, key Key, produce func() (T, error)) (T, error) {
	var kept T
	if data, found := s.Get(key); found && json.Unmarshal(data, &kept) == nil {
		return kept, nil
	}
	value, err := produce()
	if err != nil || s == nil {
		return value, err
	}
	data, err := json.Marshal(value)
	if err == nil {
		_ = s.Put(key, data) // it only costs time, and a scan says when its cache cannot be written
	}
	return value, err
}
