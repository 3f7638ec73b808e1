package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// push publishes the image first, so that no chart names one that is missing.
// It uses the logins of docker and of helm.
func (r release) push(ctx context.Context, platforms []string) error {
	var architectures []string
	for _, platform := range platforms {
		if architecture, isLinux := strings.CutPrefix(platform, "linux/"); isLinux {
			architectures = append(architectures, architecture)
		}
	}
	if architectures == nil {
		return errors.New("PLATFORMS has no linux/ARCH to make an image for")
	}
	// Strict, so that a name without a host does not mean a public registry.
	tag, err := name.NewTag(r.registry+"/statute:"+r.version, name.StrictValidation)
	if err != nil {
		return err
	}
	chart, err := r.packageChart(ctx)
	if err != nil {
		return err
	}
	var index v1.ImageIndex = empty.Index
	for _, architecture := range architectures {
		image, err := r.image(ctx, architecture)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
		})
	}
	if err := remote.WriteIndex(tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return err
	}
	log.Println("pushed", tag)
	args := []string{"push", chart, "oci://" + r.registry + "/charts"}
	if host, _, _ := strings.Cut(tag.RegistryStr(), ":"); host == "localhost" || net.ParseIP(host).IsLoopback() {
		args = append(args, "--plain-http")
	}
	if _, err := r.command(ctx, nil, "helm", args...); err != nil {
		return err
	}
	log.Printf("pushed oci://%s/charts/statute --version %s", r.registry, r.version)
	return nil
}

// image is what the Dockerfile builds.
func (r release) image(ctx context.Context, architecture string) (v1.Image, error) {
	binary, err := r.compile(ctx, "linux", architecture)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if err := writeTar(&content, []file{{"statute", 0o755, binary}}); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content.Bytes())), nil },
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532", Entrypoint: []string{"/statute"}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
