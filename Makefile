VERSION ?= $(shell sed -n 's/^appVersion: //p' charts/statute/Chart.yaml)
IMAGE ?= localhost/statute:$(VERSION)
ARCH ?= $(shell go env GOARCH)
PLATFORMS ?= linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64
DIST ?= dist
FUZZTIME ?= 5m

# The same settings for every build, so that they all share Go's cache.
export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath
export PATH := $(CURDIR)/.tools/bin:$(PATH)

RELEASED := 06ae083
MODULES := . e2e hack
CLUSTER := etcd kube-apiserver kube-controller-manager kubectl helm
BUILD := go build -ldflags '-s -w -X main.release=$(VERSION)'
RELEASE := go -C hack run ./release -root '$(CURDIR)' -version '$(VERSION)' -dist '$(abspath $(DIST))'

.PHONY: help build demo dev test unit e2e upgrade race fuzz bench lint generate image dist push clean

help: ## List the targets
	@sed -n 's/^\([a-z0-9]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{printf "  %-9s %s\n", $$1, $$2}'

build: ## Build bin/statute
	$(BUILD) -o bin/statute ./cmd/statute

demo: build ## Show the checks and the retrofit on a real API server, and end
	@hack/tools.sh $(CLUSTER)
	@go -C e2e build -o ../bin/demo ./cmd/demo
	@bin/demo

dev: build ## Run an API server with Statute for the tutorial, until Ctrl-C
	@hack/tools.sh $(CLUSTER)
	@go -C e2e build -o ../bin/demo ./cmd/demo
	@bin/demo -stay

test: unit e2e ## Run the unit tests and e2e

# Vetting is left to lint, which would otherwise repeat it for every dependency.
unit: ## Run the unit tests
	go test -vet=off ./...

e2e: build ## Run the tests on a real API server; RUN=Flux picks some
	@hack/tools.sh $(CLUSTER) flux argocd
	go -C e2e test -vet=off -count=1 -parallel 2 -timeout 20m -run '$(RUN)' $(if $(RUN),.,./...) $(TESTFLAGS)

upgrade: build ## Test an upgrade from the last release; it needs the Git history
	@hack/tools.sh $(CLUSTER)
	rm -rf .tools/released && mkdir -p .tools/released
	git archive $(RELEASED) | tar -x -C .tools/released
	go -C .tools/released build -o statute ./cmd/statute
	go -C e2e test -vet=off -count=1 -tags upgrade -run '^TestUpgrade' . $(TESTFLAGS)

race: ## Run the unit tests, and the server under e2e, with the race detector
	@hack/tools.sh $(CLUSTER) flux argocd
	CGO_ENABLED=1 go test -race -timeout 20m ./...
	CGO_ENABLED=1 go build -race -o bin/statute-race ./cmd/statute
	STATUTE_BINARY='$(CURDIR)/bin/statute-race' go -C e2e test -count=1 -parallel 1 -timeout 30m -skip Release .

fuzz: ## Fuzz the decoding and judging of reviews for FUZZTIME
	go test -run '^$$' -fuzz FuzzReview -fuzztime $(FUZZTIME) -fuzzminimizetime 20x ./webhook/review

bench: build ## Measure latency and memory; BENCHFLAGS=-help lists the options
	@hack/tools.sh $(CLUSTER)
	go test -run '^$$' -bench . ./webhook/pipeline ./health ./cmd/statute
	@go -C e2e build -o ../bin/bench ./cmd/bench
	bin/bench $(BENCHFLAGS)

lint: ## Run golangci-lint, go vet, helm lint and actionlint, and check generated files
	@hack/tools.sh golangci-lint helm actionlint
	for module in $(MODULES); do (cd $$module && go vet -tags upgrade ./... && golangci-lint run ./... && go mod tidy -diff) || exit; done
	.tools/bin/helm lint --strict charts/statute
	.tools/bin/actionlint .github/workflows/*.yaml
	go -C hack run ./generate -check

generate: ## Rewrite the generated pages, the chart's generated files and the golden files
	go -C hack run ./generate
	go test -vet=off ./webhook/pipeline -run Golden -update
	go test -vet=off ./cmd/statute -run Scripts -update

image: ## Build IMAGE for ARCH with docker, podman or buildah
	GOOS=linux GOARCH=$(ARCH) $(BUILD) -o bin/linux-$(ARCH)/statute ./cmd/statute
	hack/image.sh '$(IMAGE)' '$(ARCH)'

dist: ## Write archives, checksums, the chart and install.yaml to DIST
	@hack/tools.sh helm
	$(RELEASE) -registry '$(REGISTRY)' -platforms '$(PLATFORMS)'

push: ## Publish an image for the Linux PLATFORMS and the chart to REGISTRY, such as registry.example.com/team
	@hack/tools.sh helm
	$(RELEASE) -registry '$(REGISTRY)' -platforms '$(PLATFORMS)' -push

clean: ## Remove what was built, and keep the tools
	rm -rf bin dist
