//go:build !unix

package mapped

// evict leaves it to the system, which trims clean mapped pages when memory is short.
func evict([]byte) {}
