//go:build !(egl && linux && cgo)

package opengl

import (
	"errors"

	"bugmap/gpu/internal/driver"
)

// Find reports that this build has no OpenGL.
func Find(driver.MatrixQuery) (adapters []driver.Adapter, release func(), err error) {
	return nil, nil, errors.New("this build has no OpenGL: on Linux, build with -tags egl")
}
