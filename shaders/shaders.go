// Package shaders embeds the compute shaders, as GLSL and as the SPIR-V that build/shaders.sh makes
// of it. Their names and interfaces serve package gpu alone. It imports nothing else of bugmap.
package shaders

import "embed"

// Files holds glsl/NAME.comp, the glsl/NAME.glsl files that they include, and spirv/NAME.spv.
//
//go:embed glsl spirv
var Files embed.FS
