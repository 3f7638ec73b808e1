name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make test lint
  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          host=${REGISTRY:?set the repository variable REGISTRY}
          host=${host%%/*}
          hack/tools.sh helm
          docker login "$host" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          .tools/bin/helm registry login "$host" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      - run: make push VERSION="${GITHUB_REF_NAME#v}"
      - run: make dist VERSION="${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "See CHANGELOG.md for the upgrade steps."
        env:
          GH_TOKEN: ${{ github.token }}
