// Package opengl is the driver.Driver for OpenGL 4.3, through EGL on Linux. It needs cgo and links
// libEGL, so it is only built with the tag egl. It imports driver and shaders.
package opengl

import (
	"fmt"
	"strings"

	"bugmap/gpu/internal/driver"
	"bugmap/shaders"
)

// Source gives the GLSL of a kernel. OpenGL has neither #include nor specialisation constants, so
// both are spelled out.
func Source(kernel driver.Kernel) (string, error) {
	text, err := shaders.Files.ReadFile("glsl/" + kernel.Shader + ".comp")
	if err != nil {
		return "", err
	}
	var source strings.Builder
	for line := range strings.Lines(string(text)) {
		if name, isInclude := strings.CutPrefix(line, "#include "); isInclude {
			included, err := shaders.Files.ReadFile("glsl/" + strings.Trim(name, "\"\r\n"))
			if err != nil {
				return "", err
			}
			line = string(included)
		}
		source.WriteString(line)
		if strings.HasPrefix(line, "#version") {
			for id, value := range kernel.Constants {
				fmt.Fprintf(&source, "#define CONSTANT_%d %du\n", id, value)
			}
		}
	}
	return source.String(), nil
}
