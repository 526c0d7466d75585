version: "2"
run:
  build-tags: [egl]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, lll, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    # golines wraps code at 120 columns, but cannot wrap a string or a comment.
    lll:
      line-length: 132
      tab-width: 4
  exclusions:
    presets: [std-error-handling]
    rules:
      # These types mirror Vulkan's, whose specification documents them.
      - path: gpu/internal/vk/
        text: comment on exported type
      # Each constant has its name in Vulkan's header beside it.
      - path: gpu/internal/vk/constants.go
        linters: [lll]
      # Tests quote programs and their output line for line.
      - path: _test\.go
        linters: [lll]
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    golines:
      max-len: 120
      reformat-tags: false
