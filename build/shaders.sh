#!/usr/bin/env bash
# Compiles shaders/glsl to shaders/spirv. Needs the glslc of shaderc 2026.3 to reproduce the committed bytes.
set -euo pipefail
cd "$(dirname "$0")/../shaders"

compile() { # SOURCE OUTPUT FLAGS...
  glslc -Werror "${@:3}" "glsl/$1.comp" -o "spirv/$2.spv"
}

rm -f spirv/*.spv
for name in attention attention_rows copy elementwise fold gather matmul norm pool product product_rows rope stage; do
  compile "$name" "$name" --target-env=vulkan1.1
done
for name in fold norm stage; do
  compile "$name" "${name}_half" --target-env=vulkan1.2 -DHALF
done
for name in product_dot stage_dot; do
  compile "$name" "$name" --target-env=vulkan1.1 -DDOT
done
for name in attention_coopmat product_coopmat product_half; do
  compile "$name" "$name" --target-env=vulkan1.2 -DHALF
done
