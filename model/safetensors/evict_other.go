//go:build !unix

package safetensors

// evict leaves it to the system, which trims clean mapped pages when memory is short.
func evict([]byte) {}
