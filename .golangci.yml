version: "2"
run:
  timeout: 15m
  build-tags: [upgrade]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gochecknoinits
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    depguard:
      rules:
        core:
          files: ["**/policies/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: the core is pure}
            - {pkg: k8s.io/client-go, desc: the core has no client}
            - {pkg: k8s.io/apiextensions-apiserver/pkg/client, desc: the core has no client}
            - {pkg: net$, desc: the core has no client}
            - {pkg: net/http, desc: the core has no client}
            - {pkg: os, desc: the core reads no files}
            - {pkg: log, desc: the core has no logger}
            - {pkg: github.com/go-logr, desc: the core has no logger}
            - {pkg: go.uber.org/zap, desc: the core has no logger}
            - {pkg: k8s.io/klog, desc: the core has no logger}
            - {pkg: k8s.io/utils/clock, desc: the core has no clock}
            - {pkg: github.com/statute-dev/statute/webhook, desc: the server imports the core}
        layers:
          files: ["**/policies/**", "**/webhook/**"]
          deny:
            - {pkg: github.com/statute-dev/statute/cmd, desc: the commands import the server and the core}
        product:
          files: ["**/cmd/statute/**", "**/policies/**", "**/webhook/**", "!$test", "!**/ruletest/**"]
          deny:
            - {pkg: github.com/statute-dev/statute/internal/ruletest, desc: it is for tests}
            - {pkg: github.com/statute-dev/statute/internal/apitest, desc: it is for tests}
    # The core parses times, so it may import time. This keeps it from reading the clock.
    forbidigo:
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|Tick|NewTimer|NewTicker)$', msg: the core has no clock}
  exclusions:
    rules:
      - {linters: [forbidigo], path-except: ^policies/}
      - {linters: [forbidigo], path: _test\.go$}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/statute-dev/statute]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
