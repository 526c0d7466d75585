//go:build !amd64

package kernel

func assemblySets() []*Set { return nil }
