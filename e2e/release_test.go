package e2e_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/statute-dev/statute/e2e/lab"
)

// Compiling for another architecture takes longer than all other tests.
var architectures = flag.String("architectures", runtime.GOARCH, "architectures of the pushed image, such as amd64,arm64")

// host runs a program of this machine. It has no logins, since make push would use them.
func host(t *testing.T, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	empty := t.TempDir()
	cmd.Env = append(os.Environ(), "DOCKER_CONFIG="+empty, "HELM_CONFIG_HOME="+empty, "HELM_CACHE_HOME="+empty, "KUBECONFIG="+filepath.Join(empty, "none"), "MAKEFLAGS=")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

func TestReleaseFilesWorkOutsideTheCheckout(t *testing.T) {
	c := start(t)
	dist := t.TempDir()
	host(t, "make", "-C", lab.Root(t), "dist", "VERSION=1.2.3", "DIST="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	archive := fmt.Sprintf("statute_1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	for _, name := range []string{archive, "statute-1.2.3.tgz", "install.yaml"} {
		contains(t, lab.Read(t, filepath.Join(dist, "checksums.txt")), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(lab.Read(t, filepath.Join(dist, name)))), name))
	}
	host(t, "tar", "-xzf", filepath.Join(dist, archive), "-C", dist)

	r := c.NewRelease()
	r.Chart, r.Binary = filepath.Join(dist, "statute-1.2.3.tgz"), filepath.Join(dist, "statute")
	contains(t, c.Run(r.Binary, "version"), "statute 1.2.3")
	exits(t, c.Try(r.Binary, "lint", c.Write("crd.yaml", lab.CRD("example.com", "Mute", lab.Slotless))), 1, "schema/no-observed-generation")
	r.Install(enforceAll)
	awaitEnforced(c, "Widget", true)
	r.Uninstall()
	contains(t, c.Run("kubectl", "apply", "-f", filepath.Join(dist, "install.yaml")), "deployment.apps/statute created")
}

// startRegistry returns a value for REGISTRY.
func startRegistry(t *testing.T) string {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://") + "/team"
}

func TestReleaseIsPushedToARegistry(t *testing.T) {
	t.Parallel()
	target := startRegistry(t)
	platforms := "linux/" + strings.ReplaceAll(*architectures, ",", ",linux/")
	host(t, "make", "-C", lab.Root(t), "push", "VERSION=1.2.3", "REGISTRY="+target, "PLATFORMS="+platforms)

	for architecture := range strings.SplitSeq(*architectures, ",") {
		machine := map[string]byte{"amd64": 0x3e, "arm64": 0xb7}[architecture]
		image, err := crane.Pull(target+"/statute:1.2.3", crane.WithPlatform(&v1.Platform{OS: "linux", Architecture: architecture}), crane.WithAuth(authn.Anonymous))
		lab.Must(t, err)
		config, err := image.ConfigFile()
		lab.Must(t, err)
		var files bytes.Buffer
		lab.Must(t, crane.Export(image, &files))
		// The one file follows its tar header, and names its machine at offset 18.
		binary := files.Bytes()[512:]
		if config.Config.User != "65532:65532" || config.Config.Entrypoint[0] != "/statute" || binary[18] != machine {
			t.Errorf("%s: %+v, machine %#x", architecture, config.Config, binary[18])
		}
	}
	contains(t, lab.NewSandbox(t).Run("helm", "template", "statute", "oci://"+target+"/charts/statute", "--version", "1.2.3", "--plain-http", "--kube-version", "1.30.0"),
		`image: "`+target+`/statute:1.2.3"`)
}
