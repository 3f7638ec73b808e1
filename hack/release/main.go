// Release builds what `make dist` writes and what `make push` publishes.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type release struct {
	root, dist, version, registry string
	// scratch is removed at the end.
	scratch string
}

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	var r release
	flag.StringVar(&r.root, "root", "..", "the checkout")
	flag.StringVar(&r.dist, "dist", "../dist", "where to write")
	flag.StringVar(&r.version, "version", "", "version of the binary, the image and the chart")
	flag.StringVar(&r.registry, "registry", "", "HOST[/PATH] under which the image is `statute` and the chart `charts/statute`")
	platforms := flag.String("platforms", "", "OS/ARCH pairs, separated by commas")
	push := flag.Bool("push", false, "publish instead of writing files")
	flag.Parse()
	r.version, r.registry = strings.TrimPrefix(r.version, "v"), strings.TrimSuffix(strings.TrimPrefix(r.registry, "oci://"), "/")
	if *push && r.registry == "" {
		return errors.New("say where to: make push REGISTRY=registry.example.com/team")
	}
	if r.scratch, err = os.MkdirTemp("", "statute-release"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.scratch) }()
	if *push {
		return r.push(ctx, strings.Split(*platforms, ","))
	}
	return r.write(ctx, strings.Split(*platforms, ","))
}

func (r release) command(ctx context.Context, env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = r.root, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", program, args[0], err, &stderr)
	}
	return out, nil
}

func (r release) compile(ctx context.Context, system, architecture string) ([]byte, error) {
	log.Printf("building for %s/%s", system, architecture)
	path := filepath.Join(r.scratch, "statute")
	if _, err := r.command(ctx, []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + architecture},
		"go", "build", "-trimpath", "-ldflags", "-s -w -X main.release="+r.version, "-o", path, "./cmd/statute"); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// packageChart returns the path of a chart that names the registry's image, if there is a registry.
func (r release) packageChart(ctx context.Context) (string, error) {
	chart := filepath.Join(r.scratch, "chart")
	if err := os.CopyFS(chart, os.DirFS(filepath.Join(r.root, "charts", "statute"))); err != nil {
		return "", err
	}
	if r.registry != "" {
		path := filepath.Join(chart, "values.yaml")
		values, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		values = bytes.Replace(values, []byte("repository: localhost/statute"), fmt.Appendf(nil, "repository: %q", r.registry+"/statute"), 1)
		if err := os.WriteFile(path, values, 0o644); err != nil {
			return "", err
		}
	}
	_, err := r.command(ctx, nil, "helm", "package", chart, "--version", r.version, "--app-version", r.version, "--destination", r.scratch)
	return filepath.Join(r.scratch, "statute-"+r.version+".tgz"), err
}
