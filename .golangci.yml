version: "2"
run:
  build-tags: [egl]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # These types mirror Vulkan's, whose specification documents them.
      - path: gpu/internal/vk/
        text: comment on exported type
formatters:
  enable: [gofmt, goimports]
