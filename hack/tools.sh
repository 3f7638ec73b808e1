#!/bin/sh
# Links the named programs into .tools/bin. Each comes from KUBEBUILDER_ASSETS if
# it is there, else from conda-forge if micromamba is on PATH, else from
# setup-envtest, Go modules or its makers' release.
# The name "oldest" links .tools/oldest to the programs of the oldest supported Kubernetes.
set -eu

kubernetes=1.34.3
etcd=3.4.16
helm=4.2.0
flux=2.8.8
argocd=3.4.3
golangci=2.12.2
actionlint=1.7.12
envtest=v0.25.3
# setup-envtest has builds of some patch releases only.
envtest_kubernetes=1.34.1

assets=${KUBEBUILDER_ASSETS:+$(cd "$KUBEBUILDER_ASSETS" && pwd)}
tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mkdir -p "$tools/bin"

# Each function prints the folder that holds the program.

from_conda() {
	case $1 in
	flux) set -- "flux=$flux" ;;
	argocd) set -- "argocd-cli=$argocd" ;;
	actionlint) set -- "actionlint=$actionlint" ;;
	golangci-lint) set -- "golangci-lint=$golangci" ;;
	*) set -- "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" "etcd=$etcd" "kubernetes-helm=$helm" ;;
	esac
	prefix=$tools/conda-$(echo "$*" | cksum | cut -d' ' -f1)
	if [ ! -e "$prefix/.complete" ]; then
		echo "Fetching $*" >&2
		rm -rf "$prefix"
		micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || exit
		touch "$prefix/.complete"
	fi
	echo "$prefix/bin"
}

from_module() {
	folder=$tools/$1-${2##*@}
	[ -x "$folder/$1" ] || GOBIN=$folder go install "$2" >&2 || exit
	echo "$folder"
}

# Kubernetes' go.mod points at folders that its module lacks, so `go install` refuses it.
build_controller_manager() {
	folder=$tools/kube-controller-manager-$kubernetes
	[ -x "$folder/kube-controller-manager" ] || (
		mkdir -p "$folder" && cd "$folder" &&
			printf 'module build\n\ngo 1.26\n\nrequire k8s.io/kubernetes v%s\n' "$kubernetes" >go.mod &&
			manifest=$(go list -mod=mod -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$kubernetes") &&
			sed -n "s|.*\(k8s.io/[a-z-]*\) => \./staging.*|replace \1 => \1 v0.${kubernetes#1.}|p" "$manifest" >>go.mod &&
			go build -mod=mod -o . k8s.io/kubernetes/cmd/kube-controller-manager
	) >&2 || exit
	echo "$folder"
}

# Flux's module lacks the manifests that its binary embeds.
download_flux() {
	folder=$tools/flux-$flux
	archive=flux_${flux}_$(go env GOHOSTOS)_$(go env GOHOSTARCH).tar.gz
	[ -x "$folder/flux" ] || {
		mkdir -p "$folder" &&
			curl -fsSL -o "$folder/$archive" "https://github.com/fluxcd/flux2/releases/download/v$flux/$archive" &&
			tar -xzf "$folder/$archive" -C "$folder"
	} || exit
	echo "$folder"
}

download_argocd() {
	folder=$tools/argocd-$argocd
	[ -x "$folder/argocd" ] || {
		mkdir -p "$folder" &&
			curl -fsSL -o "$folder/argocd" "https://github.com/argoproj/argo-cd/releases/download/v$argocd/argocd-$(go env GOHOSTOS)-$(go env GOHOSTARCH)" &&
			chmod +x "$folder/argocd"
	} || exit
	echo "$folder"
}

locate() {
	if [ -n "$assets" ] && [ -x "$assets/$1" ]; then
		echo "$assets"
	elif command -v micromamba >/dev/null; then
		from_conda "$1"
	else
		case $1 in
		helm) from_module helm "helm.sh/helm/v4/cmd/helm@v$helm" ;;
		golangci-lint) from_module golangci-lint "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci" ;;
		actionlint) from_module actionlint "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint" ;;
		flux) download_flux ;;
		argocd) download_argocd ;;
		kube-controller-manager) build_controller_manager ;;
		*) go run "sigs.k8s.io/controller-runtime/tools/setup-envtest@$envtest" use "$envtest_kubernetes" --bin-dir "$tools/envtest" -p path ;;
		esac
	fi
}

if [ "$*" = oldest ]; then
	kubernetes=1.30.3
	envtest_kubernetes=1.30.3
	assets=
	folder=$(locate kube-apiserver)
	ln -sfn "$folder" "$tools/oldest"
	exit
fi

for name; do
	folder=$(locate "$name")
	[ -x "$folder/$name" ] || { echo "cannot find or fetch $name" >&2; exit 1; }
	[ "$folder" = "$tools/bin" ] || ln -sf "$folder/$name" "$tools/bin/$name"
done
