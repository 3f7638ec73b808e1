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
        pure:
          files: ["**/policies/**", "**/health/**", "**/retrofit/*.go", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: the three products are pure}
            - {pkg: k8s.io/client-go, desc: they have no client}
            - {pkg: k8s.io/apiextensions-apiserver/pkg/client, desc: they have no client}
            - {pkg: github.com/statute-dev/statute/internal/listing, desc: they have no client}
            - {pkg: github.com/statute-dev/statute/internal/mirror, desc: they have no client}
            - {pkg: net$, desc: they have no client}
            - {pkg: net/http, desc: they have no client}
            - {pkg: os, desc: they read no files}
            - {pkg: log, desc: they have no logger}
            - {pkg: github.com/go-logr, desc: they have no logger}
            - {pkg: go.uber.org/zap, desc: they have no logger}
            - {pkg: k8s.io/klog, desc: they have no logger}
            - {pkg: k8s.io/utils/clock, desc: they have no clock}
        admission:
          files: ["**/policies/**", "!$test"]
          deny:
            - {pkg: github.com/statute-dev/statute/health, desc: no dialect may change what is denied}
            - {pkg: github.com/statute-dev/statute/retrofit, desc: admission knows of the retrofit only what a CRD's summary says}
        health:
          files: ["**/health/**", "!$test"]
          deny:
            - {pkg: github.com/statute-dev/statute/policies, desc: health imports neither of the other two}
            - {pkg: github.com/statute-dev/statute/retrofit, desc: health imports neither of the other two}
            - {pkg: github.com/statute-dev/statute/internal/config, desc: health takes plain values}
        retrofit:
          files: ["**/retrofit/**", "!$test"]
          deny:
            - {pkg: github.com/statute-dev/statute/policies, desc: the retrofit imports health alone}
            - {pkg: github.com/statute-dev/statute/internal/config, desc: the retrofit takes plain values}
        joined:
          files: ["**/policies/**", "**/health/**", "**/retrofit/**", "**/internal/**", "!**/cmd/**", "!**/ruletest/**", "!$test"]
          deny:
            - {pkg: github.com/statute-dev/statute/webhook, desc: only the server and the commands join the three products}
        product:
          files: ["**/cmd/statute/**", "**/policies/**", "**/health/**", "**/retrofit/**", "**/internal/**", "**/webhook/**", "!$test", "!**/ruletest/**"]
          deny:
            - {pkg: github.com/statute-dev/statute/internal/ruletest, desc: it is for tests}
            - {pkg: github.com/statute-dev/statute/internal/apitest, desc: it is for tests}
    # The three products parse times, so they may import time. This keeps them from reading the clock.
    forbidigo:
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|Tick|NewTimer|NewTicker)$', msg: the three products have no clock}
  exclusions:
    rules:
      - {linters: [forbidigo], path-except: '^(policies/|health/|retrofit/[a-z]+\.go)'}
      - {linters: [forbidigo], path: _test\.go$}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/statute-dev/statute]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
